"""The application: the page, its routes, and the guard in front of both."""

from __future__ import annotations

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from fallback.errors import InputError

from ..game.moves import IllegalMove
from ..settings import Settings
from .guard import Guard
from .library import Library
from .limits import Refusal
from .provider import Provider
from .replays import Replays
from .routes.answers import refuse
from .routes.games import game_routes, replay_routes
from .routes.models import model_routes
from .routes.words import advisor_routes, wordlist_routes
from .wordlists import WordLists

_STATIC = Path(__file__).with_name("static")


def create_app(settings: Settings, data: Path, token: str | None = None) -> Guard:
    provider = Provider(settings, data / "model.json")
    wordlists = WordLists(data / "wordlists")
    library = Library(data / "games", provider, wordlists)

    app = FastAPI(openapi_url=None)
    for kind in (Refusal, InputError, IllegalMove, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, refuse)
    for routes in (
        model_routes(provider, wordlists, library, needs_token=token is not None),
        game_routes(library, provider),
        replay_routes(library, Replays(data / "replays"), provider),
        advisor_routes(provider),
        wordlist_routes(wordlists, provider),
    ):
        app.include_router(routes, prefix="/api")
    # Windows' registry may call these text/plain, and a browser then refuses to run them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.get("/")(lambda: FileResponse(_STATIC / "index.html"))
    return Guard(app, token)
