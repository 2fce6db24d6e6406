"""Who may talk to the server, and how much they may say. Every request passes here first."""

from __future__ import annotations

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .limits import Refusal, body_limit, size_in_words

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_COOKIE_SECONDS = 30 * 86_400


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """With no token only a loopback name is answered, which defeats DNS rebinding.

    With one, any name is: a rebound page has neither the token nor this host's cookie.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope, receive)
        answer: ASGIApp
        try:
            self._check_host(request)
            _check_origin(request)
            answer = self._check_token(request) or self._app
            receive = _replaying(await _read_body(request), receive)
        except Refusal as refusal:
            answer = _refused(request, refusal)
        except ClientDisconnect:
            return
        await answer(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> None:
        if self._token is None and not is_loopback(_host_name(request)):
            raise Refusal(403, "This server answers only as localhost or 127.0.0.1.")

    def _check_token(self, request: Request) -> Response | None:
        """Returns a redirect when the token came in the address, to get it out of there."""
        if self._token is None:
            return None
        # Cookies ignore ports, and each server on a machine has its own token.
        cookie = f"edamame-{(request.scope.get('server') or ('', 0))[1]}"
        if request.scope["path"] == "/" and self._is_token(request.query_params.get("token")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self._token, _COOKIE_SECONDS, httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(cookie)):
            return None
        raise Refusal(401, "This server needs its access token. Open the link that it printed.")

    def _is_token(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), (self._token or "").encode())


def _host_name(request: Request) -> str:
    host = request.headers.get("host", "")
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == host and "@" not in host else ""


def _check_origin(request: Request) -> None:
    host = request.headers.get("host", "").lower()
    origin = request.headers.get("origin")
    foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
    # Another site may link to the page, but may not reach the API, even by a plain GET.
    embedded = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if foreign or (embedded and _is_api(request)):
        raise Refusal(403, "Requests from another site are refused.")


async def _read_body(request: Request) -> bytes:
    """Counts what arrives, since a chunked body declares no length."""
    limit = body_limit(request.scope["path"])
    too_large = Refusal(413, f"That is too large: the limit is {size_in_words(limit)}.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def _is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def _refused(request: Request, refusal: Refusal) -> Response:
    if _is_api(request):
        return JSONResponse({"error": str(refusal)}, refusal.status)
    return PlainTextResponse(str(refusal), refusal.status)
