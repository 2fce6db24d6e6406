"""Tell a game in the terminal as its record grows, keeping from a person what the seat hides."""

from __future__ import annotations

from collections import Counter

from rich.console import Console
from rich.text import Text

from fallback.text import count_of

from ..engine import wording
from ..engine.explain import Tone, duration, explain, meant_for, player_name, verdict_of, why_lost
from ..engine.players import side_of
from ..engine.record import Move, Record, apply_move
from ..engine.sight import Sight
from ..game.base import Game
from ..trace import Trace
from .board import LOOKS, WIDTH, board_lines
from .terminal import plain

_LABEL_WIDTH = 12
_VERDICT_STYLES: dict[Tone, str] = {"accept": "green", "shorten": "yellow", "reject": "red"}
_TONES: dict[Tone, str] = {"plain": "", "aside": "dim", "warning": "yellow", **_VERDICT_STYLES}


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
            self._tell(move, Sight(record, self._seats))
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
            self.row(
                "Foul" if foul in record.disqualifications else "Foul, let go",
                wording.foul_line(foul),
                style="bold red",
            )
        # Duet has no team to name, so its player is addressed.
        reader = self._seats if record.game.cooperative else ()
        won, title, detail = wording.outcome(Sight(record, reader))
        self.say(f"{title}. {detail}", "bold green" if won else "bold")
        if reasons := why_lost(record):
            self.row("Why", " ".join(reasons), style="bold")
        for totals in _totals(record):
            self.say(totals, "dim")

    def _tell(self, move: Move, sight: Sight) -> None:
        trace = move.trace
        if trace and not self._seats:
            self._explain(trace)
        elif trace and (notice := wording.notice(trace)):
            self.row("Notice", notice, style="yellow")
        after = apply_move(self._game, move)
        if move.kind == "clue":
            targets = trace.targets if trace and not self._seats else ()
            said = plain(wording.clue_text(after.turns[-1]), "bold")
            self.row("Clue", said, meant_for(targets), _origin(move), style="bold")
        elif move.kind == "guess":
            self._tell_guess(move, after)
        elif move.kind == "pass":
            self.row("Pass", "no clue; a token is spent", style="bold")
        elif move.kind == "give up":
            self.row("No clue", "the codemaster gave up", _origin(move), style="yellow")
        if move.doubt:
            self.row("Doubtful", f"{move.doubt} It is allowed.", style="yellow")
        for remark in wording.remarks(self._game, move, sight):
            self.row("", plain(remark, "dim"))
        self._game = after

    def _tell_guess(self, move: Move, after: Game) -> None:
        turn = after.turns[-1]
        first = len(turn.guesses) == 1
        result = "hit" if turn.is_hit(move.card) else "FATAL" if after.fatal_card else "MISS"
        self.row(
            f"{side_of(move.seat)} guesses" if first else "",
            plain(move.word.ljust(13) + " "),
            Text(result.ljust(6), "" if result == "hit" else "bold"),
            Text(f"{move.card.lower():<9}", LOOKS[move.card].ink),
            _origin(move) if move.trace or (first and move.seconds) else "",
            style="bold",
        )

    def _explain(self, trace: Trace) -> None:
        for label, text, tone in explain(trace):
            self.row(
                label, plain(text, _TONES[tone]), style="yellow" if tone == "warning" else "dim"
            )

    def _reveal_meanings(self, record: Record) -> None:
        clues = [(move, move.trace) for move in record.moves if move.kind == "clue" and move.trace]
        if clues:
            self.say()
            self.say("What each clue meant", "bold")
        for move, trace in clues:
            self.row(side_of(move.seat), f"{move.word} {move.number}", meant_for(trace.targets))


def _origin(move: Move) -> Text:
    if not move.trace and not move.seconds:
        return Text()
    source = f"{player_name(move.trace)}, " if move.trace and move.trace.source != "none" else ""
    return plain(f"  ({source}{'cached' if move.cached else duration(move.seconds)})", "dim")


def _totals(record: Record) -> list[str]:
    traces = [move.trace for move in record.moves if move.trace]
    if not record.over or not any(move.seconds for move in record.moves):
        return []
    slowest = duration(max(0 if move.cached else move.seconds for move in record.moves))
    limit = f" of {record.time_limit:g} s allowed" if record.time_limit else ""
    sentences = [f"Slowest move: {slowest}{limit}."]
    if cached := sum(move.cached for move in record.moves):
        marked = f"{count_of(cached, 'move')} used the cache, whose replies cost nothing."
        sentences = [marked] if cached == len(traces) else [*sentences, marked]
    if usage := [usage for trace in traces for usage in trace.usage]:
        verdicts = Counter(verdict_of(attempt) for trace in traces for attempt in trace.attempts)
        counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in _VERDICT_STYLES)
        tokens = sum(used.prompt_tokens + used.completion_tokens for used in usage)
        requests = count_of(sum(used.requests for used in usage), "request")
        estimated = " (partly estimated)" if any(used.estimated for used in usage) else ""
        sentences += [f"Verdicts: {counts}. Used: {requests}, {tokens:,} tokens{estimated}."]
    return sentences
