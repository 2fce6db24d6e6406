"""At a table 0 warns of a card. In the framework, and in version 1 records, it is unlimited."""

import json
from dataclasses import replace

import pytest

from edamame.engine.match import Match
from edamame.engine.players import Edamame, seat_people
from edamame.engine.record import VERSION
from edamame.engine.record_file import parse_record
from edamame.engine.wording import clue_text
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame
from edamame.game.moves import IllegalMove
from edamame.settings import Settings
from edamame.testing import StandInServer

WORDS = (
    "PIANO SHARK CASTLE LEMON DOCTOR MOON SADDLE BREAD WINTER GLOVE CHAIR PENCIL BRIDGE CLOCK"
    " MIRROR LADDER CARPET ROCKET TIGER BANK NEEDLE TRAIN GHOST CANDLE DESERT"
)
CARDS = tuple(WORDS.split())
GAMES = {
    "classic": replace(ClassicGame.deal(1), words=CARDS),
    "duet": replace(DuetGame.deal(1), words=CARDS),
}


def answered(game, partner=None, **meaning):
    """The record after a person's KEYBOARD 0, which points at PIANO."""
    seats = [f"{game.side} codemaster"]
    match = Match(game, seat_people(game, seats, partner or Edamame()), seed=1)
    match.give_clue("keyboard", 0, **meaning)
    match.step()
    return match.record


@pytest.mark.parametrize("name", GAMES)
def test_the_guesser_takes_the_card_for_unlimited_and_avoids_it_for_zero(name):
    assert answered(GAMES[name]).moves[1].word == "PIANO"
    warned = answered(GAMES[name], none_of_ours=True)
    assert "PIANO" not in [pick.word for pick in warned.moves[1].trace.picks]
    assert clue_text(warned.game.turns[0]) == "KEYBOARD 0 (none of ours)"


def test_a_model_is_told_and_cannot_lead_the_guesser_to_the_card():
    with StandInServer() as server:
        server.always({"guesses": [{"word": "PIANO", "confidence": 0.99}]})
        partner = Edamame(Settings(policy="forecast", base_url=server.url))
        guess = answered(GAMES["classic"], partner, none_of_ours=True).moves[1]
    assert guess.trace.source == "primary" and guess.word != "PIANO"
    assert "warning" in server.requests[0].facts["meaning"]


def test_the_warning_is_remembered_on_later_turns():
    def chance_of_piano(**meaning):
        game = GAMES["classic"].give_clue("keyboard", 0, **meaning)
        game = game.guess(CARDS[game.key.index("Civilian", 1)]).give_clue("music", 1)
        picks = Edamame().agent("guesser").plan(game.guess_view()).picks
        return next((pick.confidence for pick in picks if pick.word == "PIANO"), 0)

    assert chance_of_piano(none_of_ours=True) < chance_of_piano() - 0.1


@pytest.mark.parametrize("none_of_ours", [False, True])
def test_a_record_keeps_the_meaning(none_of_ours):
    record = answered(GAMES["duet"], none_of_ours=none_of_ours)
    stored = json.loads(json.dumps(record.to_json()))
    assert stored["version"] == VERSION and parse_record(stored) == record
    assert parse_record(stored).game.turns[0].none_of_ours is none_of_ours


def test_it_lifts_the_cap_and_takes_no_other_number():
    assert GAMES["classic"].give_clue("keyboard", 0, none_of_ours=True).guesses_left is None
    with pytest.raises(IllegalMove, match="has the number 0"):
        GAMES["classic"].give_clue("keyboard", 2, none_of_ours=True)
