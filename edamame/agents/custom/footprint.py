"""Which files an entrant's function runs: the modules that it imports, and `data/` beside them."""

from __future__ import annotations

import ast
import hashlib
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from .host.child import PACKAGES, ROOT

DATA_FOLDER = "data"

_ABOUT_THE_DATA = re.compile(r"(^|\.)(readme|licen[cs]e|notice|copying)(\.|$)", re.IGNORECASE)


def imports_of(tree: ast.Module, package: list[str]) -> Iterator[tuple[list[str], bool]]:
    """Each module that may be imported, and whether the code is ready to do without it."""
    optional = {
        inner
        for node in ast.walk(tree)
        if (isinstance(node, ast.Try) and node.handlers)
        or (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test))
        for statement in node.body
        for inner in ast.walk(statement)
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.split("."), node in optional) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = package[: len(package) + 1 - node.level] if node.level else []
            module = [*module, *(node.module.split(".") if node.module else [])]
            yield from (([*module, alias.name], node in optional) for alias in node.names)


def files_of(module: list[str], root: Path = ROOT) -> Iterator[str]:
    """The files that importing it runs. Its last part may be a mere name within a module."""
    for end in range(1, len(module) + 1):
        stem = "/".join(module[:end])
        for name in (f"{stem}/__init__.py", f"{stem}.py"):
            # The name is compared too, or Windows would take the class Lexicon for lexicon.py.
            if (root / name).is_file() and _is_spelt_so(root / name.removesuffix("/__init__.py")):
                yield name


def modules_reached(home: Path, first: Iterable[str]) -> list[str]:
    """These modules of the folder `home`, and all of its others that they import, even late."""
    found = list(dict.fromkeys(first))
    # Among installed packages, only those that we began with are the entrant's own.
    own = {name.split("/")[0].removesuffix(".py") for name in found}
    for name in found:
        with suppress(SyntaxError, ValueError, OSError):  # loading or packing it says what is wrong
            tree = ast.parse((home / name).read_bytes())
            for module, _ in imports_of(tree, name.split("/")[:-1]):
                if module[0] not in PACKAGES and (module[0] in own or not is_library(home)):
                    found += [file for file in files_of(module, home) if file not in found]
    return sorted(found)


def data_beside(home: Path, modules: Iterable[str]) -> list[str]:
    """The files in a `data/` folder of `home`, or beside any of the modules. None is hidden."""
    folders = {parent / DATA_FOLDER for name in modules for parent in Path(name).parents}
    if is_library(home):
        folders.discard(Path(DATA_FOLDER))
    found = (path for folder in folders for path in _visible_files(home / folder))
    return sorted({path.relative_to(home).as_posix() for path in found})


def is_library(path: Path) -> bool:
    """Is it part of Python, of an installed package or of Edamame?"""
    homes = [Path(sysconfig.get_path("stdlib")), *(ROOT / name for name in PACKAGES)]
    homes += [Path(sys.base_prefix, "DLLs"), Path(sysconfig.get_path("platstdlib"))]
    installed = any(part in ("site-packages", "dist-packages") for part in path.parts)
    return installed or any(path.resolve().is_relative_to(home.resolve()) for home in homes)


def digest_of(home: Path, names: Iterable[str]) -> str:
    """Changes with the files' names and contents, but not with their folder or their line ends."""
    digest = hashlib.sha256()
    for name in names:
        path = home / name
        if path.is_file() and (path.suffix == ".py" or not _ABOUT_THE_DATA.search(path.name)):
            content = path.read_bytes()
            content = content if b"\0" in content else content.replace(b"\r\n", b"\n")
            label = path.name if Path(name).is_absolute() else name
            digest.update(ascii((label, len(content))).encode() + content)
    return digest.hexdigest()[:12]


def _visible_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, as `open` follows them, but not in a circle."""
    if folder.is_dir() and folder.resolve() not in above:
        for path in folder.iterdir():
            if not path.name.startswith(".") and path.name != "__pycache__":
                yield from _visible_files(path, (*above, folder.resolve()))
    elif above and folder.is_file():
        yield folder


def _is_spelt_so(path: Path) -> bool:
    return path.name in (sibling.name for sibling in path.parent.iterdir())
