"""The synchronous edge: run async work without ever waiting past a deadline."""

from __future__ import annotations

import asyncio
import socket
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

import anyio

from ..deadline import Deadline
from .model import Connect, Model

# Time for requests that end at the deadline to say so.
_GRACE = 0.03


def run_until(
    deadline: Deadline, connect: Connect, work: Callable[[Model], Awaitable[None]]
) -> None:
    """Return when `work` ends or time is up, and raise what it raised.

    `work` must publish results as they arrive. It runs on a daemon thread, so this works inside
    a running event loop, and neither a stuck request nor its teardown holds up the caller.
    """
    finished = threading.Event()
    errors: list[BaseException] = []

    async def main() -> None:
        async with connect() as model:
            with anyio.move_on_after(deadline.left + _GRACE):
                await work(model)
            finished.set()

    def run() -> None:
        try:
            anyio.run(main, backend_options={"loop_factory": _Loop})
        except BaseException as error:
            if not finished.is_set():
                errors.append(error)
        finally:
            finished.set()

    threading.Thread(target=run, name="edamame-decision", daemon=True).start()
    finished.wait(deadline.left + _GRACE)
    if errors:
        error = errors[0]
        while getattr(error, "exceptions", None):  # a task group wraps the real cause
            error = error.exceptions[0]  # type: ignore[attr-defined]
        raise error


class _Loop(asyncio.SelectorEventLoop):
    """Looks names up on daemon threads. The default pool would be joined at exit, stuck or not."""

    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        lookup: Future[Any] = Future()

        def look_up() -> None:
            if lookup.set_running_or_notify_cancel():
                try:
                    lookup.set_result(socket.getaddrinfo(host, port, **options))
                except Exception as error:
                    lookup.set_exception(error)

        threading.Thread(target=look_up, name="edamame-lookup", daemon=True).start()
        return await asyncio.wrap_future(lookup)
