"""Run the `edamame` command in this process."""

import contextlib
import io
from typing import NamedTuple
from unittest import mock

from edamame.cli import main


class Printed(NamedTuple):
    code: int
    out: str
    err: str


def edamame(*arguments, typed="", code=0):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch("sys.argv", ["edamame", *map(str, arguments)]))
        stack.enter_context(mock.patch("sys.stdin", io.StringIO(typed)))
        stack.enter_context(contextlib.redirect_stdout(out))
        stack.enter_context(contextlib.redirect_stderr(err))
        try:
            main()
        except SystemExit as ending:
            outcome = Printed(ending.code or 0, out.getvalue(), err.getvalue())
    assert outcome.code == code, outcome
    return outcome
