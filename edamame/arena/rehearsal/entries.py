"""How an entry is named: `[NAME=]PLAYER` for both seats, or `[NAME=]CODEMASTER+GUESSER`."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from fallback.errors import InputError

from ...engine.players import JOBS
from ...settings import holds_key
from ...settings.loading import find_file
from ..contestants import PlayerParser, project_name
from ..lineup import Team

MOST_ENTRIES = 24  # which is 1,128 games on each board

_CLASS = re.compile(r"(?:\w+\.)+(?!json$)\w+", re.IGNORECASE)


def parse_entries(texts: Sequence[str | None], parser: PlayerParser) -> list[Team]:
    """Both seats of an entry bear its name, and no two entries share one. None is the default."""
    if len(texts) > MOST_ENTRIES:
        raise InputError(f"A rehearsal takes at most {MOST_ENTRIES} entries, not {len(texts)}.")
    if any(map(holds_key, filter(None, texts))):
        raise InputError("An entry holds an API key, which would be stored with the results.")
    project = find_file(os.environ)
    yours = project_name(project).removesuffix(".json") if project else "yours"
    read: list[tuple[str, Sequence[str | None]]] = [
        (yours, [None, None]) if text is None else _read(text.strip()) for text in texts
    ]
    parser = parser.beside(player for _, players in read for player in players)
    entries: dict[str, Team] = {}
    for stem, players in read:
        names = (f"{stem} #{copy}" if copy > 1 else stem for copy in range(1, MOST_ENTRIES + 1))
        name = next(name for name in names if name not in entries)
        seats = (
            parser.parse(p, job, both_seats=p is None, name=name) for p, job in zip(players, JOBS)
        )
        entries[name] = Team(*seats)
    return list(entries.values())


def _read(text: str) -> tuple[str, Sequence[str]]:
    label = ""
    if not _exists(text) and (match := re.fullmatch(r"([^=:/\\]+)=(.+)", text)):
        label, text = match[1].strip(), match[2].strip()
    # Options join their lists with a bare +, so after a colon it takes spaces to part two players.
    plus = r"\s\+\s" if ":" in text.partition("+")[0] else r"\+"
    players = [text] if _exists(text) else [p.strip() for p in re.split(plus, text, maxsplit=1)]
    kind = text.partition(":")[0]
    if not players[1:] and _CLASS.fullmatch(kind) and not _exists(kind):
        raise InputError(
            f"{kind} fills one seat. Name an entry's codemaster and guesser, as in "
            '"players.mine.AICodemaster + players.mine.AIGuesser".'
        )
    return label or " + ".join(dict.fromkeys(map(_short_name, players))), [players[0], players[-1]]


def _short_name(player: str) -> str:
    """A class goes by its module, or by its team's folder, since most classes share one name."""
    kind, colon, options = player.partition(":")
    if label := re.search(r"(?:^|,)\s*name\s*=([^,]+)", options):
        return label[1].strip()
    if _exists(player):
        kind, colon, options = player, "", ""
    if _exists(kind):
        kind = project_name(Path(kind).expanduser().resolve()).removesuffix(".json")
    elif _CLASS.fullmatch(kind):
        modules = kind.split(".")[:-1]
        kind = modules[-2] if modules[-1] in JOBS and modules[2:] else modules[-1]
    return kind + colon + options


def _exists(text: str) -> bool:
    return os.path.exists(os.path.expanduser(text))  # noqa: PTH110, PTH111 (these never raise)
