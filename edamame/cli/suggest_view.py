"""The table that `edamame suggest` prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich import box
from rich.table import Table
from rich.text import Text

from ..chances import percent
from .terminal import plain

if TYPE_CHECKING:
    from fallback.search.advisor import Explanation
    from fallback.search.clues import Suggestion

_ROLE_STYLES = {"opponent": "blue", "neutral": "yellow", "assassin": "bold red"}


def advice_table(advice: list[tuple[Suggestion, Explanation]], *, with_assassin: bool) -> Table:
    table = Table(box=box.HORIZONTALS, show_edge=False, show_lines=True, padding=(0, 1, 0, 0))
    table.add_column("Clue", overflow="fold")
    table.add_column("Targets, and why they fit", overflow="fold")
    table.add_column("Quality", justify="right", no_wrap=True)
    table.add_column("Danger", overflow="fold")
    if with_assassin:
        table.add_column("Assassin", justify="right", no_wrap=True)
    for found, why in advice:
        danger = Text("none", "dim")
        if why.danger_role:
            card = plain(why.danger, _ROLE_STYLES[why.danger_role])
            danger = Text.assemble(card, f"\n{why.danger_role} {percent(why.danger_chance)}")
        table.add_row(
            plain(f"{found.clue} {found.number}", "bold"),
            _reasons(why.reasons),
            f"{found.quality:.2f}",
            danger,
            *[percent(found.assassin_chance)] * with_assassin,
        )
    return table


def _reasons(reasons: dict[str, str]) -> Text:
    """A line for each reason, after the targets that share it."""
    lines = []
    for reason in dict.fromkeys(reasons.values()):
        targets = ", ".join(target for target in reasons if reasons[target] == reason)
        lines.append(Text.assemble(plain(targets, "green"), plain(f": {reason}", "dim")))
    return Text("\n").join(lines)
