"""A listener's socket. It passes frames between the listener and its runs, which may be on other workers."""

import logging

from pydantic import ValidationError

from relay.common.background import spawn
from relay.layer.local import Message
from relay.protocol.frames import PROTOCOL_VERSION
from relay.sockets.signed_in import SignedInSocket
from relay.workers.worker import Worker

from ..choice import announce_offers
from ..protocol import Offer, Stop
from .protocol import (
    CLOSE_OTHER_RELEASE,
    CLOSE_TOO_MANY,
    FROM_LISTENER,
    MAX_HELLO_CHARACTERS,
    ListenerHello,
    Welcome,
)

# For an account, on one worker.
MAX_LISTENERS = 10

logger = logging.getLogger(__name__)


def listeners_group(account_id: str) -> str:
    return f"listeners.{account_id}"


class ListenerConsumer(SignedInSocket):
    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self.offers: list[Offer] = []
        self._channels_of_runs: dict[str, str] = {}

    @property
    def group(self) -> str:
        """Its own. A channel's name would not outlast the worker's connection to Redis."""
        return f"listener.{self.account.id}.{self.id}"

    # The socket.

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.outbox.is_open:
            return
        text = text_data or ""
        try:
            frame = FROM_LISTENER.validate_json(text)
        except ValidationError:
            return self.hang_up(CLOSE_OTHER_RELEASE)
        if not isinstance(frame, ListenerHello):
            if channel := self._channels_of_runs.get(frame.id):
                await self.channel_layer.send(channel, {"type": "listener.frame", "frame": text})
        elif self.has_said_hello or frame.protocol != PROTOCOL_VERSION or len(text) > MAX_HELLO_CHARACTERS:
            self.hang_up(CLOSE_OTHER_RELEASE)
        else:
            self.offers = frame.offers
            self.greet(frame.key, None, self._join, by_key=True)

    async def _join(self) -> None:
        if len(self._neighbours()) >= MAX_LISTENERS:
            return self.hang_up(CLOSE_TOO_MANY)
        await self.join_group(self.group)
        await self.join_group(listeners_group(self.account.id))
        self.account.other_sockets.add(self)
        self.outbox.send(Welcome(type="welcome").model_dump_json())
        await announce_offers(self.worker, self.account.id)
        logger.info("opened listener=%s account=%s", self.id, self.account.id)

    def leave(self) -> None:
        if self.groups:
            self.account.other_sockets.discard(self)
            spawn(self._say_goodbye())
            logger.info("closed listener=%s code=%d", self.id, self.close_code)

    async def _say_goodbye(self) -> None:
        for channel in self._channels_of_runs.values():
            await self.channel_layer.send(channel, {"type": "listener.gone"})
        # Or the roll call that follows would wait for this socket.
        await self.channel_layer.group_discard(listeners_group(self.account.id), self.channel_name)
        await announce_offers(self.worker, self.account.id)

    def _neighbours(self) -> list["ListenerConsumer"]:
        """The account's listeners on this worker."""
        return [it for it in self.account.other_sockets if isinstance(it, ListenerConsumer)]

    # Messages to its groups.

    async def roll_call(self, message: Message) -> None:
        """Each answers for its whole worker, as the caller can count workers but not sockets."""
        offers = [(it.group, offer.model_dump()) for it in self._neighbours() for offer in it.offers]
        await self.channel_layer.send(
            message["channel"], {"worker": self.channel_layer.address, "offers": offers}
        )

    async def run_start(self, message: Message) -> None:
        self._channels_of_runs[message["id"]] = message["channel"]
        self.outbox.send(message["frame"])
        taken = {"type": "listener.taken", "worker": self.channel_layer.address}
        await self.channel_layer.send(message["channel"], taken)

    async def run_answer(self, message: Message) -> None:
        self.outbox.send(message["frame"])

    async def run_end(self, message: Message) -> None:
        if self._channels_of_runs.pop(message["id"], None):
            self.outbox.send(Stop(type="stop", id=message["id"]).model_dump_json())

    async def worker_lost(self, message: Message) -> None:
        for run_id, channel in list(self._channels_of_runs.items()):
            if channel.startswith(message["worker"]):
                await self.run_end({"id": run_id})

    async def layer_reconnected(self, message: Message) -> None:
        await announce_offers(self.worker, self.account.id)
