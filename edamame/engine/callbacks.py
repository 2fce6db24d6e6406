"""Drive classic players as the official engine does: the same calls, arguments and order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..agents.custom.host.child import fault_of
from ..agents.custom.host.process import HostFault
from ..game.classic import ClassicGame
from ..game.moves import IllegalMove, find_card
from ..trace import Trace
from .host import Host
from .isolation import RemoteHost
from .judge import Breach, Judge, refuse
from .players import Edamame, Outsider, Player, job_of, side_of
from .record import Move
from .record_file import read_trace


class Callbacks:
    """The true board, key and history of one game, and a host for each seat that reads them."""

    def __init__(
        self, game: ClassicGame, judge: Judge, on_foul: Callable[[str, Breach], None] = refuse
    ) -> None:
        """`on_foul` gets each foul that play could go on from, to raise or to let pass."""
        self._on_foul = on_foul
        self._game = game
        self._judge = judge
        self._hosts: dict[str, Host | RemoteHost] = {}
        self._board = list(game.words)
        self._history: list[list[Any]] = []
        self._moves_seen = 0
        self._raw_row: list[Any] | None = None  # the last move, in its player's own spelling
        self._last_clued_turn = 0  # the last turn whose clue went to a guesser
        self._seconds = 0.0
        self._trace: Trace | None = None

    def construct(self, seat: str, player: Player, seed: int | str) -> None:
        if isinstance(player, Outsider):
            self._hosts[seat] = RemoteHost(player, seat, seed, self._judge)
        elif isinstance(player, Edamame):
            self._hosts[seat] = Host(partial(player.framework_agent, job_of(seat)))
        else:
            return
        self.call(seat, "__init__", side_of(seat))

    def show_board(self, seat: str) -> None:
        if seat in self._hosts:
            self.call(seat, "set_game_state" if job_of(seat) == "codemaster" else "set_board")

    def drives(self, seat: str) -> bool:
        return seat in self._hosts

    @property
    def missed_the_turn_start(self) -> bool:
        """True in a game that was restored between two guesses."""
        return bool(self._game.turns[-1].guesses) and self._last_clued_turn != len(self._game.turns)

    def follow(self, game: ClassicGame, moves: Sequence[Move]) -> None:
        """Catch up with the moves made since the last call, by whomever."""
        for index in range(self._moves_seen, len(moves)):
            move, followers = moves[index], moves[index + 1 : index + 2]
            if move.kind == "clue":
                row = [f"{side_of(move.seat)}_Codemaster", move.word, move.number]
            elif move.kind == "guess":
                again = followers[0].kind == "guess" if followers else move.go_on
                row = [f"{side_of(move.seat)}_Guesser", move.word, f"*{move.card}*", again]
                self._cover(move.word, move.card)
            else:
                continue
            self._history.append(self._raw_row or row)
            self._raw_row = None
        self._game, self._moves_seen, self._seconds = game, len(moves), 0.0

    def clue(self, seat: str) -> Move:
        self.call(seat, "set_move_history")
        self.call(seat, "set_game_state")
        clue, number = self.call(seat, "get_clue")
        self._raw_row = [f"{side_of(seat)}_Codemaster", clue, number]
        return Move(seat, "clue", clue, int(number), seconds=self._seconds, trace=self._trace)

    def guess(self, seat: str) -> Move:
        game, turn = self._game, self._game.turns[-1]
        if self._last_clued_turn != len(game.turns):
            self._last_clued_turn = len(game.turns)
            self.call(seat, "set_clue", turn.clue, turn.number)
        self.call(seat, "set_move_history")
        self.call(seat, "set_board")
        answer = self.call(seat, "get_answer")
        try:
            later = game.guess(answer)
        except IllegalMove:
            raise Breach("illegal guess", f"{answer!r:.60} is not a visible card.") from None
        guess = later.turns[-1].guesses[-1]
        trace = None if turn.guesses else self._trace
        move = Move(seat, "guess", guess.word, 0, guess.kind, self._seconds, trace)
        again = False
        if guess.kind == game.side and later.phase != "over":
            # The board already shows this guess, and the history does not.
            self._cover(guess.word, guess.kind)
            again = self._keep_guessing(move, may=later.phase == "guess")
        self._raw_row = [f"{game.side}_Guesser", answer, f"*{guess.kind}*", again]
        return replace(move, seconds=self._seconds, go_on=bool(again))

    def call(self, seat: str, callback: str, *arguments: Any) -> Any:
        request = {
            "callback": callback,
            "arguments": arguments,
            "board": self._board,
            "key": list(self._game.key) if job_of(seat) == "codemaster" else [],
            "history": self._history,
        }
        try:
            reply = self._hosts[seat].ask(request)
        except HostFault as fault:
            raise Breach(fault.kind, f"{callback} {fault}.") from None
        except (Exception, SystemExit) as error:
            if isinstance(self._hosts[seat], RemoteHost):  # the agent's own are HostFaults
                raise
            found = fault_of(error)
            raise Breach(found["fault"], f"{callback} {found['reason']}.") from None
        if "foul" in reply:
            raise Breach(reply["foul"], reply["reason"])
        if callback != "__init__" and (late := self._judge.lateness(callback, reply["seconds"])):
            self._on_foul(seat, late)
        self._seconds += reply["seconds"]
        self._trace = read_trace(reply["trace"])
        return reply["value"]

    def close(self) -> None:
        while self._hosts:
            self._hosts.popitem()[1].close()

    def _cover(self, word: str, kind: str) -> None:
        cards = self._game.words
        self._board[cards.index(find_card(word, cards) or word)] = f"*{kind}*"

    def _keep_guessing(self, hit: Move, *, may: bool) -> Any:
        try:
            again = self.call(hit.seat, "keep_guessing")
        except Breach as breach:
            breach.move = hit
            raise
        if again and not may:
            number = self._game.turns[-1].number
            reason = f"A clue for {number} allows {number + 1} guesses, and it asked for another."
            self._on_foul(hit.seat, Breach("too many guesses", reason, hit, minor=True))
            return False
        return again
