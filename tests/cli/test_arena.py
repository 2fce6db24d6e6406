import csv
import json
import re

import pytest

from tests.arena.conftest import no_workers  # noqa: F401 (a fixture)
from tests.cli.command import edamame


@pytest.mark.parametrize(("game", "figure"), [("classic", "mean_score"), ("duet", "mean_turns")])
def test_stdout_is_one_json_object(tmp_path, game, figure):
    path = tmp_path / "run.jsonl"
    flags = ["--games", 3, "--seed", 5, "--out", path, "--json", "--game", game]
    summary = json.loads(edamame("arena", *flags).out)
    assert (summary["games"], summary["disqualifications"], summary["seeds"]) == (3, 0, [[5, 7]])
    assert summary["wins"] <= 3 and summary[figure] > 0
    assert "seed 6" in edamame("replay", path, "--seed", 6).out


def test_a_cross_play_report_is_self_contained_and_keeps_text_as_text(tmp_path):
    page, sheet, name = tmp_path / "report.html", tmp_path / "games.csv", "=<script>x</script>"
    guessers = ["-g", "offline", "-g", f"random:name={name}"]
    exports = ["--html", page, "--csv", sheet]
    assert "Cross-play" in edamame("arena", "--games", 2, *guessers, *exports).out

    html = page.read_text("utf-8")
    assert html.count("<svg") == 2 and 'class="matrix"' in html and "<b>Seed 1</b>" in html
    assert "&lt;script&gt;" in html and not re.search(r"<script|<link|\b(src|href)=", html)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["guesser"] for row in rows] == ["offline", f"'{name}"] * 2


def test_an_export_never_overwrites_results(tmp_path):
    path = tmp_path / "run.jsonl"
    edamame("arena", "--games", 1, "--out", path)
    before = path.read_bytes()
    assert "would overwrite" in edamame("arena", "--csv", path, code=2).err
    assert path.read_bytes() == before


def test_our_packed_entry_passes_the_compliance_check(tmp_path):
    edamame("pack", tmp_path, "--policy", "offline")
    assert "Nothing in" in edamame("comply", tmp_path).out
