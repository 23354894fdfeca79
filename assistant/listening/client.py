"""The listener itself: it keeps a connection to the server, and answers the runs that come over it."""

import asyncio
import itertools
import logging
import random
import time
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from typing import Any

import httpx2
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from relay.protocol.frames import CLOSE_SIGNED_OUT, PROTOCOL_VERSION
from relay.stdio.upstream import LOOPBACK

from ..protocol import Done, Failed, Offer, Offered, PermissionOption, Rewrite, Start, Stop
from ..run import Answerer, Run, RunFailed, ToolResult
from .protocol import (
    CLOSE_OTHER_RELEASE,
    CLOSE_TOO_MANY,
    PATH,
    TO_LISTENER,
    Answer,
    FromListener,
    ListenerHello,
    UseTool,
    Welcome,
)
from .terminal import Terminal

FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 30
# Room for a tool's largest result, escaped as a JSON string.
MAX_FRAME_BYTES = 16 * 1024 * 1024
OTHER_RELEASE = "The server runs another release of TablaCognita. Install the same one here."
FINAL_CLOSES = {
    CLOSE_SIGNED_OUT: "The key in TABLACOGNITA_KEY is wrong or revoked. The Account panel has yours.",
    CLOSE_OTHER_RELEASE: OTHER_RELEASE,
    CLOSE_TOO_MANY: "This account has too many listeners. End one of the others.",
}

logger = logging.getLogger(__name__)


class Refused(Exception):
    """Connecting again would not help. The text is for the user."""


class Listener:
    def __init__(self, server: httpx2.URL, key: str, choices: Sequence[tuple[Offer, Answerer]]) -> None:
        self._server, self._key = server, key
        self._choices = {offer.id: (offer, answerer) for offer, answerer in choices}
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._requests: dict[int, asyncio.Future[Answer]] = {}
        self._numbers = itertools.count()
        self._terminal = Terminal()
        self._has_connected = False
        self._pause: float = FIRST_PAUSE_SECONDS

    async def listen(self) -> None:
        """Until it is cancelled or `Refused`."""
        while True:
            cause = await self._connect_once()
            logger.info("No connection to %s (%s). Trying again in %.0f s.", self._host, cause, self._pause)
            # So that a restarted server is not met by all its listeners at once.
            await asyncio.sleep(self._pause * random.uniform(0.8, 1.2))
            self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)

    @property
    def _host(self) -> str:
        return self._server.netloc.decode()

    async def _connect_once(self) -> str:
        """Gives the reason why it ended."""
        address = self._server.copy_with(
            scheme=self._server.scheme.replace("http", "ws"), raw_path=PATH.encode()
        )
        options: dict[str, Any] = {"ssl": httpx2.create_ssl_context()} if address.scheme == "wss" else {}
        if address.host in LOOPBACK:
            options["proxy"] = None
        try:
            async with connect(str(address), max_size=MAX_FRAME_BYTES, **options) as socket:
                await self._serve(socket)
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code in FINAL_CLOSES:
                raise Refused(FINAL_CLOSES[closed.rcvd.code]) from None
        except InvalidStatus as error:
            status = error.response.status_code
            if status < 500 and status != 429 and not self._has_connected:
                advice = "Check the address, and that it runs the same release."
                raise Refused(f"{self._host} takes no listeners (HTTP {status}). {advice}") from None
            return f"HTTP {status}"
        except (OSError, WebSocketException) as error:
            return str(error) or type(error).__name__
        return "it closed"

    async def _serve(self, socket: ClientConnection) -> None:
        # Each connection has its own, so nothing of a run that has ended goes out on the next.
        outbox: asyncio.Queue[FromListener] = asyncio.Queue()
        offers = [offer for offer, _ in self._choices.values()]
        outbox.put_nowait(
            ListenerHello(type="hello", protocol=PROTOCOL_VERSION, key=self._key, offers=offers)
        )
        writer = asyncio.create_task(_write(outbox, socket))
        try:
            while True:
                self._handle(await socket.recv(), outbox)
        finally:
            for task in [writer, *self._runs.values()]:
                task.cancel()

    def _handle(self, text: str | bytes, outbox: asyncio.Queue[FromListener]) -> None:
        try:
            frame = TO_LISTENER.validate_json(text)
        except ValueError:
            raise Refused(OTHER_RELEASE) from None
        match frame:
            case Welcome():
                self._has_connected, self._pause = True, FIRST_PAUSE_SECONDS
                names = ", ".join(offer.name for offer, _ in self._choices.values())
                logger.info("Connected to %s. Choose %s in Agents > Who answers.", self._host, names)
            case Start(id=run_id):
                self._runs[run_id] = asyncio.create_task(self._answer(frame, outbox))
                self._runs[run_id].add_done_callback(lambda _: self._runs.pop(run_id))
            case Stop() if frame.id in self._runs:
                self._runs[frame.id].cancel()
            case Answer() if (waiting := self._requests.get(frame.request)) and not waiting.done():
                waiting.set_result(frame)

    async def _answer(self, start: Start, outbox: asyncio.Queue[FromListener]) -> None:
        """What it logs names no document, and quotes neither the writer nor the reply."""
        # The server chooses among our offers, and can name neither a command nor an address.
        if not (isinstance(start.answerer, Offered) and start.answerer.id in self._choices):
            return outbox.put_nowait(Failed(type="failed", id=start.id, message="That is not offered."))
        offer, answerer = self._choices[start.answerer.id]

        async def call(name: str, arguments: dict[str, Any]) -> ToolResult:
            logger.info("%s calls %s.", offer.name, name)
            number = next(self._numbers)
            self._requests[number] = asyncio.Future()
            outbox.put_nowait(
                UseTool(type="use_tool", id=start.id, request=number, name=name, arguments=arguments)
            )
            try:
                answer = await self._requests[number]
            finally:
                del self._requests[number]
            return ToolResult(answer.ok, answer.text)

        async def ask(title: str, detail: str | None, options: list[PermissionOption]) -> str:
            return await self._terminal.ask(run, title, detail, options)

        run = Run(start, outbox.put_nowait, ask, call)
        logger.info(
            "%s takes %s.", offer.name, "a quick action" if isinstance(start.task, Rewrite) else "a request"
        )
        began, outcome = time.monotonic(), "was stopped"
        try:
            end = await _ending(start.id, answerer(run))
            outbox.put_nowait(end)
            outcome = "answered" if isinstance(end, Done) else "failed, as the editor explains,"
        finally:
            logger.info("%s %s after %.1f s.", offer.name, outcome, time.monotonic() - began)


async def _ending(run_id: str, answer: Awaitable[str]) -> Done | Failed:
    try:
        return Done(type="done", id=run_id, text=await answer)
    except RunFailed as failure:
        return failure.as_frame(run_id)
    except Exception:
        logger.exception("A run failed.")
        return Failed(type="failed", id=run_id, message="“tablacognita listen” failed. Try again.")


async def _write(outbox: asyncio.Queue[FromListener], socket: ClientConnection) -> None:
    with suppress(ConnectionClosed):
        while True:
            await socket.send((await outbox.get()).model_dump_json())
