"""The list of commands, and the one place where an error becomes a line and an exit code."""

from __future__ import annotations

import errno
import os
import sys
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperGroup

from fallback.errors import InputError

from .. import __version__
from ..game.moves import IllegalMove
from ..settings import KEY_SETTINGS, variable_for
from ..settings.keys import SHORTEST_SECRET, redact
from .arena import arena
from .backtest import backtest
from .comply import comply
from .doctor import doctor
from .new import new
from .pack import pack
from .play import play
from .regate import regate
from .rehearse import rehearse
from .replay import replay
from .report import report
from .serve import serve
from .suggest import suggest
from .teach import teach
from .terminal import error_console, plain

BAD_INPUT = 2
INTERRUPTED = 130

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        return _with_bare_flags(super().get_params(ctx))


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer would print <bool> after a flag, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


app = typer.Typer(
    cls=_Group,
    add_completion=False,
    # A pretty traceback prints local variables, and one of them is the API key.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A Codenames agent that checks every clue before it plays it."""
    if version:
        typer.echo(f"edamame {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


_PLAYING = (play, serve, suggest, teach)
_ENTERING = (new, pack, doctor, comply)
_MEASURING = (arena, rehearse, report, regate, replay, backtest)

for _command in (*_PLAYING, *_ENTERING, *_MEASURING):
    app.command(cls=_Command)(_command)


def main() -> NoReturn:
    try:
        sys.exit(app(prog_name="edamame", standalone_mode=False))
    except (InputError, IllegalMove) as error:
        _fail(str(error))
    except BrokenPipeError:
        _drop_output()  # the reader, such as `head`, has what it wanted
        sys.exit(1)
    except OSError as error:
        name = error.filename or (error.errno in _NO_ROOM and _full_output())
        _fail(f"{name}: {error.strerror}" if name else str(error))
    except (typer.Abort, KeyboardInterrupt):
        _fail("stopped", INTERRUPTED)
    except Exception as error:
        # Usage errors are known by this method, since typer's versions differ on their class.
        if not hasattr(error, "format_message"):
            raise
        _fail(error.format_message())


def _full_output() -> str:
    """The name of standard output, if it can take no more. Its errors come with no name."""
    try:
        print(flush=True)
    except OSError:
        _drop_output()
        return "standard output"
    return ""


def _drop_output() -> None:
    """Or Python would try to write it again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, code: int = BAD_INPUT) -> NoReturn:
    # A key may have been typed where something else belongs, and the message may quote it.
    keys = (os.environ.get(variable_for(name), "").strip() for name in KEY_SETTINGS)
    message = redact(message, [key for key in keys if len(key) >= SHORTEST_SECRET])
    error_console().print(plain(f"edamame: {message}"), soft_wrap=True)
    sys.exit(code)
