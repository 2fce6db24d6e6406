"""Every answer is JSON, and every refusal is one sentence that echoes no input."""

import json
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from starlette.exceptions import HTTPException

from ..limits import Refusal


def answer(http_status: int = 200, /, **content: Any) -> Response:
    try:
        text = json.dumps(content, allow_nan=False)
    except ValueError:  # a file's NaN, which no browser can parse
        text = json.dumps(json.loads(json.dumps(content), parse_constant=lambda _: None))
    return Response(text, http_status, media_type="application/json")


async def refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # FastAPI's own answer would echo the input, and with it a typed key. So might a
        # full location, which can hold a name from the input.
        first = error.errors()[0]
        named = first["type"] not in ("extra_forbidden", "json_invalid") and first["loc"][1:2]
        place = f"{named[0]}: " if named else ""
        return answer(422, error=f"The request is not understood ({place}{first['msg']}).")
    if isinstance(error, HTTPException):
        return answer(error.status_code, error=f"{error.detail}.")
    return answer(error.status if isinstance(error, Refusal) else 400, error=str(error))
