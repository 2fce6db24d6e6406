"""The synchronous edge: run async work without ever waiting past a deadline."""

from __future__ import annotations

import asyncio
import socket
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import anyio

from ..deadline import Deadline
from .model import Connect, Model

# Time for requests that end at the deadline to say so.
_GRACE = 0.03

_Result = TypeVar("_Result")


def run_until(
    deadline: Deadline, connect: Connect, work: Callable[[Model], Awaitable[_Result]]
) -> _Result | None:
    """What `work` returns or raises, or None when time is up first.

    It runs on a daemon thread, so this works inside a running event loop, and neither a stuck
    request nor its teardown holds up the caller.
    """
    outcome: Future[_Result | None] = Future()

    async def main() -> None:
        async with connect() as model:
            with anyio.move_on_after(deadline.left + _GRACE):
                return outcome.set_result(await work(model))
            outcome.set_result(None)

    def run() -> None:
        try:
            anyio.run(main, backend_options={"loop_factory": _Loop})
        except BaseException as error:
            while getattr(error, "exceptions", None):  # a task group wraps the real cause
                error = error.exceptions[0]  # type: ignore[attr-defined]
            if not outcome.done():
                outcome.set_exception(error)

    threading.Thread(target=run, name="edamame-decision", daemon=True).start()
    return outcome.result() if wait([outcome], deadline.left + _GRACE).done else None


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
