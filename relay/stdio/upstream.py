"""The HTTP side: one request for each message, and the stream on which older revisions get notifications."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress

import httpx2

from .messages import Message, error_reply, member, parts, request_ids, routing_headers

LOOPBACK = ("127.0.0.1", "localhost", "::1")
RECONNECT_SECONDS = 2
# Longer than any call may take. It ends the wait on a connection that died without a word.
SILENCE_SECONDS = 120


class Undelivered(Exception):
    """No answer will come. The text is for the agent and its user."""


class Upstream:
    """The server at `url`. `revive` starts it, and is called when nothing listens there."""

    def __init__(self, url: str, key: str = "", revive: Callable[[], None] | None = None) -> None:
        self.url = endpoint_of(url)
        self._revive = revive
        self._session: dict[str, str] = {}
        if not (key.isascii() and key.isprintable()):
            raise ValueError("TABLACOGNITA_KEY is not a key. Copy it again from the Account panel.")
        self.http = httpx2.AsyncClient(
            headers={
                "Accept": "application/json, text/event-stream",
                "Content-Type": "application/json",
                # Tells this process from others of the same client.
                "Tablacognita-Session": secrets.token_hex(16),
                **({"Authorization": f"Bearer {key}"} if key else {}),
            },
            timeout=httpx2.Timeout(SILENCE_SECONDS, connect=15),
            limits=httpx2.Limits(max_connections=None),
            verify=httpx2.create_ssl_context(),
            # A proxy named in the environment has no business with a document that stays on this machine.
            trust_env=self.url.host not in LOOPBACK,
        )

    async def exchange(self, line: bytes, message: Message, deliver: Callable[[bytes], None]) -> None:
        """Sends one message and delivers all that comes back. Cancelling this cancels the call."""
        session = {} if member(message, "method") == "initialize" else self._session
        headers = routing_headers(message) or session
        try:
            async with aclosing(await self._post(line, headers)) as response:
                answered = await self._read(response, message, deliver)
        except (httpx2.HTTPError, ValueError) as error:
            raise Undelivered(self._lost(type(error).__name__)) from None
        if not answered and any(member(part, "method") and "id" in part for part in parts(message)):
            raise Undelivered(self._lost("no answer"))

    async def listen(self, deliver: Callable[[bytes], None]) -> None:
        """Delivers the session's notifications, across restarts of the server."""
        while True:
            with suppress(httpx2.HTTPError):
                async with self.http.stream("GET", self.url, headers=self._session) as response:
                    if response.is_client_error and response.status_code != httpx2.codes.TOO_MANY_REQUESTS:
                        return
                    async for event in _events(response):
                        deliver(event)
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _post(self, line: bytes, headers: dict[str, str]) -> httpx2.Response:
        request = self.http.build_request("POST", self.url, content=line, headers=headers)
        try:
            if self._revive:
                # Nothing was sent if the connection failed, so sending again cannot apply an edit twice.
                with suppress(httpx2.ConnectError):
                    return await self.http.send(request, stream=True)
                await self._start_server(self._revive)
            return await self.http.send(request, stream=True)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise Undelivered(f"Cannot reach {self.url} ({error}). Nothing was changed.") from None

    @staticmethod
    async def _start_server(revive: Callable[[], None]) -> None:
        try:
            await asyncio.to_thread(revive)
        except Exception as error:
            raise Undelivered(f"Nothing was changed. {error}") from None

    async def _read(
        self, response: httpx2.Response, message: Message, deliver: Callable[[bytes], None]
    ) -> bool:
        """Whether the answer was among what was delivered."""
        if not response.is_success:
            deliver(await self._refusal(response, message))
            return True
        answered = False
        async for body in _bodies(response):
            reply = json.loads(body)
            answered |= member(reply, "method") is None
            if member(message, "method") == "initialize":
                self._begin_session(response, reply)
            deliver(body)
        return answered

    def _begin_session(self, response: httpx2.Response, reply: Message) -> None:
        session = {
            "Mcp-Session-Id": response.headers.get("Mcp-Session-Id"),
            "MCP-Protocol-Version": member(reply, "result", "protocolVersion"),
        }
        self._session = {header: value for header, value in session.items() if value}

    async def _refusal(self, response: httpx2.Response, message: Message) -> bytes:
        """The server's own JSON-RPC error, which it may have made before it knew the request's ID."""
        if response.status_code == httpx2.codes.UNAUTHORIZED:
            if self._revive:
                raise Undelivered(f"{self.url} has another key now. Restart this client.")
            raise Undelivered(
                f"{self.url} needs a valid key in TABLACOGNITA_KEY. The Account panel has yours."
            )
        error = None
        with suppress(ValueError):
            error = member(json.loads(await response.aread()), "error")
        status = f"HTTP {response.status_code} {response.reason_phrase}"
        if member(error, "code") is not None and request_ids(message):
            return error_reply(message, error)
        if response.is_server_error:
            raise Undelivered(self._lost(status))
        raise Undelivered(f"{self.url} answered {status}. Nothing was changed.")

    def _lost(self, cause: str) -> str:
        return (
            f"The connection to {self.url} failed ({cause}). The outcome is unknown: read before you retry."
        )


def endpoint_of(url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        parsed = httpx2.URL(url.rstrip("/").removesuffix("/mcp") + "/mcp")
        if parsed.scheme == "http" and parsed.host in LOOPBACK:
            return parsed
        if parsed.scheme == "https" and parsed.host:
            return parsed
    raise ValueError(f"{url} must be an https:// address. Plain http is for this machine only.")


async def _bodies(response: httpx2.Response) -> AsyncIterator[bytes]:
    if response.headers.get("Content-Type", "").startswith("text/event-stream"):
        async for event in _events(response):
            yield event
    elif body := await response.aread():
        yield body


async def _events(response: httpx2.Response) -> AsyncIterator[bytes]:
    async for event in httpx2.EventSource(response, max_event_size=None):
        if event.data:
            yield event.data.encode()
