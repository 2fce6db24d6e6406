"""The one engine: a judged game of classic or Duet, played a move at a time, by AIs or people."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fallback.legality import ClueCheck, check_clue

from ..agents.custom import lexicon_of
from ..agents.policies import policy_for
from ..game.base import Game
from ..game.moves import IllegalMove, find_card, require_phase
from ..trace import Pick, Trace
from .blind import blind_guess_warning
from .judge import Breach, Judge, without_secrets
from .machines import Machines, clue_move
from .players import Edamame, Person, Player, fill_seats, job_of, side_of
from .record import Foul, Move, Record, Seated, apply_move

_DEFAULT_JUDGE = Judge()

_STRICT_DOUBT = "Strict rules refuse a doubt, which table rules allow."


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
        self.players = _told_of_people(game, fill_seats(game, players))
        self.judge = judge
        seats = {seat: _seated(seat, player, game) for seat, player in self.players.items()}
        self.record = Record(
            seed, game, game, seats, (), (), judge.rules, judge.time_limit, judge.forfeit_rule
        )
        self._machines = Machines(self.players, judge, self._raise_or_let_pass)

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
        self._require_phase("clue", "guess", "sudden death")
        if not self.ai_to_move:
            raise IllegalMove("It is a person's move.")
        seat = self.ai_to_move[0]
        if self.game.phase == "sudden death":
            best = self.next_sudden_guess()
            return self._play(Move(best[0], "guess", best[1].word)) if best else None
        for fouler, fault in self._machines.catch_up(self.record):
            self._call_foul(fouler, fault)
            if self.over:
                return None
        try:
            if self.game.phase == "clue":
                move = self._machines.clue(seat, self.record, fall_back)
            else:
                move = self._machines.guess(seat, self.record)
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

    def clue_warning(self, clue: str, *, none_of_ours: bool = False) -> str:
        """For a person's legal clue that their keyless partner would guess at. Otherwise empty."""
        partner = self.players[f"{self.game.teammate(self.game.side)} guesser"]
        if not isinstance(partner, Edamame) or not self.check_clue(clue).legal:
            return ""
        settings = partner.settings.for_guesser()
        if settings.has_model and policy_for(settings, duet=self.game.cooperative).uses_models:
            return ""
        view, lexicon = self.game.clue_view(), partner.lexicon or lexicon_of(settings)
        return blind_guess_warning(clue, view, lexicon, none_of_ours=none_of_ours)

    def hint(self) -> Trace:
        """The lexicon's clue for the codemaster to move. It is not played."""
        self._require_phase("clue")
        trace: Trace = self._adviser().lexicon_clue(self.game.clue_view())
        return trace

    def play_lexicon_clue(self) -> Move:
        trace = self.hint()
        return self._play(clue_move(self.record.to_move[0], trace, trace.seconds))

    def give_clue(self, clue: str, number: int, *, none_of_ours: bool = False) -> Move:
        """The number 0 lifts the cap on guesses. With `none_of_ours` it is a warning too."""
        seat = self._require_person("clue")
        most = len(self.game.clue_view().cards("own"))
        if not 0 <= number <= most:
            raise IllegalMove(f"The number must be from 0 to {most}, or unlimited.")
        check = self.check_clue(clue, referee=True)
        if not check.legal:
            strict = not check.certain and self.judge.rules == "strict"
            raise IllegalMove(check.reason + (f" {_STRICT_DOUBT}" if strict else ""))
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
        self._machines.close()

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

    def _sudden_pick(self, seat: str) -> Pick:
        game = self.game
        cards = game.guessable(game.teammate(side_of(seat)))
        plans = [m.trace for m in self.record.moves if (m.seat, m.kind) == (seat, "plan")]
        pick = _first_open(plans[-1] if plans else None, cards)
        if pick is None:
            plan, seconds = self._machines.ask(seat, "plan", game.guess_view(side_of(seat)))
            self._play(Move(seat, "plan", seconds=seconds, trace=plan))
            pick = _first_open(plan, cards)
        if pick is None:
            raise Breach("malformed move", "It ranked no card that can be guessed.")
        return pick

    def _adviser(self) -> Any:
        """Our codemaster, with the settings of the nearest seat that has any."""
        seats = (*self.record.to_move, *self.players)
        ours = next((p for p in map(self.players.get, seats) if isinstance(p, Edamame)), Edamame())
        settings = replace(ours.settings, rules=self.judge.rules)
        return replace(ours, settings=settings).agent("codemaster")

    def _require_phase(self, *phases: Any) -> None:
        require_phase("over" if self.over else self.game.phase, *phases)

    def _require_person(self, *phases: Any) -> str:
        self._require_phase(*phases)
        if self.person_to_move is None:
            raise IllegalMove("It is not your move.")
        return self.person_to_move


def _told_of_people(game: Game, players: Mapping[str, Player]) -> dict[str, Player]:
    """Our agents take a person on their team for a stranger, whatever the settings say."""
    people = (seat for seat, player in players.items() if isinstance(player, Person))
    sides = {game.teammate(side_of(seat)) for seat in people}
    return {
        seat: replace(player, settings=replace(player.settings, teammate="stranger"))
        if isinstance(player, Edamame) and side_of(seat) in sides
        else player
        for seat, player in players.items()
    }


def _seated(seat: str, player: Player, game: Game) -> Seated:
    if isinstance(player, Edamame):
        settings = player.settings.for_guesser() if job_of(seat) == "guesser" else player.settings
        return Seated(player.name, "edamame", policy_for(settings, duet=game.cooperative).name)
    return Seated(player.name, "person" if isinstance(player, Person) else "other")


def _first_open(plan: Trace | None, cards: tuple[str, ...]) -> Pick | None:
    picks = plan.picks if plan else ()
    return next((pick for pick in picks if find_card(pick.word, cards)), None)
