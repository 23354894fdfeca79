"""What every socket of an account does: check its origin, sign in, hear its groups, and end."""

import asyncio
import contextlib
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from pydantic import ValidationError

from ..agents.tokens import Bearer
from ..common.background import repeat, spawn
from ..layer.local import LocalLayer, Message
from ..protocol import frames
from ..web.http import addressed_origin, comes_from_own_page, headers_of, public_origin
from ..workers.account import AccountState
from ..workers.worker import Worker
from .outbox import Outbox

HELLO_SECONDS = 30
CLOSE_NORMAL = 1000
CLOSE_TRY_AGAIN = 4503

Join = Callable[[], Awaitable[None]]


class SignedInSocket(AsyncWebsocketConsumer):
    """A subclass reads frames in `receive`, calls `greet` for the first, and tidies up in `leave`."""

    other_origins: ClassVar[tuple[str, ...]] = ()
    """Those that may connect beside our own page. They sign in with a key, never with the cookie."""

    channel_layer: LocalLayer  # type: ignore[assignment]
    account: AccountState
    groups: list[str]

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.worker, self.channel_layer = worker, worker.layer
        self.id = secrets.token_hex(8)
        self.key: str | None = None
        self.outbox = Outbox(lambda: self.hang_up(frames.CLOSE_UNRESPONSIVE))
        self.close_code = CLOSE_NORMAL
        # It greets the other end, and from then on dispatches the messages to its groups.
        self._listener: asyncio.Task[None] | None = None
        self._hello_timer = asyncio.get_running_loop().call_later(
            HELLO_SECONDS, self.hang_up, frames.CLOSE_UNRESPONSIVE
        )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels' own loop starts a task and a wait for each message, which is a sixth of a call's cost.

        It would also miss a socket that closes while it is being greeted, and skip `disconnect` on an error.
        """
        self.scope, self.base_send = scope, send
        self.channel_name = await self.channel_layer.new_channel()
        writer = spawn(self._write())
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await self.dispatch(message)
        finally:
            writer.cancel()
            await self.disconnect(CLOSE_NORMAL)

    async def dispatch(self, message: Message) -> None:
        """Channels would visit the database's thread first, and so stall whenever the database does."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        scope: Any = self.scope
        headers = headers_of(scope)
        addressed = addressed_origin(scope, headers)
        self._needs_key = headers.get("origin") in self.other_origins
        if not addressed or not (self._needs_key or comes_from_own_page(headers, addressed)):
            return await self.close()
        self.origin, self.cookie = public_origin(addressed), headers.get("cookie", "")
        await self.accept()

    async def disconnect(self, code: int) -> None:
        self.hang_up(code)
        self.channel_layer.close_channel(self.channel_name)
        for group in self.groups:
            await self.channel_layer.group_discard(group, self.channel_name)

    async def worker_lost(self, message: Message) -> None:
        """The layer tells every group."""

    async def layer_reconnected(self, message: Message) -> None:
        """The layer tells every group."""

    # What its account asks of it.

    def hang_up(self, code: int) -> None:
        if not self.outbox.is_open:
            return
        self.close_code = code
        self.outbox.close(code)
        self._hello_timer.cancel()
        if self._listener:
            self._listener.cancel()
        self.leave()

    async def signed_in_account(self) -> str | None:
        if self.key is None:
            credential = await self.worker.tokens.sign_in(self.cookie)
        else:
            credential = await self.worker.tokens.credential(Bearer(self.key, self.origin))
        return credential.account_id if credential else None

    # For a subclass.

    @property
    def has_said_hello(self) -> bool:
        return self._listener is not None

    def greet(self, key: str | None, account_id: str | None, join: Join, by_key: bool = False) -> None:
        """Signs in, sets `account` and calls `join`, which must give the account this socket to watch."""
        if by_key or settings.STANDALONE:
            self.key = key or ""
        elif self._needs_key:
            return self.hang_up(frames.CLOSE_SIGNED_OUT)
        self._listener = spawn(self._greet(account_id, join))

    async def join_group(self, group: str) -> None:
        self.groups.append(group)
        await self.channel_layer.group_add(group, self.channel_name)

    def leave(self) -> None:
        """Called once, as the socket ends. It may not have signed in."""

    # Its own steps.

    async def _write(self) -> None:
        # Servers raise these for a socket that has closed, which the reading side is about to learn.
        with contextlib.suppress(OSError, RuntimeError):
            while isinstance(item := await self.outbox.next(), str):
                await self.send(item)
                del item
            await self.close(item)

    async def _greet(self, expected_account: str | None, join: Join) -> None:
        try:
            account_id = await self.signed_in_account()
            if not account_id or expected_account not in (None, account_id):
                return self.hang_up(frames.CLOSE_SIGNED_OUT)
            self.account = await self.worker.account(account_id)
            changed_at = self.account.changed_at
            await join()
        except Exception:
            self.hang_up(CLOSE_TRY_AGAIN)
            raise
        self._hello_timer.cancel()
        if self.outbox.is_open:
            self._listener = repeat(self._dispatch_from_layer)
        if self.account.changed_at != changed_at:
            self.account.invalidate()  # A sign-out during these waits passed this socket by.

    async def _dispatch_from_layer(self) -> None:
        await self.dispatch(await self.channel_layer.receive(self.channel_name))


def faults_of(error: ValidationError) -> str:
    """What is wrong with a frame, without its values."""
    faults = error.errors()[:5]
    return "; ".join(f"{'.'.join(map(str, fault['loc']))[:80]} {fault['type']}".strip() for fault in faults)
