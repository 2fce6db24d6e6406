"""Which files an entrant's function runs: the modules that it imports, and `data/` beside them."""

from __future__ import annotations

import ast
import hashlib
import os
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from .host.child import PACKAGES, ROOT

DATA_FOLDER = "data"

_SYSTEM_FOLDERS = ("/proc", "/sys", "/etc", "/usr/lib", "/usr/share", "/System")
_ABOUT_THE_DATA = re.compile(r"(^|\.)(readme|licen[cs]e|notice|copying)(\.|$)", re.IGNORECASE)


def imports_of(
    node: ast.AST, package: list[str], optional: bool = False
) -> Iterator[tuple[list[str], bool]]:
    """Each module that may be imported, and whether the code is ready to do without it."""
    if isinstance(node, ast.Import):
        yield from ((alias.name.split("."), optional) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = package[: len(package) + 1 - node.level] if node.level else []
        module = [*module, *(node.module.split(".") if node.module else [])]
        yield from (([*module, alias.name], optional) for alias in node.names)
    elif not isinstance(node, ast.expr):
        typing_only = isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test)
        guarded = typing_only or (isinstance(node, ast.Try) and node.handlers)
        for inner in ast.iter_child_nodes(node):
            spared = bool(guarded) and inner in getattr(node, "body", ())
            yield from imports_of(inner, package, optional or spared)


def files_of(module: list[str], root: Path = ROOT) -> Iterator[str]:
    """The files that importing it runs. Its last part may be a mere name within a module."""
    for end in range(1, len(module) + 1):
        stem = "/".join(module[:end])
        for name in (f"{stem}/__init__.py", f"{stem}.py"):
            # The name is compared too, or Windows would take the class Lexicon for lexicon.py.
            if (root / name).is_file() and _is_spelt_so(root / name.removesuffix("/__init__.py")):
                yield name


def parse_imported(file: Path) -> ast.Module:
    """Without what runs only when the file is a script, such as the training of a scorer."""
    tree = ast.parse(file.read_bytes())
    for node in tree.body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            node.body = []
    return tree


def modules_reached(home: Path, first: Iterable[str]) -> list[str]:
    """These modules of the folder `home`, and all of its others that they import, even late."""
    found = list(dict.fromkeys(first))
    # Among installed packages, only those that we began with are the entrant's own.
    own = {name.split("/")[0].removesuffix(".py") for name in found}
    for name in found:
        with suppress(SyntaxError, ValueError, OSError):  # loading or packing it says what is wrong
            tree = parse_imported(home / name)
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


def files_named(home: Path, module: str) -> Iterator[tuple[str, Path]]:
    """Each text in the module that is the path of a file to read, with that file."""
    with suppress(SyntaxError, ValueError, OSError):
        tree = parse_imported(home / module) if module.endswith(".py") else ast.parse("")
        logs = {inner for node in ast.walk(tree) if _writes(node) for inner in ast.walk(node)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in logs:
                for folder in {home, (home / module).parent}:
                    path = os.path.normpath(folder / os.path.expanduser(node.value))  # noqa: PTH111
                    # Unlike Path's, this test does not raise on a text that is no path at all.
                    if os.path.isfile(path) and is_entrants(Path(path), home):  # noqa: PTH113
                        yield node.value, Path(path)


def is_entrants(file: Path, home: Path) -> bool:
    """Not a library's file, Python's own or the system's, all of which the organisers have."""
    if "__pycache__" in file.parts or not file.is_file() or is_library(file):
        return False
    systems = (*_SYSTEM_FOLDERS, sys.prefix, sys.base_prefix, os.environ.get("SYSTEMROOT", "/etc"))
    # The nearest folder decides, since a project may be in one of those, or hold its environment.
    nearest = next((p for p in file.parents if p == home or p in map(Path, systems)), home)
    return nearest == home


def is_library(path: Path) -> bool:
    """Is it part of Python, of an installed package or of Edamame?"""
    homes = [Path(sysconfig.get_path("stdlib")), *(ROOT / name for name in PACKAGES)]
    homes += [Path(sys.base_prefix, "DLLs"), Path(sysconfig.get_path("platstdlib"))]
    installed = any(part in ("site-packages", "dist-packages") for part in path.parts)
    return installed or any(path.resolve().is_relative_to(home.resolve()) for home in homes)


def digest_of(home: Path, files: Iterable[Path]) -> str:
    """Changes with the files' names and contents, but not with their folder or their line ends."""
    digest = hashlib.sha256()
    labels = {
        f: f.relative_to(home).as_posix() if f.is_relative_to(home) else f.name for f in files
    }
    for path in sorted(labels, key=lambda file: (labels[file], file)):
        if path.is_file() and (path.suffix == ".py" or not _ABOUT_THE_DATA.search(path.name)):
            content = path.read_bytes()
            content = content if b"\0" in content else content.replace(b"\r\n", b"\n")
            digest.update(ascii((labels[path], len(content))).encode() + content)
    return digest.hexdigest()[:12]


def _writes(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    texts = (
        getattr(part, "value", None) for part in (*node.args, *(k.value for k in node.keywords))
    )
    called = getattr(node.func, "attr", getattr(node.func, "id", ""))
    opens_to_write = called == "open" and any(text in ("w", "a", "wb", "ab") for text in texts)
    return opens_to_write or called in ("write_text", "write_bytes")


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
