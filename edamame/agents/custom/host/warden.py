"""A script that runs a command, and ends every process that the command leaves behind.

Requests pass through it. When it is told to stop, when their pipe closes because the program was
killed, or when the command exits, nothing below this process stays alive. No outside code runs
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
from queue import SimpleQueue
from typing import IO

_PR_SET_CHILD_SUBREAPER = 36
_JOB_EXTENDED_LIMITS = 9
_KILL_ON_JOB_CLOSE = 0x2000


def _run(command: list[str]) -> None:
    codes: SimpleQueue[int] = SimpleQueue()  # the first to arrive ends the run
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program that started us
    signal.signal(signal.SIGTERM, lambda *_: codes.put(0))
    _claim_descendants()
    child = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    threading.Thread(target=_relay, args=[child.stdin, codes], daemon=True).start()
    threading.Thread(target=lambda: codes.put(child.wait()), daemon=True).start()
    code = codes.get()
    _end_descendants(child.pid)
    os._exit(code if code >= 0 else 128 - code)


def _relay(requests: IO[bytes], codes: SimpleQueue[int]) -> None:
    with suppress(OSError):  # the command has exited, and its code is on the way
        while chunk := os.read(0, 1 << 16):
            requests.write(chunk)
            requests.flush()
        codes.put(0)


def _claim_descendants() -> None:
    if sys.platform == "linux":
        # Orphans become our children, so that even a daemon in a session of its own is found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    elif sys.platform == "win32":
        # Windows ends every process of this job when we exit, however that comes about.
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only LimitFlags is set.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = _KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, _JOB_EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process


def _end_descendants(group: int) -> None:
    if sys.platform == "win32":
        return
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    # Each child that dies leaves its own children to us, so repeat until there are none.
    while sys.platform == "linux" and (children := _children()):
        for child in children:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _children() -> list[int]:
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
            if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(pid))
    return found


if __name__ == "__main__":
    _run(sys.argv[1:])
