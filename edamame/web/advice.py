"""The lexicon's help for a person: tests and hints at a seat, and the advisor at a real table."""

from __future__ import annotations

import re
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from fallback.advisor import explain, suggest, word_notes
from fallback.errors import InputError
from fallback.lexicon import load_lexicon
from fallback.odds import appraise
from fallback.stakes import Board

from ..agents import GuesserAgent
from ..agents.lexical import SHOWN_GUESSES, LexicalPlayer
from ..agents.policies import KEYLESS
from ..engine.match import Match
from ..engine.players import side_of
from ..files.words import split_words
from ..game.moves import BOARD_SIZE
from ..gates.panel import board_of
from ..settings import Settings
from .limits import ADVISOR_CARDS, Refusal

_HINTS = 4
_ADVISED_CLUES = 8
_SEPARATOR = re.compile(r"[,;|\t]")

_Cards = list[Annotated[str, StringConstraints(max_length=60)]]


class Clue(BaseModel):
    clue: str = Field(max_length=200)
    number: int = Field(1, ge=0)


class RealTable(BaseModel):
    own: _Cards
    opponent: _Cards = []
    neutral: _Cards = []
    assassin: _Cards = []
    risk: float = 0.5
    rules: Literal["table", "strict"] = "table"


def try_clue(match: Match, settings: Settings, tried: Clue) -> dict[str, Any]:
    view, lexical = match.game.clue_view(), LexicalPlayer(settings)
    clue = tried.clue.strip()
    check = match.check_clue(clue)
    if not check.legal:
        raise InputError(f"Not allowed: {check.reason}")
    mixture = lexical.readings(clue, view)
    odds = appraise(mixture, board_of(view.key), lexical.stakes(view), tried.number or None)[-1]
    chances = {word: sum(r.weight * r.chances[word] for r in mixture) for word in view.key}
    likeliest = sorted(chances, key=lambda word: -chances[word])[:SHOWN_GUESSES]
    return {
        "clue": clue.upper(),
        "guesses": [{"word": word, "chance": chances[word]} for word in likeliest],
        "expected_hits": odds.expected_hits,
        "assassin_chance": odds.assassin_chance,
        "notes": word_notes([clue], load_lexicon(settings.lexicon)),
    }


def hints(match: Match, settings: Settings) -> dict[str, Any]:
    """From the view of the person to move, so a hint knows no more than they do."""
    game = match.game
    if game.phase == "clue":
        view, lexical = game.clue_view(), LexicalPlayer(settings)
        return {"clues": list(map(asdict, lexical.clues(view, lexical.stakes(view), _HINTS)))}
    player = side_of(match.person_to_move or "")
    seen = game.guess_view(player)
    made = {guess.word for guess in game.turns[-1].guesses} if game.phase == "guess" else set()
    picks = GuesserAgent(replace(settings, policy=KEYLESS.name)).plan(seen).picks
    left = [{"word": p.word, "confidence": p.confidence} for p in picks if p.word not in made]
    return {"picks": left[:_HINTS]}


def read_cards(text: str) -> list[str]:
    """A board pasted as a grid often has only spaces between its cards."""
    rows = [line.split() for line in text.splitlines() if line.strip()]
    spaced = not _SEPARATOR.search(text) and sum(map(len, rows)) >= 3 * len(rows)
    if spaced:
        wide = [cell for line in text.splitlines() for cell in re.split(r"\s{2,}", line.strip())]
        text = "\n".join(wide if len(wide) == BOARD_SIZE else text.split())
    cards = split_words(text)
    if len(cards) < 2:
        raise InputError("A board needs at least two cards.")
    _require_few(len(cards))
    return cards


def advise(table: RealTable, settings: Settings) -> dict[str, Any]:
    roles = (table.own, table.opponent, table.neutral, table.assassin)
    board = Board(tuple(roles[0]), tuple(roles[1]), tuple(roles[2]), tuple(roles[3]))
    _require_few(len(board.words))
    lexicon = load_lexicon(settings.lexicon)
    notes = word_notes(board.words, lexicon)
    if not board.own:
        return {"clues": [], "notes": notes}
    found = suggest(
        *roles,
        _ADVISED_CLUES,
        risk=table.risk,
        banned=settings.banned,
        names=settings.names,
        rules=table.rules,
        lexicon=lexicon,
    )
    clues = [{**asdict(clue), **asdict(explain(clue, board, lexicon))} for clue in found]
    return {"clues": clues, "notes": notes}


def _require_few(cards: int) -> None:
    if cards > ADVISOR_CARDS:
        raise Refusal(413, f"That is {cards} cards; the advisor's limit is {ADVISOR_CARDS}.")
