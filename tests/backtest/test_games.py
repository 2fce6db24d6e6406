import json
import random
from pathlib import Path

import pytest

from edamame.backtest.files import recorded_turns
from edamame.engine.record_file import parse_record, stored_games
from edamame.game.pool import default_pool
from fallback.errors import InputError
from tests.cli.command import edamame

V1 = Path(__file__).parents[1] / "formats" / "v1"
STORED = [V1 / "classic.json", V1 / "duet.json", V1 / "results.jsonl"]


def turns_in(*paths, warn=pytest.fail, **options):
    return list(recorded_turns(paths, warn, **options))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_games_give_their_clues_and_guesses(path):
    games = [parse_record(data).game for data in stored_games(path)]
    played = [turn for game in games for turn in game.turns if turn.clue and turn.guesses]
    turns = turns_in(path)
    assert played and len(turns) == len(played)
    for turn, source in zip(turns, played):
        assert (turn.clue, turn.number) == (source.clue.upper(), source.number)
        assert turn.guesses == tuple(guess.word for guess in source.guesses)
        labels = dict(zip(turn.words, turn.labels))
        for guess in source.guesses:
            assert (labels[guess.word] == "own") == (guess.kind in (source.side, "Agent"))


def test_results_say_who_guessed_and_on_which_board():
    turns = turns_in(V1 / "results.jsonl")
    assert {turn.by_lexicon for turn in turns if turn.player == "random"} == {False}
    assert {turn.by_lexicon for turn in turns if turn.player != "random"} == {True}
    seeds = {data["seed"] for data in stored_games(V1 / "results.jsonl")}
    assert len({turn.game for turn in turns}) == len(seeds)


def test_a_killed_runs_last_game_is_missed_aloud(tmp_path):
    path, warnings = tmp_path / "results.jsonl", []
    path.write_bytes((V1 / "results.jsonl").read_bytes()[:-20])
    assert 0 < len(turns_in(path, warn=warnings.append)) < len(turns_in(V1 / "results.jsonl"))
    assert "cut short" in warnings[0]


def test_the_command_warns_that_the_lexicon_agrees_with_itself():
    run = edamame("backtest", *STORED, "--positions", 1, "--scorer", "classic")
    assert "guesses by random" in run.out and "flatter" in run.err


POOL = [*default_pool()[:40], "ICE CREAM"]


def deal(seed):
    """As the framework deals: one generator shuffles the words, and then the key."""
    generator, words = random.Random(seed), list(POOL)
    key = ["Red"] * 9 + ["Blue"] * 8 + ["Civilian"] * 7 + ["Assassin"]
    generator.shuffle(words)
    generator.shuffle(key)
    return words[:25], key


def script(seed):
    """Red finds one card and then a bystander; Blue hits the assassin."""
    words, key = deal(seed)
    red, bystander, assassin = (words[key.index(k)] for k in ("Red", "Civilian", "Assassin"))
    return [("RED", "first", 2, [red, bystander]), ("BLUE", "second", 1, [assassin])]


def check(turns, seed):
    assert [(t.clue, t.number, list(t.guesses)) for t in turns] == [
        (clue.upper(), number, guesses) for _, clue, number, guesses in script(seed)
    ]
    assert [len(turn.words) for turn in turns] == [25, 23]
    assert [turn.labels.count("own") for turn in turns] == [9, 8]
    assert turns[1].board.assassin == turns[1].guesses and turns[0].game == turns[1].game


@pytest.fixture
def logs(tmp_path):
    moves, results = [], []
    for seed in (3, 1700000000.25):
        game = {}
        for (team, clue, number, guesses), left in zip(script(seed), ("9871", "8861")):
            names = ("red_words", "blue_words", "civillian_words", "assassin_words")
            game[f"clue_{len(game)}"] = dict(
                zip(names, left), team=f"GameCondition.{team}_TURN", clue=clue, clue_num=str(number)
            )
            for guess in guesses:
                game[f"guess_{len(game)}"] = {"guess_answer": guess.lower()}
        moves.append(json.dumps(game))
        results.append(f"TOTAL:2 GUESSER_R:Ann GUESSER_B:Bot SEED:{seed} WINNER:R")
    for name, lines in (("move_log", moves), ("bot_results", results), ("words", POOL)):
        (tmp_path / f"{name}.txt").write_text("\n".join(lines) + "\n")
    return tmp_path


def test_a_move_log_is_dealt_again_from_its_word_list(logs):
    files = logs / "bot_results.txt", logs / "move_log.txt"
    turns = turns_in(*files, word_list=logs / "words.txt")
    check(turns[:2], 3)
    check(turns[2:], 1700000000.25)
    assert [turn.player for turn in turns] == ["Ann", "Bot"] * 2


def test_what_a_move_log_lacks_is_named(logs):
    log, words = logs / "move_log.txt", logs / "words.txt"
    with pytest.raises(InputError, match="--words FILE"):
        turns_in(log)
    words.write_text("\n".join(reversed(POOL)))
    with pytest.raises(InputError, match=r"line .: .* the list that it was played with"):
        turns_in(log, word_list=words)
    log.write_text(log.read_text() * 2)
    with pytest.raises(InputError, match="do not go together"):
        turns_in(log, word_list=words)
    log.unlink()
    with pytest.raises(InputError, match="holds only scores"):
        turns_in(logs / "bot_results.txt", word_list=words)


def printed(seed, silent=()):
    words, key = deal(seed)

    def display(name, cells):
        return f"{'_' * 9}{name}{'_' * 9}\n\x1b[31m{'   '.join(cells)}\x1b[39m\n{'_' * 30}\n"

    text = f"seed: {seed}\n"
    for team, clue, number, guesses in script(seed):
        text += f"{team} TEAM TURN\n{display('KEY', key)}{display('BOARD', words)}"
        text += "" if clue in silent else f"The clue is: {clue} {number}\n"
        for guess in guesses:
            place = words.index(guess)
            words[place] = f"*{key[place]}*"
            text += display("BOARD", words) if key[place] in (team.title(), "Assassin") else ""
    return text


def test_what_the_framework_prints(tmp_path):
    path, warnings = tmp_path / "output.txt", []
    path.write_text(printed(3) + printed(4, silent=["second"]), encoding="utf-16")
    turns = turns_in(path, warn=warnings.append)
    check(turns[:2], 3)
    assert len(turns) == 3 and "left out 1 turn " in warnings[0]
