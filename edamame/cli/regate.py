"""`edamame regate`: what another gate or `choose_clue` would have made of recorded games."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Optional

import typer

from ..settings import FILE_NAME, load_settings
from .options import option, switch
from .output import note

_GATE_HELP = "file.py:function, module:function, an entry's folder, or stock. Else your settings'."


def regate(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="An arena's results, or a saved game.")
    ],
    gate: Annotated[Optional[str], option(_GATE_HELP, "GATE", None, "--gate")] = None,
    max_number: Annotated[
        Optional[int], option("The highest number; else your settings', or the run's.", "N")
    ] = None,
    as_json: Annotated[bool, switch("--json", "Print one JSON object.")] = False,
) -> None:
    """Put recorded games through your gate and choose_clue, with no request, and list changes."""
    from ..agents.custom.loaded import own_function
    from ..regate.cases import recorded_clues
    from ..regate.choice_trial import ChoiceTrial
    from ..regate.gate_trial import GateTrial
    from .regate_view import print_json, print_text

    if gate and (Path(gate).is_dir() or gate.endswith(".json")):
        file = Path(gate, FILE_NAME) if Path(gate).is_dir() else Path(gate)
        settings = load_settings({"max_number": max_number}, file=file, environ={})
    elif gate == "stock":
        settings = load_settings({"max_number": max_number})
        settings = replace(settings, gate=None, choose_clue=None, max_number=max_number)
    else:
        settings = load_settings({"gate": gate, "max_number": max_number})
    gates, function = GateTrial(settings), own_function(settings, "choose_clue")
    choices = ChoiceTrial(function, settings) if function else None
    # The file is read once for each function, and any damage to it is told once.
    clues = partial(recorded_clues, results, cache(note))
    if as_json:
        print_json(gates, choices, clues)
    else:
        print_text(gates if settings.gate or not choices else None, choices, clues)
