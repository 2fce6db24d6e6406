import json

from edamame.tuning import CONSTANTS
from tests.fitting.__main__ import fit, main
from tests.fitting.objectives import OBJECTIVES, Objective


def test_the_search_moves_each_constant_toward_its_best_and_stays_in_range():
    def score(tuning, _):
        return tuning.like_us - tuning.kind_sharpness[1]

    best = fit(Objective(score, "", "seeds", ("like_us", ("kind_sharpness", 1))), [0])
    assert CONSTANTS["like_us"].default < best.like_us <= 1
    assert best.kind_sharpness[1] < CONSTANTS["kind_sharpness"].default[1]


def test_the_constants_that_are_called_fitted_are_those_that_are_fitted():
    named = (constant for objective in OBJECTIVES.values() for constant in objective.constants)
    fitted = {constant if isinstance(constant, str) else constant[0] for constant in named}
    assert fitted == {name for name, one in CONSTANTS.items() if one.metadata["fitted"]}


def test_recorded_turns_are_fitted_and_scored_on_other_boards(tmp_path, capsys):
    row = {"source": "test", "player": "model", "clue": "citrus", "number": 1}
    row |= {"words": ["LEMON", "SOCK", "TIGER"], "labels": ["own", "neutral", "assassin"]}
    rows = [{**row, "game": game, "guesses": ["LEMON"]} for game in range(8)]
    (path := tmp_path / "turns.jsonl").write_text("\n".join(map(json.dumps, rows)))
    main([str(path), "--only", "partner", "--only", "guesser"])
    partner, guesser = capsys.readouterr().out.splitlines()
    assert "decisiveness" in partner and "4 held-out games" in guesser
