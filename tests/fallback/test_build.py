"""A lexicon from a user's own vectors, its file format, and the fit."""

import gzip
import hashlib
import io
import json

import numpy as np
import pytest

from fallback import LexiconError, listen, load_lexicon, suggest
from fallback.build.__main__ import main
from fallback.build.fit import Choices, fit

SEA, MUSIC = ["whale", "ship", "ocean", "sailor"], ["piano", "guitar", "melody", "concert"]


@pytest.fixture(scope="module")
def glove():
    dice = np.random.default_rng(0)
    others = [clue for clue in load_lexicon().clues[:300] if clue not in SEA + MUSIC]
    vectors = {word: dice.normal(size=50) for word in others}
    for topic in (SEA, MUSIC):
        centre = dice.normal(size=50)
        vectors.update({word: centre + dice.normal(size=50) / 3 for word in topic})
    return "".join(f"{word} {' '.join(f'{x:.4f}' for x in v)}\n" for word, v in vectors.items())


def build(tmp_path, content, *options):
    (tmp_path / "vectors.txt").write_bytes(content)
    files = "--vectors", tmp_path / "vectors.txt", "--out", tmp_path / "mine.lexicon"
    main(list(map(str, (*files, *options))))
    return tmp_path / "mine.lexicon"


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: f"{text.count(chr(10))} 50\n{text}".encode(),
        lambda text: text.replace("\n", " \r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["GloVe", "word2vec", "Windows", "UTF-16", "gzip"],
)
def test_a_users_vectors_make_a_lexicon_that_plays(tmp_path, glove, save):
    lexicon = load_lexicon(build(tmp_path, save(glove)))
    assert next(iter(listen("ocean", ["PIANO", "WHALE"], lexicon=lexicon))) == "WHALE"
    best = suggest(["piano", "guitar"], assassin=["whale"], lexicon=lexicon)[0]
    assert (best.clue.lower() in MUSIC, best.number) == (True, 2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "no word vectors"),
        (lambda text: text.replace("\n", "\nshort 0.5\n", 1), "line 2"),
        (lambda text: f"9999 50\n{text}", "cut short"),
        (lambda text: "\0binary", "not text"),
    ],
)
def test_bad_vectors_are_named(tmp_path, glove, capsys, spoil, cause):
    with pytest.raises(SystemExit):
        build(tmp_path, spoil(glove).encode())
    assert cause in capsys.readouterr().err and not (tmp_path / "mine.lexicon").exists()


def test_a_build_fits_to_json_lines_and_points_to_teach_for_the_rest(tmp_path, glove, capsys):
    folder = tmp_path / "turns"
    folder.mkdir()
    turn = {"words": ["WHALE", "PIANO"], "clue": "ocean", "guesses": ["whale"], "number": None}
    ours = {**turn, "guesses": ["PIANO"], "player": "edamame"}
    (folder / "a.jsonl").write_text(f"{json.dumps(turn)}\n{json.dumps(ours)}\n" * 100)
    (folder / "game.json").write_text('{"format": "edamame-game"}')
    borrowed = load_lexicon(build(tmp_path, glove.encode())).weights
    lexicon = load_lexicon(build(folder, glove.encode(), "--turns", folder))
    assert lexicon.weights != borrowed
    assert listen("ocean", ["PIANO", "WHALE"], lexicon=lexicon)["WHALE"] > 0.9
    assert "game.json, line 1" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        build(tmp_path, glove.encode(), "--turns", folder / "game.json")
    assert "edamame teach --turns" in capsys.readouterr().err


def with_a_pickle(_):
    body = io.BytesIO()
    np.savez(body, header=np.array([{}], object))
    checksum = hashlib.sha256(body.getvalue()).hexdigest()
    return f"edamame-lexicon 1 {checksum}\n".encode() + body.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-1], "checksum"),
        (lambda content: content.replace(b"lexicon 2 ", b"lexicon 3 ", 1), "format version 3"),
        (lambda content: b"whale 0.1 0.2", "not a lexicon file"),
        (with_a_pickle, "damaged"),
    ],
)
def test_a_damaged_lexicon_is_refused(tmp_path, glove, spoil, cause):
    path = build(tmp_path, glove.encode())
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(LexiconError, match=cause):
        load_lexicon(path)


def test_the_fit_recovers_weights_and_drops_a_perverse_one():
    dice = np.random.default_rng(0)
    features = dice.normal(size=(3000, 6, 3))
    guessed = (features @ [2.0, 0.5, -1.0] + dice.gumbel(size=(3000, 6))).argmax(axis=1)
    names = ["a", "a.hubness", "b"]
    rest = np.ones((3000, 6), bool), guessed, np.ones(3000), np.arange(3000), np.ones(3000, bool)
    turns = Choices(names, features * [1, -1, -1], *rest)
    assert fit(turns, "ab") == pytest.approx({"a": 2, "a.hubness": -0.5, "b": 1}, abs=0.15)
    assert "b" not in fit(Choices(names, features, *rest), "ab")
