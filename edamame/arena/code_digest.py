"""Which code and data a player runs, found by following its imports."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path

from ..agents.custom.footprint import (
    data_beside,
    digest_of,
    files_named,
    files_of,
    imports_of,
    modules_reached,
)
from ..agents.custom.host.child import PACKAGES, ROOT

# A run names these for itself, since it may play with others in their place.
_REPLACEABLE = ("fallback/data/english.lexicon", "edamame/llm/instructions/", "edamame/game/words")
_MODEL_CODE = "edamame/llm/"

Files = tuple[str, ...]


def agent_files(*, with_models: bool) -> dict[str, Files]:
    """Every policy has the same source code. Only one that asks models runs the client."""
    files = own_files("edamame.competition")
    model_code = tuple(name for name in files if name.startswith(_MODEL_CODE))
    source_code = tuple(name for name in files if name not in model_code)
    return {"source code": source_code, **({"model client": model_code} if with_models else {})}


@cache
def own_files(module: str) -> Files:
    """One of our modules, those that it imports, and the data beside them.

    The engine seats a player, and is no part of it.
    """
    found = list(files_of(module.split(".")))
    for name in found:
        imports = imports_of(ast.parse((ROOT / name).read_bytes()), name.split("/")[:-1])
        for parts in {tuple(parts) for parts, _ in imports if parts[0] in PACKAGES}:
            if parts[:2] != ("edamame", "engine"):
                found += [file for file in _files_of(parts) if file not in found]
    folders = {(ROOT / name).parent for name in found}
    texts = (path.relative_to(ROOT).as_posix() for f in folders for path in f.glob("[!.]*.txt"))
    data = (name for name in (*texts, *data_beside(ROOT, found)) if name.startswith(PACKAGES))
    return tuple(sorted({*found, *(name for name in data if not name.startswith(_REPLACEABLE))}))


@cache
def own_digest(files: Files) -> str:
    """A process keeps the code that it has imported, so it reads the files once."""
    return digest_of(ROOT, (ROOT / name for name in files))


def class_digest(home: Path, module: list[str]) -> str:
    """A framework class: the modules that it reaches, `data/`, and the files that they name."""
    modules = modules_reached(home, files_of(module, home))
    reached = (home / name for name in (*modules, *data_beside(home, modules)))
    named = (path for source in modules for _, path in files_named(home, source))
    return digest_of(home, {*reached, *(path for path in named if path.suffix != ".log")})


def folder_digest(folder: Path, *, without: tuple[str, ...]) -> str:
    paths = (path.relative_to(folder) for path in folder.rglob("*"))
    visible = (p for p in paths if not any(part.startswith((".", "__pyc")) for part in p.parts))
    return digest_of(folder, (folder / p for p in visible if p.as_posix() not in without))


@cache
def _files_of(module: tuple[str, ...]) -> Files:
    return tuple(files_of(list(module)))
