import json
import threading
from dataclasses import replace

import pytest

from edamame.agents.codemaster import after_own_move
from edamame.game.views import PastTurn
from edamame.testing import Delayed
from tests.agents.table import VIEW, codemaster, proposal, sent
from tests.gates.boards import OWN

GOOD = {"ranking": [*OWN, "PIANO"]}
DEADLY = {"ranking": ["SHARK", *OWN]}


def ideas(*clues):
    return {"reasoning": "", "clues": [{"clue": c, "number": 3, "targets": OWN} for c in clues]}


def test_simulate_plays_past_two_when_both_listeners_follow(server):
    both_arrived = threading.Barrier(2, timeout=20)
    server.script(proposal("ocean", 3, OWN), model="big")
    server.always(lambda request: (both_arrived.wait(), GOOD)[1], model="ear")
    trace = codemaster(server, policy="simulate").give_clue(VIEW)
    assert (trace.clue, trace.number) == ("ocean", 3)
    literal, broad = sorted((r.facts for r in sent(server, "ear")), key=lambda f: f["reading"])
    assert {literal["reading"], broad["reading"]} == {"literal", "broad"}
    assert literal["cards"] != broad["cards"]
    assert sorted(literal["cards"]) == sorted(VIEW.key)


def test_simulate_with_one_listener_down_says_one(server):
    server.script(proposal("ocean", 3, OWN), model="big")
    server.script(GOOD, "server_error", model="ear")
    assert codemaster(server, policy="simulate").give_clue(VIEW).number == 1


@pytest.mark.parametrize("heard", [DEADLY, "server_error", {"ranking": ["KRAKEN"]}])
def test_simulate_gives_up_after_three_proposals_unless_it_must_move(server, heard):
    server.always(proposal("ocean"), model="big")
    server.always(heard, model="ear")
    agent = codemaster(server, policy="simulate")
    trace = agent.give_clue(VIEW, fall_back=False)
    assert (trace.source, trace.clue) == ("none", None)
    assert [len(r.facts.get("rejected", ())) for r in sent(server, "big")] == [0, 1, 2]
    assert agent.give_clue(VIEW).source == "lexicon"


def test_simulate_spends_no_listener_on_an_invalid_proposal(server):
    server.always(proposal("ocean", 3), model="big")
    assert "targets" in codemaster(server, policy="simulate").give_clue(VIEW).fallback
    assert not sent(server, "ear")


@pytest.mark.parametrize(("policy", "reply"), [("simulate", proposal), ("panel", ideas)])
def test_a_listeners_request_is_the_same_whatever_the_key_is(server, policy, reply):
    server.always(reply("voyage"))
    server.always(GOOD, model="ear")
    swapped = {**VIEW.key, "SHARK": "own", "SCUBA DIVER": "assassin", "PIANO": "opponent"}
    bodies = []
    # The panel gives a second hearing only to a clue that leads, so let it afford every one.
    generous = {"tuning": {"panel_hearings": 12}}
    for key in (VIEW.key, dict(sorted(swapped.items(), key=lambda card: card[1]))):
        server.requests.clear()
        codemaster(server, policy=policy, **generous).give_clue(replace(VIEW, key=key))
        heard = [r for r in sent(server, "ear") if r.facts["clue"] == "voyage"]
        bodies.append(sorted(json.dumps(request.body) for request in heard))
    assert len(bodies[0]) == 2
    assert bodies[0] == bodies[1]


def test_the_panel_plays_what_the_listeners_follow_and_lists_the_rest(server):
    server.always(ideas("predator", "piracy"), model="big")
    server.always(ideas("voyage"), model="small")
    server.always(lambda r: GOOD if r.facts["clue"] == "voyage" else DEADLY, model="ear")
    trace = codemaster(server, policy="panel").give_clue(VIEW)
    assert (trace.source, trace.clue, trace.fallback) == ("backup", "voyage", "")
    decisions = {attempt.proposal.clue: attempt.decision for attempt in trace.attempts}
    assert "legal" in decisions["piracy"].reason
    assert decisions["predator"].assassin_chance > decisions["voyage"].assassin_chance
    assert "lexicon" in {attempt.source for attempt in trace.attempts}
    assert "piracy" not in {request.facts["clue"] for request in sent(server, "ear")}
    assert json.loads(json.dumps(trace.to_json()))["clue"] == trace.clue


def test_the_panel_takes_eight_requests_and_hears_each_models_favourite(server):
    server.always(ideas("voyage", "harpoon", "sailor", "marine"), model="big")
    server.always(ideas("anchor", "vessel", "harbor", "fleet"), model="small")
    server.always(GOOD, model="ear")
    codemaster(server, policy="panel").give_clue(VIEW)
    heard = [(request.facts["clue"], request.facts["reading"]) for request in sent(server, "ear")]
    assert len(server.requests) == 8 and len(set(heard)) == 6
    assert {"voyage", "anchor"} <= {clue for clue, _ in heard}


@pytest.mark.parametrize("policy", ["simulate", "panel"])
def test_a_clue_that_found_other_cards_than_its_targets_is_not_given_again(server, policy):
    history = (PastTurn(True, "voyage", 1, (("CARROT", "own"),)),)
    server.always(ideas("voyage") if policy == "panel" else proposal("voyage"))
    server.always(GOOD, model="ear")
    trace = codemaster(server, policy=policy).give_clue(replace(VIEW, history=history))
    assert trace.clue.lower() != "voyage"
    assert "voyage" in sent(server, "big")[0].facts["do_not_repeat"]


def test_the_prompt_says_who_the_teammate_is(server):
    def told(**fields):
        server.requests.clear()
        codemaster(server, policy="panel").give_clue(replace(VIEW, **fields))
        return sent(server, "big")[0].facts["teammate"]

    assert told().startswith("A stranger") and told(mode="two-team").startswith("Your own")
    assert told(track_unknown=True).startswith("Either")


def test_the_model_is_told_why_its_last_clue_was_lowered_or_refused(server):
    server.always(ideas("voyage", "piracy"))
    heard = {"ranking": ["SHIP", "SHARK", "WHALE"], "linked": ["SHIP", "WHALE"]}
    server.always(lambda r: heard if r.facts["clue"].lower() == "voyage" else DEADLY, model="ear")
    agent = codemaster(server, policy="panel")
    first = agent.give_clue(VIEW)
    later = replace(VIEW, history=(PastTurn(True, first.clue, first.number, (("SAIL", "own"),)),))
    server.requests.clear()
    agent.give_clue(after_own_move(later, first))
    told = {row["clue"]: row["ruling"] for row in sent(server, "big")[0].facts["last_rulings"]}
    assert told["voyage 3"].startswith("Lowered to 1") and "SHARK" in told["voyage 3"]
    assert told["piracy 3"].startswith("Refused") and "PIRATE" in told["piracy 3"]
    assert after_own_move(VIEW, first) == VIEW  # a trace from another game says nothing


def test_the_panel_has_a_choice_ready_when_the_wall_falls(server, capsys):
    server.always("hang")
    trace = codemaster(server, policy="panel", wall=0.4).give_clue(VIEW)
    assert trace.source == "lexicon"
    assert trace.fallback
    assert "plays the lexicon" in capsys.readouterr().err


def test_the_panel_asks_again_when_no_idea_is_legal(server):
    server.script(ideas("piracy"), ideas(), Delayed(0, ideas("voyage")), model="big")
    trace = codemaster(server, policy="panel").give_clue(VIEW)
    assert "PIRATE" in sent(server, "big")[1].facts["rejected"][0]["reason"]
    assert "voyage" in [attempt.proposal.clue for attempt in trace.attempts if attempt.proposal]


def test_misread_clues_make_the_panel_trust_its_clues_less(server):
    server.always(ideas("harpoon"))
    server.always(GOOD, model="ear")

    def best_value(guess):
        history = (
            PastTurn(True, "pony", 1, (guess,)),
            PastTurn(True, "hoof", 1, (("HORSE", "own"),)),
        )
        view = replace(VIEW, history=history)
        attempts = codemaster(server, policy="panel").give_clue(view).attempts
        return attempts[0].decision.value

    assert best_value(("LADDER", "neutral")) < best_value(("SADDLE", "own"))


@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel"])
def test_requests_and_tokens_per_move_are_capped(server, policy):
    server.always("off_schema")
    trace = codemaster(server, policy=policy, move_requests=2).give_clue(VIEW)
    assert len(server.requests) == sum(usage.requests for usage in trace.usage) == 2
    server.clear()
    trace = codemaster(server, policy=policy, move_tokens=100).give_clue(VIEW)
    assert not server.requests
    assert "cap on tokens" in trace.fallback


@pytest.mark.parametrize("legal", [True, False])
def test_the_referee_decides_a_doubt_once(server, legal):
    server.always({"reason": "I know it.", "legal": legal}, model="ear")
    server.always(proposal("Zorblat"))
    agent = codemaster(server, rules="table")
    for _ in range(2):
        check = agent.judge_clue("Zorblat", VIEW)
        assert (check.legal, check.certain) == (legal, True)
    assert (agent.give_clue(VIEW).clue == "Zorblat") == legal
    assert agent.judge_clue("ocean", VIEW).legal
    assert len(sent(server, "ear")) == 1


def test_with_no_ruling_a_persons_doubt_is_allowed_and_ours_is_dropped(server):
    server.always("server_error", model="ear")
    server.always(proposal("Zorblat"))
    agent = codemaster(server, rules="table")
    check = agent.judge_clue("Zorblat", VIEW)
    assert (check.legal, check.certain) == (True, False)
    assert agent.give_clue(VIEW).source == "lexicon"


def test_the_ungated_yardstick_has_the_referee_too(server):
    server.always({"reason": "I know it.", "legal": True}, model="ear")
    server.always(proposal("Quorblat"))
    assert codemaster(server, rules="table", policy="ungated").give_clue(VIEW).clue == "Quorblat"
