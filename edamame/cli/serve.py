"""`edamame serve`: the game in a browser."""

import os
import re
import secrets
import socket
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Optional

import typer

from fallback.errors import InputError

from ..settings import load_settings
from .terminal import console, plain

_TOKEN_VARIABLE = "EDAMAME_TOKEN"


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs an access token, which is printed.")
    ] = "127.0.0.1",
    data: Annotated[
        Optional[Path],
        typer.Option(
            envvar="EDAMAME_DATA",
            metavar="FOLDER",
            help="Where games and word lists are kept. By default, your user data folder.",
        ),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
) -> None:
    """Play in the browser: Duet, classic, the advisor and replays. Needs no key."""
    from ..web.app import create_app
    from ..web.guard import is_loopback
    from ..web.server import Server, bind, warm_up

    settings = load_settings()
    token = _chosen_token()
    with bind(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if token is None and not is_loopback(address):
            token = secrets.token_urlsafe(24)
        folder = _data_folder(data)
        warm_up(settings)
        link = _link(address, port, token)

        def announce() -> None:
            lines = [f"Edamame is at {link}", f"Games are kept in {folder}"]
            if token:
                lines.append("Whoever has that link can play, and spend your key.")
            for line in (*lines, "Press Ctrl+C to stop."):
                console().print(plain(line), soft_wrap=True)
            if not no_open:  # some browsers return only when they close
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

        with suppress(KeyboardInterrupt):
            Server(create_app(settings, folder, token), announce).run([listener])


def _chosen_token() -> Optional[str]:
    token = os.environ.get(_TOKEN_VARIABLE, "").strip()
    if token and not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", token):
        raise InputError(f"{_TOKEN_VARIABLE} must be 16 or more letters, digits, - or _.")
    return token or None


def _data_folder(chosen: Optional[Path]) -> Path:
    from platformdirs import user_data_path

    folder = (chosen or user_data_path("edamame", appauthor=False)).expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise InputError(f"Games cannot be kept in {folder} ({cause}). Use --data.") from None
    return folder


def _link(address: str, port: int, token: Optional[str]) -> str:
    name = socket.gethostname() if address in ("0.0.0.0", "::") else address
    name = f"[{name}]" if ":" in name else name
    return f"http://{name}:{port}/" + (f"?token={token}" if token else "")
