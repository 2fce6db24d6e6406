"""Notes of version 1, and a lexicon of version 2 that was taught them. Never regenerate them."""

from pathlib import Path

from edamame.agents.custom import lexicon_of
from edamame.settings import Settings
from fallback import familiarity, listen, load_lexicon

FOLDER = Path(__file__).parent


def test_notes():
    settings = Settings(notes=str(FOLDER / "v1" / "notes.txt"))
    assert listen("ocean", ["GLOVE", "ZORBLAX"], lexicon=lexicon_of(settings))["ZORBLAX"] > 0.9


def test_a_taught_lexicon():
    lexicon = load_lexicon(FOLDER / "v2" / "taught.lexicon")
    assert lexicon.sources == ("vectors", "notes")
    assert familiarity("zorblax", lexicon=lexicon) == 1
    assert listen("ocean", ["PIANO", "ZORBLAX"], lexicon=lexicon)["ZORBLAX"] > 0.9
