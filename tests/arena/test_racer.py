import pytest

from edamame.arena.lineup import Tournament
from edamame.arena.run import run_tournament
from fallback.errors import InputError
from tests.arena.lineups import team


def test_it_never_misses_or_fouls_and_keeps_about_its_pace():
    paces = (2.5, 4, 6)
    entries = [team(f"racer:pace={pace}", "racer") for pace in paces]
    summary = run_tournament(Tournament("single-team", entries), range(6))
    assert summary["disqualifications"] == 0
    for pace, result in zip(paces, summary["teams"]):
        assert result["mean_score"] == pytest.approx(pace, abs=0.75)
        assert all(n["hits"] == n["guesses"] for n in result["guess_accuracy"].values())


@pytest.mark.parametrize("options", ["pace=1", "pace=fast", "pace=nan", "floor=0.2"])
def test_a_pace_that_it_cannot_keep_is_refused(options):
    with pytest.raises(InputError, match="pace"):
        team(f"racer:{options}", "racer")
