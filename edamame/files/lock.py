"""Let one process at a time add to a file."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from fallback.errors import InputError


def lock_file(path: Path, when_busy: str) -> BaseFileLock:
    """Held until its `release()`, or until the process ends in any way. Readers are not barred."""
    real = path.resolve()
    lock = FileLock(real.with_name(f".{real.name}.lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(when_busy) from None
    return lock
