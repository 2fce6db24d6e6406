"""Our engine beside the official one: the same callbacks, arguments and result."""

from edamame.engine.match import Match
from edamame.game.classic import ClassicGame
from tests.engine.official import official_engine
from tests.engine.scripted import scripted_players
from tests.engine.seating import in_process, seat_all
from tests.entry.framework import needs_framework


@needs_framework
def test_200_seeds():
    endings = set()
    with official_engine() as (pool, play):
        for seed in range(200):
            single_team, theirs, ours = seed % 2 == 0, [], []
            official = play(*scripted_players(seed, theirs), seed, single_team)
            players = seat_all(*(in_process(make, "") for make in scripted_players(seed, ours)))
            game = ClassicGame.deal(seed, pool, single_team=single_team)
            record = Match(game, players, seed=seed).run()

            assert ours == theirs, seed
            assert record.result.winner[0] == official.game_winner and not record.fouls
            clues = sum(row[0].endswith("Codemaster") for row in official.move_history)
            assert record.result.turns == clues
            endings.add((single_team, record.result.winner, record.result.ending))
    assert len(endings) == 7  # every way for a game to end
