"""What one request costs in tokens, whether or not its reply is waited for."""

from __future__ import annotations

import time

from ..trace import Usage
from .model import Abandoned, Fault, Model, Reply, Request

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_SECOND = 50  # how fast a hosted model writes, roughly


class Bill:
    """Providers charge for a request that is cancelled, and report nothing; so it is estimated."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self._started = time.monotonic()
        self._settled: Usage | None = None

    @property
    def usage(self) -> Usage:
        """Until a reply comes: the whole prompt, and what a model would have written by now."""
        seconds = time.monotonic() - self._started
        return self._settled or self._estimate(int(seconds * _TOKENS_PER_SECOND))

    async def ask(self, model: Model) -> Reply:
        name = self.request.model
        try:
            reply = await model(self.request)
        except Fault as fault:
            self._settled = self.usage if isinstance(fault, Abandoned) else Usage(name, 1)
            raise
        except BaseException:
            self._settled = self.usage
            raise
        if reply.counted:
            self._settled = Usage(name, 1, reply.prompt_tokens, reply.completion_tokens)
        else:
            self._settled = self._estimate(len(reply.text) // _CHARACTERS_PER_TOKEN)
        return reply

    def _estimate(self, written: int) -> Usage:
        request = self.request
        prompt = request.characters // _CHARACTERS_PER_TOKEN
        written = min(written, max(request.max_tokens, request.max_tokens_if_reasoning))
        return Usage(request.model, 1, prompt, written, prompt, written)
