"""The consoles that every command prints to."""

from __future__ import annotations

import io
import sys
from typing import TextIO

from rich.console import Console
from rich.text import Text


def console() -> Console:
    return _console(sys.stdout)


def error_console() -> Console:
    return _console(sys.stderr)


def say(text: object = "", style: str = "") -> None:
    """One unbroken line, so that a path or a command in it can be copied."""
    console().print(plain(text, style), soft_wrap=True)


def say_aside(text: object, style: str = "") -> None:
    """The same on stderr, apart from the command's result."""
    error_console().print(plain(text, style), soft_wrap=True)


def plain(text: object, style: str = "") -> Text:
    """Text from a user or a model, with no markup, escape code or line break left to act."""
    spaced = " ".join(str(text).splitlines()).replace("\t", " ")
    return Text("".join(c if c.isprintable() else ascii(c)[1:-1] for c in spaced), style=style)


def _console(stream: TextIO) -> Console:
    if isinstance(stream, io.TextIOWrapper) and stream.errors != "backslashreplace":
        stream.reconfigure(errors="backslashreplace")  # a cp1252 console cannot show every word
    return Console(file=stream, highlight=False, emoji=False)
