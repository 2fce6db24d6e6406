import subprocess
import sys
from pathlib import Path

import pytest

from edamame.engine.record_file import load_record
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame
from edamame.game.pool import default_pool
from tests.cli.command import edamame


@pytest.mark.parametrize("flags", [[], ["--track", "two-team"], ["--game", "duet"]])
def test_a_keyless_game_is_played_saved_and_replayed(tmp_path, flags):
    path = tmp_path / "game.json"
    played = edamame("play", "--seed", "rhino", "--save", path, *flags).out
    record, replayed = load_record(path), edamame("replay", path).out
    assert "No API key is set, so the offline policy plays" in played and record.over
    for turn in filter(lambda turn: turn.clue, record.game.turns):
        assert f"{turn.clue} {turn.number}" in played and f"{turn.clue} {turn.number}" in replayed


def test_the_demo_shows_all_three_verdicts_and_the_backup(monkeypatch):
    for name, seconds in (("PRIMARY_DELAY", 0.05), ("BACKUP_DELAY", 0), ("PRIMARY_TIMEOUT", 1.5)):
        monkeypatch.setattr(f"edamame.cli.demo._{name}", seconds)
    shown = edamame("play", "--demo").out
    for text in ("STAND-IN", "ACCEPT", "SHORTEN to 1", "REJECT", "(backup,"):
        assert text in shown


def test_a_word_file_opens_as_a_spreadsheet_saves_it(tmp_path):
    words, path, saved = default_pool()[:25], tmp_path / "words.csv", tmp_path / "game.json"
    path.write_bytes(",\r\n\r\n".join([*map(str.title, words), words[0]]).encode("utf-16"))
    edamame("play", "--words", path, "--save", saved)
    assert sorted(load_record(saved).game.words) == sorted(words)


def test_a_person_guesses_without_seeing_the_key_and_can_resume(tmp_path):
    game, path = ClassicGame.deal(1), tmp_path / "game.json"
    ours = game.words[game.key.index("Red")]
    typed = f"nowhere\n{ours.lower()}\n/quit\n"
    shown = edamame("play", "--seed", 1, "--seat", "guesser", "--save", path, typed=typed).out
    assassin = game.words[game.key.index("Assassin")]
    assert "not a visible card" in shown and f"X {assassin}" not in shown
    assert "listener" not in shown and list(load_record(path).game.covered) == [ours]
    ending = edamame("play", "--resume", path, typed=f"{assassin}\n").out
    assert "Red loses" in ending and "What each clue meant" in ending
    assert f"the fatal card: {assassin}" in ending and f"{assassin} was guess 2" in ending


def test_a_person_in_duet_sees_the_partners_confidence_before_it_guesses():
    flags = ["--game", "duet", "--seed", "rhino", "--seat", "A", "--tokens", 1]
    card = DuetGame.deal("rhino").words[0]
    shown = edamame("play", *flags, typed=f"{card} 1\n/pass\n/quit\n").out
    assert "Refused" in shown and "B's side of the key" not in shown
    [offer] = [line for line in shown.splitlines() if "% sure of its next guess" in line]
    assert not any(word in offer for word in DuetGame.deal("rhino").words)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "--policy", "best"], "policy must be one of"),
        (["play", "--colour"], "--colour"),
        (["play", "--words", "no-such-file.txt"], "no-such-file.txt"),
        (["play", "--game", "duet", "--policy", "forecast"], "classic only"),
        (["play", "--tokens", "3"], "--game duet"),
        (["play", "--forfeit", "never"], "first, repeated"),
        (["arena", "--games", "0"], "--games"),
        (["arena", "--faults", "hang=2"], "hang"),
        (["arena", "--price", "cheap"], "not a price"),
        (["replay", __file__], "not a saved game"),
        (["report", __file__], "not a results file"),
        (["comply"], "Name a packed folder"),
        (["suggest", "--own", "whale", "--assassin", "whale"], "WHALE"),
        (["serve", "--port", "70000"], "--port"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    [line] = edamame(*arguments, code=2).err.splitlines()
    assert cause in line


def test_a_bad_setting_gets_one_line(monkeypatch):
    monkeypatch.setenv("EDAMAME_WALL", "soon")
    [line] = edamame("play", code=2).err.splitlines()
    assert "EDAMAME_WALL" in line


def test_zero_and_unlimited_are_different_clues(tmp_path):
    for number, shown in (("0", "OCEAN 0 (none of ours)"), ("unlimited", "OCEAN unlimited")):
        flags = ["--seed", 1, "--seat", "codemaster", "--save", tmp_path / number]
        assert shown in edamame("play", *flags, typed=f"ocean {number}\n" * 2).out
        assert shown in edamame("replay", tmp_path / number).out


def test_a_person_hears_of_unknown_cards_and_is_warned_before_an_unreadable_clue(tmp_path):
    words, path = tmp_path / "words.txt", tmp_path / "game.json"
    words.write_text("\n".join([*default_pool()[:24], "FLIMBORP"]))
    flags = ["--words", words, "--seat", "codemaster", "--rules", "table", "--seed", 1]
    shown = edamame("play", *flags, "--save", path, typed="zorbanian 1\n").out
    assert shown.index("barely knows FLIMBORP") < shown.index("Turn 1")
    assert "does not know ZORBANIAN" in shown and not load_record(path).moves
    edamame("play", "--resume", path, typed="zorbanian 1\n" * 2)
    assert load_record(path).moves[0].word == "zorbanian"


def test_a_card_that_the_notes_teach_is_not_called_unknown(tmp_path, monkeypatch):
    words, notes = tmp_path / "words.txt", tmp_path / "notes.txt"
    words.write_text("\n".join([*default_pool()[:23], "FLIMBORP", "QZORBLAX"]))
    notes.write_text("FLIMBORP: wizard spell wand\n")
    monkeypatch.setenv("EDAMAME_NOTES", str(notes))
    shown = edamame("play", "--words", words, "--seat", "codemaster", "--seed", 1).out
    assert "barely knows QZORBLAX, so" in shown


def test_the_end_of_duet_speaks_to_its_player():
    game = DuetGame.deal(7)
    assassin = game.words[game.keys["B"].index("Assassin")]
    flags = ["--game", "duet", "--seat", "A", "--seed", 7, "--tokens", 1]
    shown = edamame("play", *flags, typed=f"/pass\n{assassin}\n").out
    assert f"You lost. You guessed {assassin}" in shown


def test_the_guessers_own_policy_is_named_recorded_and_resumed(tmp_path, monkeypatch):
    path = tmp_path / "game.json"
    monkeypatch.setenv("EDAMAME_GUESSER_POLICY", "panel")
    assert "panel has no model" in edamame("play", "--seat", "codemaster", "--save", path).out
    monkeypatch.delenv("EDAMAME_GUESSER_POLICY")
    edamame("play", "--resume", path)
    seats = load_record(path).seats
    assert seats["Red guesser"].policy == "panel"


def test_a_card_is_guessed_with_or_without_its_accent(tmp_path):
    words, path = tmp_path / "words.txt", tmp_path / "game.json"
    words.write_text("\n".join([*default_pool()[:24], "CAFÉ"]), "utf-8")
    edamame("play", "--words", words, "--seat", "guesser", "--save", path, typed="cafe\n")
    assert "CAFÉ" in load_record(path).game.covered


@pytest.mark.parametrize("content", ["my notes", '{"format": "edamame-results", "version": 2}\n'])
def test_only_a_saved_game_is_replaced_by_one(tmp_path, content):
    (tmp_path / "mine").write_text(content)
    assert "not a saved game" in edamame("play", "--save", tmp_path / "mine", code=2).err
    assert (tmp_path / "mine").read_text() == content


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_named():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "edamame", "--version"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.stderr.startswith("edamame: standard output: ") and run.stderr.count("\n") == 1
