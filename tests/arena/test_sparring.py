import pytest

from edamame.arena.lineup import Tournament
from edamame.arena.run import run_tournament
from tests.arena.lineups import team

pytest.importorskip("wordllama", reason="the sparring extra is not installed")


@pytest.mark.parametrize("mode", ["single-team", "duet"])
def test_wordllama_plays_both_seats_and_reads_its_own_clues(mode):
    partners = team("wordllama", "wordllama", duet=mode == "duet")
    summary = run_tournament(Tournament(mode, [partners]), range(2))
    first = summary["teams"][0]["guess_accuracy"]["1"]
    assert summary["disqualifications"] == 0 and first["hits"] == first["guesses"]
