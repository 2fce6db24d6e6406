"""The one factory of SDK clients: a server's own key and headers, and a limit on what is read."""

from __future__ import annotations

import os
import ssl
from typing import Any
from urllib.parse import parse_qsl

import openai

from ..settings import OPENAI_URL, Server

# An honest reply at the largest cap is under a tenth of this. A list of models can be longer.
LARGEST_REPLY = 1_000_000
LARGEST_LIST = 8_000_000

_MOST_REDIRECTS = 5


def client_for(server: Server) -> openai.AsyncOpenAI:
    """A client belongs to the event loop that first uses it."""
    url, _, query = server.url.partition("?")
    key = server.key or "none"
    # Loading certificates is slow, and plain HTTP needs none.
    verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if url.startswith("http:") else True
    headers: dict[str, Any] = {"Accept-Encoding": "identity"}  # a packed body hides its size
    if not _is_the_environments(server):
        names = ["OpenAI-Organization", "OpenAI-Project", *environment_headers()]
        headers = {**dict.fromkeys(names, openai.Omit()), **headers}
        headers["Authorization"] = f"Bearer {key}"
    return openai.AsyncOpenAI(
        api_key=key,
        base_url=url,
        default_headers=headers,
        default_query=dict(parse_qsl(query)),
        max_retries=0,
        timeout=None,  # it would bound each read only; the caller bounds the whole request
        http_client=_LimitedClient(verify=verify, follow_redirects=False),
    )


def environment_headers() -> dict[str, str]:
    """What the SDK adds to every request unless it is stopped."""
    lines = (
        line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    )
    return {name.strip(): value.strip() for name, colon, value in lines if colon}


def _is_the_environments(server: Server) -> bool:
    """The environment's headers go where its key goes or, if it has none, to its address."""
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    url = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/") or OPENAI_URL
    return server.key == key if key else server == Server(url)


class _LimitedClient(openai.DefaultAsyncHttpxClient):
    """Stops reading just past the limit. The SDK itself reads an error's body to its end."""

    async def send(self, request: Any, **options: Any) -> Any:
        limit = LARGEST_LIST if request.method == "GET" else LARGEST_REPLY
        options.update(stream=True, follow_redirects=False)
        response = await super().send(request, **options)
        for _ in range(_MOST_REDIRECTS):
            if response.next_request is None:
                break
            await response.aclose()
            response = await super().send(response.next_request, **options)
        body = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                body += chunk[: limit + 1 - len(body)]
                if len(body) > limit:
                    break
        finally:
            await response.aclose()
        headers = response.headers.copy()
        headers.pop("content-encoding", None)
        return type(response)(
            response.status_code, headers=headers, content=bytes(body), request=request
        )
