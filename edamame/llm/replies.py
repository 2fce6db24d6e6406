"""The shapes of the models' replies. Only shapes: what a reply says is for a gate to judge."""

from __future__ import annotations

import math
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from .model import Fault, Reply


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
    if reply.problem:
        raise Fault("garbled", reply.problem)
    # Servers that ignore the schema often wrap good JSON in a code fence or a sentence.
    text = reply.text[reply.text.find("{") : reply.text.rfind("}") + 1]
    try:
        return shape.model_validate_json(text)
    except ValidationError:
        raise Fault("garbled", "the reply was not the JSON that was asked for") from None
