"""Build the self-contained folder and zip that the organisers receive."""

from __future__ import annotations

import json
import keyword
import re
from dataclasses import dataclass, replace
from pathlib import Path

from fallback.errors import InputError
from fallback.lexicon import BUNDLED, load_lexicon

from .. import __version__
from ..agents.custom import require_usable
from ..agents.policies import policy_for, wants_models
from ..settings import FILE_NAME, OPENAI_URL, Settings
from .doctor import unfit_to_compete
from .own_files import own_files
from .servers import local_server_instructions, server_rows, server_warnings
from .sources import entry_files, relative_name
from .writing import write_entry

DEFAULT_TEAM = "Edamame"

_FRAMEWORK_MODULES = ("codemaster", "guesser", "codemaster_gpt", "guesser_gpt")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")


@dataclass(frozen=True)
class Entry:
    folder: Path
    archive: Path
    summary: dict[str, str]  # what it will play with, as its README says
    warnings: list[str]


def pack_entry(
    directory: Path, settings: Settings, *, team: str = DEFAULT_TEAM, with_key: bool = False
) -> Entry:
    """Write `directory/players/team/` and `directory/team.zip`, replacing an earlier pack."""
    _check_place(directory, team)
    require_usable(settings)
    files = entry_files()
    own = own_files(settings, files)
    files.update(own.files)
    packed = _packed_settings(own.settings, with_key)
    summary = {**_summary(packed), **own.summary}
    load_lexicon(settings.lexicon)  # better to fail here than in the tournament
    if settings.lexicon:
        files[relative_name(BUNDLED)] = Path(settings.lexicon).expanduser().read_bytes()
    if not wants_models(packed):
        lines = files["requirements.txt"].splitlines(keepends=True)
        files["requirements.txt"] = b"".join(line for line in lines if line.startswith(b"numpy"))
    files["README.md"] = _readme(files["README.md"].decode(), team, summary).encode()
    if wants_models(packed):
        files["README.md"] += local_server_instructions(packed).encode()
    files[FILE_NAME] = (json.dumps(packed.to_json(with_key=with_key), indent=2) + "\n").encode()
    folder, archive = directory / "players" / team, directory / f"{team}.zip"
    write_entry(folder, archive, files, secret=with_key)
    return Entry(folder, archive, summary, [*own.warnings, *_warnings(packed, settings.lexicon)])


def _check_place(directory: Path, team: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", team):
        raise InputError(
            f"the team name {team!r:.60} cannot be imported. Use up to 40 ASCII letters, digits"
            " and underscores, starting with a letter, as in Green_Beans."
        )
    if keyword.iskeyword(team) or _WINDOWS_DEVICE.fullmatch(team.lower()):
        raise InputError(f"the team name {team!r} is reserved by Python or Windows.")
    players = directory / "players"
    for folder in (directory, players):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; the entry needs a folder there.")
    # Letter case is ignored, as it is on the organisers' Windows machine.
    others = [path.stem.lower() for path in players.glob("*") if path.name != team]
    if team.lower() in (*_FRAMEWORK_MODULES, *others):
        raise InputError(f"the team name {team!r} would hide another module in players/.")


def _packed_settings(settings: Settings, with_key: bool) -> Settings:
    if problem := unfit_to_compete(settings):
        raise InputError(problem)
    # A custom lexicon takes the bundled one's place, so no path of this machine is kept.
    settings = replace(settings, lexicon=None)
    if not wants_models(settings):
        if with_key:
            raise InputError("an offline entry uses no key; leave out --with-key.")
        return settings.without_servers()
    if not with_key:
        return settings.without_keys()
    if not settings.secrets:
        raise InputError("--with-key found no key; set OPENAI_API_KEY.")
    return replace(settings, base_url=settings.base_url or OPENAI_URL)


def _summary(settings: Settings) -> dict[str, str]:
    policy = policy_for(settings).name
    with_key = policy_for(replace(settings, base_url=OPENAI_URL)).name
    if policy != with_key:
        policy = f"{with_key} if it is given a key, else {policy}"
    if not wants_models(settings):
        return {"Policy": policy, "Track": settings.track, "Outside services": "none"}
    return {
        "Policy": policy,
        "Track": settings.track,
        "Primary model": f"{settings.primary_model}, {settings.primary_timeout:g} s",
        "Backup model": f"{settings.backup_model}, {settings.backup_timeout:g} s",
        "Longest move": f"{settings.wall:g} s",
        **server_rows(settings),
    }


def _readme(template: str, team: str, summary: dict[str, str]) -> str:
    text = re.sub(rf"(players[./]|# Team ){DEFAULT_TEAM}", rf"\g<1>{team}", template)
    rows = {**summary, "Built with": f"Edamame {__version__}"}
    table = "".join(f"| {name} | {value.replace('|', '/')} |\n" for name, value in rows.items())
    return f"{text}\n## This entry\n\n| Setting | Value |\n|---|---|\n{table}"


def _warnings(packed: Settings, lexicon: str | None) -> list[str]:
    warnings = server_warnings(packed) if wants_models(packed) else []
    if packed.secrets:
        warnings.append(
            f"{FILE_NAME} and the zip hold your API key. Send them to the organisers alone, and"
            " revoke the key after the tournament."
        )
    if lexicon:
        warnings.append(f"{lexicon} replaces the bundled lexicon. Send its licence with the entry.")
    return warnings
