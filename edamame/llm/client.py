"""A model behind Chat Completions, through the `openai` SDK. Every failure leaves as a Fault."""

from __future__ import annotations

import json
import re
import ssl
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import Any

import openai
from pydantic import ValidationError

from ..deadline import Deadline
from ..settings import Server, Settings
from ..settings.keys import SHORTEST_SECRET, redact
from .body import leading_json, read_body
from .completion import Completion
from .dialect import dialect_of
from .model import Connect, Fault, Model, Reply, Request
from .phrasing import Phrasing
from .refusals import Refusal, address_hint, error_in
from .route import through_proxy
from .runner import run_until
from .transport import client_for, environment_headers, largest_body


def connect_openai(settings: Settings) -> Connect:
    _warm_up()
    return partial(_connect, settings)


async def list_models(settings: Settings, role: str = "primary") -> list[str]:
    """The names that a role's server offers. The caller bounds the time."""
    server = settings.server(role)
    with _naming_the_proxy(server):
        async with client_for(server) as client:
            return await _Link(server, client, settings).list_models()


@asynccontextmanager
async def _connect(settings: Settings) -> AsyncIterator[Model]:
    # A client belongs to one event loop, and each decision has a loop of its own. Each is opened
    # when it is first needed, so that one which cannot be opened leaves the others to play.
    links: dict[Server, _Link] = {}

    async def complete(request: Request) -> Reply:
        with _naming_the_proxy(server := request.server):
            if server not in links:
                client = client_for(server)
                clients.push_async_callback(client.close)
                links[server] = _Link(server, client, settings)
            return await links[server].complete(request)

    async with AsyncExitStack() as clients:
        yield complete


@cache
def _warm_up() -> None:
    """Open a client and ask nothing, so that the SDK's lazy imports are off the move clock."""

    async def open_one(_: Model) -> None:
        server = Server("http://localhost")
        async with client_for(server) as client:
            _Link(server, client, Settings())

    run_until(Deadline.after(30), partial(_connect, Settings()), open_one)


@contextmanager
def _naming_the_proxy(server: Server) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        ours, colon, theirs = str(fault).partition(": ")
        fault.args = (ours + through_proxy(server.url) + colon + theirs,)
        raise


class _Link:
    """One server, for one decision."""

    def __init__(self, server: Server, client: openai.AsyncOpenAI, settings: Settings) -> None:
        self._server = server
        self._client = client
        self._completions = client.chat.completions.with_raw_response
        in_headers = (word for value in environment_headers().values() for word in value.split())
        self._keys = [*settings.secrets, *(w for w in in_headers if len(w) >= SHORTEST_SECRET)]

    async def complete(self, request: Request) -> Reply:
        self._require_a_server(request.model)
        answer = await dialect_of(request).negotiate(request, self._ask)
        if isinstance(answer, Refusal):
            raise answer.fault(self._server.url, request.model)
        return answer

    async def list_models(self) -> list[str]:
        self._require_a_server("it")
        response = await _response(self._client.models.with_raw_response.list())
        data = leading_json(response.text)
        if response.status_code >= 300 or error_in(data):
            raise self._refusal(response).fault(self._server.url)
        try:
            models = data if isinstance(data, list) else data["data"] or []
            return sorted(redact(str(model["id"]), self._long_keys) for model in models)
        except (TypeError, KeyError):
            raise self._unreadable("a list of models", response) from None

    async def _ask(self, phrasing: Phrasing) -> Reply | Refusal:
        request = phrasing.request
        messages: Any = [{**one, "content": _whole(one["content"])} for one in phrasing.messages]
        response = await _response(
            self._completions.create(
                model=request.model, messages=messages, extra_body=phrasing.parameters
            )
        )
        if response.status_code >= 300:
            return self._refusal(response)
        if len(response.content) > largest_body(response):
            problem = f"the reply was over {largest_body(response):,} bytes"
            return Reply(redact(response.text, self._keys), problem=problem, counted=False)
        data = read_body(response.text)
        if error_in(data) and "choices" not in data:
            return self._refusal(response, data)
        try:
            completion = Completion.model_validate(data)
        except ValidationError:
            if error_in(data):
                return self._refusal(response, data)
            raise self._unreadable("a chat completion", response) from None
        if completion.error:
            return self._refusal(response, {"error": error_in(data) or completion.error})
        reply = completion.reply()
        if change := phrasing.after_reply(
            reply.completion_tokens, completion.was_cut_off_reasoning
        ):
            dialect_of(request).learn(request, change)
        return replace(reply, text=redact(_whole(reply.text), self._long_keys))

    @property
    def _long_keys(self) -> list[str]:
        return [key for key in self._keys if len(key) >= SHORTEST_SECRET]

    def _require_a_server(self, model: str) -> None:
        if self._server == Server():
            advice = "Set OPENAI_API_KEY, or the base URL of a server that needs no key."
            raise Fault("lasting", f"no API key or base URL is set for {model}", advice=advice)

    def _refusal(self, response: Any, data: Any = None) -> Refusal:
        data = data or read_body(response.text)
        # Writing the JSON afresh undoes any escape that would hide a key.
        is_json = isinstance(data, (dict, list, str))
        body = json.dumps(data, ensure_ascii=False) if is_json else response.text
        body = redact(_whole(body), self._keys)
        if response.status_code == 403:  # it may name the key by its first or last characters
            for key in self._long_keys:
                ends = (
                    rf"{re.escape(key[:SHORTEST_SECRET])}[\w*.…-]*|(?<=[*.…]){re.escape(key[-4:])}"
                )
                body = re.sub(ends, "[key]", body)
        return Refusal.read(response.status_code, response.headers, body, leading_json(body))

    def _unreadable(self, expected: str, response: Any) -> Fault:
        cause, text = f"the server's answer was not {expected}", redact(response.text, self._keys)
        return Fault("busy", cause, advice=address_hint(self._server.url), reply=text)


async def _response(call: Awaitable[Any]) -> Any:
    """The HTTP response, whatever its status."""
    try:
        return (await call).http_response
    except openai.APIStatusError as error:
        return error.response
    except openai.APIConnectionError as error:
        raise _connection_fault(error) from None
    except Exception as error:
        raise Fault("garbled", f"the SDK failed with {type(error).__name__}") from None


def _connection_fault(error: BaseException | None) -> Fault:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    if error is None:
        return Fault("busy", "the connection failed or was reset")
    cause = f"the server's certificate is not trusted: {getattr(error, 'verify_message', error)}"
    advice = "If it is your own or your lab's, set SSL_CERT_FILE to the PEM file of its issuer."
    return Fault("lasting", cause.rstrip("."), advice=advice)


def _whole(text: str) -> str:
    """Without half a surrogate pair, which JSON can spell and UTF-8 cannot."""
    return text.encode("utf-8", "replace").decode()
