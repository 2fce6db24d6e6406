import os
import sys

import pytest

from edamame.entry.sources import entry_files
from edamame.files.atomic import FileKind, check_output, write_atomically
from edamame.files.lock import lock_file
from edamame.files.text import decode
from edamame.files.versions import check_version
from edamame.settings import load_settings
from fallback.errors import InputError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["é", "café", "schön\n", "own: niño, €5", "“œuf”;;;"])
def test_a_short_file_with_one_accent(text, encoding):
    assert decode(text.encode(encoding), "file") == text


def test_an_empty_file_is_text():
    assert decode(b"", "file") == decode("".encode("utf-8-sig"), "file") == ""


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_users_settings_open_in_any_encoding(encoding, tmp_path):
    path = tmp_path / "edamame.json"
    path.write_text('{"primary_model": "modèle"}', encoding=encoding)
    assert load_settings(environ={}, file=path).primary_model == "modèle"


def test_the_entry_holds_no_reader_of_peoples_files():
    sources = [content for name, content in entry_files().items() if name.endswith(".py")]
    assert sources and not any(b"bs4" in source or b"filelock" in source for source in sources)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    path = tmp_path / "game.json"
    write_atomically(path, "old", mode=0o600)

    def full(_):
        raise OSError("no space")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="no space") as raised:
        write_atomically(path, b"new")
    assert raised.value.filename == str(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as raised:
        write_atomically(tmp_path / "gone" / "game.json", "text")
    assert raised.value.filename == str(tmp_path / "gone" / "game.json")


def test_only_nothing_or_a_file_of_the_same_kind_may_be_replaced(tmp_path):
    poem, path = FileKind("a poem", rb"\ARoses"), tmp_path.resolve() / "out"
    assert check_output(path, poem) == path
    for harmless in ("", "Roses are red"):
        path.write_text(harmless)
        assert check_output(path, poem) == path
    path.write_text("Buy Roses")
    refused = {path: "is not a poem", tmp_path: "is not a file", path / "in": "folder does not"}
    for place, cause in refused.items():
        with pytest.raises(InputError, match=cause):
            check_output(place, poem)


def test_a_lock_bars_a_second_writer_until_it_is_released(tmp_path):
    lock = lock_file(tmp_path / "results", "busy")
    with pytest.raises(InputError, match="busy"):
        lock_file(tmp_path / "results", "busy")
    lock.release()
    lock_file(tmp_path / "results", "busy").release()


@pytest.mark.parametrize("found", [3, 0, "1", None])
def test_only_known_versions_open(found):
    assert [check_version(version, 2, "it") for version in (1.0, 2)] == [1, 2]
    with pytest.raises(InputError, match=f"it has format version {found!r}; .* reads 1 to 2"):
        check_version(found, 2, "it")
