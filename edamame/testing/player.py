"""How the stand-in plays when nothing is scripted: from a lexicon, in a model's manner."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import TYPE_CHECKING, Any

from fallback.errors import LexiconError
from fallback.legality import check_clue
from fallback.legality.last_resort import last_resort_clue, last_resort_order
from fallback.search.stakes import Board, solo_stakes

from ..warn import warn_once

if TYPE_CHECKING:
    from fallback.lexicon import Lexicon

Facts = Mapping[str, Any]

_ROLES = ("your_cards", "opponent_cards", "neutral_cards", "assassin_cards")
_REASONING = "Stand-in reply, worked out from a lexicon."
_SMALLEST_BID = 2
_CLEAR_LINK = 8  # times the chance of the board's middle card


@dataclass(frozen=True)
class StandInPlayer:
    """Answers `player(task, facts)` with a reply. Each role has a lexicon, by default the bundled.

    As models do, it bids high, and forecasts the teammate by its own reading of the clue.
    """

    proposer: Lexicon | None = None
    literal: Lexicon | None = None
    broad: Lexicon | None = None
    guesser: Lexicon | None = None

    def __call__(self, task: str, facts: Facts) -> dict[str, Any]:
        tasks: dict[str, Callable[[Facts], dict[str, Any]]] = {
            "clue": self._clue,
            "plan": lambda facts: {"reasoning": _REASONING, **self._proposals(facts, 1)[0]},
            "clues": self._clues,
            "ranking": self._ranking,
            "guess": self._guess,
            "ruling": _ruling,
        }
        if task not in tasks:
            raise ValueError(f"the stand-in has no task {task!r}; it has {', '.join(tasks)}")
        return tasks[task](facts)

    def _clue(self, facts: Facts) -> dict[str, Any]:
        proposal = self._proposals(facts, 1)[0]
        guesses = list(_chances(proposal["clue"], _board(facts).words, self.proposer))
        forecast = guesses[: facts.get("forecast_length", 2)]
        return {"reasoning": _REASONING, **proposal, "forecast": forecast}

    def _clues(self, facts: Facts) -> dict[str, Any]:
        return {"reasoning": _REASONING, "clues": self._proposals(facts, facts.get("how_many", 3))}

    def _proposals(self, facts: Facts, how_many: int) -> list[dict[str, Any]]:
        board = _board(facts)
        most = min(facts.get("max_number") or len(board.own), len(board.own))
        rejected = [rejection["clue"] for rejection in facts.get("rejected", ())]
        avoid = tuple(str(clue) for clue in (*facts.get("do_not_repeat", ()), *rejected) if clue)
        try:
            from fallback.search.clues import SearchOptions, search

            stakes = solo_stakes(len(board.own), len(board.opponent), risk=1.0)
            also = tuple(facts.get("other_visible_cards", ()))
            options = SearchOptions(how_many, max_number=most, avoid=avoid, also_visible=also)
            bids = [(s.clue, s.number) for s in search(board, stakes, options, self.proposer)]
        except (ImportError, LexiconError) as error:
            warn_once(f"The stand-in plays by the last resort: {error}")
            bids = [(last_resort_clue(board.own, board.words, avoid).upper(), 1)]
        proposals = []
        for clue, safe_number in bids:
            number = min(max(safe_number, facts.get("min_number", 1), _SMALLEST_BID), most)
            ours = [
                card for card in _chances(clue, board.words, self.proposer) if card in board.own
            ]
            proposals.append({"clue": clue, "number": number, "targets": ours[:number]})
        return proposals

    def _ranking(self, facts: Facts) -> dict[str, Any]:
        lexicon = self.broad if facts.get("reading") == "broad" else self.literal
        chances = _chances(facts["clue"], facts["cards"], lexicon)
        unrelated = median_low(chances.values())
        linked = [card for card, chance in chances.items() if chance > _CLEAR_LINK * unrelated]
        return {"ranking": list(chances), "linked": linked}

    def _guess(self, facts: Facts) -> dict[str, Any]:
        cards, number = facts["cards"], facts.get("number")
        clues = [facts["clue"]] if facts.get("clue") else _earlier_clues(facts)
        readings = [_chances(str(clue), cards, self.guesser) for clue in clues or [""]]
        pulls = {card: max(reading[card] for reading in readings) for card in cards}
        ranked = sorted(cards, key=lambda card: (-pulls[card], card))
        wanted = number + 1 if isinstance(number, int) and number > 0 else len(cards)
        guesses = []
        for place, card in enumerate(ranked[:wanted]):
            left = sum(pulls[other] for other in ranked[place:])
            guesses.append({"word": card, "confidence": round(pulls[card] / (left or 1), 3)})
        return {"reasoning": _REASONING, "guesses": guesses}


def _ruling(facts: Facts) -> dict[str, Any]:
    verdict = check_clue(facts["clue"], facts["cards"], "table")
    return {"reason": verdict.reason, "legal": verdict.legal}


def _board(facts: Facts) -> Board:
    return Board(*(tuple(facts.get(role, ())) for role in _ROLES))


def _earlier_clues(facts: Facts) -> list[str]:
    rows = facts.get("open_clues") or facts.get("history", ())
    return [row["clue"] for row in rows if row.get("clue")]


def _chances(clue: str, cards: Sequence[str], lexicon: Lexicon | None) -> dict[str, float]:
    try:
        from fallback.lexicon.listener import listen

        return listen(clue, cards, lexicon=lexicon)
    except (ImportError, LexiconError) as error:
        warn_once(f"The stand-in plays by the last resort: {error}")
        return {card: 0.5**place for place, card in enumerate(last_resort_order(clue, cards), 1)}
