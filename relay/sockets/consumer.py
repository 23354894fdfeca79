"""A tab's socket, from its handshake to its end. It is the only member of its group."""

import asyncio
import logging
import time
from functools import partial
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from ..calls.sizes import result_too_large
from ..layer.local import Message
from ..protocol import frames
from ..protocol.errors import ErrorCode, ToolError
from ..protocol.events import EVENTS
from ..protocol.limits import MAX_PAYLOAD_BYTES
from ..protocol.tools.library import EXTENSION_ID
from ..workers.presence import Tab
from ..workers.tab_requests import Outcome
from ..workers.worker import Worker
from .outbox import REFUSE_CALLS_AT
from .signed_in import SignedInSocket, faults_of

EXTENSION_ORIGIN = f"chrome-extension://{EXTENSION_ID}"
# A tab that has not described itself by then is frozen, and nobody waits for it until it is heard again.
FROZEN_AFTER_SECONDS = 4
# A stream that is not read holds its events, so a larger one leaves its data for poll_context.
MAX_PUSHED_BYTES = 50_000

logger = logging.getLogger(__name__)
Frame = Annotated[frames.FromTab, Field(discriminator="type")]
FRAME: TypeAdapter[Frame] = TypeAdapter(Frame)


class TabConsumer(SignedInSocket):
    other_origins = (EXTENSION_ORIGIN,)

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self.tab: Tab | None = None
        self._reply_channels: dict[str, str] = {}
        self._unanswered_since: float | None = None

    # The socket.

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.outbox.is_open:
            return
        self._unanswered_since = None
        head, _, body = (bytes_data or (text_data or "").encode()).partition(b"\n")
        try:
            frame = FRAME.validate_json(head)
        except ValidationError as error:
            return self._refuse(f"Not a valid frame: {faults_of(error)}.")
        if self.has_said_hello:
            await self._handle(frame, body)
        elif isinstance(frame, frames.Hello):
            by_key = frame.kind == "extension"
            self.greet(frame.key, frame.account_id, partial(self._join, frame), by_key=by_key)
        else:
            self._refuse("The first frame must be hello.")

    # Messages to its group.

    async def tab_call(self, message: Message) -> None:
        self._reply_channels[message["id"]] = message["reply_channel"]
        if self.outbox.size <= REFUSE_CALLS_AT:
            return self.outbox.send(message["frame"])
        reason = "The tab has not yet read earlier calls. Nothing changed: call again in a second."
        refusal = ToolError(ErrorCode.RATE_LIMITED, reason, retry_after_ms=1000)
        await self._reply(message["id"], Outcome(False, refusal.as_json()))

    async def tab_describe(self, message: Message) -> None:
        self._unanswered_since = self._unanswered_since or time.monotonic()
        if time.monotonic() - self._unanswered_since < FROZEN_AFTER_SECONDS:
            return await self.tab_call(message)
        await self.channel_layer.send(message["reply_channel"], Outcome(False, "{}").as_message())

    async def tab_cancel(self, message: Message) -> None:
        self._cancel(message["id"])

    async def worker_lost(self, message: Message) -> None:
        for request_id, channel in list(self._reply_channels.items()):
            if channel.startswith(message["worker"]):
                self._cancel(request_id)

    # Its own steps.

    def leave(self) -> None:
        if self.tab:
            self.account.detach(self.tab)
            logger.info("closed socket=%s code=%d", self.id, self.close_code)

    async def _join(self, hello: frames.Hello) -> None:
        presence = self.account.presence
        await self.join_group(group := f"tab.{self.account.id}.{self.id}")
        # The newer socket must win even when the older one's machine has a fast clock.
        previous = presence.tabs.get(hello.session_id)
        now = max(time.time(), previous.connected_at + 0.001 if previous else 0)
        self.tab = Tab(group, hello.session_id, hello.kind, hello.protocol, now)
        presence.own_tabs.append(self.tab)
        await asyncio.shield(presence.publish())
        self.outbox.send(frames.Welcome(type="welcome", now=time.time() * 1000).model_dump_json())
        logger.info("opened socket=%s account=%s kind=%s", self.id, self.account.id, hello.kind)
        self.account.attach(self.tab, self)

    async def _handle(self, frame: frames.FromTab, body: bytes) -> None:
        match frame:
            case frames.Ping():
                self.outbox.send(frames.Pong(type="pong", now=time.time() * 1000).model_dump_json())
            case _ if not self.tab:
                pass  # Until it is signed in, a tab is as good as offline.
            case frames.Reply() if not body:
                self._refuse("A reply needs a body.")
            case frames.Reply() if len(body) > MAX_PAYLOAD_BYTES:
                await self._reply(frame.id, result_too_large())
                # Ahead of the agent's next call, the tab learns that this was never read.
                self._cancel(frame.id)
            case frames.Reply():
                await self._reply(frame.id, Outcome(frame.ok, body.decode(errors="replace"), frame.read))
            case frames.Description():
                await self._reply(frame.id, Outcome(True, frame.model_dump_json()))
            case frames.Ask():
                self.account.answerer.take(self.outbox, frame, body)
            case frames.Announce():
                await self._announce(self.tab, frame)
            case frames.DisconnectAgent():
                await self.account.disconnect_agent(frame.agent_id)
            case frames.Hello():
                self._refuse("This socket has already said hello.")

    async def _reply(self, request_id: str, outcome: Outcome) -> None:
        """Ignores a reply that comes late, twice, or from a socket that was not asked."""
        if channel := self._reply_channels.pop(request_id, None):
            await self.channel_layer.send(channel, outcome.as_message())

    def _cancel(self, request_id: str) -> None:
        self._reply_channels.pop(request_id, None)
        self.outbox.send(frames.Cancel(type="cancel", id=request_id).model_dump_json())

    async def _announce(self, tab: Tab, frame: frames.Announce) -> None:
        if frame.event not in EVENTS:
            return self._refuse("The event is unknown.")
        event = frame.model_dump(exclude={"type"}) | {"editor_session_id": tab.session_id}
        if len(text := to_json(event, inf_nan_mode="null")) > MAX_PUSHED_BYTES:
            text = to_json(event | {"data": None})
        if self.account.presence.has_listeners:
            await self.account.tell_all({"type": "tab.event", "event": text.decode()})

    def _refuse(self, message: str) -> None:
        self.outbox.send(frames.Refusal(type="refusal", message=message).model_dump_json())
