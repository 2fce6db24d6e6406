"""Broken agents are caught, and the right one is blamed."""

import json
from pathlib import Path

import pytest

from edamame.engine.host import Host
from edamame.engine.isolation import require_loadable
from edamame.engine.judge import Judge
from edamame.engine.match import Match
from edamame.engine.players import Outsider
from edamame.engine.record_file import parse_record
from edamame.entry.compliance import check_entry
from edamame.game.classic import ClassicGame
from fallback import InputError
from tests.engine import agents
from tests.engine.seating import in_process, seat_all

PLAIN = seat_all(in_process(agents.Codemaster, "plain"), in_process(agents.Guesser, "plain"))


def outsider(name):
    return Outsider(f"agents.{name}", folders=(Path(__file__).parent,))


def play(seat, player, limit=60, rule="first"):
    game = ClassicGame.deal(3, single_team=False)
    return Match(game, {**PLAIN, seat: player}, seed=3, judge=Judge(limit, forfeit_rule=rule)).run()


@pytest.mark.parametrize("side", ["Red", "Blue"])
@pytest.mark.parametrize(
    ("name", "job", "kind"),
    [
        ("Hangs", "codemaster", "timeout"),
        ("Crashes", "codemaster", "crash"),
        ("Exits", "codemaster", "exit"),
        ("Dies", "guesser", "exit"),
        ("Floods", "codemaster", "print flood"),
        ("ChangesTheBoard", "guesser", "changed the board"),
        ("ChangesTheKey", "codemaster", "changed the board"),
        ("SaysACard", "codemaster", "illegal clue"),
        ("ForgetsTheNumber", "codemaster", "malformed move"),
        ("GuessesOffTheBoard", "guesser", "illegal guess"),
        ("AnswersNone", "guesser", "malformed move"),
    ],
)
def test_a_broken_agent_forfeits(name, job, kind, side):
    # Red runs each in a process. Blue needs one only for what would harm this one.
    alone = side == "Red" or kind in ("timeout", "exit", "print flood")
    player = outsider(name) if alone else in_process(getattr(agents, name), f"agents.{name}")
    record = play(f"{side} {job}", player, limit=1 if name == "Hangs" else 60)
    [foul] = record.fouls
    assert (foul.seat, foul.player, foul.kind) == (f"{side} {job}", f"agents.{name}", kind)
    assert foul.seed == 3 and record.result.winner not in (side, None)
    assert record.game.words == record.start.words and record.game.key == record.start.key


def test_a_doubtful_clue_is_listed_and_not_counted():
    record = play("Red codemaster", outsider("Doubtful"))
    assert not record.fouls and {move.word for move in record.doubts} == {"Zorbanian"}


def test_a_guess_past_n_plus_one_is_a_foul():
    game = ClassicGame.deal(3)
    ours = [word for word, kind in zip(game.words, game.key) if kind == "Red"]

    class Greedy(agents.Guesser):
        def get_answer(self):
            return next(word for word in ours if word in self.words)

        def keep_guessing(self):
            return True

    record = play("Red guesser", in_process(Greedy, "greedy"))
    assert record.forfeit.kind == "too many guesses" and len(record.game.covered) == 2


def test_a_key_in_an_agents_error_stays_out_of_the_record(monkeypatch):
    monkeypatch.setenv("RIVAL_API_KEY", "hunter2-hunter2")
    record = play("Red codemaster", in_process(agents.Crashes, "crashes"))
    assert "bad key" in record.forfeit.reason and "hunter2" not in json.dumps(record.to_json())


def test_a_class_that_cannot_be_loaded_is_named():
    with pytest.raises(InputError, match=r"agents\.Missing cannot be loaded"):
        require_loadable(outsider("Missing"))


@pytest.mark.parametrize(
    ("job", "name", "failures"),
    [
        ("codemaster", "Codemaster", []),
        ("guesser", "Guesser", []),
        ("guesser", "DividesByTheNumber", ["The number 0"]),
        ("codemaster", "PrintsAnArrow", ["A cp1252 console"]),
    ],
)
def test_the_compliance_check_names_the_situation(job, name, failures):
    findings = check_entry({job: outsider(name)}, Judge())
    assert [finding.situation for finding in findings if finding.foul] == failures


def test_the_official_rule_lets_one_illegal_clue_pass_and_not_a_second():
    record = play("Red codemaster", in_process(agents.SaysACard), rule="repeated")
    assert [(foul.kind, foul.forfeits) for foul in record.fouls] == [
        ("illegal clue", False),
        ("illegal clue", True),
    ]
    assert len(record.disqualifications) == 1 and len(record.game.turns) == 2
    assert parse_record(json.loads(json.dumps(record.to_json()))).forfeit_rule == "repeated"


def test_the_official_rule_lets_no_crash_pass():
    [foul] = play("Red codemaster", in_process(agents.Crashes), rule="repeated").fouls
    assert foul.forfeits


@pytest.mark.parametrize(
    ("rule", "seconds", "forfeits"),
    [
        ("first", [61], [True]),
        ("repeated", [61], [False]),
        ("repeated", [61, 61], [False, True]),
        ("repeated", [121], [True]),
    ],
)
def test_late_answers(monkeypatch, rule, seconds, forfeits):
    ask, delays, teams = Host.ask, list(seconds), {}

    def slowly(host, request):
        if request["callback"] == "__init__":
            [teams[host]] = request["arguments"]
        late = request["callback"] == "get_clue" and teams[host] == "Red" and delays
        return {**ask(host, request), **({"seconds": delays.pop(0)} if late else {})}

    monkeypatch.setattr(Host, "ask", slowly)
    record = play("Red guesser", PLAIN["Red guesser"], rule=rule)
    assert [foul.forfeits for foul in record.fouls] == forfeits


@pytest.mark.parametrize(
    ("name", "certain", "doubted"),
    [("SaysPolice", False, True), ("SaysACard", True, False), ("ChangesTheKey", False, False)],
)
def test_the_compliance_check_says_what_is_certain(name, certain, doubted):
    findings = check_entry({"codemaster": outsider(name)}, Judge())
    finding = next(finding for finding in findings if finding.situation == "Two-word cards")
    assert (finding.certain, bool(finding.doubts)) == (certain, doubted)
    assert bool(finding.foul) != doubted
