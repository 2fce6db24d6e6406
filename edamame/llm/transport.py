"""The one factory of SDK clients: a server's key, headers and route, and a limit on reading."""

from __future__ import annotations

import os
import ssl
from typing import Any
from urllib.parse import parse_qsl

import openai

from ..settings import OPENAI_URL, Server
from .model import Fault
from .route import proxy_for

# An honest reply at the largest cap is under a tenth of this. A list of models can be longer, and
# so can a stream, which wraps each token in an event.
_LARGEST_REPLY = 1_000_000
_LARGEST_LIST_OR_STREAM = 8_000_000

_MOST_REDIRECTS = 5


def client_for(server: Server) -> openai.AsyncOpenAI:
    """A client belongs to the event loop that first uses it."""
    url, _, query = server.url.partition("?")
    key = server.key or "none"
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
        http_client=_http_client(url),
    )


def largest_body(response: Any) -> int:
    streams = "event-stream" in response.headers.get("content-type", "")
    return (
        _LARGEST_LIST_OR_STREAM if streams or response.request.method == "GET" else _LARGEST_REPLY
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


def _http_client(url: str) -> _LimitedClient:
    """Left to itself, the client fails on any proxy that it cannot use, even an unneeded one."""
    options: dict[str, Any] = {"verify": _trusted(url), "trust_env": False}
    if not (proxy := proxy_for(url)):
        return _LimitedClient(**options)
    try:
        return _LimitedClient(**options, proxy=proxy)
    except Exception:  # its text may hold the proxy's password
        advice = (
            "Set HTTPS_PROXY to an http:// proxy, or to a socks5:// one and install socksio;"
            " or list the server in NO_PROXY."
        )
        raise Fault("lasting", "nothing can be sent", advice=advice) from None


def _trusted(url: str) -> ssl.SSLContext | bool:
    if url.startswith("http:"):  # loading certificates is slow, and plain HTTP needs none
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = (os.environ.get(name) or None for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"))
    try:
        return ssl.create_default_context(cafile=file, capath=folder) if file or folder else True
    except OSError:
        advice = "Set it to a PEM file of certificates, or unset it."
        raise Fault("lasting", f"SSL_CERT_FILE, {file}, cannot be read", advice=advice) from None


class _LimitedClient(openai.DefaultAsyncHttpxClient):
    """Stops reading just past the limit. The SDK itself reads an error's body to its end."""

    async def send(self, request: Any, **options: Any) -> Any:
        options.update(stream=True, follow_redirects=False)
        response = await super().send(request, **options)
        for _ in range(_MOST_REDIRECTS):
            if response.next_request is None:
                break
            await response.aclose()
            response = await super().send(response.next_request, **options)
        body, limit = bytearray(), largest_body(response)
        try:
            async for chunk in response.aiter_bytes():
                body += chunk[: limit + 1 - len(body)]
                # A server may hold the connection open after the end of its stream.
                if len(body) > limit or body.endswith(b"\ndata: [DONE]\n\n"):
                    break
        finally:
            await response.aclose()
        headers = response.headers.copy()
        headers.pop("content-encoding", None)
        return type(response)(
            response.status_code, headers=headers, content=bytes(body), request=request
        )
