"""The shapes of the models' replies. Only shapes: what a reply says is for a gate to judge."""

from __future__ import annotations

import json
import math
import re
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar, Union

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic.json_schema import SkipJsonSchema

from .model import Fault, Reply

_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_LONGEST_SEARCH = 60_000
_MOST_OBJECTS = 200
_DECODER = json.JSONDecoder(strict=False)  # a model may break a line inside a string


def _strict(schema: dict[str, Any]) -> None:
    """Demand every field and no other, as strict mode must, though parsing forgives more."""
    schema.update(additionalProperties=False, required=list(schema["properties"]))
    for field in schema["properties"].values():
        field.pop("default", None)


def _as_chance(figure: float) -> float:
    return 0.0 if math.isnan(figure) else min(1.0, max(0.0, figure))


# A model can ramble, and all of it would go into the trace and the next prompt.
_Word = Annotated[str, AfterValidator(lambda text: text.strip()[:80])]
_Words = Annotated[tuple[_Word, ...], AfterValidator(lambda words: words[:50])]
_Prose = Annotated[str, AfterValidator(lambda text: text.strip()[:2000])]


class Shape(BaseModel):
    model_config = ConfigDict(json_schema_extra=_strict, frozen=True)


class Idea(Shape):
    clue: _Word
    number: int
    targets: _Words = ()


class PlanReply(Shape):
    reasoning: _Prose = ""  # first, so that the model thinks before it commits
    clue: _Word
    number: int
    targets: _Words = ()


class ClueReply(PlanReply):
    forecast: _Words


class IdeasReply(Shape):
    reasoning: _Prose = ""
    clues: tuple[Idea, ...]


class RankingReply(Shape):
    ranking: _Words
    # The cards whose link to the clue a fair player would accept. The schema asks for a list, and
    # None says that the model gave none.
    linked: Union[_Words, SkipJsonSchema[None]] = None


class StatedGuess(Shape):
    word: _Word
    confidence: Annotated[float, AfterValidator(_as_chance)] = 0.0


class GuessReply(Shape):
    reasoning: _Prose = ""
    guesses: tuple[StatedGuess, ...]


class RulingReply(Shape):
    reason: _Prose = ""
    legal: bool


AnyShape = TypeVar("AnyShape", bound=Shape)


@cache
def schema_of(shape: type[Shape]) -> dict[str, Any]:
    return shape.model_json_schema()


def parse(reply: Reply, shape: type[AnyShape]) -> AnyShape:
    """The last object of this shape that stands outside the model's reasoning.

    Servers that ignore the schema wrap good JSON in a code fence or a sentence, and a model may
    write a draft before its answer.
    """
    if not reply.problem:
        # The whole text comes first, since a string in it may hold a reasoning tag.
        with suppress(ValueError, RecursionError):
            return shape.model_validate_json(json.dumps(_DECODER.decode(reply.text)))
        for text in reversed(_objects(_outside_reasoning(reply.text))):
            with suppress(ValidationError):
                return shape.model_validate_json(text)
    problem = reply.problem or "the reply was not the JSON that was asked for"
    raise Fault("garbled", problem, reply=reply.text)


def _outside_reasoning(text: str) -> str:
    """A chat template may open the block itself, so a closing tag can come alone."""
    kept: list[str] = []
    pieces = _REASONING_TAG.split(text)
    for opened_by, piece, closed_by in zip(
        [None, *pieces[1::2]], pieces[::2], [*pieces[1::2], None]
    ):
        if opened_by != "" and closed_by != "/":
            kept.append(piece)
    return "".join(kept)


def _objects(text: str) -> list[str]:
    """The outermost JSON objects. Only the end is searched, so that no text takes long."""
    text, end, found = text[-_LONGEST_SEARCH:], 0, []
    for brace in list(_OBJECT_START.finditer(text))[-_MOST_OBJECTS:]:
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = _DECODER.raw_decode(text, brace.start())
                found.append(json.dumps(value))
    return found
