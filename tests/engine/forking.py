"""Guessers that start processes. Each process notes its id as a file in `folder`."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from agents import Guesser


class Noting(Guesser):
    def __init__(self, team, folder):
        super().__init__(team)
        self.folder = folder

    def note(self, pid=None):
        Path(self.folder, str(pid or os.getpid())).touch()


class WaitsForItsChild(Noting):
    def get_answer(self):
        if (child := os.fork()) == 0:
            sys.exit(7)
        assert os.WEXITSTATUS(os.waitpid(child, 0)[1]) == 7
        return super().get_answer()


class ReturnsTwice(Noting):
    def get_answer(self):
        os.fork()
        return super().get_answer()


class HasAChildThatRaises(Noting):
    def get_answer(self):
        if os.fork() == 0:
            raise RuntimeError("in the child")
        os.wait()
        return super().get_answer()


class LeavesItsChildToAnswer(Noting):
    def get_answer(self):
        if child := os.fork():
            self.note(child)
            os._exit(0)
        time.sleep(600)


class KillsItsGroup(Noting):
    def get_answer(self):
        self.note()
        os.killpg(0, signal.SIGKILL)


class KillsItsParent(Noting):
    """Its parent is the warden that the engine started for it."""

    def get_answer(self):
        self.note()
        os.kill(os.getppid(), signal.SIGKILL)
        time.sleep(600)


class StartsDaemons(Noting):
    """A child, and an orphaned grandchild in a session of its own."""

    def __init__(self, team, folder):
        super().__init__(team, folder)
        self.child = subprocess.Popen(["sleep", "600"])
        self.note(self.child.pid)
        if os.fork() == 0:
            self.note(subprocess.Popen(["sleep", "600"], start_new_session=True).pid)
            os._exit(0)
        os.wait()
        self.note()


class FreezesAmongDaemons(StartsDaemons):
    def get_answer(self):
        os.kill(os.getpid(), signal.SIGSTOP)
