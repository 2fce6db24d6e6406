"""Run one advisor command in this process."""

import typer
from typer.testing import CliRunner


def run(command, *arguments):
    """What it printed. An InputError, which the real command prints as one line, is raised."""
    app = typer.Typer()
    app.command()(command)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output
