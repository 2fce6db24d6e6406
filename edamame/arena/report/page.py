"""The HTML report: one file, with no script and nothing to fetch. Its templates escape all text."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TextIO

import jinja2

from ...engine import explain, wording
from ...engine.sight import Sight
from ...files.atomic import FileKind
from ..lineup import Setup
from ..results import Played
from ..tally import outcome
from .outline import Outline
from .tables import split_figure
from .text import printable

KIND = FileKind("an Edamame report", rb"<title>Edamame arena: ")
TOLD_IN_FULL = 200  # lost games. Later ones explain only their last turn, so that a page opens.


class Loss(NamedTuple):
    who: str
    how: str
    sight: Sight


def write_page(
    out: TextIO, outline: Outline, games: Iterable[tuple[Setup, Played]], settings: Any
) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.globals.update(explain=explain, wording=wording, TOLD_IN_FULL=TOLD_IN_FULL)
    templates.filters["split_figure"] = split_figure
    pieces = templates.get_template("page.html").generate(
        vars(outline), losses=_losses(games), settings=json.dumps(settings, indent=2)
    )
    out.writelines(map(printable, pieces))


def _losses(games: Iterable[tuple[Setup, Played]]) -> Iterator[Loss]:
    """The games lost by a team under test. Where entries meet, that is every game."""
    for setup, (fixture, record) in games:
        seating = setup.seating(fixture)
        for side, place in seating.items():
            rival_entry = setup.mode == "two-team" and setup.teams[place].role == "entry"
            won, how = outcome(record, record.result, side)
            if not won and (side == fixture.side or rival_entry):
                who = setup.name(place)
                if setup.mode == "two-team":
                    [rival] = (other for its_side, other in seating.items() if its_side != side)
                    who += f" as {side}, against {setup.name(rival)}"
                yield Loss(who, how, Sight(record))
