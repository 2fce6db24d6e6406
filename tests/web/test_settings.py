"""What only the settings that the server was started with can choose."""

from edamame.agents import CodemasterAgent, GuesserAgent
from edamame.game.pool import default_pool
from edamame.settings import Settings
from edamame.web import prediction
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


LAST_WORD = """
from edamame.gates import Proposal

def choose_clue(view, candidates):
    return Proposal("zoology", 1)

def choose_guesses(view, picks):
    return [min(view.words)]
"""


def test_an_entrants_functions_have_the_last_word_in_a_game_and_in_a_test(tmp_path):
    (tmp_path / "mine.py").write_text(LAST_WORD)
    named = {name: f"{tmp_path / 'mine.py'}:{name}" for name in ("choose_clue", "choose_guesses")}
    with Site(tmp_path / "data", Settings(**named)) as site:
        site.http.put("/api/model", json={"primary_model": "big"}).raise_for_status()
        game = site.move(site.move(site.deal(seat="spectator", table="solo"), "advance"), "advance")
        own = site.deal(seat="codemaster", table="solo")
        tried = site.http.post(f"/api/games/{own['id']}/test", json={"clue": "ocean"}).json()
    turn, first_card = game["turns"][0], min(game["words"])
    assert (turn["clue"].lower(), turn["guesses"][0]["word"]) == ("zoology", first_card)
    assert tried["turns"][0]["words"] == [first_card]


def test_a_person_is_a_stranger_whatever_the_settings_say(tmp_path, monkeypatch):
    expected = []

    def watch(agent, method):
        real = getattr(agent, method)

        def watched(self, *arguments, **options):
            expected.append(self.settings.teammate)
            return real(self, *arguments, **options)

        monkeypatch.setattr(agent, method, watched)

    watch(CodemasterAgent, "give_clue")
    watch(GuesserAgent, "plan")
    monkeypatch.setattr(prediction, "SAMPLES", 1)
    board = {"own": ["WHALE", "SHIP", "PIANO"], "assassin": ["MOON"]}
    with Site(tmp_path, Settings(teammate="own")) as site:
        for setup in ({}, {"seat": "codemaster", "table": "teams"}):
            game = site.deal(**setup)
            site.http.post(f"/api/games/{game['id']}/test", json={"clue": "ocean"})
            site.move(site.move(game, "clue", clue="ocean"), "advance")
        for setup in ({"first": "B"}, {"seat": "guesser", "table": "teams"}):
            site.next_move(site.move(site.deal(**setup), "advance"))
        assert expected == ["stranger"] * 8
        site.move(site.deal(seat="spectator", table="teams"), "advance")
        assert expected[-1] == "own"
        advice = site.http.post("/api/advisor/clues", json=board).json()
        site.restart(Settings(teammate="stranger"))
        assert advice["clues"] and site.http.post("/api/advisor/clues", json=board).json() == advice
