"""What only the settings that the server was started with can choose."""

from edamame.game.pool import default_pool
from edamame.settings import Settings
from tests.web.serving import Site

GATE = """
from edamame.gates import Decision

def never(*evidence, **more):
    return Decision("reject", 0, "My own gate says no.")
"""


def test_a_gate_and_prompts_of_ones_own_play_whatever_is_typed_into_the_page(tmp_path, model):
    (tmp_path / "mine.py").write_text(GATE)
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts" / "clue.txt").write_text("My own instructions.")
    settings = Settings(gate=f"{tmp_path / 'mine.py'}:never", prompts=str(tmp_path / "prompts"))
    with Site(tmp_path / "data", settings) as site:
        site.http.put("/api/model", json={"base_url": model.url}).raise_for_status()
        game = site.move(site.deal(seat="spectator", table="solo"), "advance")
    assert "My own gate says no." in str(game["turns"][0]["evidence"])
    assert "My own instructions." in str(model.requests[0].body)


def test_notes_teach_the_game_and_the_advisor_a_card(tmp_path, site):
    (tmp_path / "notes.txt").write_text("Zbrodkow: village, farm, barn, tractor, field, hay")

    def warnings():
        game = site.deal(seat="codemaster", table="solo", wordlist="odd")
        advice = site.http.post("/api/advisor/clues", json={"own": ["ZBRODKOW"]}).json()
        return ["ZBRODKOW" in str(answer["notes"]) for answer in (game, advice)]

    words = "\n".join(["Zbrodkow", *default_pool()[:24]])
    site.http.post("/api/wordlists?name=odd", content=words).raise_for_status()
    assert warnings() == [True, True]
    site.restart(Settings(notes=str(tmp_path / "notes.txt")))
    assert warnings() == [False, False]
