"""One HTTP request and its response: JSON if the answer comes soon, else an event stream."""

import asyncio
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson

from ..agents.agent import OpenRequest
from ..protocol.errors import outcome_unknown
from ..web.http import send_json
from ..web.transfers import Transfer

# Proxies close a response that stays silent, typically after 30 or 60 s.
KEEPALIVE_SECONDS = 15
# Nearly every call has ended by then, and is spared a task.
WATCH_AFTER_SECONDS = 0.05
STREAM_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]


class Exchange:
    def __init__(self, transfer: Transfer) -> None:
        self.transfer, self.scope, self.headers = transfer, transfer.scope, transfer.headers
        self._receive, self._send = transfer.receive, transfer.send
        self.response_headers: list[tuple[bytes, bytes]] = []
        self.requests: list[OpenRequest] = []
        self.progress_tokens: list[str | int] = []
        self._streaming = False

    @property
    def takes_stream(self) -> bool:
        return "text/event-stream" in self.headers.get("accept", "").lower()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Inside, the response is kept alive, and a client that leaves ends its `requests`."""
        watcher: asyncio.TimerHandle | asyncio.Task[None]

        def begin() -> None:
            nonlocal watcher
            watcher = asyncio.create_task(self._watch())

        watcher = asyncio.get_running_loop().call_later(WATCH_AFTER_SECONDS, begin)
        try:
            yield
        finally:
            watcher.cancel()

    async def _watch(self) -> None:
        for waits in itertools.count(1):
            try:
                async with asyncio.timeout(KEEPALIVE_SECONDS):
                    if (await self._receive())["type"] == "http.disconnect":
                        break
            except TimeoutError:
                if self.takes_stream:
                    await self.keep_alive()
                for token in self.progress_tokens:
                    await self.notify("notifications/progress", {"progressToken": token, "progress": waits})
        for request in self.requests:
            request.end(outcome_unknown("The client left."))

    async def keep_alive(self) -> None:
        await self._stream(b": waiting\n\n")

    async def notify(self, method: str, params: dict[str, Any]) -> None:
        await self._stream(_event({"jsonrpc": "2.0", "method": method, "params": params}))

    async def respond(self, status: int, message: object = None) -> None:
        if self._streaming:
            await self._send({"type": "http.response.body", "body": _event(message) if message else b""})
        else:
            await send_json(self._send, status, message, self.response_headers)

    async def _stream(self, chunk: bytes) -> None:
        if not self._streaming:
            self._streaming = True
            headers = STREAM_HEADERS + self.response_headers
            await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        await self._send({"type": "http.response.body", "body": chunk, "more_body": True})


def _event(message: object) -> bytes:
    return b"event: message\ndata: %b\n\n" % orjson.dumps(message)
