"""Our engine and our agents against callbacks that were recorded from the official engine."""

import pytest

from edamame import competition
from edamame.engine.match import Match
from edamame.game.classic import ClassicGame
from fallback import check_clue
from tests.engine.scripted import scripted_players
from tests.engine.seating import in_process, seat_all
from tests.engine.transcripts import WAYS_TO_END, record, recordings
from tests.entry.framework import needs_framework

GAMES = recordings()


def test_every_way_to_end_is_recorded():
    assert len(GAMES) == WAYS_TO_END


@pytest.mark.parametrize("name", GAMES)
def test_our_engine_makes_the_same_calls(name):
    (header, theirs), ours = GAMES[name], []
    seed = header["seed"]
    players = seat_all(*(in_process(make) for make in scripted_players(seed, ours)))
    game = ClassicGame.deal(seed, header["pool"], single_team=header["single_team"])
    result = Match(game, players, seed=seed).run().result
    assert ours == theirs
    assert result.winner[0] == header["winner"]


@pytest.mark.parametrize("name", GAMES)
def test_our_agents_answer_each_call_legally(name):
    agents, board, answers = {}, [], 0
    for team, seat, callback, *arguments in GAMES[name][1]:
        if callback == "__init__":
            agents[team, seat] = getattr(competition, seat)(*arguments)
            continue
        if callback in ("set_game_state", "set_board", "keep_guessing"):
            board[:] = arguments[0]  # the engine covers cards in the list that it handed over
            arguments = [] if callback == "keep_guessing" else [board, *arguments[1:]]
        agent, visible = agents[team, seat], [word for word in board if word[0] != "*"]
        answer = getattr(agent, callback)(*arguments)
        if callback == "get_clue":
            assert check_clue(answer[0], visible).legal and answer[1] >= 1
        elif callback == "get_answer":
            assert answer in visible
        elif callback == "keep_guessing":
            assert isinstance(answer, bool)
        if callback.startswith("get_"):
            answers += 1
            assert agent.last_trace.source == "lexicon"  # not the net that catches an exception
    assert answers >= 2


@needs_framework
def test_the_recordings_are_what_the_official_engine_does():
    assert record() == GAMES
