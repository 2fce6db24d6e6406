import os
import subprocess
import sys

import pytest

LATE_SIGNAL = """
import os, signal
from edamame.arena.tournament.workers import SPAWN, _serve
ours, theirs = SPAWN.Pipe()
ours.close()
_serve(print, 0, theirs)
os.kill(os.getpid(), signal.SIGTERM)
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals")
def test_a_signal_after_the_end_of_the_pipe_leaves_no_traceback():
    done = subprocess.run([sys.executable, "-c", LATE_SIGNAL], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
