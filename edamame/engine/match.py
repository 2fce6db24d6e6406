"""The one engine: a judged game of classic or Duet, played a move at a time, by AIs or people."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fallback.errors import InputError
from fallback.legality import ClueCheck, check_clue

from ..agents.custom import lexicon_of
from ..agents.policies import POLICIES, Policy, policy_for
from ..game.base import Game
from ..game.classic import ClassicGame
from ..game.moves import IllegalMove, find_card, require_phase
from ..trace import Pick, Trace
from .callbacks import Callbacks
from .host import describe
from .judge import Breach, Judge, without_secrets
from .players import Edamame, Outsider, Person, Player, ViewPlayer, job_of, side_of
from .record import Foul, Move, Record, Seated, apply_move
from .wording import unreadable_clue

_DEFAULT_JUDGE = Judge()


class Match:
    """An AI's foul is recorded, and may end the game. A person's only raises IllegalMove.

    Not thread-safe: make one move at a time.
    """

    def __init__(
        self,
        game: Game,
        players: Mapping[str, Player],
        *,
        seed: int | str,
        judge: Judge = _DEFAULT_JUDGE,
    ) -> None:
        self.players = _fill_seats(game, players)
        self.judge = judge
        seats = {seat: _seated(player, game) for seat, player in self.players.items()}
        self.record = Record(
            seed, game, game, seats, (), (), judge.rules, judge.time_limit, judge.forfeit_rule
        )
        self._callbacks: Callbacks | None = None
        self._agents: dict[str, Any] = {}

    @classmethod
    def restore(cls, record: Record, players: Mapping[str, Player]) -> Match:
        judge = Judge(record.time_limit, record.rules, forfeit_rule=record.forfeit_rule)
        match = cls(record.start, players, seed=record.seed, judge=judge)
        match.record = replace(record, seats=match.record.seats)
        return match

    @property
    def game(self) -> Game:
        return self.record.game

    @property
    def over(self) -> bool:
        return self.record.over

    @property
    def person_to_move(self) -> str | None:
        return next((s for s in self.record.to_move if isinstance(self.players[s], Person)), None)

    @property
    def ai_to_move(self) -> tuple[str, ...]:
        return tuple(s for s in self.record.to_move if not isinstance(self.players[s], Person))

    def run(self) -> Record:
        """Play until the game is over, or a person may move."""
        try:
            while not self.over and not self.person_to_move:
                self.step()
        except BaseException:
            self.close()
            raise
        return self.record

    def step(self, *, fall_back: bool = True) -> Move | None:
        """Let an AI make its next move; None if it fouled instead.

        With `fall_back=False`, a `simulate` that finds no clue makes a "give up" move, and is
        still to move: step again, or call `play_lexicon_clue` or `pass_turn`.
        """
        seat = self._require_ai()
        if self.game.phase == "sudden death":
            best = self.next_sudden_guess()
            return self._play(Move(best[0], "guess", best[1].word)) if best else None
        self._seat_the_callbacks()
        if self.over:
            return None
        try:
            move = (
                self._ai_clue(seat, fall_back)
                if self.game.phase == "clue"
                else self._ai_guess(seat)
            )
        except Breach as breach:
            self._call_foul(seat, breach)
            return None
        return self._play(move)

    def next_sudden_guess(self) -> tuple[str, Pick] | None:
        """The seat and the card that `step` would play in sudden death, with the confidence."""
        offers = []
        for seat in self.ai_to_move if self.game.phase == "sudden death" else ():
            try:
                offers.append((seat, self._sudden_pick(seat)))
            except Breach as breach:
                self._call_foul(seat, breach)
                return None
        return max(offers, key=lambda offer: offer[1].confidence, default=None)

    def check_clue(self, clue: str, *, referee: bool = False) -> ClueCheck:
        """The verdict on a person's clue. With `referee`, a model may settle a doubt."""
        view = self.game.clue_view()
        check = check_clue(clue, view.visible, self.judge.rules)
        if referee and check.legal and not check.certain:
            check = self._adviser().judge_clue(clue, view)
        return check

    def clue_warning(self, clue: str) -> str:
        """For a person's legal clue that their keyless partner cannot read. Otherwise empty."""
        partner = self.players[f"{self.game.teammate(self.game.side)} guesser"]
        if not isinstance(partner, Edamame) or not self.check_clue(clue).legal:
            return ""
        settings = partner.settings
        if settings.has_model and policy_for(settings, duet=self.game.cooperative).uses_models:
            return ""
        return unreadable_clue(clue, partner.lexicon or lexicon_of(settings))

    def hint(self) -> Trace:
        """The lexicon's clue for the codemaster to move. It is not played."""
        self._require_phase("clue")
        trace: Trace = self._adviser().lexicon_clue(self.game.clue_view())
        return trace

    def play_lexicon_clue(self) -> Move:
        trace = self.hint()
        return self._play(_clue_move(self.record.to_move[0], trace, trace.seconds))

    def give_clue(self, clue: str, number: int, *, none_of_ours: bool = False) -> Move:
        """The number 0 lifts the cap on guesses. With `none_of_ours` it is a warning too."""
        seat = self._require_person("clue")
        most = len(self.game.clue_view().cards("own"))
        if not 0 <= number <= most:
            raise IllegalMove(f"The number must be from 0 to {most}, or unlimited.")
        check = self.check_clue(clue, referee=True)
        if not check.legal:
            strict = not check.certain and self.judge.rules == "strict"
            raise IllegalMove(check.reason + (" Strict rules refuse a doubt." if strict else ""))
        doubt = "" if check.certain else check.reason
        return self._play(
            Move(seat, "clue", clue.strip(), number, doubt=doubt, none_of_ours=none_of_ours)
        )

    def guess(self, word: str) -> Move:
        return self._play(Move(self._require_person("guess", "sudden death"), "guess", word))

    def stop(self) -> Move:
        return self._play(Move(self._require_person("guess"), "stop"))

    def pass_turn(self) -> Move:
        """Duet only. The codemaster to move, person or AI, gives no clue and spends a token."""
        self._require_phase("clue")
        return self._play(Move(self.record.to_move[0], "pass"))

    def close(self) -> None:
        """Hand back any child processes. The end of the game does this too."""
        if self._callbacks:
            self._callbacks.close()
            self._callbacks = None

    def _play(self, move: Move) -> Move:
        game = apply_move(self.game, move)
        if move.kind == "guess":
            guess = game.turns[-1].guesses[-1]
            move = replace(move, word=guess.word, card=guess.kind)
        self.record = replace(self.record, game=game, moves=(*self.record.moves, move))
        if self.over:
            self.close()
        return move

    def _call_foul(self, seat: str, breach: Breach) -> None:
        if breach.move:
            self._play(breach.move)
        self._record_foul(seat, breach, forfeits=self.game.plays(side_of(seat)))
        if self.over:
            self.close()

    def _raise_or_let_pass(self, seat: str, breach: Breach) -> None:
        if not self.judge.lets_pass(breach, sum(foul.seat == seat for foul in self.record.fouls)):
            raise breach
        self._record_foul(seat, breach, forfeits=False)

    def _record_foul(self, seat: str, breach: Breach, *, forfeits: bool) -> None:
        reason, name = without_secrets(str(breach)), self.players[seat].name
        foul = Foul(seat, name, self.record.seed, breach.kind, reason, forfeits)
        self.record = replace(self.record, fouls=(*self.record.fouls, foul))

    def _seat_the_callbacks(self) -> None:
        game = self.game
        if not isinstance(game, ClassicGame):
            return
        if self._callbacks:
            self._callbacks.follow(game, self.record.moves)
            return
        callbacks = self._callbacks = Callbacks(game, self.judge, self._raise_or_let_pass)
        callbacks.follow(game, self.record.moves)
        # With people at it this is a table, and our agents know what a table does: the track,
        # and what a 0 means. The framework's callbacks can say neither.
        at_a_table = bool(self.record.people)
        driven = {
            s: p for s, p in self.players.items() if not (at_a_table and isinstance(p, Edamame))
        }
        for constructing in (True, False):
            for seat, player in driven.items():
                try:
                    if constructing:
                        callbacks.construct(seat, player, self.record.seed)
                    elif game.plays(side_of(seat)):
                        callbacks.show_board(seat)
                except Breach as breach:
                    self._call_foul(seat, breach)
                except BaseException:
                    self.close()
                    raise
                if self.over:
                    return
        callbacks.follow(game, self.record.moves)  # setting up is no part of the first move's time

    def _ai_clue(self, seat: str, fall_back: bool) -> Move:
        view = self.game.clue_view()
        # The framework has no way to give up, so a codemaster that may is asked directly.
        may_give_up = (
            not fall_back and POLICIES.get(self.record.seats[seat].policy, Policy).may_give_up
        )
        if self._callbacks and self._callbacks.drives(seat) and not may_give_up:
            move = self._callbacks.clue(seat)
        else:
            options = {"fall_back": False} if may_give_up else {}
            trace, seconds = self._ask(seat, "give_clue", view, **options)
            if trace.clue is None and may_give_up:
                return Move(seat, "give up", seconds=seconds, trace=trace)
            move = _clue_move(seat, trace, seconds)
        illegal, doubt = self.judge.review_clue(move.word, view.visible)
        if illegal:
            self._raise_or_let_pass(seat, illegal)
        return replace(move, doubt=doubt)

    def _ai_guess(self, seat: str) -> Move:
        moves, made = self.record.moves, len(self.game.turns[-1].guesses)
        if made and not moves[-1].go_on:
            return Move(seat, "stop")
        plan = moves[-made].trace if made else None
        if self._callbacks and self._callbacks.drives(seat):
            resumed = plan and self._callbacks.missed_the_turn_start
            if not resumed:
                return self._callbacks.guess(seat)
        move = Move(seat, "guess")
        if plan is None:
            plan, seconds = self._ask(seat, "plan", self.game.guess_view())
            move = replace(move, seconds=seconds, trace=plan)
        if made >= len(plan.guesses):
            if made:
                return Move(seat, "stop")
            raise Breach("malformed move", "It made no guess.")
        move = replace(move, word=plan.guesses[made], go_on=made + 1 < len(plan.guesses))
        try:
            return replace(move, go_on=move.go_on and apply_move(self.game, move).phase == "guess")
        except IllegalMove as error:
            raise Breach("illegal guess", str(error)) from None

    def _sudden_pick(self, seat: str) -> Pick:
        game = self.game
        cards = game.guessable(game.teammate(side_of(seat)))
        plans = [m.trace for m in self.record.moves if (m.seat, m.kind) == (seat, "plan")]
        pick = _first_open(plans[-1] if plans else None, cards)
        if pick is None:
            plan, seconds = self._ask(seat, "plan", game.guess_view(side_of(seat)))
            self._play(Move(seat, "plan", seconds=seconds, trace=plan))
            pick = _first_open(plan, cards)
        if pick is None:
            raise Breach("malformed move", "It ranked no card that can be guessed.")
        return pick

    def _ask(self, seat: str, method: str, view: object, **options: bool) -> tuple[Trace, float]:
        player = self.players[seat]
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
        if late := self.judge.lateness(method, seconds):
            self._raise_or_let_pass(seat, late)
        return trace, seconds

    def _adviser(self) -> Any:
        """Our codemaster, with the settings of the nearest seat that has any."""
        seats = (*self.record.to_move, *self.players)
        ours = next((p for p in map(self.players.get, seats) if isinstance(p, Edamame)), Edamame())
        settings = replace(ours.settings, rules=self.judge.rules)
        return replace(ours, settings=settings).agent("codemaster")

    def _require_phase(self, *phases: Any) -> None:
        require_phase("over" if self.over else self.game.phase, *phases)

    def _require_ai(self) -> str:
        self._require_phase("clue", "guess", "sudden death")
        if not self.ai_to_move:
            raise IllegalMove("It is a person's move.")
        return self.ai_to_move[0]

    def _require_person(self, *phases: Any) -> str:
        self._require_phase(*phases)
        if self.person_to_move is None:
            raise IllegalMove("It is not your move.")
        return self.person_to_move


def _fill_seats(game: Game, players: Mapping[str, Player]) -> dict[str, Player]:
    seats = game.seats
    # The framework constructs Blue on the single-team track too.
    stand_ins = {s: s.replace("Blue", "Red") for s in seats if not game.plays(side_of(s))}
    filled = {seat: players.get(seat) or players.get(stand_ins.get(seat, "")) for seat in seats}
    if None in filled.values() or not set(players) <= set(seats):
        raise InputError(f"The seats of this game are {', '.join(seats)}.")
    for player in filled.values():
        if game.cooperative and isinstance(player, Outsider):
            raise InputError(f"{player.name} is written for the framework, which has no Duet.")
    return {seat: player for seat, player in filled.items() if player}


def _seated(player: Player, game: Game) -> Seated:
    if isinstance(player, Edamame):
        return Seated(
            player.name, "edamame", policy_for(player.settings, duet=game.cooperative).name
        )
    return Seated(player.name, "person" if isinstance(player, Person) else "other")


def _clue_move(seat: str, trace: Trace, seconds: float) -> Move:
    return Move(seat, "clue", trace.clue or "", trace.number, seconds=seconds, trace=trace)


def _first_open(plan: Trace | None, cards: tuple[str, ...]) -> Pick | None:
    return (
        next((pick for pick in plan.picks if find_card(pick.word, cards)), None) if plan else None
    )
