"""Run the stand-in until Ctrl-C, so that every command can be tried with no key."""

from __future__ import annotations

import argparse
import time
from contextlib import ExitStack, suppress

from .server import StandInServer

# The same port each time, since a cache and a results file know a server by its address.
_PORT = 8766


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m edamame.testing", description=__doc__)
    parser.add_argument(
        "port", nargs="?", type=int, default=_PORT, help=f"{_PORT} by default; 0 takes any free one"
    )
    port = parser.parse_args().port
    with suppress(KeyboardInterrupt), ExitStack() as running:
        try:
            server = running.enter_context(StandInServer(port=port))
        except (OSError, OverflowError) as error:
            parser.error(f"port {port} cannot be used; give another. {error}")
        print(
            "The stand-in is running. It answers from the lexicon, and is not a language model.\n"
            "In another terminal, set this and then run any command. Ctrl-C stops the stand-in.\n\n"
            f"  export OPENAI_BASE_URL={server.url}\n\n"
            f'In PowerShell: $env:OPENAI_BASE_URL = "{server.url}"',
            flush=True,
        )
        while True:
            time.sleep(1)
            server.clear()  # or its list of requests would grow without end


if __name__ == "__main__":
    main()
