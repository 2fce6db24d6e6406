"""Each line of a user's notes is learnt, or refused."""

import pytest

from fallback import LexiconError
from fallback.notes import parse_notes


@pytest.mark.parametrize("marker", ["{n}. ", "{n}.) ", "{n} ", "#{n} ", "({n}) ", "{n}: ", "{a}. "])
def test_a_lines_number_is_no_part_of_its_card(marker):
    text = f"{marker.format(n=1, a='a')}QUINDLE: farm\n{marker.format(n=2, a='b')}7 UP: soda"
    assert [note.names for note in parse_notes(text, "notes")] == [("quindle",), ("7 up",)]


@pytest.mark.parametrize(
    ("line", "names", "words"),
    [
        ("7 UP: soda", ["7 up"], ["soda"]),
        ("GRONKLE: piano/violin/flute", ["gronkle"], ["piano", "violin", "flute"]),
        ("GRONKLE/GRONK: piano / hay bale", ["gronkle", "gronk"], ["piano", "hay bale"]),
        ("AC/DC: rock+roll ac/dc", ["ac dc"], ["rock", "roll", "ac dc"]),
        ("ZORB (UNCLE): wizard", ["zorb uncle", "zorb"], ["wizard"]),
        ("ALIEN: ROMULUS: space", ["alien romulus"], ["space"]),
        ("Mission: Impossible: spy", ["mission impossible"], ["spy"]),
    ],
)
def test_names_and_words(line, names, words):
    [note] = parse_notes(f"// saved: today\n{line}", "notes")
    assert (list(note.names), list(note.associations)) == (names, words)


@pytest.mark.parametrize(
    "line",
    ["FLURB: jedi, Dune: Part Two, force", "FLURB: jedi; ZORB: wand", "Flurb: tea at 10:30 cake"],
)
def test_a_second_colon_outside_a_title_is_refused(line):
    with pytest.raises(LexiconError, match="line 1: it has two colons"):
        parse_notes(line, "notes")
