"""A scripted race against the stand-in server, so that the gate can be seen with no key."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from fallback import listen

from ..settings import Settings
from ..testing import Delayed, Received, StandInPlayer, StandInServer
from ..testing.script import Step

_PRIMARY, _BACKUP = "stand-in-primary", "stand-in-backup"
_PRIMARY_DELAY, _BACKUP_DELAY = 0.5, 0.1
_PRIMARY_TIMEOUT = 3.0
_OTHERS = ("opponent_cards", "neutral_cards", "assassin_cards")
_SLIP_IN_FORECAST = {2: 1, 3: 0}  # turn: which forecast guess is not ours
_HANG_IN_TURN = 4


@contextmanager
def demo_settings(policy: str | None, rules: str) -> Iterator[Settings]:
    """Settings for a running stand-in. The user's key, server and settings file play no part."""
    with StandInServer(models=(_PRIMARY, _BACKUP)) as server:
        server.always(_Primary(), model=_PRIMARY)
        server.always(_backup, model=_BACKUP)
        yield Settings(
            policy=policy,
            rules=rules,
            base_url=server.url,
            api_key="stand-in",
            primary_model=_PRIMARY,
            backup_model=_BACKUP,
            primary_timeout=_PRIMARY_TIMEOUT,
        )


class _Primary:
    def __init__(self) -> None:
        self._turns = count(1)

    def __call__(self, request: Received) -> Step:
        facts = request.facts
        if request.task != "clue":
            return None
        turn = 0 if facts.get("rejected") else next(self._turns)
        if turn == _HANG_IN_TURN:
            return "hang"
        reply = StandInPlayer()("clue", facts)
        if turn == 1 or turn in _SLIP_IN_FORECAST:
            reply["forecast"] = list(reply["targets"][:2])
        if turn in _SLIP_IN_FORECAST:
            others = [card for role in _OTHERS for card in facts[role]]
            reply["forecast"].insert(
                _SLIP_IN_FORECAST[turn], next(iter(listen(reply["clue"], others)))
            )
            del reply["forecast"][2:]
        return Delayed(_PRIMARY_DELAY, reply)


def _backup(request: Received) -> Step:
    """Quicker, and with another idea: the next clue after the primary's."""
    facts = request.facts
    if request.task != "clue":
        return None
    player = StandInPlayer()
    avoid = [*facts.get("do_not_repeat", ()), player("clue", facts)["clue"]]
    return Delayed(_BACKUP_DELAY, player("clue", {**facts, "do_not_repeat": avoid}))
