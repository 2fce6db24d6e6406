"""A user's word notes, vectors and turns."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from edamame.agents.custom import lexicon_of
from edamame.game.pool import default_pool
from edamame.settings import Settings
from fallback import LexiconError, barely_known, familiarity, listen, load_lexicon, suggest
from fallback.build.bundled_notes import bundled_notes
from fallback.notes import Note, parse_notes
from tests.cli.command import edamame

NOTES = "# Our family\nZorblax, Uncle Zorblé: wizard spell wand | hat\nQUINDLE: tractor, hay bale\n"
BOARD = ["ZORBLAX", "QUINDLE", "PIANO", "WHALE", "NURSE", "TUNNEL"]


def favourite(clue, lexicon, board=BOARD):
    return next(iter(listen(clue, board, lexicon=lexicon)))


@pytest.fixture(scope="module")
def taught():
    return load_lexicon().taught(NOTES)


@pytest.mark.parametrize(
    ("clue", "card"),
    [("wizard", "ZORBLAX"), ("sorcerer", "ZORBLAX"), ("farm", "QUINDLE"), ("ocean", "WHALE")],
)
def test_a_note_teaches_its_words_and_those_like_them(taught, clue, card):
    assert favourite(clue, taught) == card


def test_a_taught_card_is_known_and_clued_and_the_bundled_lexicon_stays_as_it_was(taught):
    assert barely_known([*BOARD, "uncle zorble"], lexicon=taught) == []
    assert barely_known(BOARD) == ["ZORBLAX", "QUINDLE"]
    best = suggest(["ZORBLAX"], neutral=BOARD[1:], lexicon=taught)[0]
    assert favourite(best.clue, load_lexicon(), ["WIZARD", *BOARD[2:]]) == "WIZARD"


def test_a_note_adds_a_meaning_to_a_known_card_and_keeps_its_old_one():
    board = ["WHALE", "PIANO", "NURSE", "TUNNEL"]
    lexicon = load_lexicon().taught("WHALE: casino gambler")
    assert [favourite(clue, lexicon, board) for clue in ("casino", "ocean")] == ["WHALE", "WHALE"]
    assert listen("casino", board, lexicon=lexicon)["WHALE"] > listen("casino", board)["WHALE"]


def test_a_lexicon_of_format_version_1_can_be_taught():
    old = load_lexicon(Path(__file__).parents[1] / "formats" / "v1" / "own.lexicon")
    lexicon = old.taught(f"ZORBLAX, THE OLD ZORB: {old.clues[0]}")
    assert lexicon.sources == (*old.sources, "notes")
    assert favourite(old.clues[0], lexicon, ["THE OLD ZORB", *old.clues[1:4]]) == "THE OLD ZORB"


@pytest.mark.parametrize(
    "line",
    [
        "Ice Cream: cone scoop",
        "  ICE CREAM :\tcone, scoop,  # a remark",
        "ice-cream: Cone; Scoop.",
        "- “Ice cream”: cone scoop |",
    ],
)
def test_notes_are_read_as_people_type_them(line):
    assert parse_notes(f"\n# x\n{line}\r\n", "notes") == [
        Note(("ice cream",), ("cone", "scoop"), ())
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "holds no notes"),
        ("A: b\nZORBLAX wizard", "line 2: it has no colon"),
        (": wizard", "no card stands"),
        ("ZORBLAX:", "no word follows"),
        ("# edamame-notes 2\nA: b", "version 2 is newer"),
        ("A: b\n" * 2001, "more than 2,000 notes"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_notes_are_named(text, cause):
    with pytest.raises(LexiconError, match=cause):
        load_lexicon().taught(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_setting_teaches_a_file_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "notes.txt").write_text(NOTES, encoding)
    assert lexicon_of(Settings(notes=str(tmp_path / "notes.txt"))).knows("Uncle Zorblé")


def test_familiarity_tells_knowledge_from_guesswork():
    levels = [familiarity(word) for word in ("pikachu", "the matrix", "elephnat", "xqzt")]
    assert levels[0] == levels[1] == 1 and 0.5 > levels[2] > levels[3] == 0


def test_the_bundled_lexicon_was_built_from_the_bundled_notes():
    names = [note.names[0] for note in bundled_notes()]
    assert len(names) > 5000 and [name for name in names if familiarity(name) < 1] == []


def test_teach_adds_notes_and_vectors_beside_the_bundled_sources(tmp_path):
    dice = np.random.default_rng(0)
    vectors = {word: dice.normal(size=20) for word in (*load_lexicon().clues[:40], "piano")}
    vectors["flurbo"] = vectors["piano"] + dice.normal(size=20) / 10
    lines = (f"{word} {' '.join(map(str, vector))}\n" for word, vector in vectors.items())
    (tmp_path / "vectors.txt").write_text("".join(lines))
    (tmp_path / "notes.txt").write_text(NOTES, "utf-8")
    sources = ["--vectors", tmp_path / "vectors.txt", "--notes", tmp_path / "notes.txt"]
    edamame("teach", tmp_path / "mine.lexicon", *sources)
    lexicon = load_lexicon(tmp_path / "mine.lexicon")
    assert set(lexicon.sources) == {*load_lexicon().sources, "vectors"}
    found = [favourite(clue, lexicon) for clue in ("flurbo", "wizard", "ocean")]
    assert found == ["PIANO", "ZORBLAX", "WHALE"]


def turns_guessed_by(lexicon, count):
    dice = random.Random(0)
    for game in range(count):
        words, clue = dice.sample(default_pool(), 8), dice.choice(lexicon.clues[:2000])
        guesses = list(listen(clue, words, lexicon=lexicon))[:2]
        yield json.dumps({"game": game, "words": words, "clue": clue, "guesses": guesses}) + "\n"


def test_teach_refits_to_a_partner_and_scores_the_change_on_held_out_boards(tmp_path):
    bundled = load_lexicon()
    (tmp_path / "turns.jsonl").write_text("".join(turns_guessed_by(bundled.only("wordnet"), 200)))
    out = edamame("teach", tmp_path / "mine.lexicon", "--turns", tmp_path / "turns.jsonl").out
    row = next(line for line in out.splitlines() if line.startswith("Same first guess"))
    before, after = map(float, row.split()[3:5])
    assert after > before + 0.1
    weights = load_lexicon(tmp_path / "mine.lexicon").weights
    assert weights["wordnet"] > bundled.weights.get("wordnet", 0) + 2


def test_teach_names_what_it_cannot_use(tmp_path):
    turns, out = tmp_path / "turns.jsonl", tmp_path / "mine.lexicon"
    turns.write_text("".join(turns_guessed_by(load_lexicon(), 10)))
    assert "nothing to teach" in edamame("teach", out, code=2).err
    assert "needs 100 turns" in edamame("teach", out, "--turns", turns, code=2).err
    assert "not replaced" in edamame("teach", turns, "--turns", turns, code=2).err
    assert not out.exists()


def test_a_note_of_unknown_words_leaves_its_card_barely_known():
    lexicon = load_lexicon().taught("ZORBLAX: quindle frobnitz\nGLARPO: wizard\nSNURVEL: glarpo")
    assert barely_known(["ZORBLAX", "GLARPO", "SNURVEL"], lexicon=lexicon) == ["ZORBLAX"]
