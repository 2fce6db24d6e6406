"""The server's status, and the model dialog."""

import asyncio
from typing import Literal, Optional

from fastapi import APIRouter
from fastapi.responses import Response

from ...agents.policies import POLICIES
from ...game.duet import MAX_TOKENS
from .. import limits
from ..choices import ChoicesWithKeys
from ..library import Library
from ..provider import Provider
from ..wordlists import WordLists
from .answers import answer


def model_routes(
    provider: Provider, wordlists: WordLists, library: Library, *, needs_token: bool
) -> APIRouter:
    routes = APIRouter()

    @routes.get("/status")
    def status() -> Response:
        lists, damaged = wordlists.all()
        return answer(
            model=provider.describe(),
            games_changed_at=library.changed_at,
            needs_token=needs_token,
            policies={game: provider.policies(duet=game == "duet") for game in ("classic", "duet")},
            policy_summaries=[(name, policy.summary) for name, policy in POLICIES.items()],
            wordlists=[words.summary() for words in lists],
            wordlist_problems=[file.problem for file in damaged],
            damaged_wordlists=[file._asdict() for file in damaged],
            limits={
                "tokens": MAX_TOKENS,
                "replay_bytes": limits.REPLAY_BYTES,
                "replay_files": limits.REPLAY_FILES,
                "word_list_bytes": limits.WORD_LIST_BYTES,
                "words_in_a_list": limits.WORDS_IN_A_LIST,
            },
        )

    @routes.put("/model")
    def choose_model(choices: ChoicesWithKeys) -> Response:
        dropped = provider.choose(choices)
        return answer(**provider.describe(), dropped=dropped)

    @routes.delete("/model")
    def forget_model(revision: Optional[str] = None) -> Response:
        provider.forget(revision)
        return answer(**provider.describe())

    @routes.post("/model/names")
    def model_names(
        choices: ChoicesWithKeys, role: Literal["primary", "backup", "listener"] = "primary"
    ) -> Response:
        # A loop of its own: loading the SDK and its certificates would stall every game.
        return answer(models=asyncio.run(provider.model_names(choices, role)))

    return routes
