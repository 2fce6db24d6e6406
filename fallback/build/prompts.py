"""What the language model reads before each cue. The examples only set the pattern."""

GAME = """\
In the party game Codenames, a one-word clue points to a secret word. \
Clues and the words they pointed to:

- volcano: lava
- Sherlock: detective
- fruit: banana
- steering: wheel
- winter: scarf
- guitar: instrument
- Kenya: safari
- brave: courage
- peanut: butter
- spider: Halloween
- weapon: dagger
-"""

SENSES = """\
Each word has many meanings and uses. \
A thing it is a kind of, an example of it, or something that goes with it:

- seal: animal, envelope, navy
- tool: hammer, wrench, shed
- Paris: city, Eiffel, France
- crane: construction, bird, origami
- yellow: banana, color, taxi
- Batman: superhero, Gotham, cape
- jam: traffic, strawberry, music
-"""
