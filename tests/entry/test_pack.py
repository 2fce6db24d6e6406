import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from edamame.entry import sources
from edamame.entry.doctor import OLDEST
from edamame.settings import OPENAI_URL
from fallback import InputError, LexiconError
from fallback.lexicon import BUNDLED
from tests.cli.command import edamame
from tests.entry.framework import pack, pack_lightly

KEY = "sk-test-0123456789abcdef"
ROOT = Path(__file__).parents[2]
LOCAL = "http://127.0.0.1:1/v1"

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def settings_of(entry):
    return json.loads((entry.folder / "edamame.json").read_text())


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def entry(tmp_path_factory):
    return pack(tmp_path_factory.mktemp("entry"), "Beans")


def test_it_holds_what_play_needs_with_the_licences_and_no_more(entry):
    names = set(contents(entry.folder))
    assert names >= {"codemaster.py", "guesser.py", "doctor.py", "requirements.txt", "LICENSE"}
    assert names >= {f"fallback/data/{path.name}" for path in BUNDLED.parent.glob("*.*")}
    unwanted = re.compile(r"/(cli|web|arena|testing|build|sparring|pack|__pycache__)\b")
    assert [name for name in names if unwanted.search(name)] == []


def test_the_zip_is_the_folder(entry):
    with zipfile.ZipFile(entry.archive) as archive:
        zipped = {name: archive.read(name) for name in archive.namelist()}
    assert zipped == {f"players/Beans/{n}": data for n, data in contents(entry.folder).items()}


def test_its_readme_names_the_team(entry):
    readme = (entry.folder / "README.md").read_text()
    assert "players.Beans.guesser.AIGuesser" in readme
    assert not re.search("players.Edamame", readme)


def test_it_plays_from_its_zip_without_the_project(entry, tmp_path):
    shutil.unpack_archive(entry.archive, tmp_path)
    for seat in ("Codemaster", "Guesser"):
        (tmp_path / "players" / f"{seat.lower()}.py").write_text(f"class {seat}: pass")
    program = """if True:
        import sys
        sys.modules.update(edamame=None, fallback=None, typer=None, rich=None)
        from players.Beans.codemaster import AICodemaster
        from players.Beans.guesser import AIGuesser
        words = ["WHALE", "SHARK", "PIANO", "BANK"]
        codemaster, guesser = AICodemaster("Red"), AIGuesser("Red")
        codemaster.set_game_state(words, ["Red", "Red", "Blue", "Assassin"])
        guesser.set_clue(*codemaster.get_clue())
        guesser.set_board(words)
        print(guesser.get_answer() in words[:2], codemaster.last_trace.source)
    """
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.stdout.split() == [b"True", b"lexicon"], done.stderr


@pytest.mark.parametrize("modules", ["fallback.text", "os, edamame"])
def test_an_import_that_cannot_be_made_relative_stops_the_pack(modules, tmp_path, monkeypatch):
    for name in ("README.md", "requirements.txt", "LICENSE"):
        (tmp_path / name).touch()
    (tmp_path / "x.py").write_text(f"def f():\n    import {modules}\n")
    monkeypatch.setattr(sources, "_IN_WHEEL", tmp_path)
    with pytest.raises(RuntimeError, match=r"x\.py cannot be packed"):
        sources.entry_files()


def test_the_entry_the_doctor_and_the_project_agree_on_versions(entry):
    required = (entry.folder / "requirements.txt").read_text().split()
    assert required == [f"{name}>={version}" for name, version in OLDEST.items()]
    assert all(f'"{line}"' in (ROOT / "pyproject.toml").read_text() for line in required)


def test_with_no_policy_chosen_it_writes_none_and_warns_of_the_missing_key(entry):
    assert "policy" not in settings_of(entry)
    assert "NO API KEY" in entry.warnings[0]


def test_an_offline_entry_has_no_server_and_needs_only_numpy(tmp_path):
    entry = pack(tmp_path, policy="offline", api_key=KEY, base_url=LOCAL)
    assert (entry.folder / "requirements.txt").read_text().split() == ["numpy>=1.24"]
    assert "base_url" not in settings_of(entry) and entry.warnings == []


def test_the_key_is_packed_only_on_request_and_leaves_with_a_repack(tmp_path):
    entry = pack_lightly(tmp_path, with_key=True, api_key=KEY)
    assert (settings_of(entry)["api_key"], settings_of(entry)["base_url"]) == (KEY, OPENAI_URL)
    holders = [name for name, data in contents(entry.folder).items() if KEY.encode() in data]
    assert holders == ["edamame.json"] and KEY not in str(entry)
    if os.name == "posix":
        for path in (entry.folder / "edamame.json", entry.archive):
            assert path.stat().st_mode & 0o777 == 0o600

    pack_lightly(tmp_path, api_key=KEY)
    with zipfile.ZipFile(entry.archive) as archive:
        everything = [*map(archive.read, archive.namelist()), *contents(tmp_path).values()]
    assert not any(KEY.encode() in data for data in everything)


@needs_git
def test_git_does_not_pick_up_a_key(tmp_path):
    (tmp_path / ".gitignore").write_text("notes.txt")
    for _ in range(2):
        pack_lightly(tmp_path, with_key=True, api_key=KEY)
    git(tmp_path, "init")
    seen = git(tmp_path, "ls-files", "--others", "--exclude-standard").decode().split()
    assert "players/Edamame/guesser.py" in seen
    assert not {"players/Edamame/edamame.json", "Edamame.zip"} & set(seen)
    rules = (tmp_path / ".gitignore").read_text().splitlines()
    assert rules[0] == "notes.txt" and len(rules) == 3


@needs_git
@pytest.mark.parametrize("name", ["players/Edamame/edamame.json", "Edamame.zip"])
def test_a_key_is_never_written_to_a_file_that_git_tracks(tmp_path, name):
    pack_lightly(tmp_path)
    git(tmp_path, "init")
    git(tmp_path, "add", "--force", name)
    with pytest.raises(InputError, match="git tracks"):
        pack_lightly(tmp_path, with_key=True, api_key=KEY)


def test_a_repack_gives_the_same_bytes_and_keeps_other_files(tmp_path):
    entry = pack_lightly(tmp_path)
    (entry.folder / "notes.txt").write_text("mine")
    first = contents(tmp_path)
    (entry.folder / "guesser.py").unlink()
    pack_lightly(tmp_path, policy="panel")
    assert settings_of(entry)["policy"] == "panel"
    pack_lightly(tmp_path)
    assert contents(tmp_path) == first


def manifest(version, files):
    return json.dumps({"format": "edamame-entry", "version": version, "files": files})


@pytest.mark.parametrize(
    ("packed_before", "name", "text", "complaint"),
    [
        (False, "players/Edamame/codemaster.py", "mine", "earlier pack"),
        (False, "players/Edamame/manifest.json", "[]", "earlier pack"),
        (False, "players/Edamame/manifest.json", manifest(1, {"../x.py": ""}), "earlier pack"),
        (False, "players/Edamame/manifest.json", manifest(2, {}), "format version 2"),
        (False, "players/Edamame", "mine", "earlier pack"),
        (False, "players/edamame.py", "mine", "hide another module"),
        (False, "players", "mine", "is a file"),
        (False, "Edamame.zip", "mine", "earlier pack"),
        (False, "Edamame.zip/mine.txt", "mine", "earlier pack"),
        (True, "players/Edamame/edamame.json", "{}", "changed after it was packed"),
        (True, "players/Edamame/.gitignore", "mine", "in the way"),
    ],
)
def test_it_destroys_nothing_that_it_did_not_write(tmp_path, packed_before, name, text, complaint):
    if packed_before:
        pack_lightly(tmp_path)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(text)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=complaint):
        pack_lightly(tmp_path, with_key=True, api_key=KEY)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "team",
    ["", "A B", "a-b", "../x", "a.b", "1st", "_x", "class", "NUL", "Guesser", "Caf\xe9", "x\n"],
)
def test_a_team_name_must_be_importable_everywhere(tmp_path, team):
    with pytest.raises(InputError, match="team name"):
        pack(tmp_path, team)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("choices", "complaint"),
    [
        ({"policy": "ungated"}, "unchecked"),
        ({"wall": 60}, "under 60 s"),
        ({"with_key": True}, "found no key"),
        ({"with_key": True, "api_key": KEY, "policy": "offline"}, "uses no key"),
        ({"lexicon": __file__}, "not a lexicon"),
    ],
)
def test_an_entry_that_could_not_compete_is_refused(tmp_path, choices, complaint):
    with pytest.raises((InputError, LexiconError), match=complaint):
        pack(tmp_path, **choices)
    assert contents(tmp_path) == {}


def test_a_custom_lexicon_travels_with_the_entry(tmp_path):
    first_line, _, body = BUNDLED.read_bytes().partition(b"\n")
    (tmp_path / "mine.lexicon").write_bytes(custom := first_line + b" \n" + body)
    entry = pack(tmp_path / "out", lexicon=tmp_path / "mine.lexicon")
    assert (entry.folder / "fallback" / "data" / BUNDLED.name).read_bytes() == custom
    assert "lexicon" not in settings_of(entry)


def test_the_command_writes_its_flags_and_says_what_it_made(tmp_path, monkeypatch):
    chosen = {
        "policy": "panel",
        "primary_model": "[bold]big",
        "backup_model": "small",
        "primary_timeout": 30.5,
        "backup_timeout": 9,
        "wall": 40,
        "base_url": LOCAL,
        "track": "two-team",
    }
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in chosen.items()]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EDAMAME_RULES", "table")
    done = edamame("pack", "out", "--team", "Beans", *flags)
    written = json.loads((tmp_path / "out/players/Beans/edamame.json").read_text())
    assert written.items() >= {**chosen, "rules": "table"}.items()
    assert "players.Beans.codemaster.AICodemaster" in done.out and "[bold]big" in done.out
    assert "on this computer" in done.err and done.code == 0


def test_the_command_gives_one_line_for_a_bad_flag(tmp_path):
    done = edamame("pack", tmp_path / "out", "--policy", "psychic", code=2)
    assert len(done.err.splitlines()) == 1 and "psychic" in done.err
