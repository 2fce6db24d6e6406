"""The lexicon file: one line with the format, version and SHA-256, then a pickle-free `.npz`."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import LexiconError

_FORMAT = "edamame-lexicon"
_VERSION = 2

Arrays = Mapping[str, NDArray[Any]]
Floats = NDArray[np.float32]


def store_bytes(header: Mapping[str, Any], arrays: Arrays) -> bytes:
    """The contents of a lexicon file."""
    body = io.BytesIO()
    members: dict[str, Any] = {"header": pack_text(json.dumps(header)), **arrays}
    np.savez(body, **members)
    first_line = f"{_FORMAT} {_VERSION} {hashlib.sha256(body.getvalue()).hexdigest()}\n"
    return first_line.encode() + body.getvalue()


def read_store(path: Path) -> tuple[dict[str, Any], Arrays]:
    """Read a lexicon file's header and arrays, after checking its version and checksum."""
    try:
        with path.open("rb") as file:
            checksum = _stated_checksum(path, file.readline(200))
            start = file.tell()
            digest = hashlib.sha256()
            while chunk := file.read(1 << 20):
                digest.update(chunk)
            if digest.hexdigest() != checksum:
                raise LexiconError(f"{path} is damaged: its checksum does not match")
            file.seek(start)
            with np.load(file, allow_pickle=False) as members:
                arrays = {name: members[name] for name in members.files}
        return json.loads(unpack_text(arrays.pop("header"))), arrays
    except LexiconError:
        raise
    except OSError as error:
        raise LexiconError(f"cannot read the lexicon {path}: {error.strerror}") from error
    except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise LexiconError(f"{path} is damaged: {error}") from error


def _stated_checksum(path: Path, first_line: bytes) -> str:
    fields = first_line.decode("ascii", "replace").split()
    if len(fields) < 3 or fields[0] != _FORMAT or not fields[1].isdigit():
        raise LexiconError(
            f"{path} is not a lexicon file; `python -m fallback.build --vectors FILE --out LEXICON`"
            " makes one from GloVe or word2vec text"
        )
    if int(fields[1]) > _VERSION:
        raise LexiconError(
            f"{path} has format version {fields[1]}, newer than {_VERSION}: upgrade Edamame"
        )
    return fields[2]


def pack_text(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def unpack_text(packed: NDArray[np.uint8]) -> str:
    return packed.tobytes().decode()


def pack_vectors(vectors: Floats) -> NDArray[np.uint8]:
    """Round each coordinate to one of 16 levels, two to a byte. Needs an even width."""
    # A step of a third of the deviation loses least on bell-shaped coordinates.
    step = np.sqrt(np.mean(vectors**2, axis=1, keepdims=True)) / 3 + 1e-12
    low, high = np.hsplit(np.clip(np.floor(vectors / step) + 8, 0, 15).astype(np.uint8), 2)
    return np.asarray(low | (high << 4), np.uint8)


def unpack_vectors(codes: NDArray[np.uint8]) -> Floats:
    """Odd integers from -15 to 15: their dot products are exact, in any order of summing."""
    levels = np.concatenate([codes & 15, codes >> 4], axis=-1).astype(np.int8)
    return (levels * 2 - 15).astype(np.float32)
