"""Worker processes that survive one another's deaths and never outlive the run.

The standard pools do neither: one killed worker hangs `Pool` and breaks `ProcessPoolExecutor`.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Generic, TypeVar

from fallback.errors import InputError

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

# The only way to start a process that every system has, and the only one that is safe with threads.
SPAWN = multiprocessing.get_context("spawn")

_ONE_THREAD = {
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "RAYON")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
_GRACE = 3.0


class WorkerError(InputError):
    """A task killed two workers in a row."""


@dataclass
class _Worker:
    slot: int
    process: BaseProcess
    pipe: Any
    task: Any = None
    is_second_try: bool = False


class Workers(Generic[_Task, _Result]):
    """Up to `jobs` processes, each calling its own copy of `work(slot, task)`.

    With no jobs, tasks run in this process, and `work` need not be picklable.
    """

    def __init__(
        self,
        work: Callable[[int, _Task], _Result],
        jobs: int,
        on_death: Callable[[int, _Task], None],
    ) -> None:
        self._work = work
        self._jobs = jobs
        self._on_death = on_death
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []
        self._own_tasks: list[_Task] = []

    @property
    def running(self) -> int:
        return len(self._busy) + len(self._own_tasks)

    @property
    def has_room(self) -> bool:
        return self.running < max(1, self._jobs)

    def submit(self, task: _Task) -> None:
        if self._jobs == 0:
            self._own_tasks.append(task)
        else:
            self._assign(self._idle.pop() if self._idle else self._start(len(self._busy)), task)

    def next_result(self) -> tuple[_Task, _Result]:
        """Wait for any task to finish. What the task raised is raised here."""
        if self._own_tasks:
            task = self._own_tasks.pop()
            return task, self._work(0, task)
        result: Any
        while True:
            # The timeout lets Ctrl-C through on Windows.
            ready = wait([worker.pipe for worker in self._busy], timeout=0.5)
            for worker in self._busy:
                if worker.pipe not in ready and worker.process.is_alive():
                    continue
                try:
                    failed, result = worker.pipe.recv() if worker.pipe.poll() else (None, None)
                except (EOFError, OSError):
                    failed = None
                if failed is None:
                    self._replace(worker)
                    break
                self._busy.remove(worker)
                self._idle.append(worker)
                if failed:
                    raise result
                return worker.task, result

    def close(self) -> None:
        workers = [*self._idle, *self._busy]
        for worker in workers:
            worker.pipe.close()
        for worker in self._busy:
            worker.process.terminate()
        end = time.monotonic() + _GRACE
        for worker in workers:
            worker.process.join(max(0, end - time.monotonic()))
            worker.process.kill()
            worker.process.join()
        self._idle, self._busy = [], []

    def _start(self, slot: int) -> _Worker:
        ours, theirs = SPAWN.Pipe()
        process = SPAWN.Process(target=_serve, args=(self._work, slot, theirs))
        with _what_workers_inherit():
            process.start()
        theirs.close()
        return _Worker(slot, process, ours)

    def _assign(self, worker: _Worker, task: _Task, *, again: bool = False) -> None:
        worker.task, worker.is_second_try = task, again
        self._busy.append(worker)
        with suppress(OSError):  # it died while idle, which `next_result` will notice
            worker.pipe.send(task)

    def _replace(self, dead: _Worker) -> None:
        self._busy.remove(dead)
        dead.pipe.close()
        dead.process.kill()
        dead.process.join()
        if dead.is_second_try:
            code = dead.process.exitcode
            raise WorkerError(f"A worker died twice on {dead.task}, with exit code {code}.")
        self._on_death(dead.slot, dead.task)
        self._assign(self._start(dead.slot), dead.task, again=True)


@contextmanager
def _what_workers_inherit() -> Iterator[None]:
    """One thread for numpy, and deafness to Ctrl-C from the first instruction on."""
    before = {name: os.environ.get(name) for name in _ONE_THREAD}
    os.environ.update(_ONE_THREAD)
    in_main_thread = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if in_main_thread else None
    try:
        yield
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _serve(work: Callable[[int, Any], Any], slot: int, pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):
        os.dup2(2, 1)  # stdout belongs to the summary
    # When the run is killed, the end of the pipe and SIGTERM come together, in either order.
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, _leave)
        threading.Thread(target=_follow_parent, daemon=True).start()
        _answer_tasks(work, slot, pipe)
        signal.signal(signal.SIGTERM, _stay)


def _answer_tasks(work: Callable[[int, Any], Any], slot: int, pipe: Any) -> None:
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                outcome = (False, work(slot, task))
            except InputError as error:
                outcome = (True, InputError(str(error)))
            except Exception:
                outcome = (True, RuntimeError(f"{task} failed:\n{traceback.format_exc()}"))
            pipe.send(outcome)


def _leave(*_: object) -> None:
    """Unwind, so that the engine stops its players. Unlike `SystemExit`, no player is blamed."""
    signal.signal(signal.SIGTERM, _stay)
    raise KeyboardInterrupt


def _stay(*_: object) -> None:
    """Already leaving. With SIG_IGN, Python would complain of a signal that was on its way."""


def _follow_parent() -> None:
    """A killed run must not leave workers behind to spend tokens."""
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        if sys.platform != "win32":
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(_GRACE)
        os._exit(1)
