"""Build the self-contained folder and zip that the organisers receive."""

from __future__ import annotations

import json
import keyword
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from fallback.errors import InputError
from fallback.lexicon import BUNDLED, load_lexicon

from .. import __version__
from ..agents.custom import require_usable
from ..files.atomic import naming_file
from ..settings import FILE_NAME, OPENAI_URL, Settings
from . import own_moves
from .doctor import OLDEST, asks_models, policies_of, unfit_to_compete
from .own_files import own_files
from .own_moves import try_functions
from .requirements import checked_with
from .servers import local_server_instructions, server_rows, server_warnings
from .sources import entry_files, relative_name
from .writing import write_entry

DEFAULT_TEAM = "Edamame"

_FRAMEWORK_MODULES = ("codemaster", "guesser", "codemaster_gpt", "guesser_gpt")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")


@dataclass(frozen=True)
class PackedEntry:
    folder: Path
    archive: Path
    summary: dict[str, str]  # what it will play with, as its README says
    carried: list[str]  # the entrant's files, by their places in the folder
    warnings: list[str]


def pack_entry(
    directory: Path, settings: Settings, *, team: str = DEFAULT_TEAM, with_key: bool = False
) -> PackedEntry:
    """Write `directory/players/team/` and `directory/team.zip`, replacing an earlier pack."""
    _check_place(directory, team)
    require_usable(settings)
    files = entry_files()
    own = own_files(settings, files, directory)
    files.update(own.files)
    packed = _packed_settings(own.settings, with_key)
    load_lexicon(settings.lexicon)  # better to fail here than in the tournament
    if settings.lexicon:
        files[relative_name(BUNDLED)] = Path(settings.lexicon).expanduser().read_bytes()
    ours = [name for name in OLDEST if asks_models(packed) or name in ("numpy", *own.imported)]
    stock = files["requirements.txt"].decode().split()
    lines = [*(line for line in stock if line.startswith(tuple(ours))), *own.requirements.lines]
    files["requirements.txt"] = "".join(f"{line}\n" for line in lines).encode()
    checked = checked_with([*ours, *own.requirements.names])
    summary = {**_summary(packed), **own.summary, "Checked with": checked}
    files["README.md"] = _readme(files["README.md"].decode(), team, summary).encode()
    if asks_models(packed):
        files["README.md"] += local_server_instructions(packed).encode()
    if own.has_functions:
        _try_functions(settings, {**files, FILE_NAME: _settings_file(packed, False)}, team)
    files[FILE_NAME] = _settings_file(packed, with_key)
    folder, archive = directory / "players" / team, directory / f"{team}.zip"
    write_entry(folder, archive, files, secret=with_key)
    warnings = [*own.warnings, *_warnings(packed, settings.lexicon)]
    return PackedEntry(folder, archive, summary, sorted(own.files), warnings)


def _settings_file(settings: Settings, with_key: bool) -> bytes:
    return (json.dumps(settings.to_json(with_key=with_key), indent=2) + "\n").encode()


def _try_functions(settings: Settings, files: dict[str, bytes], team: str) -> None:
    """Play through them here, and then from a copy of the entry, as the framework would."""
    for tried in try_functions(settings):
        if tried.failed:
            raise InputError(f"Nothing is packed, since {tried.text}.")
    framework = tempfile.mkdtemp()
    try:
        for name, content in files.items():
            path = Path(framework, "players", team, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            with naming_file(path):
                path.write_bytes(content)
        # With none of our variables, since the organisers set none.
        ours = ("EDAMAME_", "OPENAI_", "PYTHONSAFEPATH")
        environ = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        command = [sys.executable, "-m", f"players.{team}.{own_moves.__name__}"]
        done = subprocess.run(command, cwd=framework, env=environ, capture_output=True)
    finally:  # Windows may still hold the folder of a process that has just ended
        shutil.rmtree(framework, ignore_errors=True)
    if done.returncode:
        said = (done.stdout or done.stderr[-500:]).decode(errors="replace").strip()
        raise InputError(settings.redact(f"Nothing is packed. In a copy of the entry: {said}."))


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
    if not asks_models(settings):
        if with_key:
            raise InputError("an offline entry uses no key; leave out --with-key.")
        return settings.without_servers()
    if not with_key:
        return settings.without_keys()
    if not settings.secrets:
        raise InputError("--with-key found no key; set OPENAI_API_KEY.")
    return replace(settings, base_url=settings.base_url or OPENAI_URL)


def _summary(settings: Settings) -> dict[str, str]:
    policy = policies_of(settings)
    with_key = policies_of(replace(settings, base_url=OPENAI_URL))
    if policy != with_key:
        policy = f"{with_key} if it is given a key, else {policy}"
    if not asks_models(settings):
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
    warnings = server_warnings(packed) if asks_models(packed) else []
    if packed.secrets:
        warnings.append(
            f"{FILE_NAME} and the zip hold your API key. Send them to the organisers alone, and"
            " revoke the key after the tournament."
        )
    if lexicon:
        warnings.append(f"{lexicon} replaces the bundled lexicon. Send its licence with the entry.")
    return warnings
