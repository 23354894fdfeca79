"""`/mcp`, `/ws` and `/health`, served ahead of Django's request handling, which costs more than a call."""

from collections import Counter
from typing import Any

from django.conf import settings

from .mcp.endpoint import Endpoint
from .sockets.consumer import TabConsumer
from .web.health import serve_health
from .web.http import Receive, Scope, Send, send_json
from .web.transfers import Refused, Transfer
from .workers.worker import Worker

# Who sent a page's body is known only once it has been read, so all share one account's number of bytes.
STRANGERS = "strangers"


class Relay:
    def __init__(self, pages: Any, worker: Worker | None = None) -> None:
        self.pages = pages
        self.worker = worker or Worker()
        self.bytes_in_flight: Counter[str] = Counter()
        self.mcp = Endpoint(self.worker)
        self.sockets: dict[str, Any] = {"/ws": TabConsumer.as_asgi(worker=self.worker)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return
        await self.worker.start()
        if scope["type"] == "http":
            await self._serve(Transfer(scope, receive, send, self.bytes_in_flight))
        elif consumer := self.sockets.get(scope["path"]):
            await consumer(scope, receive, send)
        else:
            await send({"type": "websocket.close"})

    async def _serve(self, transfer: Transfer) -> None:
        scope, send = transfer.scope, transfer.send
        match scope["path"]:
            case "/mcp" | "/mcp/":
                await self.mcp(transfer)
            case "/health":
                await serve_health(self.worker, scope, send)
            case "/" if scope["method"] == "POST":
                await send_json(send, 404, {"error": "This is the editor. Add /mcp to the client's address."})
            case _ if transfer.has_unread_body:
                await self._serve_form(transfer)
            case _:
                await self.pages(scope, transfer.receive, send)

    async def _serve_form(self, transfer: Transfer) -> None:
        """Django would wait for ever for a body, and spool any amount from anyone to disk."""
        try:
            with transfer.charged_to(STRANGERS):
                body = [
                    {
                        "type": "http.request",
                        "body": await transfer.read(settings.FILE_UPLOAD_MAX_MEMORY_SIZE),
                    }
                ]

                async def receive() -> dict[str, Any]:
                    return body.pop() if body else await transfer.receive()

                await self.pages(transfer.scope, receive, transfer.send)
        except Refused as refusal:
            error = f"{refusal.message} This address is a page: MCP is at /mcp."
            await send_json(transfer.send, refusal.status, {"error": error})
