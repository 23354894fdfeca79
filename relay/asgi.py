"""`/mcp`, `/ws` and `/health`, served ahead of Django's request handling, which costs more than a call."""

import sys
from functools import cached_property
from typing import Any

from .daphne import keep_bodies_in_memory
from .health import serve_health
from .http import Application, Receive, Scope, Send
from .sockets.consumer import TabConsumer
from .worker import Worker


class Relay:
    def __init__(self, pages: Any) -> None:
        self.pages = pages
        self.worker = Worker()
        if "daphne.server" in sys.modules:
            keep_bodies_in_memory()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return
        # Daphne has no lifespan, so the first request starts the worker.
        await self.worker.start()
        match scope["type"], scope["path"]:
            case "http", "/mcp" | "/mcp/":
                await self._mcp(scope, receive, send)
            case "http", "/health":
                await serve_health(self.worker, scope, send)
            case "http", _:
                await self.pages(scope, receive, send)
            case "websocket", "/ws":
                await TabConsumer(self.worker)(scope, receive, send)
            case _:
                await send({"type": "websocket.close"})

    @cached_property
    def _mcp(self) -> Application:
        # The SDK takes longer to import than the rest of the server, and the editor does not need it.
        from .mcp.endpoint import Endpoint

        return Endpoint(self.worker)
