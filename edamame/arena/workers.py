"""Play tasks on a pool of processes. A task whose worker dies is tried once more."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Generic, NamedTuple, TypeVar

from pebble import ProcessExpired, ProcessPool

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

_work: Callable[[int, Any], Any]  # in a worker


class _Assigned(NamedTuple):
    slot: int
    task: Any
    is_second_try: bool = False


class Workers(Generic[_Task, _Result]):
    """Up to `jobs` calls of `work(slot, task)` at once, each with a slot of its own below `jobs`.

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
        self._pools: dict[int, ProcessPool] = {}
        self._cleanup = ExitStack()
        self._running: dict[Future[_Result], _Assigned] = {}

    @property
    def running(self) -> int:
        return len(self._running)

    @property
    def has_room(self) -> bool:
        return self.running < max(1, self._jobs)

    def submit(self, task: _Task) -> None:
        taken = {assigned.slot for assigned in self._running.values()}
        self._assign(_Assigned(min(set(range(len(taken) + 1)) - taken), task))

    def next_result(self) -> tuple[_Task, _Result]:
        """Wait for any task to finish. What the task raised is raised here."""
        while True:
            # The timeout lets Ctrl-C through on Windows, and lets us see a pool that gave up.
            wait(self._running, 0.5, FIRST_COMPLETED)
            for future, (slot, task, is_second_try) in list(self._running.items()):
                if not future.done() and self._pools[slot].active:
                    continue
                del self._running[future]
                cause = "unknown"
                try:
                    if future.done():
                        return task, future.result()
                except (ProcessExpired, BrokenExecutor) as death:
                    cause = getattr(death, "exitcode", cause)
                if is_second_try:
                    raise InputError(f"A worker died twice on {task}, with exit code {cause}.")
                self._pools[slot].stop()  # the dead worker may have held its locks
                self._on_death(slot, task)
                self._assign(_Assigned(slot, task, is_second_try=True))

    def close(self) -> None:
        for pool in self._pools.values():
            pool.stop()
        while self._pools:
            self._pools.popitem()[1].join()
        self._cleanup.close()

    def _assign(self, assigned: _Assigned) -> None:
        future: Future[_Result] = Future()
        if self._jobs:
            pool = self._open_pool(assigned.slot)
            with suppress(RuntimeError):  # it gave up this instant, which `next_result` will see
                future = pool.schedule(_call, [assigned.slot, assigned.task])
        else:
            future.set_result(self._work(assigned.slot, assigned.task))
        self._running[future] = assigned

    def _open_pool(self, slot: int) -> ProcessPool:
        """One for each slot: a shared pool loses a task whose worker dies as it takes it."""
        if not self._pools:
            self._cleanup.enter_context(_one_thread_each())
        if slot in self._pools and not self._pools[slot].active:
            self._pools[slot].stop()
            self._pools.pop(slot).join()
        if slot not in self._pools:
            self._pools[slot] = ProcessPool(1, 0, _prepare, [self._work], SPAWN)
            with _deaf_to_interrupts():
                _ = self._pools[slot].active  # asking starts the worker
        return self._pools[slot]


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """numpy reads these as it is imported, which is before a worker runs any code of ours."""
    unset = {name: value for name, value in _ONE_THREAD.items() if name not in os.environ}
    os.environ.update(unset)
    try:
        yield
    finally:
        for name in unset:
            os.environ.pop(name, None)


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Workers inherit this, so Ctrl-C draws no traceback from one that is still starting."""
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            restore.callback(signal.signal, signal.SIGINT, handler)
        yield


def _prepare(work: Callable[[int, Any], Any]) -> None:
    global _work
    _work = work
    with suppress(OSError):
        os.dup2(2, 1)  # stdout belongs to the summary
    threading.Thread(target=_follow_parent, daemon=True).start()


def _call(slot: int, task: Any) -> Any:
    return _work(slot, task)


def _follow_parent() -> None:
    """A killed run must not leave workers behind to spend tokens."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
