"""An entrant's functions, prompts and notes as an entry's files, and what they would lack there."""

from __future__ import annotations

import sys
import sysconfig
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

from fallback.errors import InputError

from ..agents.custom.footprint import DATA_FOLDER, files_named, files_of, imports_of, parse_imported
from ..agents.custom.function import FUNCTION_JOBS, PACKED_FOLDER, OwnFunction
from ..agents.custom.host.child import PACKAGES
from ..agents.custom.loaded import own_function
from ..agents.custom.texts import read_prompts
from ..files.text import read_text
from ..settings import Settings
from ..settings.keys import holds_key
from .doctor import OLDEST, asks_models
from .old_python import OLDEST_PYTHON, too_new
from .requirements import FILE, Requirements, read_requirements


@dataclass
class OwnFiles:
    settings: Settings  # naming the files by their places in the entry
    requirements: Requirements
    has_functions: bool
    files: dict[str, bytes] = field(default_factory=dict)
    imported: set[str] = field(default_factory=set)  # top-level modules
    summary: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def add(self, name: str, content: bytes) -> None:
        if self.files.setdefault(name, content) != content:
            raise InputError(f"Two different files of yours would be packed as {name}. Rename one.")


def own_files(settings: Settings, entry: Collection[str], destination: Path) -> OwnFiles:
    """`entry` names the files of ours that are packed. Raises InputError rather than omit any."""
    functions = [f for job in FUNCTION_JOBS if (f := own_function(settings, job))]
    homes = [function.home for function in functions if function.files()]
    own = OwnFiles(settings, read_requirements(homes), bool(functions))
    own.warnings += own.requirements.warnings
    if any(destination.resolve().is_relative_to(home / DATA_FOLDER) for home in homes):
        raise InputError(f"{destination} would itself be packed as data. Choose another folder.")
    folders = _packed_folders(functions)
    for function in functions:
        _add_function(own, function, folders[function.home], entry)
    if settings.prompts:
        texts, folder = read_prompts(settings.prompts, lambda _: None), f"{PACKED_FOLDER}/prompts"
        for task, text in texts.items():
            own.add(f"{folder}/{task}.txt", text.encode())
        own.settings = replace(own.settings, prompts=folder)
        own.summary["Own prompts"] = ", ".join(texts)
        if not asks_models(settings):
            own.warnings.append("No model is asked, so your prompts play no part.")
    if settings.notes:
        own.add(f"{PACKED_FOLDER}/notes.txt", read_text(settings.notes).encode())
        own.settings = replace(own.settings, notes=f"{PACKED_FOLDER}/notes.txt")
        own.summary["Own notes"] = Path(settings.notes).name
    if own.requirements.lines:
        own.summary["Own requirements"] = ", ".join(own.requirements.lines)
    _refuse_keys({**own.files, FILE: " ".join(own.requirements.lines).encode()}, settings)
    own.warnings[:] = dict.fromkeys(own.warnings)
    return own


def _packed_folders(functions: list[OwnFunction]) -> dict[Path, str]:
    """Code from different folders stays apart, since each may have its own `data/` or helper."""
    folders = {f.home: PACKED_FOLDER for f in functions if not f.place.endswith(".py")}
    for function in functions:
        apart = f"{PACKED_FOLDER}_{len(folders) + 1}" if folders else PACKED_FOLDER
        folders.setdefault(function.home, apart)
    return folders


def _add_function(
    own: OwnFiles, function: OwnFunction, folder: str, entry: Collection[str]
) -> None:
    by_file, names = function.place.endswith(".py"), function.files()
    place = f"{folder}/{function.file.name}" if by_file else function.place
    setting = {function.job: f"{place}:{function.function}"}
    own.settings = replace(own.settings, **setting)  # type: ignore[arg-type]
    own.summary[f"Own {function.job}"] = function.name
    if not names and _lacks(place.split("."), entry, ()):
        raise InputError(f"{function.name} is in a module that the entry would lack.")
    for name in names:
        if any(part.startswith(".") for part in name.split("/")):
            raise InputError(f"{function.home / name} is hidden, and is never packed. Rename it.")
        own.add(f"{folder}/{name}", (function.home / name).read_bytes())
        if name.endswith(".py"):
            _check_python(function.home / name)
            _check_imports(own, function.home, name, names, entry)
            _check_files_named(function.home, name, names)


def _check_python(file: Path) -> None:
    try:
        problem = too_new(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from None
    if problem:
        raise InputError(
            f"{file} fails on Python {OLDEST_PYTHON}, which the organisers may use, at {problem}."
        )


def _check_imports(
    own: OwnFiles, home: Path, name: str, carried: Collection[str], entry: Collection[str]
) -> None:
    local = {other.split("/")[0].removesuffix(".py") for other in carried} - set(PACKAGES)
    for module, optional in imports_of(parse_imported(home / name), name.split("/")[:-1]):
        own.imported.add(module[0])
        if module[0] in local or not (lacking := _lacks(module, entry, own.requirements.modules)):
            continue
        problem = f"{name} imports {lacking}, which the entry would lack"
        if optional:
            own.warnings.append(f"{problem}, so it may play differently there.")
        elif module[0] in PACKAGES:
            raise InputError(f"{problem}. Of Edamame, use edamame.gates and fallback.")
        else:
            raise InputError(
                f"{problem}. Name its package in {home / FILE}, or put it beside {name}."
            )


def _check_files_named(home: Path, name: str, carried: Collection[str]) -> None:
    """A trial cannot reach every line, so a file that the code merely names counts too."""
    for text, file in files_named(home, name):
        if Path(text).expanduser().is_absolute():
            problem = f"{text} by its place on this computer"
        elif file not in {home / other for other in carried}:
            problem = f"{text}, which the entry would lack"
        else:
            continue
        raise InputError(
            f"{name} names the file {problem}. Keep it in {home / DATA_FOLDER}, and open it as"
            f" {DATA_FOLDER}/{file.name}."
        )


def _refuse_keys(files: Mapping[str, bytes], settings: Settings) -> None:
    for name, content in files.items():
        text = content.replace(b"\0", b"").decode("latin-1")  # which finds one in UTF-16 too
        if holds_key(text, settings.secrets):
            place = name.partition("/")[2] or name
            raise InputError(f"{place} holds an API key. Take it out, then pack again.")


def _lacks(module: list[str], entry: Collection[str], required: Collection[str]) -> str:
    """The name of what the entry would lack to import this; empty if it has it all."""
    top = module[0]
    if top in PACKAGES:
        missing = next((file for file in files_of(module) if file not in entry), "")
        return missing.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return "" if top in OLDEST or top in required or _is_standard(top) else top


def _is_standard(name: str) -> bool:
    if names := getattr(sys, "stdlib_module_names", None):
        return name in names
    origin = getattr(find_spec(name), "origin", None) or ""  # Python 3.9 has no such list
    in_library = origin.lower().startswith(
        (sysconfig.get_path("stdlib").lower(), sys.base_prefix.lower())
    )
    return origin in ("built-in", "frozen") or (in_library and "-packages" not in origin)
