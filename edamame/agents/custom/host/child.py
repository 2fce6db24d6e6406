"""The script in which outside code runs. It imports nothing of ours, so a rival meets none of it.

The first request is an order, which names a *service*: a file whose `load(order)` returns a reply
and the function that answers every later request. What either raises is sent back as a fault.
"""

from __future__ import annotations

import json
import os
import runpy
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

Message = dict[str, Any]

ROOT = Path(__file__).resolve().parents[4]  # the folder that holds our packages
PACKAGES = ("edamame", "fallback")


def describe(error: BaseException, skip: tuple[str, ...] = ()) -> str:
    """The error, and its author's last line before it. A library's line would not help them."""
    text = "".join(traceback.format_exception_only(type(error), error))
    libraries = (*skip, "<", str(Path(os.__file__).parent))
    theirs = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(libraries) and "-packages" not in frame.filename
    ]
    return " ".join(text.split())[:300] + "".join(theirs[-1:])


def fault_of(error: BaseException, skip: tuple[str, ...] = ()) -> Message:
    if isinstance(error, SystemExit):
        return {"fault": "exit", "reason": f"called exit({error.code!r:.80})"}
    return {"fault": "crash", "reason": f"raised {describe(error, skip)}"}


def _take_pipes() -> tuple[SimpleQueue[Message], IO[bytes]]:
    """Keep the two pipes for ourselves: outside code reads nothing, and prints to stderr."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    requests: SimpleQueue[Message] = SimpleQueue()

    def listen() -> None:
        for line in incoming:
            requests.put(json.loads(line))
        # The warden is gone, so not even hung code may stay.
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    if sys.platform != "win32":  # a fork must not keep our parent waiting for an answer
        os.register_at_fork(after_in_child=lambda: os.dup2(0, outgoing.fileno(), inheritable=False))
    return requests, outgoing


def _serve() -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # a Windows console sends Ctrl-C to everyone
    sys.path[:] = [folder for folder in sys.path if Path(folder) != Path(__file__).resolve().parent]
    requests, replies = _take_pipes()
    original, ours = os.getpid(), (__file__, *(f"{ROOT / name}{os.sep}" for name in PACKAGES))
    answer: Callable[[Message], Message] | None = None
    while True:
        request, code = requests.get(), 0
        try:
            if answer is None:
                reply, answer = runpy.run_path(request["service"])["load"](request)
            else:
                reply = answer(request)
            line = json.dumps(reply)
        except BaseException as error:
            line = json.dumps(fault_of(error, ours))
            ending = error.code if isinstance(error, SystemExit) else 1
            code = ending if isinstance(ending, int) else int(ending is not None)
        if os.getpid() != original:  # a fork must not come back and answer for us
            os._exit(code)
        replies.write(line.encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    _serve()
