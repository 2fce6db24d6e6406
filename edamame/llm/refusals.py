"""What a server means when it sends an error. Wordings vary, so each pattern names a kind."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import urlsplit

from .model import Fault, FaultKind

_LONGEST_MESSAGE = 2000
_BAD_KEY = re.compile(r"api.key.not.valid|api.key.invalid|(invalid|incorrect|valid) api key", re.I)
_NO_CREDIT = re.compile(r"billing|no credit|current quota|credit balance", re.I)
_PASSING_LIMIT = re.compile(r"rate_limit|resource_exhausted", re.I)
_TOO_MANY_TOKENS = re.compile(
    r"context.(length|size|window)|too (large|long|many tokens)|fewer max_|can only afford"
    r"|max\w*tokens.{0,80}(at most|less than|range|exceed|maximum|<=|>)",
    re.I,
)
_RETRY_IN = re.compile(
    r"(?:(?:retry|try again) (?:in|after) |retryDelay\W{1,6})"
    r"(?:(?P<minutes>\d{1,4})m(?=\d))?(?P<amount>\d{1,9}(?:\.\d+)?) ?(?P<unit>ms|milli|s)",
    re.I,
)
# llama.cpp and vLLM answer with 500 when a model's chat template rejects the request.
_TEMPLATE_RAISED = re.compile(r"template|jinja|raise_exception|effort|thinking|\broles?\b", re.I)
_NO_SUCH_THING = re.compile(r"not.?found|not exist|unknown", re.I)
_LINK = re.compile(r"https?://\S+")
_VERSIONED_PATH = re.compile(r"/v\d|/deployments/")


@dataclass(frozen=True)
class Refusal:
    """An error from a server, with every key already struck out."""

    status: int
    message: str  # the part that is meant for people
    body: str
    param: str = ""  # the parameter at fault, if the server has a field for that
    wait: float | None = None  # seconds after which the server says to try again

    @classmethod
    def read(cls, status: int, headers: Mapping[str, str], body: str, data: Any) -> Refusal:
        """`data` is the body as JSON. An error that came in a 200 is taken by its own code."""
        error = error_in(data) or data
        details = error if isinstance(error, dict) else {"message": error}
        if status < 300:
            code = str(details.get("code") or details.get("status"))
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else _status_named(body)
        message = str(details.get("message") or body)
        if isinstance(details.get("metadata"), dict):  # a router passes on its provider's words
            message = f"{message} {details['metadata'].get('raw', '')}"
        message = " ".join(message[:_LONGEST_MESSAGE].split())
        body = body[: 4 * _LONGEST_MESSAGE]
        return cls(status, message, body, str(details.get("param") or ""), _wait(headers, body))

    @property
    def gist(self) -> str:
        """Equal for two refusals that differ only in their counts and request ids."""
        words = (word for word in self.message.split() if not any(map(str.isdigit, word)))
        return " ".join([str(self.status), self.param, *words])

    @property
    def is_about_the_request(self) -> bool:
        """Might the same question be answered, if it were put another way?"""
        if self.status == 500:
            return bool(_TEMPLATE_RAISED.search(self._words))
        other_cause = self._is_bad_key or self._is_out_of_credit or self._is_bad_json
        return self.status in (400, 413, 422) and not other_cause

    @property
    def wants_fewer_tokens(self) -> bool:
        """Some servers set the reply's cap against the credit, or against a minute's allowance."""
        says_so = self.status in (400, 402, 422, 429) and _TOO_MANY_TOKENS.search(self._words)
        return bool(says_so) or (self.status == 413 and "token" in self._words.lower())

    def place_of(self, name: str) -> float:
        """How early a parameter is named. Those after the first are what the server suggests."""
        found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", f"{self.param} {self._words}", re.I)
        return found.start() if found else math.inf

    def fault(self, url: str, model: str = "") -> Fault:
        status = self.status
        if self._is_bad_key:  # its text may quote part of the key, so it is never passed on
            advice = "Check that the API key is complete and active, and may use this model."
            return Fault("lasting", f"the API key was refused (HTTP {status})", advice=advice)
        if self._is_bad_json:
            return Fault("garbled", "the reply failed the server's JSON check", reply=self.body)
        kind, cause, advice = self._diagnosis(url, model)
        said = "" if self.message.startswith("<") else self.message[:200]
        cause = f"{cause} (HTTP {status}): {said}".rstrip(".: ")
        fault = Fault(kind, cause, advice=advice, wait=self.wait or 0.0, reply=self.body)
        fault.said = said
        return fault

    def _diagnosis(self, url: str, model: str) -> tuple[FaultKind, str, str]:
        """The kind, cause and advice. Where a status has many causes, none of them is guessed."""
        status, hint = self.status, address_hint(url)
        if status == 403:
            advice = "Check that this key may use this model from here, and is within its limits."
            return "lasting", "access was denied", advice
        if self._is_out_of_credit:
            advice = "Add credit to the account, or raise its spending limit."
            return "lasting", "the account has no credit", advice
        if status == 404 and model and self._lacks(model):
            advice = f"Check the model's name and the base URL; model names expire. {hint}"
            return "lasting", f"unknown model {model}", advice.strip()
        if status in (404, 405) and (hint or not model):
            return "lasting", "unknown address", hint or "Check the base URL."
        if status in (402, 408, 409, 429) or status >= 500:
            return "busy", "rate limited" if status in (402, 429) else "the server failed", ""
        advice = "Go by the server's reason, or else check the base URL and the model's name."
        return "lasting", "the request was refused", advice

    def _lacks(self, model: str) -> bool:
        named = self.place_of(model) < math.inf and _NO_SUCH_THING.search(self.body)
        return bool(named) or "model_not_found" in self.body

    @property
    def _words(self) -> str:
        """The message without its links, whose words say nothing of the cause."""
        return _LINK.sub("", self.message)

    @property
    def _is_bad_key(self) -> bool:
        return self.status == 401 or bool(self.status in (400, 403) and _BAD_KEY.search(self.body))

    @property
    def _is_bad_json(self) -> bool:
        return "json_validate_failed" in self.body

    @property
    def _is_out_of_credit(self) -> bool:
        """A limit that says when to try again is a passing one, however final it sounds."""
        if "insufficient_quota" in self.body:
            return True
        if self.wait is not None or _PASSING_LIMIT.search(self.body):
            return False
        return self.status == 402 or bool(self.status < 500 and _NO_CREDIT.search(self.message))


def error_in(data: Any) -> Any:
    """The error within a body, which some servers wrap in a list; None if there is none."""
    data = data[0] if isinstance(data, list) and data else data
    return data.get("error") if isinstance(data, dict) else None


def address_hint(url: str) -> str:
    """Advice for an address that lacks the usual ending; empty if it has one."""
    base = url.partition("?")[0]
    if base.endswith("/chat/completions"):
        return f"The base URL should probably be {base.removesuffix('/chat/completions')}."
    if _VERSIONED_PATH.search(urlsplit(base).path):
        return ""
    return f"The base URL should probably be {base}/v1."


def _status_named(body: str) -> int:
    """For an error whose code is a word."""
    statuses = {"rate_limit": 429, "invalid_api_key": 401, "model_not_found": 404}
    return next((status for word, status in statuses.items() if word in body), 502)


def _wait(headers: Mapping[str, str], body: str) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    if (date := parsedate_tz(headers.get("retry-after", ""))) and 1970 < date[0] < 3000:
        return max(0.0, mktime_tz(date) - time.time())
    if told := _RETRY_IN.search(body):
        unit = 1.0 if told["unit"].lower() == "s" else 0.001
        return 60 * int(told["minutes"] or 0) + float(told["amount"]) * unit
    return None
