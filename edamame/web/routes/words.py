"""Words that a player types or uploads: the advisor's board, and word lists."""

from dataclasses import asdict
from typing import Annotated, Optional

from fastapi import APIRouter, Body, Query, Request
from fastapi.responses import Response
from starlette.concurrency import run_in_threadpool

from fallback.errors import InputError
from fallback.search.advisor import word_notes

from ...agents.custom import lexicon_of
from ...files.text import decode
from ...files.words import WordReading, parse_word_list
from .. import advisor
from ..provider import Provider
from ..wordlists import WordLists
from .answers import answer

_NOTES_SHOWN = 8
_FIRST_WORDS, _LAST_WORDS = 24, 12  # in a preview, since stray lines gather at a file's two ends


def advisor_routes(provider: Provider) -> APIRouter:
    routes = APIRouter(prefix="/advisor")

    @routes.post("/cards")
    def cards(text: Annotated[str, Body(embed=True)]) -> Response:
        provider.refuse_key(text, "The board")
        return answer(**advisor.read_cards(text))

    @routes.post("/clues")
    def clues(table: advisor.RealTable) -> Response:
        settings = provider.settings
        return answer(**advisor.advise(table, settings, lexicon_of(settings)))

    return routes


def wordlist_routes(wordlists: WordLists, provider: Provider) -> APIRouter:
    routes = APIRouter(prefix="/wordlists")

    def read(data: bytes, column: Optional[str], edits: Optional[str]) -> WordReading:
        text = decode(data, "What you sent")
        provider.refuse_key(text, "The list")
        edited = wordlists.edited(edits) if edits else None
        return (edited and edited.reread(text)) or parse_word_list(text, column)

    @routes.post("/preview")
    async def preview(
        request: Request, column: Optional[str] = None, edits: Optional[str] = None
    ) -> Response:
        reading = await run_in_threadpool(read, await request.body(), column, edits)
        first, rest = reading.words[:_FIRST_WORDS], reading.words[_FIRST_WORDS:]
        shown = {"words": first, "last_words": rest[-_LAST_WORDS:], "count": len(reading.words)}
        return answer(**{**asdict(reading), **shown})

    @routes.post("")
    async def save_list(
        request: Request,
        name: Annotated[str, Query(max_length=60)],
        replace: bool = False,
        column: Optional[str] = None,
        edits: Optional[str] = None,
        digest: Optional[str] = None,
        from_file: bool = False,
    ) -> Response:
        data = await request.body()

        def save() -> Response:
            provider.refuse_key(name, "The name")
            reading = read(data, column, None if from_file else edits)
            if reading.question:
                raise InputError(f"Choose a column: {reading.question}")
            saved = wordlists.save(name, reading.words, replace=replace, edits=edits, digest=digest)
            lexicon = lexicon_of(provider.settings)
            unknown = [word for word in saved.words if not lexicon.knows(word)]
            notes = word_notes(unknown[:_NOTES_SHOWN], lexicon)
            if len(unknown) > _NOTES_SHOWN:
                notes.append(f"Nor are {len(unknown) - _NOTES_SHOWN:,} more of the words.")
            return answer(**saved.summary(), notes=notes, left_out=reading.left_out)

        return await run_in_threadpool(save)

    @routes.get("/{list_id}")
    def words(list_id: str) -> Response:
        found = wordlists.get(list_id)
        return answer(**found.summary(), words=found.words)

    @routes.delete("/{list_id}")
    def delete_list(list_id: str) -> Response:
        wordlists.delete(list_id)
        return answer()

    return routes
