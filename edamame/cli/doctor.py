"""`edamame doctor`: check that the agent is ready to compete."""

from typing import Annotated, Optional

import typer

from ..agents.policies import OFFERED


def doctor(
    policy: Annotated[
        Optional[str], typer.Option(metavar="NAME", help=f"One of {', '.join(OFFERED)}.")
    ] = None,
) -> None:
    """Check Python, the packages, the settings, the lexicon and each model.

    It sends one small request to each model, and exits with 1 if anything needs fixing.
    """
    from ..entry.doctor import run_doctor

    raise typer.Exit(run_doctor(arguments={"policy": policy}))
