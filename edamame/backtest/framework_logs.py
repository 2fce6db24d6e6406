"""The turns in the official framework's logs: its move log, and what it prints.

A move log names no board. Each of its lines goes with the same line of the results file beside
it, whose seed deals the board again from the word list.
"""

from __future__ import annotations

import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fallback.errors import InputError
from fallback.text import count_of

from ..files.text import read_text
from ..game.base import role_for
from ..game.classic import CARD_COUNTS
from ..game.framework import is_visible, read_clue, read_kind, read_number
from ..game.moves import BOARD_SIZE, find_card
from .turns import RecordedTurn, board_name

MOVE_LOG = re.compile(r'\A\s*\{\s*"clue_0"')
RESULTS_LOG = re.compile(r'\A\s*(TOTAL:\d+ |\{\s*"game_name")')
PRINTED_LOG = re.compile(r"^RED TEAM TURN *$", re.M)

MOVES_NAME = "move_log.txt"
_RESULTS = ("bot_results_new_style.txt", "bot_results.txt")
_COUNT_FIELDS = ("red_words", "blue_words", "civillian_words", "assassin_words")  # its spelling
_DISPLAY = re.compile(r"_{5,}(BOARD|KEY)_{5,}(.*?)_{20,}", re.DOTALL)
_CLUE = re.compile(r"^(?:The clue is:|Keep Guessing\? the clue is ) ?(.*) (-?\d+) *$", re.M)

_Bad = Callable[[str, str], None]


class _Game(NamedTuple):
    seed: str
    guessers: dict[str, str]


def logged_turns(path: Path, word_list: Path | None, bad: _Bad) -> Iterator[RecordedTurn]:
    """`path` is a move log, or a results file beside one."""
    given_results = RESULTS_LOG.match(read_text(path))
    moves = path.with_name(MOVES_NAME) if given_results else path
    beside = (path.with_name(name) for name in _RESULTS)
    results = path if given_results else next(filter(Path.is_file, beside), None)
    if not moves.is_file():
        raise InputError(
            f"{path} holds only scores, and there is no {MOVES_NAME} beside it. "
            "Save what the framework prints to a file, and give that."
        )
    if results is None:
        raise InputError(f"{path} names no seeds: it needs its {_RESULTS[0]} beside it")
    if word_list is None:
        raise InputError(f"{path} names no boards: give its games' word list with --words FILE")
    # Read as the framework reads it, since one line more or less would deal other boards.
    pool = read_text(word_list).splitlines()
    logged, games = _lines(moves), _lines(results)
    if len(logged) != len(games):
        raise InputError(
            f"{moves} has {count_of(len(logged), 'game')} and {results} has {len(games):,}, "
            "so their lines do not go together"
        )
    for (number, line), (_, result) in zip(logged, games):
        try:
            yield from _move_log_turns(json.loads(line), _game(result), pool, path)
        except InputError as error:
            bad(f"line {number}", f"{error}; is {word_list} the list that it was played with?")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            bad(f"line {number}", f"the game is damaged, in {moves.name} or in {results.name}")


def printed_turns(
    path: Path, text: str, warn: Callable[[str], None], bad: _Bad
) -> Iterator[RecordedTurn]:
    """The framework prints the key and the board at each turn, so no word list is needed."""
    unheard = 0
    games = re.split(r"^seed: ", text, flags=re.M)
    games = [game for game in games if PRINTED_LOG.search(game)]
    for number, game in enumerate(games, 1):
        try:
            turns = list(_printed_game(game, path))
        except InputError as error:
            bad(f"game {number}", str(error))
            continue
        unheard += sum(not turn.clue for turn in turns)
        yield from (turn for turn in turns if turn.clue)
    if unheard:
        warn(
            f"{path}: left out {count_of(unheard, 'turn')} whose clue was not printed."
            " The framework prints it only after a right guess, so the rest flatter the play."
            ' Have the guesser print "The clue is:", the clue and the number.'
        )


def _lines(path: Path) -> list[tuple[int, str]]:
    return [(n, line) for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]


def _game(line: str) -> _Game:
    if line.lstrip().startswith("{"):
        fields = json.loads(line)
        names = {"Red": fields.get("guesser_red"), "Blue": fields.get("guesser_blue")}
        seed = fields["seed"]
    else:
        fields = dict(re.findall(r"(\w+):(\S+)", line))
        names = {"Red": fields.get("GUESSER_R"), "Blue": fields.get("GUESSER_B")}
        seed = fields["SEED"]
    return _Game(str(seed), {team: str(name or "") for team, name in names.items()})


def _deal(seed: str, pool: Sequence[str]) -> dict[str, str]:
    """The framework's own deal. A seed with a fraction is the time at which the game began."""
    generator = random.Random(float(seed) if "." in seed else int(seed))
    words, key = list(pool), [kind for kind in CARD_COUNTS for _ in range(CARD_COUNTS[kind])]
    generator.shuffle(words)
    generator.shuffle(key)
    return dict(zip((word.strip().upper() for word in words), key))


def _move_log_turns(
    moves: dict[str, Any], game: _Game, pool: list[str], path: Path
) -> list[RecordedTurn]:
    left = _deal(game.seed, pool)
    board = board_name(left)
    played: list[tuple[Any, dict[str, str], list[str]]] = []
    for name, move in moves.items():
        if name.startswith("clue"):
            counts = Counter(left.values())
            if [counts[kind] for kind in CARD_COUNTS] != [int(move[f]) for f in _COUNT_FIELDS]:
                raise InputError(f"the cards left at {name} do not fit the key of seed {game.seed}")
            played.append((move, dict(left), []))
        elif (guess := move["guess_answer"]) not in (None, "None", "no comparisons"):
            card = find_card(guess, left)
            if card is None:
                raise InputError(f"the guess {guess!r:.40} is not on the board of seed {game.seed}")
            played[-1][2].append(card)
            del left[card]
    turns = []
    for move, key, guesses in played:
        team = "Blue" if "BLUE" in move["team"] else "Red"
        clue = move["clue"], move["clue_num"]
        turns.append(_turn(path, board, key, team, clue, guesses, game.guessers[team]))
    return [turn for turn in turns if turn.clue and turn.guesses]


def _printed_game(text: str, path: Path) -> Iterator[RecordedTurn]:
    """A guess is the card that one printed board covers and the board before it does not."""
    _, *parts = re.split(r"^(RED|BLUE) TEAM TURN *$", text, flags=re.M)
    shown = [_displays(part) for part in parts[1::2]]
    for place, (keys, boards) in enumerate(shown):
        if not keys or not boards:
            return  # the log ends here
        after = shown[place + 1][1][:1] if place + 1 < len(shown) else []
        kinds = [read_kind(cell) or "" for cell in keys[0]]
        states = [*boards, *after]
        guesses = []
        for old, new in zip(states, states[1:]):
            guesses += [card.upper() for card, now in zip(old, new) if card != now]
        if not all(kinds) or not all(map(is_visible, guesses)):
            raise InputError(f"the boards of turn {place + 1} do not follow from each other")
        key = {card.upper(): kind for card, kind in zip(boards[0], kinds) if is_visible(card)}
        clue = _CLUE.search(parts[2 * place + 1])
        heard = (clue[1], clue[2]) if clue else ("", 0)
        if guesses:
            board = board_name(shown[0][1][0])
            yield _turn(path, board, key, parts[2 * place].title(), heard, guesses, "")


def _displays(text: str) -> tuple[list[list[str]], list[list[str]]]:
    """The keys and the boards that one turn prints."""
    found = [(name, re.split(r"\s{2,}", cells.strip())) for name, cells in _DISPLAY.findall(text)]
    if any(len(cells) != BOARD_SIZE for _, cells in found):
        raise InputError(f"a printed board does not have {BOARD_SIZE} cards")
    return [c for name, c in found if name == "KEY"], [c for name, c in found if name == "BOARD"]


def _turn(
    path: Path,
    board: str,
    key: dict[str, str],
    team: str,
    clue: tuple[Any, Any],
    guesses: list[str],
    player: str,
) -> RecordedTurn:
    return RecordedTurn(
        # Every run's logs have the same names, so their folder tells them apart.
        source=f"{path.absolute().parent.name}/{path.stem}",
        game=board,
        words=tuple(key),
        clue=read_clue(clue[0]).upper(),
        guesses=tuple(guesses),
        number=max(read_number(clue[1]), 0),
        labels=tuple(role_for(team, kind) for kind in key.values()),
        player=player,
    )
