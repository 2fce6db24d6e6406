"""Every size limit of the server, and the refusal that names one."""

from __future__ import annotations

REQUEST_BYTES = 64_000
WORD_LIST_BYTES = 500_000
REPLAY_BYTES = 30_000_000
REPLAY_FILES = 10
WORDS_IN_A_LIST = 10_000
WORD_LISTS = 50
OPEN_GAMES = 100
SAVED_GAMES = 1_000
ADVISOR_CARDS = 50


class Refusal(Exception):
    """A request that cannot be met. The page shows the message as it is."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def body_limit(path: str) -> int:
    if path == "/api/replays":
        return REPLAY_BYTES
    return WORD_LIST_BYTES if path.startswith("/api/wordlists") else REQUEST_BYTES


def size_in_words(size: int) -> str:
    return f"{size / 1e6:g} MB" if size >= 1_000_000 else f"{size / 1e3:g} kB"
