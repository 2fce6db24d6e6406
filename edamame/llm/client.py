"""A model behind Chat Completions, through the `openai` SDK. Every failure leaves as a Fault."""

from __future__ import annotations

import json
import os
import re
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any, Optional

import anyio
import openai
from pydantic import BaseModel, Field, ValidationError

from ..deadline import Deadline
from ..settings import OPENAI_URL, Settings
from .model import Connect, Fault, Model, Reply, Request
from .runner import run_until

# What to send when a server refuses a parameter. None: do without.
_SUBSTITUTES = {
    "reasoning_effort": None,
    "max_completion_tokens": "max_tokens",
    "max_tokens": None,
    "response_format": None,
}
_OTHER_NAMES = {"reasoning_effort": "reasoning.effort", "response_format": "json_schema"}
_NO_CREDIT = re.compile(r"insufficient_quota|billing|no credit|current quota|credit balance", re.I)
_STOPPED = {"length": "the reply was cut off", "content_filter": "the reply was filtered"}
# Shorter keys are placeholders for local servers, and might be a word in an honest reply.
_SHORTEST_SECRET = 8

# The parameters refused so far, for each server, model and effort.
_refused: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)


class _Message(BaseModel):
    content: Optional[str] = None
    refusal: Optional[str] = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: Optional[str] = None


class _Tokens(BaseModel):
    prompt_tokens: Optional[int] = Field(None, ge=0)
    completion_tokens: Optional[int] = Field(None, ge=0)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Optional[_Tokens] = None


def connect_openai(settings: Settings) -> Connect:
    _warm_up()
    return partial(_connect, settings)


async def list_models(settings: Settings) -> list[str]:
    """The names that the server offers. The caller bounds the time."""
    try:
        async with _client(settings) as client:
            return sorted([_scrub(str(model.id), settings) async for model in client.models.list()])
    except Exception as error:
        raise _fault(error, settings, "") from None


@asynccontextmanager
async def _connect(settings: Settings) -> AsyncIterator[Model]:
    # A client belongs to one event loop, and each decision has a loop of its own.
    async with _client(settings) as client:
        yield partial(_complete, client.chat.completions.with_raw_response, settings)


@cache
def _warm_up() -> None:
    """Open a client and ask nothing, so that the SDK's lazy imports are off the move clock."""
    connect = partial(_connect, Settings(base_url="http://unused"))
    run_until(Deadline.after(30), connect, lambda _: anyio.sleep(0))


def _client(settings: Settings) -> openai.AsyncOpenAI:
    url = settings.base_url or OPENAI_URL
    # Loading certificates is slow, and plain HTTP needs none.
    verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if url.startswith("http:") else True
    client = openai.AsyncOpenAI(
        api_key=settings.api_key or "none",
        base_url=url,
        max_retries=0,
        timeout=None,  # it would bound each read only; the caller bounds the whole request
        http_client=openai.DefaultAsyncHttpxClient(verify=verify),
    )
    if settings.api_key != os.environ.get("OPENAI_API_KEY", "").strip():
        client.organization = client.project = None  # they belong to the environment's key
    return client


async def _complete(completions: Any, settings: Settings, request: Request) -> Reply:
    refused = _refused[settings.base_url or OPENAI_URL, request.model, request.effort]
    facts = json.dumps(request.facts, ensure_ascii=False).encode("utf-8", "replace").decode()
    while True:
        optional = _optional_parameters(request, refused)
        try:
            response = await completions.create(
                model=request.model,
                messages=[
                    {"role": "system", "content": request.instructions},
                    {"role": "user", "content": facts},
                ],
                **optional,
            )
            return _reply(response.text, settings)
        except Fault:
            raise
        except Exception as error:
            name = _refused_parameter(error, list(optional))
            if name is None:
                raise _fault(error, settings, request.model) from None
            refused.add(name)


def _optional_parameters(request: Request, refused: set[str]) -> dict[str, Any]:
    schema = {"name": request.task, "strict": True, "schema": request.schema}
    wanted = {
        "reasoning_effort": request.effort,
        "max_completion_tokens": request.max_tokens,
        "response_format": {"type": "json_schema", "json_schema": schema},
    }
    parameters = {}
    for first_choice, value in wanted.items():
        name: str | None = first_choice
        while name is not None and name in refused:
            name = _SUBSTITUTES[name]
        if name is not None:
            parameters[name] = value
    return parameters


def _refused_parameter(error: Exception, sent: list[str]) -> str | None:
    if not isinstance(error, openai.APIStatusError) or error.status_code not in (400, 422):
        return None
    if error.param in sent:
        return error.param
    text = error.response.text
    return next((n for n in sent if n in text or _OTHER_NAMES.get(n, n) in text), None)


def _reply(body: str, settings: Settings) -> Reply:
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        raise Fault("busy", "the server's answer was not a chat completion") from None
    choice, tokens = completion.choices[0], completion.usage or _Tokens.model_construct()
    text = choice.message.content or ""
    problem = _STOPPED.get(choice.finish_reason or "", "")
    if choice.message.refusal:
        problem = "the model refused"
    elif not (problem or text.strip()):
        problem = "the reply was empty"
    if len(settings.api_key or "") >= _SHORTEST_SECRET:
        text = _scrub(text, settings)
    return Reply(text, tokens.prompt_tokens or 0, tokens.completion_tokens or 0, problem)


def _fault(error: Exception, settings: Settings, model: str) -> Fault:
    if isinstance(error, openai.APIConnectionError):
        return Fault("busy", "the connection failed or was reset")
    if not isinstance(error, openai.APIStatusError):
        return Fault("garbled", f"the SDK failed with {type(error).__name__}")
    status, text = error.status_code, error.response.text
    if status in (401, 403):  # their texts may quote the key, so they are never passed on
        advice = "Check that the API key is complete and active, and may use this model."
        return Fault("lasting", f"the API key was refused (HTTP {status})", advice=advice)
    if status == 402 or (status < 500 and _NO_CREDIT.search(text) and "rate_limit" not in text):
        advice = "Add credit to the account, or raise its spending limit."
        return Fault("lasting", f"the account has no credit (HTTP {status})", advice=advice)
    if status == 404:
        advice = "Check the model's name and the base URL; model names expire."
        what = f"model {model}" if model else "address"
        return Fault("lasting", f"unknown {what} (HTTP 404)", advice=advice)
    if status in (408, 409, 429) or status >= 500:
        cause = "rate limited" if status == 429 else "the server failed"
        return Fault("busy", f"{cause} (HTTP {status})", wait=_retry_after(error))
    message = error.body.get("message") if isinstance(error.body, dict) else None
    advice = f"The server said: {_scrub(str(message or text), settings)[:200]}"
    return Fault("lasting", f"the request was refused (HTTP {status})", advice=advice)


def _retry_after(error: openai.APIStatusError) -> float:
    header = error.response.headers.get("retry-after", "")
    return float(header) if re.fullmatch(r"\d{1,9}(\.\d+)?", header) else 0.0


def _scrub(text: str, settings: Settings) -> str:
    return text.replace(settings.api_key, "[key]") if settings.api_key else text
