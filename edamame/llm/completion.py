"""Find the answer and the token counts in a chat completion, wherever a server puts them."""

from __future__ import annotations

from typing import Annotated, Any, Optional, Union

from pydantic import BaseModel, Field

from .model import Reply

_STOPPED = {"length": "the reply was cut off", "content_filter": "the reply was filtered"}


class _Part(BaseModel):
    type: str = "text"
    text: Any = None


# Lists are bounded, since a long one would hold the interpreter's lock while it is checked.
_Parts = Annotated[list[Union[str, _Part]], Field(max_length=5000)]


class _Message(BaseModel):
    content: Union[str, _Parts, None] = None
    refusal: Optional[str] = None
    reasoning: Any = None
    reasoning_content: Any = None

    @property
    def answer(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content or ""]
        texts = (p if isinstance(p, str) else p.type.endswith("text") and p.text for p in parts)
        return "".join(text for text in texts if isinstance(text, str))

    @property
    def thoughts(self) -> str:
        thoughts = self.reasoning_content or self.reasoning
        return thoughts if isinstance(thoughts, str) else ""


class _Choice(BaseModel):
    message: _Message = Field(default_factory=_Message)
    finish_reason: Optional[str] = None
    error: Any = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1, max_length=128)
    usage: Any = None  # read leniently: an odd count must not cost a good answer

    @property
    def error(self) -> Any:
        """A provider can fail after its router has already sent status 200."""
        choice = self.choices[0]
        failed = choice.finish_reason == "error"
        return choice.error or ("the provider broke off its reply" if failed else None)

    @property
    def was_cut_off_reasoning(self) -> bool:
        choice = self.choices[0]
        answer = choice.message.answer
        reasoned = choice.message.thoughts or "<think" in answer or not answer.strip()
        hidden = _count(self.usage, "completion_tokens_details", "reasoning_tokens")
        return choice.finish_reason == "length" and bool(reasoned or hidden or self._unlisted)

    def reply(self) -> Reply:
        choice = self.choices[0]
        message, problem = choice.message, _STOPPED.get(choice.finish_reason or "", "")
        text = message.answer if message.answer.strip() else message.thoughts
        if message.refusal:
            text, problem = message.refusal, "the model refused"
        elif not (problem or text.strip()):
            problem = "the reply was empty"
        prompt = _count(self.usage, "prompt_tokens")
        written = _count(self.usage, "completion_tokens") + self._unlisted
        return Reply(text, prompt, written, problem, counted=prompt + written > 0)

    @property
    def _unlisted(self) -> int:
        """Some servers count the thinking in the total alone."""
        listed = _count(self.usage, "prompt_tokens") + _count(self.usage, "completion_tokens")
        return max(0, _count(self.usage, "total_tokens") - listed)


def _count(data: Any, *path: str) -> int:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return int(data) if isinstance(data, (int, float)) and 0 < data < 1e9 else 0
