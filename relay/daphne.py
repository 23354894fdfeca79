"""What the relay needs of Daphne that Daphne has no setting for."""

import asyncio
import io
from typing import Any

from django.conf import settings


class BoundedBody(io.BytesIO):
    """Keeps enough of an oversized body for the application to see that it is one."""

    def write(self, data: Any) -> int:
        return super().write(data) if self.tell() <= settings.MAX_REQUEST_BYTES else 0


class Flow(asyncio.Event):
    """A Twisted producer that is set while its connection takes more, and once that has closed."""

    pauseProducing = asyncio.Event.clear
    resumeProducing = stopProducing = asyncio.Event.set


def keep_bodies_in_memory() -> None:
    """Twisted spools a body of 100 kB or more to a temporary file, which would put a document on disk."""
    from daphne.http_protocol import WebRequest

    def got_length(request: Any, length: int | None) -> None:
        request.content = BoundedBody()

    WebRequest.gotLength = got_length


def wait_for_slow_readers() -> None:
    """Daphne's `send` never waits, so a stream that nobody reads would grow without bound."""
    from daphne.server import Server

    send_at_once = Server.handle_reply

    async def send(server: Any, request: Any, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.body" and getattr(request, "channel", None):
            if message.get("more_body"):
                await (request.producer or _watch(request)).wait()
            elif request.producer:
                request.producer.set()
                request.unregisterProducer()
        await send_at_once(server, request, message)

    Server.handle_reply = send


def _watch(request: Any) -> Flow:
    flow = Flow()
    flow.set()
    request.registerProducer(flow, streaming=True)
    request.notifyFinish().addBoth(lambda _: flow.set())
    return flow
