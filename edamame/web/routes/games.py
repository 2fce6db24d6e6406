"""Games in play, the help at a seat, and replays."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Body, Request
from fastapi.responses import Response
from starlette.concurrency import run_in_threadpool

from .. import advice, scene
from ..library import Library
from ..limits import Refusal
from ..provider import Provider
from ..replays import Replays
from ..setup import Setup
from ..table import MoveRequest, Table
from .answers import answer

_PATIENCE = 0.5  # seconds that a request waits for an AI's move; then the page polls


def game_routes(library: Library, provider: Provider) -> APIRouter:
    routes = APIRouter(prefix="/games")

    @routes.get("")
    def games() -> Response:
        found, damaged = library.all()
        return answer(
            games=[
                {"id": t.id, "saved": t.saved_at, **scene.summary(s.record, s.setup.own_seats)}
                for t, s in found
            ],
            problems=[file.problem for file in damaged],
            damaged=[file._asdict() for file in damaged],
        )

    @routes.post("")
    def deal(setup: Setup) -> Response:
        return _show(library.create(setup), provider)

    @routes.get("/{game_id}")
    def game(game_id: str) -> Response:
        return _show(library.get(game_id), provider)

    @routes.delete("/{game_id}")
    def delete_game(game_id: str) -> Response:
        library.delete(game_id)
        return answer()

    @routes.post("/{game_id}/moves")
    async def play(game_id: str, move: MoveRequest) -> Response:
        provider.refuse_key(move.word, "The guess")
        provider.refuse_key(move.clue, "The clue")
        table = await run_in_threadpool(library.get, game_id)
        played = asyncio.wrap_future(await run_in_threadpool(table.start, move))
        if move.by_ai:  # its failure stays on the table, and the scene tells of it
            played.add_done_callback(lambda future: future.exception())
        await asyncio.wait([played], timeout=_PATIENCE if move.by_ai else None)
        if not move.by_ai:
            played.result()
        return await run_in_threadpool(_show, table, provider)

    @routes.put("/{game_id}/policy")
    def use_policy(game_id: str, policy: Annotated[str, Body(embed=True)]) -> Response:
        table = library.get(game_id)
        table.use_policy(policy)
        return _show(table, provider)

    @routes.post("/{game_id}/skip")
    def skip(game_id: str) -> Response:
        table = library.get(game_id)
        table.skip()
        return _show(table, provider)

    @routes.post("/{game_id}/check")
    def check(game_id: str, tried: advice.Clue) -> Response:
        provider.refuse_key(tried.clue, "The clue")
        return answer(**advice.check(library.get(game_id), tried))

    @routes.post("/{game_id}/test")
    def test(game_id: str, tried: advice.Clue) -> Response:
        provider.refuse_key(tried.clue, "The clue")
        return answer(**advice.try_clue(library.get(game_id), tried))

    @routes.get("/{game_id}/hints")
    def hints(game_id: str) -> Response:
        return answer(**advice.hints(library.get(game_id)))

    return routes


def replay_routes(library: Library, replays: Replays, provider: Provider) -> APIRouter:
    routes = APIRouter()

    def finished(game_id: str) -> Table:
        table = library.get(game_id)
        if not table.moment().state.record.over:
            raise Refusal(403, "A game's record holds its key, so it opens when the game is over.")
        return table

    @routes.get("/games/{game_id}/replay")
    def replay(game_id: str) -> Response:
        return _show(finished(game_id), provider)

    @routes.get("/games/{game_id}/record")
    def download(game_id: str) -> Response:
        response = answer(**finished(game_id).moment().state.record.to_json())
        response.headers["Content-Disposition"] = f'attachment; filename="edamame-{game_id}.json"'
        return response

    @routes.get("/replays")
    def files() -> Response:
        return answer(files=replays.all())

    @routes.post("/replays")
    async def open_file(request: Request, name: str = "") -> Response:
        provider.refuse_key(name, "The file's name")
        file_id = await run_in_threadpool(replays.add, await request.body(), name)
        return await run_in_threadpool(file_games, file_id)

    @routes.get("/replays/{file_id}")
    def file_games(file_id: str) -> Response:
        records, notes = replays.get(file_id)
        games = [{**scene.summary(r), "players": scene.players(r)} for r in records]
        return answer(id=file_id, games=games, notes=notes)

    @routes.delete("/replays/{file_id}")
    def delete_file(file_id: str) -> Response:
        replays.delete(file_id)
        return answer()

    @routes.get("/replays/{file_id}/{index}")
    def file_game(file_id: str, index: int) -> Response:
        records = replays.get(file_id).records
        if not 0 <= index < len(records):
            raise Refusal(404, "The file has no such game.")
        return answer(**scene.replay_scene(records[index], provider.prices))

    return routes


def _show(table: Table, provider: Provider) -> Response:
    moment = table.moment()
    notes = advice.board_notes(moment.state.record.game.words, table.settings)
    shown = scene.table_scene(moment, provider.prices)
    return answer(id=table.id, notes=notes, model_revision=provider.revision, **shown)
