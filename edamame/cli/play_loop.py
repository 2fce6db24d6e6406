"""Run a match in the terminal: the AIs move, and a person is asked for each move of theirs."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from difflib import get_close_matches
from functools import partial
from typing import Any

from rich.text import Text

from fallback.text import fold

from ..engine.match import Match
from ..engine.record import Record
from ..engine.sight import Sight
from ..engine.wording import clue_text, partner_offer
from ..game.moves import IllegalMove, find_card
from .narrator import Narrator

_Commands = dict[str, Callable[[], Any]]

_CLUE = re.compile(r"(.*?)[\s,:]+(-?[0-9]{1,6}|unlimited)", re.IGNORECASE)


class TerminalGame:
    """`keep` is given the record after every move. Leaving early raises EOFError."""

    def __init__(self, match: Match, narrator: Narrator, keep: Callable[[Record], None]) -> None:
        self._match = match
        self._narrator = narrator
        self._keep = keep
        self._warned_of: tuple[int, str] | None = None
        self._board_shown_at: tuple[int, bool] | None = None

    @property
    def _sight(self) -> Sight:
        return Sight(self._match.record, self._match.record.people)

    def play(self) -> None:
        match = self._match
        # With nobody to ask, a `simulate` that gives up plays the lexicon's clue.
        watched = not match.record.people
        while not match.over:
            self._narrator.catch_up(match.record)
            self._narrator.open_turn()
            try:
                if self._sight.actions or (match.game.phase == "sudden death" and not watched):
                    self._ask_person()
                else:
                    self._step(fall_back=watched)
            finally:
                self._keep(match.record)

    def _ask_person(self) -> None:
        match, game, actions = self._match, self._match.game, self._sight.actions
        moment = (len(game.turns), game.phase == "clue")
        if moment != self._board_shown_at and "retry" not in actions:
            self._board_shown_at = moment
            self._narrator.show_board()
            self._narrator.say()
        plays: _Commands = {
            "retry": partial(self._step, fall_back=False),
            "lexicon": match.play_lexicon_clue,
            "pass": match.pass_turn,
        }
        commands: _Commands = {name: play for name, play in plays.items() if name in actions}
        if game.phase == "sudden death":
            self._ask_sudden_death()
        elif "clue" in actions:
            self._ask("Your clue and number", self._give_clue, {"hint": self._hint, **commands})
        elif "guess" in actions:
            question = f"Your guess for {clue_text(game.turns[-1])}"
            self._ask(question, self._guess, {"stop": match.stop})
        else:
            self._ask("What now?", _refuse_text, commands)

    def _ask_sudden_death(self) -> None:
        """The partner waits to be told, even when the person has nothing left to guess."""
        with self._thinking():
            offer = self._match.next_sudden_guess()
        self._narrator.catch_up(self._match.record)
        commands: _Commands = {}
        if offer:
            self._narrator.row("Partner", partner_offer(offer[1]))
            commands["partner"] = self._match.step
        if self._sight.actions:
            self._ask("Your guess", self._guess, commands)
        elif not self._match.over:
            self._ask("Only your partner has agents to find.", _refuse_text, commands)

    def _ask(self, question: str, answer: Callable[[str], object], commands: _Commands) -> None:
        """Ask until an answer or a command is taken. Only a card's namesake needs its slash."""
        commands = {**commands, "board": self._narrator.show_board, "quit": _leave}
        offered = " ".join(f"/{name}" for name in commands)
        while True:
            self._narrator.row("You", question, Text(f"  {offered}", "dim"), style="bold cyan")
            line = self._read()
            name = line.lower().removeprefix("/")
            try:
                if name in commands and fold(line) not in map(fold, self._sight.guessable):
                    commands[name]()
                elif not line or line.startswith("/"):
                    _refuse_text(line)
                else:
                    answer(line)
                return
            except IllegalMove as error:
                self._narrator.row("Refused", str(error), style="bold red")

    def _read(self) -> str:
        self._narrator.out.print(Text("             > ", "bold cyan"), end="")
        try:
            line = sys.stdin.readline() if sys.stdin else ""
        except UnicodeDecodeError:
            line = "\N{REPLACEMENT CHARACTER}"
        if not line:
            self._narrator.say()
            raise EOFError
        line = line.lstrip("\ufeff").strip()
        if not sys.stdin.isatty():
            self._narrator.say(line)  # nothing else echoes piped input
        return line

    def _give_clue(self, line: str) -> None:
        parts = _CLUE.fullmatch(line)
        if not parts:
            raise IllegalMove(
                "Type one word and a number, such as: ocean 2, ocean 0 or ocean unlimited"
            )
        clue, unlimited = parts[1], parts[2].lower() == "unlimited"
        number = 0 if unlimited else int(parts[2])
        none_of_ours = number == 0 and not unlimited
        this_clue = (len(self._match.game.turns), fold(clue))
        warning = self._match.clue_warning(clue, none_of_ours=none_of_ours)
        if warning and this_clue != self._warned_of:
            self._warned_of = this_clue
            advice = " Give another clue, or the same one again to play it anyway."
            self._narrator.row("Warning", warning + advice, style="bold yellow")
            return
        with self._thinking():
            self._match.give_clue(clue, number, none_of_ours=none_of_ours)

    def _guess(self, word: str) -> None:
        cards = {fold(card): card for card in self._sight.guessable}
        try:
            self._match.guess(find_card(word, self._sight.guessable) or word)
        except IllegalMove as error:
            on_board = fold(word) in map(fold, self._match.game.words)
            close = [] if on_board else get_close_matches(fold(word), cards, 1)
            advice = f" Did you mean {cards[close[0]]}?" if close else ""
            raise IllegalMove(f"{error}{advice}") from None

    def _hint(self) -> None:
        hint = self._match.hint()
        targets = f" for {', '.join(hint.targets)}" if hint.targets else ""
        self._narrator.row("Hint", f"{hint.clue} {hint.number}{targets}")

    def _step(self, *, fall_back: bool) -> None:
        with self._thinking():
            self._match.step(fall_back=fall_back)

    def _thinking(self) -> AbstractContextManager[object]:
        out = self._narrator.out
        if not out.is_terminal or out.options.ascii_only:
            return nullcontext()
        return out.status(Text("thinking", "dim"))


def _refuse_text(_: str) -> None:
    raise IllegalMove("Type an answer, or one of the commands shown.")


def _leave() -> None:
    raise EOFError
