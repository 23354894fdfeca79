"""An account's rate limit: a token bucket."""

import math
from time import monotonic

from .protocol.errors import ErrorCode, ToolError

BURST_SECONDS = 4


class Allowance:
    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._left = self._burst = max(1, rate * BURST_SECONDS)
        self._at = monotonic()
        self._unreported = 0

    def spend(self) -> None:
        if not self._rate:
            return
        if self._refill() < 1:
            wait = math.ceil(1000 * (1 - self._left) / self._rate)
            message = f"This account may make {self._rate:g} calls a second. Call again in {wait} ms."
            raise ToolError(ErrorCode.RATE_LIMITED, message, retry_after_ms=wait)
        self._left -= 1
        self._unreported += 1

    def report(self) -> int:
        """The calls made here since the last report, for other workers to deduct."""
        calls, self._unreported = self._unreported, 0
        return calls

    def deduct(self, calls: int) -> None:
        self._left = self._refill() - calls

    def is_whole(self) -> bool:
        return self._refill() == self._burst

    def _refill(self) -> float:
        now = monotonic()
        self._left, self._at = min(self._burst, self._left + (now - self._at) * self._rate), now
        return self._left
