"""A model behind Chat Completions, through the `openai` SDK. Every failure leaves as a Fault."""

from __future__ import annotations

import json
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import cache, partial
from typing import Any

import anyio
import openai
from pydantic import ValidationError

from ..deadline import Deadline
from ..settings import ROLES, Server, Settings
from ..settings.keys import SHORTEST_SECRET, redact
from .completion import Completion
from .dialect import dialect_of, remember
from .model import Connect, Fault, Model, Reply, Request
from .refusals import Refusal, address_hint, error_in
from .runner import run_until
from .transport import LARGEST_REPLY, client_for, environment_headers


def connect_openai(settings: Settings) -> Connect:
    _warm_up()
    return partial(_connect, settings)


async def list_models(settings: Settings, role: str = "primary") -> list[str]:
    """The names that a role's server offers. The caller bounds the time."""
    async with client_for(settings.server(role)) as client:
        return await _Link(settings.server(role), client, settings).list_models()


@asynccontextmanager
async def _connect(settings: Settings) -> AsyncIterator[Model]:
    # A client belongs to one event loop, and each decision has a loop of its own.
    async with AsyncExitStack() as clients:
        links = {
            server: _Link(server, await clients.enter_async_context(client_for(server)), settings)
            for server in {settings.server(role) for role in ROLES}
        }
        yield lambda request: links[request.server].complete(request)


@cache
def _warm_up() -> None:
    """Open a client and ask nothing, so that the SDK's lazy imports are off the move clock."""
    connect = partial(_connect, Settings(base_url="http://unused"))
    run_until(Deadline.after(30), connect, lambda _: anyio.sleep(0))


class _Link:
    """One server, for one decision."""

    def __init__(self, server: Server, client: openai.AsyncOpenAI, settings: Settings) -> None:
        self._server = server
        self._client = client
        self._completions = client.chat.completions.with_raw_response
        in_headers = (word for value in environment_headers().values() for word in value.split())
        self._keys = [*settings.secrets, *(w for w in in_headers if len(w) >= SHORTEST_SECRET)]

    async def complete(self, request: Request) -> Reply:
        """Ask again for as long as each refusal teaches another way to ask."""
        self._require_a_server(request.model)
        at_first, before_plainest = dialect_of(request), None
        while True:
            sent = dialect_of(request).parameters(request)
            answer = await self._ask(request, sent)
            if not isinstance(answer, Refusal):
                return answer
            dialect = dialect_of(request)
            if before_plainest is None and dialect.parameters(request) != sent:
                continue  # another request has just learnt from the same refusal
            if learnt := dialect.after_refusal(answer, sent):
                remember(request, learnt)
            elif learnt := dialect.plainest(answer, sent):
                before_plainest = dialect
                remember(request, learnt)
            else:
                break
        # What did not help is unlearnt, and this refusal is not bargained with again.
        if answer.wants_fewer_tokens:
            remember(request, at_first.giving_up_on(answer))
        elif before_plainest and answer.is_about_the_request:
            remember(request, before_plainest.giving_up_on(answer))
        raise answer.fault(self._server.url, request.model)

    async def list_models(self) -> list[str]:
        self._require_a_server("it")
        response = await _response(self._client.models.with_raw_response.list())
        data = _json(response.text)
        if response.status_code >= 300 or error_in(data):
            raise self._refusal(response).fault(self._server.url)
        try:
            models = data if isinstance(data, list) else data["data"] or []
            return sorted(redact(str(model["id"]), self._long_keys) for model in models)
        except (TypeError, KeyError):
            raise self._unreadable("a list of models", response) from None

    async def _ask(self, request: Request, sent: Mapping[str, Any]) -> Reply | Refusal:
        response = await _response(
            self._completions.create(
                model=request.model,
                messages=[
                    {"role": "system", "content": request.instructions},
                    {
                        "role": "user",
                        "content": _whole(json.dumps(request.facts, ensure_ascii=False)),
                    },
                ],
                extra_body=sent,
            )
        )
        if response.status_code >= 300:
            return self._refusal(response)
        if len(response.content) > LARGEST_REPLY:
            problem = f"the reply was over {LARGEST_REPLY:,} bytes"
            return Reply(redact(response.text, self._keys), problem=problem, counted=False)
        data = _json(response.text)
        if error_in(data) and "choices" not in data:
            return self._refusal(response)
        try:
            completion = Completion.model_validate(data)
        except ValidationError:
            if error_in(data):
                return self._refusal(response)
            raise self._unreadable("a chat completion", response) from None
        if completion.error:
            return self._refusal(
                response, json.dumps({"error": error_in(data) or completion.error})
            )
        reply = completion.reply()
        lesson = (dict(sent), reply.completion_tokens, completion.was_cut_off_reasoning)
        remember(request, dialect_of(request).after_reply(*lesson))
        return replace(reply, text=redact(_whole(reply.text), self._long_keys))

    @property
    def _long_keys(self) -> list[str]:
        return [key for key in self._keys if len(key) >= SHORTEST_SECRET]

    def _require_a_server(self, model: str) -> None:
        if self._server == Server():
            advice = "Set OPENAI_API_KEY, or the base URL of a server that needs no key."
            raise Fault("lasting", f"no API key or base URL is set for {model}", advice=advice)

    def _refusal(self, response: Any, body: str = "") -> Refusal:
        body = body or response.text
        if (data := _json(body)) is not None:  # undo any escape that would hide a key
            body = json.dumps(data, ensure_ascii=False)
        body = redact(_whole(body), self._keys)
        return Refusal.read(response.status_code, response.headers, body, _json(body))

    def _unreadable(self, expected: str, response: Any) -> Fault:
        cause, text = f"the server's answer was not {expected}", redact(response.text, self._keys)
        return Fault("busy", cause, advice=address_hint(self._server.url), reply=text)


async def _response(call: Awaitable[Any]) -> Any:
    """The HTTP response, whatever its status."""
    try:
        return (await call).http_response
    except openai.APIStatusError as error:
        return error.response
    except openai.APIConnectionError:
        raise Fault("busy", "the connection failed or was reset") from None
    except Exception as error:
        raise Fault("garbled", f"the SDK failed with {type(error).__name__}") from None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _whole(text: str) -> str:
    """Without half a surrogate pair, which JSON can spell and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()
