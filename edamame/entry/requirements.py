"""The packages that an entrant's code needs, from their project's requirements.txt."""

from __future__ import annotations

import platform
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from fallback.errors import InputError

from ..files.text import read_text
from .old_python import OLDEST_PYTHON

FILE = "requirements.txt"

_COMMENT = re.compile(r"(^|\s)#.*")


@dataclass
class Requirements:
    lines: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of those that apply to this computer
    modules: set[str] = field(default_factory=set)  # the top-level ones that those provide
    warnings: list[str] = field(default_factory=list)


def read_requirements(homes: Iterable[Path]) -> Requirements:
    """For code in these folders. Raises InputError unless each is installed as it is asked for."""
    found = Requirements()
    for file in dict.fromkeys(filter(None, map(_nearest_file, homes))):
        for number, line in enumerate(read_text(file).splitlines(), 1):
            if line := _COMMENT.sub("", line).strip():
                _add(found, line, f"{file}, line {number}")
    return found


def checked_with(packages: Iterable[str]) -> str:
    """This Python, and the installed version of each package."""
    versions = (f"{name} {metadata.version(name)}" for name in dict.fromkeys(packages))
    return ", ".join([f"Python {platform.python_version()}", *versions])


def _nearest_file(home: Path) -> Path | None:
    """Beside the code, or above it within the working folder."""
    above = (folder for folder in home.parents if folder.is_relative_to(Path.cwd().resolve()))
    return next((folder / FILE for folder in (home, *above) if (folder / FILE).is_file()), None)


def _add(found: Requirements, line: str, where: str) -> None:
    """The line itself is never quoted, since an address in it may hold a password."""
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        requirement = None
    if requirement and canonicalize_name(requirement.name) == "edamame":
        return  # the entry carries its own copy
    if requirement is None or requirement.url:
        raise InputError(
            f"{where} is not a package that the organisers can install by name, such as"
            " scipy>=1.10. Options, paths and addresses are not packed."
        )
    found.lines.append(line)
    if requirement.marker and not requirement.marker.evaluate():
        return
    try:
        installed = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        installed = None
    if installed is None or not requirement.specifier.contains(installed.version, prereleases=True):
        here = f"{installed.version} is installed" if installed else "it is not installed"
        raise InputError(
            f"{where} asks for {requirement}, but {here}, so the entry cannot be checked with it."
            f" Run `python -m pip install -r {FILE}`."
        )
    found.names.append(requirement.name)
    found.modules.update(file.parts[0].partition(".")[0] for file in installed.files or ())
    if OLDEST_PYTHON not in SpecifierSet(installed.metadata["Requires-Python"] or ""):
        found.warnings.append(
            f"{requirement.name} {installed.version} does not run on Python {OLDEST_PYTHON}, which"
            " the organisers may use. They would get an older version, or none if you pin this one."
        )
