"""The files of an entry: the thin agents, and just the modules and data that they reach."""

from __future__ import annotations

import ast
import re
from functools import cache
from pathlib import Path

from ..agents.custom.footprint import files_of, imports_of
from ..agents.custom.host.child import PACKAGES, ROOT

# A wheel carries submission/ and the licence here; a checkout has them at its top.
_IN_WHEEL = Path(__file__).with_name("submission")
# An entry reads only what `pack` wrote, so it needs no library to tell encodings apart.
_REPLACED = {"edamame/files/text.py": Path(__file__).with_name("packed_text.py")}
_ABSOLUTE_IMPORT = re.compile(rf"^( *from )(?=(?:{'|'.join(PACKAGES)})[. ])", re.MULTILINE)
_PLAIN_IMPORT = re.compile(rf"^ *import (?:.*, )?(?:{'|'.join(PACKAGES)})\b", re.MULTILINE)


def entry_files() -> dict[str, bytes]:
    """Contents by path within the team's folder, with every import of our packages relative."""
    return dict(_read_entry(_IN_WHEEL if _IN_WHEEL.is_dir() else ROOT / "submission"))


@cache
def _read_entry(submission: Path) -> dict[str, bytes]:
    files = {name: (submission / name).read_bytes() for name in ("README.md", "requirements.txt")}
    files["LICENSE"] = ((_IN_WHEEL if _IN_WHEEL.is_dir() else ROOT) / "LICENSE").read_bytes()
    waiting = {path.name: path for path in submission.glob("*.py")}
    while waiting:
        name, path = waiting.popitem()
        package = name.split("/")[:-1]
        source = _ABSOLUTE_IMPORT.sub(r"\1" + "." * (len(package) + 1), path.read_text("utf-8"))
        files[name] = source.encode()
        if _PLAIN_IMPORT.search(source):
            raise RuntimeError(f"{name} cannot be packed: import our packages with `from`")
        for module, _ in imports_of(ast.parse(source), package):
            reached = files_of(module) if module[0] in PACKAGES else ()
            waiting.update({f: _REPLACED.get(f, ROOT / f) for f in reached if f not in files})
        if package and path.name == "__init__.py":
            files.update(_data_in(path.parent))
    return dict(sorted(files.items()))


def relative_name(path: Path) -> str:
    """Where a file of our packages goes within the team's folder."""
    return path.resolve().relative_to(ROOT).as_posix()


def _data_in(package: Path) -> dict[str, bytes]:
    paths = [*package.glob("*.txt"), *package.glob("data/**/[!.]*")]
    return {
        path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths if path.is_file()
    }
