"""Put an entry on disk without harming any file that an earlier pack did not write."""

from __future__ import annotations

import hashlib
import io
import json
import os
import stat
import subprocess
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from fallback.errors import InputError

from ..files.atomic import naming_file, write_atomically
from ..files.text import read_text
from ..files.versions import check_version
from ..settings import FILE_NAME

_MANIFEST = "manifest.json"
_FORMAT = "edamame-entry"
_VERSION = 1
_SHARED, _PRIVATE = 0o644, 0o600
_GIT_NOTE = "# Holds an API key."


def write_entry(folder: Path, archive: Path, files: Mapping[str, bytes], *, secret: bool) -> None:
    """Write the team's folder and its zip, or refuse before anything has changed.

    `secret` says that the settings file holds a key.
    """
    if secret:
        _refuse_tracked(folder / FILE_NAME)
        _refuse_tracked(archive)
        files = {".gitignore": f"{_GIT_NOTE}\n/{FILE_NAME}*\n".encode(), **files}
    earlier = _read_manifest(folder)
    _refuse_to_overwrite(folder, earlier, files)
    _refuse_foreign_archive(archive)

    if not earlier:  # so that a first pack that is interrupted can be run again
        _write(folder / _MANIFEST, _manifest({}), _SHARED)
    if secret:
        _hide_from_git(archive)
    modes = {FILE_NAME: _PRIVATE} if secret else {}
    for name, content in files.items():
        _write(folder / name, content, modes.get(name, _SHARED))
    for name in earlier.keys() - files.keys():
        (folder / name).unlink(missing_ok=True)
    manifest = _manifest(files)
    _write(folder / _MANIFEST, manifest, _SHARED)
    zipped = _zip(f"players/{folder.name}", {**files, _MANIFEST: manifest}, modes)
    _write(archive, zipped, _PRIVATE if secret else _SHARED)


def _digest(content: bytes) -> str:
    # Git on Windows may change line ends, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _manifest(files: Mapping[str, bytes]) -> bytes:
    digests = {name: _digest(content) for name, content in files.items()}
    return json.dumps({"format": _FORMAT, "version": _VERSION, "files": digests}, indent=1).encode()


def _read_manifest(folder: Path) -> dict[str, str]:
    """The digest of each file that an earlier pack wrote."""
    path = folder / _MANIFEST
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return {}
    try:
        manifest = json.loads(read_text(path))
        version, ours = manifest["version"], manifest["format"] == _FORMAT
        if ours and version == _VERSION:
            digests = dict(manifest["files"])
            ours = all(folder.resolve() in (folder / name).resolve().parents for name in digests)
    except (ValueError, KeyError, TypeError):
        ours = False
    if not ours:
        raise InputError(
            f"{folder} exists, and has no {_MANIFEST} from an earlier pack."
            " Move it away, or choose another folder or team name."
        )
    check_version(version, _VERSION, path)
    return digests


def _refuse_to_overwrite(
    folder: Path, earlier: Mapping[str, str], files: Mapping[str, bytes]
) -> None:
    for name in sorted({*earlier, *files}):
        path = folder / name
        for parent in path.parents:
            if os.path.lexists(parent) and not parent.is_dir():
                raise InputError(f"{parent} is in the way. Move or delete it, then pack again.")
        if not os.path.lexists(path):
            continue
        found = _digest(path.read_bytes()) if path.is_file() else ""
        if found != earlier.get(name) and not (name in files and found == _digest(files[name])):
            why = "was changed after it was packed" if name in earlier else "is in the way"
            raise InputError(f"{path} {why}. Move or delete it, then pack again.")


def _refuse_foreign_archive(archive: Path) -> None:
    if not os.path.lexists(archive):
        return
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(archive) as existing:
        if existing.comment == _FORMAT.encode():
            return
    raise InputError(f"{archive} is not from an earlier pack. Move it away, then pack again.")


def _refuse_tracked(path: Path) -> None:
    """No ignore rule hides a file that git already tracks."""
    nearest = next(parent for parent in path.resolve().parents if parent.is_dir())
    command = ["git", "--literal-pathspecs", "ls-files", "--", str(path.resolve())]
    with suppress(FileNotFoundError):  # no git, so nothing is tracked
        if subprocess.run(command, cwd=nearest, capture_output=True).stdout:
            raise InputError(
                f"git tracks {path}, so the key could be committed."
                " Untrack it with `git rm --cached`, or pack into another folder."
            )


def _hide_from_git(archive: Path) -> None:
    rules, rule = archive.with_name(".gitignore"), f"/{archive.name}*".encode()
    existing = rules.read_bytes() if rules.exists() else b""
    if rule not in existing.splitlines():
        with naming_file(rules), rules.open("ab") as file:
            file.write(b"%s%s\n%s\n" % (b"\n" if existing else b"", _GIT_NOTE.encode(), rule))


def _zip(prefix: str, files: Mapping[str, bytes], modes: Mapping[str, int]) -> bytes:
    """With no time stamps, so that the same entry gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _FORMAT.encode()
        for name, content in files.items():
            member = zipfile.ZipInfo(f"{prefix}/{name}")
            member.external_attr = (stat.S_IFREG | modes.get(name, _SHARED)) << 16
            # The large files are compressed already.
            method = zipfile.ZIP_DEFLATED if len(content) < 500_000 else zipfile.ZIP_STORED
            archive.writestr(member, content, method)
    return buffer.getvalue()


def _write(path: Path, content: bytes, mode: int) -> None:
    if mode == _SHARED and path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content, mode=mode)
