"""A script that runs a command, and ends every process that the command leaves behind.

The engine's requests pass through it. When their pipe closes, because the engine is done or was
killed, or when the command exits, nothing below this process stays alive. No entrant's code runs
here, so none can keep it from its job by hanging.
"""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO

_PR_SET_CHILD_SUBREAPER = 36


def _run(command: list[str]) -> None:
    if sys.platform == "linux":
        # Orphans become our children, so that even a daemon in a session of its own is found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    host = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    signal.signal(signal.SIGTERM, lambda *_: _end_descendants())
    threading.Thread(target=_relay, args=[host.stdin], daemon=True).start()
    code = host.wait()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(host.pid, signal.SIGKILL)
    _end_descendants()
    os._exit(code if code >= 0 else 128 - code)


def _relay(requests: IO[bytes]) -> None:
    with suppress(OSError):
        while chunk := os.read(0, 1 << 16):
            requests.write(chunk)
            requests.flush()
    _end_descendants()  # while their parents live, which is how they are found outside Linux


def _end_descendants() -> None:
    import psutil  # here, to keep it off the first game's clock

    killed: set[psutil.Process] = set()
    # Again and again, since a process may start another while the list is made.
    while found := set(psutil.Process().children(recursive=True)) - killed:
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        killed |= found


if __name__ == "__main__":
    _run(sys.argv[1:])
