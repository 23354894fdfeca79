"""What waits to be read by one tab, and the bound on it.

Daphne buffers whatever it is given, so the only proof that a tab read a frame is a reply to a later one.
"""

import asyncio
from collections.abc import Callable

from ..broker import new_request_id
from ..protocol.errors import ErrorCode, ToolError
from ..protocol.frames import Describe

# In characters sent and not known to be read.
ASK_FOR_PROOF_AT = 500_000
REFUSE_CALLS_AT = 12_000_000
GIVE_UP_AT = 20_000_000
# A frame costs memory beyond its text, which matters in a flood of small ones.
FRAME_OVERHEAD = 200
MAX_REMEMBERED_REQUESTS = 2000


class Outbox:
    def __init__(self, on_overflow: Callable[[], None]) -> None:
        # Frames, then the code to close with.
        self.queue: asyncio.Queue[str | int] = asyncio.Queue()
        self._on_overflow = on_overflow
        self._sent = self._read = self._probed = 0
        self._positions: dict[str, int] = {}

    def send(self, frame: str) -> None:
        if self._sent - self._read > GIVE_UP_AT:
            return self._on_overflow()
        self._put(frame)
        if self._sent - max(self._read, self._probed) > ASK_FOR_PROOF_AT:
            probe = Describe(type="describe", id=new_request_id())
            self._put(probe.model_dump_json())
            self._probed = self._positions[probe.id] = self._sent

    def request(self, request_id: str, frame: str) -> None:
        if self._sent - self._read > REFUSE_CALLS_AT:
            message = "The tab has not yet read earlier calls. Nothing changed: call again in a second."
            raise ToolError(ErrorCode.RATE_LIMITED, message, retry_after_ms=1000)
        if len(self._positions) > MAX_REMEMBERED_REQUESTS:
            del self._positions[next(iter(self._positions))]
        self._positions[request_id] = self._sent + len(frame) + FRAME_OVERHEAD
        self.send(frame)

    def answered(self, request_id: str) -> None:
        self._read = max(self._read, self._positions.pop(request_id, 0))

    def close(self, code: int) -> None:
        """Drops what has not left yet: its callers are being told that the connection was lost."""
        for _ in range(self.queue.qsize()):
            self.queue.get_nowait()
        self.queue.put_nowait(code)

    def _put(self, frame: str) -> None:
        self._sent += len(frame) + FRAME_OVERHEAD
        self.queue.put_nowait(frame)
