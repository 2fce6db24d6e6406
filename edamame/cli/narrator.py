"""Tell a game in the terminal as its record grows, keeping from a person what the seat hides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from fallback.text import count_of

from ..engine import wording
from ..engine.players import side_of
from ..engine.record import Move, Record, apply_move, was_rejected
from ..engine.sight import Sight
from ..trace import Attempt, Trace
from .board import LOOKS, WIDTH, board_lines
from .terminal import plain

_LABEL_WIDTH = 12
_RANKING_SHOWN = 4
_VERDICT_STYLES = {"accept": "bold green", "shorten": "bold yellow", "reject": "bold red"}


class Page:
    """Lines of at most 80 columns. A plain string is shown as it is, never as markup."""

    def __init__(self, out: Console) -> None:
        self.out = out

    def say(self, text: Text | str = "", style: str = "") -> None:
        line = text if isinstance(text, Text) else plain(text, style)
        self.out.print(line, width=min(self.out.width, WIDTH))

    def row(self, label: str, *parts: Text | str, style: str = "dim") -> None:
        """A label, then text that wraps in its own column."""
        text = Text.assemble(*(part if isinstance(part, Text) else plain(part) for part in parts))
        room = max(20, min(self.out.width, WIDTH) - _LABEL_WIDTH - 3)
        for line in text.wrap(self.out, room):
            line.rstrip()
            self.say(Text.assemble("  ", plain(label.ljust(_LABEL_WIDTH), style), " ", line))
            label = ""


class Narrator(Page):
    """`seats` are the reader's. With none the reader is a spectator, and sees everything."""

    def __init__(self, out: Console, record: Record, seats: tuple[str, ...] = ()) -> None:
        super().__init__(out)
        self._seats = seats
        self._game = record.start
        self._keys = Sight(record, seats).keys
        self._moves_shown = 0
        self._heading = ""

    def introduce(self, record: Record) -> None:
        title = f"  {wording.title(Sight(record, self._seats))}, seed {record.seed}"
        self.say(Text.assemble(("Edamame", "bold green"), plain(title, "bold")))

    def show_board(self) -> None:
        self.say()
        for line in board_lines(self.out, self._game, self._keys):
            self.say(line)

    def catch_up(self, record: Record, *, until: int | None = None) -> None:
        for move in record.moves[self._moves_shown : until]:
            self.open_turn()
            self._tell(move)
            self._game = apply_move(self._game, move)
            self._moves_shown += 1

    def open_turn(self) -> None:
        """Print the heading of the turn to come, once."""
        game = self._game
        if game.phase == "sudden death":
            heading = "Sudden death: no clues, and any miss loses"
        elif game.phase == "clue":
            heading = f"Turn {len(game.turns) + 1}: {game.side} gives the clue"
        else:
            return
        if heading != self._heading:
            self._heading, standing = heading, game.standing()
            stroke = "-" if self.out.options.ascii_only else "\N{BOX DRAWINGS LIGHT HORIZONTAL}"
            rule = stroke * max(1, min(self.out.width, WIDTH) - len(heading) - len(standing) - 3)
            ink = LOOKS[game.side].ink if game.side in LOOKS else "bold"
            self.say()
            self.say(Text.assemble((heading, ink), (f" {rule} {standing}", "dim")))

    def conclude(self, record: Record) -> None:
        """Once the game is over, nothing is hidden."""
        self.catch_up(record)
        if record.over:
            self._keys = Sight(record).keys
            self.show_board()
            if self._seats:
                self._reveal_meanings(record)
        self.say()
        for foul in record.fouls:
            self.row("Foul", wording.foul_line(foul), style="bold red")
        won, title, detail = wording.outcome(Sight(record))
        self.say(f"{title}. {detail}", "bold green" if won else "bold")
        for totals in _totals(record):
            self.say(totals, "dim")

    def _tell(self, move: Move) -> None:
        trace, turn = move.trace, self._game.turns[-1:]
        if trace and not self._seats:
            self._tell_thinking(trace)
        elif trace and (notice := wording.notice(trace)):
            self.row("Notice", notice, style="yellow")
        if move.kind == "clue":
            targets = trace.targets if trace and not self._seats else ()
            said = plain(f"{move.word.upper()} {move.number}", "bold")
            self.row("Clue", said, _meant_for(targets), _origin(move), style="bold")
        elif move.kind == "guess":
            self._tell_guess(move)
        elif move.kind == "stop" and len(turn[0].guesses) < turn[0].number:
            self.row("", Text("stops early", "dim"))
        elif move.kind == "pass":
            self.row("Pass", "no clue; a token is spent", style="bold")
        elif move.kind == "give up":
            self.row("No clue", "the codemaster gave up", _origin(move), style="yellow")
        if move.doubt:
            self.row("Doubtful", f"{move.doubt} It is allowed.", style="yellow")

    def _tell_guess(self, move: Move) -> None:
        game = self._game
        sudden = game.phase == "sudden death"
        first = sudden or not game.turns[-1].guesses
        hit = move.card in ("Agent", game.side)
        self.row(
            f"{side_of(move.seat)} guesses" if first else "",
            plain(move.word.ljust(13) + " "),
            Text("hit   " if hit else "MISS  ", "" if hit else "bold"),
            Text(f"{move.card.lower():<9}", LOOKS[move.card].ink),
            _origin(move) if move.trace or (first and move.seconds) else "",
            style="bold",
        )

    def _tell_thinking(self, trace: Trace) -> None:
        runners_up = []
        for attempt in trace.attempts:
            if attempt.proposal and _verdict(attempt) is None:
                runners_up.append(f"{attempt.proposal.clue.upper()} {attempt.proposal.number}")
            elif attempt.proposal or attempt.fault:
                self._tell_attempt(attempt)
        if runners_up:
            self.row("runners-up", plain(", ".join(runners_up), "dim"))
        if trace.fallback:
            self.row("Fallback", trace.fallback, style="yellow")
        if trace.seat == "guesser" and trace.clue is None and trace.picks:
            best = trace.picks[:_RANKING_SHOWN]
            ranks = ", ".join(f"{pick.word} {pick.confidence:.0%}" for pick in best)
            self.row("ranking", ranks, Text(f"  ({wording.whose_figure(best[0])})", "dim"))

    def _tell_attempt(self, attempt: Attempt) -> None:
        proposal, decision = attempt.proposal, attempt.decision
        when = Text(f"  at {_duration(attempt.seconds)}" if attempt.seconds else "", "dim")
        if proposal is None:
            self.row(attempt.source, plain(f"failed: {attempt.fault}", "yellow"), when)
            return
        said = f"{proposal.clue.upper()} {proposal.number}"
        self.row(attempt.source, said, _meant_for(proposal.targets), when)
        if proposal.forecast:
            self.row("", plain(f"forecast: {', then '.join(proposal.forecast)}", "dim"))
        for ranking in attempt.rankings:
            heard = ", ".join(ranking.words[:_RANKING_SHOWN])
            self.row("", plain(f"{ranking.listener} listener: {heard}", "dim"))
        if decision:
            verdict = decision.verdict.upper()
            verdict += f" to {decision.number}" if decision.verdict == "shorten" else ""
            self.row("", Text(verdict, _VERDICT_STYLES[decision.verdict]), "  ", decision.reason)

    def _reveal_meanings(self, record: Record) -> None:
        clues = [(move, move.trace) for move in record.moves if move.kind == "clue" and move.trace]
        if clues:
            self.say()
            self.say("What each clue meant", "bold")
        for move, trace in clues:
            self.row(side_of(move.seat), f"{move.word} {move.number}", _meant_for(trace.targets))


def _meant_for(targets: Sequence[str]) -> Text:
    return plain(f" for {', '.join(targets)}" if targets else "")


def _verdict(attempt: Attempt) -> str | None:
    if attempt.decision is None:
        return None
    verdict = attempt.decision.verdict
    return verdict if verdict != "reject" or was_rejected(attempt) else None


def _origin(move: Move) -> Text:
    if not move.trace and not move.seconds:
        return Text()
    source = f"{move.trace.source}, " if move.trace and move.trace.source != "none" else ""
    return Text(f"  ({source}{_duration(move.seconds)})", "dim")


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.1 else f"{seconds:.1f} s"


def _totals(record: Record) -> list[str]:
    traces = [move.trace for move in record.moves if move.trace]
    if not record.over or not any(move.seconds for move in record.moves):
        return []
    slowest = _duration(max(move.seconds for move in record.moves))
    limit = f" of {record.time_limit:g} s allowed" if record.time_limit else ""
    sentences = [f"Slowest move: {slowest}{limit}."]
    if usage := [usage for trace in traces for usage in trace.usage]:
        verdicts = Counter(_verdict(attempt) for trace in traces for attempt in trace.attempts)
        counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in _VERDICT_STYLES)
        tokens = sum(used.prompt_tokens + used.completion_tokens for used in usage)
        requests = count_of(sum(used.requests for used in usage), "request")
        sentences += [f"Verdicts: {counts}. Used: {requests}, {tokens:,} tokens."]
    return sentences
