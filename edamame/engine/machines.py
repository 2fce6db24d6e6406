"""Ask a game's AI seats for their moves: through the framework's callbacks, or with a view."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from ..agents.codemaster import after_own_move
from ..agents.custom.host.child import describe
from ..agents.policies import policy_named
from ..game.classic import ClassicGame
from ..game.moves import IllegalMove
from ..trace import Trace
from .callbacks import Callbacks
from .judge import Breach, Judge
from .players import Edamame, Player, ViewPlayer, job_of, side_of
from .record import Move, Record, apply_move


class Machines:
    """A foul raises Breach. One that play could go on from goes to `on_foul` instead."""

    def __init__(
        self, players: Mapping[str, Player], judge: Judge, on_foul: Callable[[str, Breach], None]
    ) -> None:
        self._players = players
        self._judge = judge
        self._on_foul = on_foul
        self._callbacks: Callbacks | None = None
        self._agents: dict[str, Any] = {}

    def catch_up(self, record: Record) -> Iterator[tuple[str, Breach]]:
        """Seat the framework's agents if need be, and show them the game. Yields their fouls."""
        game = record.game
        if not isinstance(game, ClassicGame):
            return
        if self._callbacks is None:
            callbacks = self._callbacks = Callbacks(game, self._judge, self._on_foul)
            callbacks.follow(game, record.moves)
            # With people at it this is a table, and our agents know what a table does: the track,
            # and what a 0 means. The framework's callbacks can say neither.
            driven = {
                s: p
                for s, p in self._players.items()
                if not (record.people and isinstance(p, Edamame))
            }
            for constructing, (seat, player) in product((True, False), driven.items()):
                try:
                    if constructing:
                        callbacks.construct(seat, player, record.seed)
                    elif game.plays(side_of(seat)):
                        callbacks.show_board(seat)
                except Breach as breach:
                    yield seat, breach
                except BaseException:
                    self.close()
                    raise
        self._callbacks.follow(game, record.moves)  # setting up is no part of a move's time

    def clue(self, seat: str, record: Record, fall_back: bool) -> Move:
        view = record.game.clue_view()
        # The framework has no way to give up, so a codemaster that may is asked directly.
        may_give_up = not fall_back and policy_named(record.seats[seat].policy).may_give_up
        if self._callbacks and self._callbacks.drives(seat) and not may_give_up:
            move = self._callbacks.clue(seat)
        else:
            options = {"fall_back": False} if may_give_up else {}
            clues = (m.trace for m in record.moves[::-1] if m.seat == seat and m.kind == "clue")
            view = after_own_move(view, next(clues, None))
            trace, seconds = self.ask(seat, "give_clue", view, **options)
            if trace.clue is None and may_give_up:
                return Move(seat, "give up", seconds=seconds, trace=trace)
            move = clue_move(seat, trace, seconds)
        illegal, doubt = self._judge.review_clue(move.word, view.visible)
        if illegal:
            self._on_foul(seat, illegal)
        return replace(move, doubt=doubt)

    def guess(self, seat: str, record: Record) -> Move:
        moves, made = record.moves, len(record.game.turns[-1].guesses)
        if made and not moves[-1].go_on:
            return Move(seat, "stop")
        plan = moves[-made].trace if made else None
        if self._callbacks and self._callbacks.drives(seat):
            resumed = plan and self._callbacks.missed_the_turn_start
            if not resumed:
                return self._callbacks.guess(seat)
        move = Move(seat, "guess")
        if plan is None:
            plan, seconds = self.ask(seat, "plan", record.game.guess_view())
            move = replace(move, seconds=seconds, trace=plan)
        if made >= len(plan.guesses):
            if made:
                return Move(seat, "stop")
            raise Breach("malformed move", "It made no guess.")
        move = replace(move, word=plan.guesses[made], go_on=made + 1 < len(plan.guesses))
        try:
            return replace(
                move, go_on=move.go_on and apply_move(record.game, move).phase == "guess"
            )
        except IllegalMove as error:
            raise Breach("illegal guess", str(error)) from None

    def ask(self, seat: str, method: str, view: object, **options: bool) -> tuple[Trace, float]:
        player = self._players[seat]
        if seat not in self._agents:
            assert isinstance(player, (Edamame, ViewPlayer))
            ready = isinstance(player, ViewPlayer)
            self._agents[seat] = player.agent if ready else player.agent(job_of(seat))
        started = time.perf_counter()
        try:
            trace = getattr(self._agents[seat], method)(view, **options)
        except Exception as error:
            raise Breach("crash", f"{method} raised {describe(error)}") from error
        seconds = time.perf_counter() - started
        if late := self._judge.lateness(method, seconds):
            self._on_foul(seat, late)
        return trace, seconds

    def close(self) -> None:
        if self._callbacks:
            self._callbacks.close()
            self._callbacks = None


def clue_move(seat: str, trace: Trace, seconds: float) -> Move:
    return Move(seat, "clue", trace.clue or "", trace.number, seconds=seconds, trace=trace)
