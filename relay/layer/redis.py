"""The channel layer of a server with several workers. A message for this one stays in its memory.

Pub/sub stores nothing, and says nothing of what it could not deliver. So each unbroken connection has an
address of its own, which is also a key that expires. When one is gone, every group here gets `worker.lost`.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Set
from contextlib import contextmanager
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer
from channels_redis.utils import create_pool
from redis import RedisError
from redis.asyncio import Redis

from ..common.background import repeat, spawn
from .local import LocalLayer, Message

PREFIX = "tablacognita"
RENEW_SECONDS = 1
EXPIRY_SECONDS = 6

logger = logging.getLogger(__name__)


class RedisLayer(LocalLayer):
    """No method raises while Redis is down: what is meant for other workers is dropped."""

    def __init__(self, host: dict[str, Any]) -> None:
        super().__init__()
        self.is_connected = self._has_warned = False
        hosts = [host | {"redis_connect_func": self._on_socket}]
        # The other layer of channels_redis queues messages under keys, which Redis writes to disk.
        self._pubsub = RedisPubSubChannelLayer(hosts, prefix=PREFIX)
        self._keys = Redis.from_pool(create_pool(host))
        self._turn = asyncio.Lock()
        self._sockets: set[object] = set()
        self._watched: set[str] = set()

    async def send(self, channel: str, message: Message) -> None:
        if channel in self._channels:
            return self._deliver(channel, message)
        await self._call(self._pubsub.send, channel.partition("!")[0], (channel, self.address, message))

    async def group_add(self, group: str, channel: str) -> None:
        await super().group_add(group, channel)
        await self._call(self._pubsub.group_add, group, self.address)

    async def group_discard(self, group: str, channel: str) -> None:
        await super().group_discard(group, channel)
        if group not in self._groups:
            await self._call(self._pubsub.group_discard, group, self.address)

    async def group_send(self, group: str, message: Message) -> None:
        self._deliver(group, message)
        if not self.is_started:  # A management command.
            await self._pubsub.group_send(group, (group, None, message))
        elif not (group.startswith("tab.") and group in self._groups):  # A tab's group has one member.
            await self._call(self._pubsub.group_send, group, (group, self.address, message))

    async def group_send_elsewhere(self, group: str, message: Message) -> None:
        """Returns once the message has left Redis, so that it is ahead of whatever a client does next."""
        await self._call(self._pubsub.group_send, group, (group, self.address, message))
        await self.redis_command("PING")  # Redis may answer a publisher before it writes to the subscribers.

    async def count_workers(self, group: str) -> int:
        counted = await self.redis_command("PUBSUB", "NUMSUB", f"{PREFIX}__group__{group}")
        return int(counted[1]) if counted else await super().count_workers(group)

    async def redis_command(self, *words: object) -> Any:
        return await self._call(self._keys.execute_command, *words)

    async def find_alive(self, workers: Set[str]) -> set[str]:
        """Those whose address still exists. They are watched from now on."""
        with self._disconnecting_on_error():
            if self.is_connected and (addresses := list(workers)):
                found = zip(addresses, await self._keys.mget(addresses), strict=True)
                self._watched |= (alive := {address for address, key in found if key is not None})
                return alive
        return set()

    async def _call(self, method: Callable[..., Awaitable[Any]], *arguments: object) -> Any:
        async def in_turn() -> Any:
            async with self._turn:
                with self._disconnecting_on_error():
                    return await method(*arguments) if self.is_connected else None

        # Cancelling a command would close the socket that all share.
        return await asyncio.shield(spawn(in_turn())) if self.is_connected else None

    # The connection.

    async def start(self) -> None:
        await super().start()
        await self._connect()
        repeat(self._renew, RENEW_SECONDS)

    async def _connect(self) -> None:
        async with self._turn:
            with self._disconnecting_on_error():
                await self._pubsub.flush()
                await self._keys.connection_pool.disconnect()
                self._sockets.clear()
                address = await self._pubsub.new_channel(".worker.")
                await self._keys.delete(self.address)
                await self._keys.set(address, "", ex=EXPIRY_SECONDS)
                self.address, self.is_connected, self._has_warned = address, True, False
                self._reader = repeat(self._read)
                for group in list(self._groups):
                    await self._pubsub.group_add(group, address)
                logger.info("connected to Redis as %s", address)
                self._tell_every_group({"type": "layer.reconnected"})

    async def _renew(self) -> None:
        if not self.is_connected:
            return await self._connect()
        with self._disconnecting_on_error():
            if not await self._keys.expire(self.address, EXPIRY_SECONDS):
                self._disconnect("its address expired")
        watched = set(self._watched)
        self._lose(watched - await self.find_alive(watched))

    async def _read(self) -> None:
        channel_or_group, sender, message = await self._pubsub.receive(self.address)
        if sender != self.address:
            self._watched |= {sender} - {None}
            self._deliver(channel_or_group, message)

    async def _on_socket(self, socket: Any) -> None:
        """redis-py reconnects by itself, which would hide the messages that it missed."""
        if socket in self._sockets:
            self._disconnect("it was dropped")
        self._sockets.add(socket)
        await socket.on_connect()

    @contextmanager
    def _disconnecting_on_error(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, OSError) as error:
            self._disconnect(type(error).__name__)

    def _disconnect(self, cause: str) -> None:
        if not self._has_warned:
            logger.warning("the connection to Redis failed: %s", cause)
        if self.is_connected:
            self._reader.cancel()
        self.is_connected, self._has_warned = False, True
        self._lose(set(self._watched))

    def _lose(self, workers: set[str]) -> None:
        self._watched -= workers
        for worker in workers:
            self._tell_every_group({"type": "worker.lost", "worker": worker})

    def _tell_every_group(self, message: Message) -> None:
        for group in self._groups:
            self._deliver(group, message)
