"""The routes. They serve the page alone, and may change with it."""

import asyncio
import json
import mimetypes
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Optional

from fastapi import APIRouter, Body, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from fallback.advisor import word_notes
from fallback.errors import InputError
from fallback.lexicon import load_lexicon

from ..agents.policies import POLICIES
from ..engine.match import Match
from ..game.duet import MAX_TOKENS
from ..game.moves import IllegalMove
from ..settings import Settings
from . import advice, limits, scene
from .guard import Guard
from .library import Library
from .limits import Refusal
from .provider import ChoicesWithKey, Provider
from .setup import Setup
from .table import MoveRequest, Table
from .wordlists import WordList, WordLists

_STATIC = Path(__file__).with_name("static")
_PATIENCE = 0.5  # seconds that a request waits for an AI's move; then the page polls
_NOTES_SHOWN = 8


def create_app(settings: Settings, data: Path, token: Optional[str] = None) -> Guard:
    provider = Provider(settings, data / "model.json")
    wordlists = WordLists(data / "wordlists")
    library = Library(data / "games", provider, wordlists)

    app = FastAPI(openapi_url=None)
    for kind in (Refusal, InputError, IllegalMove, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    for routes in (
        _model_routes(provider, wordlists),
        _game_routes(library, provider),
        _advice_routes(library, provider),
        _replay_routes(library, provider),
        _wordlist_routes(wordlists, provider),
    ):
        app.include_router(routes, prefix="/api")
    # Windows' registry may call these text/plain, and a browser then refuses to run them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.get("/")(lambda: FileResponse(_STATIC / "index.html"))
    return Guard(app, token)


def _model_routes(provider: Provider, wordlists: WordLists) -> APIRouter:
    routes = APIRouter()

    @routes.get("/status")
    def status() -> Response:
        lists, problems = wordlists.all()
        return _json(
            model=provider.describe(),
            policies={game: provider.policies(duet=game == "duet") for game in ("classic", "duet")},
            policy_summaries={name: policy.summary for name, policy in POLICIES.items()},
            wordlists=list(map(_listed, lists)),
            wordlist_problems=problems,
            limits={
                "tokens": MAX_TOKENS,
                "replay_bytes": limits.REPLAY_BYTES,
                "word_list_bytes": limits.WORD_LIST_BYTES,
                "words_in_a_list": limits.WORDS_IN_A_LIST,
            },
        )

    @routes.put("/model")
    def choose_model(choices: ChoicesWithKey) -> Response:
        provider.choose(choices)
        return _json(**provider.describe())

    @routes.delete("/model")
    def forget_model() -> Response:
        provider.forget()
        return _json(**provider.describe())

    @routes.post("/model/names")
    def model_names(choices: ChoicesWithKey) -> Response:
        # A loop of its own: loading the SDK and its certificates would stall every game.
        return _json(models=asyncio.run(provider.model_names(choices)))

    return routes


def _game_routes(library: Library, provider: Provider) -> APIRouter:
    routes = APIRouter(prefix="/games")

    @routes.get("")
    def games() -> Response:
        found, problems = library.all()
        rows = [
            {"id": t.id, "saved": t.saved_at, **scene.summary(s.record, s.setup.own_seats)}
            for t, s in found
        ]
        return _json(games=rows, problems=problems)

    @routes.post("")
    def deal(setup: Setup) -> Response:
        return _show(library.create(setup), provider)

    @routes.get("/{game_id}")
    def game(game_id: str) -> Response:
        return _show(library.get(game_id), provider)

    @routes.delete("/{game_id}")
    def delete_game(game_id: str) -> Response:
        library.delete(game_id)
        return _json()

    @routes.post("/{game_id}/moves")
    async def play(game_id: str, move: MoveRequest) -> Response:
        table = await run_in_threadpool(library.get, game_id)
        played = asyncio.wrap_future(await run_in_threadpool(table.start, move))
        by_ai = move.action in ("advance", "retry")
        if by_ai:  # its failure stays on the table, and the scene tells of it
            played.add_done_callback(lambda future: future.exception())
        await asyncio.wait([played], timeout=_PATIENCE if by_ai else None)
        if not by_ai:
            played.result()
        return await run_in_threadpool(_show, table, provider)

    return routes


def _advice_routes(library: Library, provider: Provider) -> APIRouter:
    routes = APIRouter()

    def at_seat(game_id: str, *actions: str) -> tuple[Match, Settings]:
        """Advice reads the view of the seat to move, so that seat must be the asker's."""
        table = library.get(game_id)
        moment = table.moment()
        if not set(actions) & set(moment.actions):
            raise Refusal(409, "That is only for your own turn.")
        return table.match(moment.state), table.settings

    @routes.post("/games/{game_id}/check")
    def check(game_id: str, tried: advice.Clue) -> Response:
        return _json(**asdict(at_seat(game_id, "clue")[0].check_clue(tried.clue)))

    @routes.post("/games/{game_id}/test")
    def test(game_id: str, tried: advice.Clue) -> Response:
        return _json(**advice.try_clue(*at_seat(game_id, "clue"), tried))

    @routes.get("/games/{game_id}/hints")
    def hints(game_id: str) -> Response:
        return _json(**advice.hints(*at_seat(game_id, "clue", "guess")))

    @routes.post("/advisor/cards")
    def cards(text: Annotated[str, Body(embed=True)]) -> Response:
        return _json(words=advice.read_cards(text))

    @routes.post("/advisor/clues")
    def clues(table: advice.RealTable) -> Response:
        return _json(**advice.advise(table, provider.settings))

    return routes


def _replay_routes(library: Library, provider: Provider) -> APIRouter:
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
        response = _json(**finished(game_id).moment().state.record.to_json())
        response.headers["Content-Disposition"] = f'attachment; filename="edamame-{game_id}.json"'
        return response

    @routes.post("/replays")
    async def open_file(request: Request) -> Response:
        file_id = await run_in_threadpool(library.open_file, await request.body())
        return await run_in_threadpool(file_games, file_id)

    @routes.get("/replays/{file_id}")
    def file_games(file_id: str) -> Response:
        return _json(id=file_id, games=list(map(scene.summary, library.file(file_id))))

    @routes.get("/replays/{file_id}/{index}")
    def file_game(file_id: str, index: int) -> Response:
        records = library.file(file_id)
        if not 0 <= index < len(records):
            raise Refusal(404, "The file has no such game.")
        return _json(**scene.replay_scene(records[index], provider.prices))

    return routes


def _wordlist_routes(wordlists: WordLists, provider: Provider) -> APIRouter:
    routes = APIRouter(prefix="/wordlists")

    @routes.post("")
    async def save_list(
        request: Request, name: Annotated[str, Query(max_length=60)], replace: bool = False
    ) -> Response:
        data = await request.body()

        def save() -> Response:
            saved = wordlists.save(name, data, replace=replace)
            lexicon = load_lexicon(provider.settings.lexicon)
            unknown = [word for word in saved.words if not lexicon.knows(word)]
            notes = word_notes(unknown[:_NOTES_SHOWN], lexicon)
            if len(unknown) > _NOTES_SHOWN:
                notes.append(f"Nor are {len(unknown) - _NOTES_SHOWN:,} more of the words.")
            return _json(**_listed(saved), notes=notes)

        return await run_in_threadpool(save)

    @routes.get("/{list_id}")
    def words(list_id: str) -> Response:
        return _json(**asdict(wordlists.get(list_id)))

    @routes.delete("/{list_id}")
    def delete_list(list_id: str) -> Response:
        wordlists.delete(list_id)
        return _json()

    return routes


def _listed(words: WordList) -> dict[str, Any]:
    return {"id": words.id, "name": words.name, "count": len(words.words)}


def _show(table: Table, provider: Provider) -> Response:
    return _json(id=table.id, **scene.table_scene(table.moment(), provider.prices))


def _json(http_status: int = 200, /, **content: Any) -> Response:
    try:
        text = json.dumps(content, allow_nan=False)
    except ValueError:  # a file's NaN, which no browser can parse
        text = json.dumps(json.loads(json.dumps(content), parse_constant=lambda _: None))
    return Response(text, http_status, media_type="application/json")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # FastAPI's own answer would echo the input, and with it a typed key. So might a
        # full location, which can hold a name from the input.
        first = error.errors()[0]
        named = first["type"] not in ("extra_forbidden", "json_invalid") and first["loc"][1:2]
        place = f"{named[0]}: " if named else ""
        return _json(422, error=f"The request is not understood ({place}{first['msg']}).")
    if isinstance(error, HTTPException):
        return _json(error.status_code, error=f"{error.detail}.")
    return _json(error.status if isinstance(error, Refusal) else 400, error=str(error))
