"""The client's side: one JSON-RPC message or batch a line."""

import asyncio
import json
import os
import sys
import threading
from contextlib import suppress

from .messages import Message, error_reply, member, parts, request_ids
from .upstream import Undelivered, Upstream

PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR = -32700, -32600, -32603
# After the input ends: time enough for quick calls to finish, too little to keep a client waiting.
PARTING_SECONDS = 3


def forward(upstream: Upstream) -> None:
    """Runs until standard input ends."""
    with suppress(KeyboardInterrupt):
        asyncio.run(Forwarder(upstream).run())


class Forwarder:
    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._calls: dict[asyncio.Task[None], Message] = {}
        self._listener: asyncio.Task[None] | None = None

    async def run(self) -> None:
        lines = read_lines()
        while line := await lines.get():
            if line.strip():
                await self._accept(line)
        await self._part()

    async def _accept(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return _write_error({}, PARSE_ERROR, "Each line must be one JSON-RPC message in UTF-8.")
        if not (message and isinstance(message, dict | list)):
            return _write_error({}, INVALID_REQUEST, "A message must be an object, or a batch of them.")
        method = member(message, "method")
        if method == "notifications/cancelled" and self._cancel(member(message, "params", "requestId")):
            return
        if method == "initialize" or not request_ids(message):
            # Later messages depend on these, so they wait.
            await self._pass_on(line, message)
        else:
            call = asyncio.create_task(self._pass_on(line, message))
            self._calls[call] = message
            call.add_done_callback(self._calls.pop)
        initialized = any(member(part, "method") == "notifications/initialized" for part in parts(message))
        if initialized and not self._listener:
            self._listener = asyncio.create_task(self._upstream.listen(_write))

    def _cancel(self, request_id: object) -> bool:
        """False for a request in a batch, which only the server can end without ending the others."""
        for call, message in self._calls.items():
            if request_id in request_ids(message):
                if isinstance(message, list):
                    return False
                call.cancel()
        return True

    async def _part(self) -> None:
        waiting = {
            call: it for call, it in self._calls.items() if member(it, "method") != "subscriptions/listen"
        }
        if waiting:
            _, late = await asyncio.wait(waiting, timeout=PARTING_SECONDS)
            for call in late:
                call.cancel()
                _write_error(waiting[call], INTERNAL_ERROR, "The input ended. The outcome is unknown.")

    async def _pass_on(self, line: bytes, message: Message) -> None:
        try:
            await self._upstream.exchange(line, message, _write)
        except Undelivered as failure:
            print(failure, file=sys.stderr)
            if request_ids(message):
                _write_error(message, INTERNAL_ERROR, str(failure))


def read_lines() -> asyncio.Queue[bytes]:
    """Standard input's lines, then an empty one. A thread reads, as event loops cannot on every system."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        # Not sys.stdin, whose lock a blocked thread would hold against the interpreter's exit.
        with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            for line in stream:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    return lines


def _write(body: bytes) -> None:
    try:
        # In JSON a raw line break can only be spacing.
        sys.stdout.buffer.write(body.translate(None, b"\r\n") + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The client is gone. Leaving closes every connection, which cancels its calls.
        os._exit(0)


def _write_error(message: Message, code: int, text: str) -> None:
    _write(error_reply(message, {"code": code, "message": text}))
