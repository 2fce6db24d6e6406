"""An entrant's gate, prompts and notes as files of an entry, and what the gate would lack there."""

from __future__ import annotations

import ast
import sys
import sysconfig
import tempfile
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

from fallback.errors import InputError

from ..agents.custom import own_gate
from ..agents.custom.footprint import files_of, imports_of
from ..agents.custom.function import PACKED_FOLDER, OwnFunction
from ..agents.custom.host.child import PACKAGES
from ..agents.custom.texts import read_prompts
from ..agents.policies import policy_for, wants_models
from ..files.text import read_text
from ..settings import OPENAI_URL, Settings
from .doctor import OLDEST, try_gate

_OLDEST_PYTHON = (3, 9)
_NEWER_THAN_THAT = ("tomllib", "annotationlib", "compression")


@dataclass
class OwnFiles:
    settings: Settings  # naming the files by their places in the entry
    files: dict[str, bytes] = field(default_factory=dict)
    summary: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def own_files(settings: Settings, entry: Collection[str]) -> OwnFiles:
    """`entry` names the files of ours that are packed. Raises InputError if the gate needs more."""
    own = OwnFiles(replace(settings, gate=None, prompts=None, notes=None))
    with_model = replace(settings, base_url=OPENAI_URL)  # the organisers may give a key
    policy = policy_for(with_model)
    if policy.gate_arguments and (gate := own_gate(settings, policy)):
        _add_gate(own, gate.function, entry)
        own.warnings += [
            f"On a trial clue, {finding.text}. No model's clue is played while it fails."
            for finding in try_gate(with_model)
            if finding.fix
        ]
    elif settings.gate:
        own.warnings.append(f"The {policy.name} policy takes no gate of yours, so none is packed.")
    if settings.prompts and wants_models(settings):
        texts = read_prompts(settings.prompts, lambda _: None)
        folder = f"{PACKED_FOLDER}/prompts"
        own.files.update({f"{folder}/{task}.txt": text.encode() for task, text in texts.items()})
        own.settings = replace(own.settings, prompts=folder)
        own.summary["Own prompts"] = ", ".join(texts)
    elif settings.prompts:
        own.warnings.append(f"The {policy.name} policy asks no model, so no prompts are packed.")
    if settings.notes:
        name = f"{PACKED_FOLDER}/notes.txt"
        own.files[name] = read_text(settings.notes).encode()
        own.settings = replace(own.settings, notes=name)
        own.summary["Own notes"] = Path(settings.notes).name
    for name, content in own.files.items():
        if any(key.encode() in content for key in settings.secrets if len(key) > 11):
            raise InputError(f"{Path(name).name} holds your API key. Take it out, then pack again.")
    return own


def _add_gate(own: OwnFiles, gate: OwnFunction, entry: Collection[str]) -> None:
    by_file = gate.place.endswith(".py")
    parts = [gate.file.stem] if by_file else gate.place.split(".")
    place = f"{PACKED_FOLDER}/{gate.file.name}" if by_file else gate.place
    own.settings = replace(own.settings, gate=f"{place}:{gate.function}")
    own.summary["Own gate"] = gate.name
    if not by_file and parts[0] in PACKAGES:
        if _lacks(parts, entry):
            raise InputError(f"The gate {gate.name} is in a module that the entry would lack.")
        return

    home = gate.file.parents[len(parts) - 1 + (not by_file and gate.file.stem == "__init__")]
    waiting = [gate.file.name] if by_file else list(files_of(parts, home))
    sources: dict[str, bytes] = {}
    while waiting:
        name = waiting.pop()
        sources[name] = (home / name).read_bytes()
        tree = _parsed(home / name, own.warnings)
        for module, optional in imports_of(tree, name.split("/")[:-1]):
            installed = home.name.endswith("-packages") and module[0] != parts[0]
            local = [] if installed or module[0] in PACKAGES else list(files_of(module, home))
            waiting += [file for file in local if file not in (*sources, *waiting)]
            if not local and (lacking := _lacks(module, entry)):
                problem = f"{name} imports {lacking}, which the entry would lack"
                if not optional:
                    raise InputError(
                        f"{problem}. A gate can use the standard library, {', '.join(OLDEST)},"
                        " edamame.gates, fallback, and Python files beside it."
                    )
                own.warnings.append(f"{problem}, so the gate may play differently there.")
        own.warnings += [
            f"{name} names the file {data}, which the entry lacks. Move its data into a .py file."
            for data in _files_named(tree, (home / name).parent)
        ]
    own.warnings[:] = dict.fromkeys(own.warnings)
    _try_alone(sources, f"{gate.file.name if by_file else place}:{gate.function}")
    own.files.update({f"{PACKED_FOLDER}/{name}": source for name, source in sources.items()})


def _parsed(file: Path, warnings: list[str]) -> ast.Module:
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from None
    try:
        ast.parse(file.read_bytes(), feature_version=_OLDEST_PYTHON)
    except SyntaxError as error:
        warnings.append(
            f"{file.name} fails on Python 3.9, which the organisers may use: {error.msg}."
        )
    return tree


def _lacks(module: list[str], entry: Collection[str]) -> str:
    """The name of what the entry would lack to import this; empty if it has it all."""
    top = module[0]
    if top in PACKAGES:
        missing = next((file for file in files_of(module) if file not in entry), "")
        return missing.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return "" if top in OLDEST or _is_standard(top) else top


def _is_standard(name: str) -> bool:
    if names := getattr(sys, "stdlib_module_names", None):
        return name in names and name not in _NEWER_THAN_THAT
    origin = getattr(find_spec(name), "origin", None) or ""  # Python 3.9 has no such list
    in_library = origin.lower().startswith(
        (sysconfig.get_path("stdlib").lower(), sys.base_prefix.lower())
    )
    return origin in ("built-in", "frozen") or (in_library and "-packages" not in origin)


def _files_named(tree: ast.Module, folder: Path) -> list[str]:
    """The files beside the code, other than modules, whose names it holds as text."""
    beside = {path.name for path in folder.iterdir() if path.suffix != ".py"}
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    names = {text for text in texts if isinstance(text, str) and Path(text).suffix}
    return sorted(name for name in names if not beside.isdisjoint(Path(name).parts))


def _try_alone(sources: dict[str, bytes], setting: str) -> None:
    """Load the gate with nothing beside it but what is packed."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, source in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source)
        try:
            if ".py:" in setting:
                OwnFunction("gate", str(folder / setting)).close()
        except InputError as error:
            raise InputError(
                f"The gate needs something that the entry would lack: only its Python files are"
                f" packed. {error}"
            ) from None
