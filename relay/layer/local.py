"""The channel layer of a server that is one process."""

import asyncio
import itertools
from collections.abc import Set
from typing import Any

Message = dict[str, Any]


class LocalLayer:
    """Channels' own in-memory layer walks every channel on each message, and drops what waits too long."""

    def __init__(self) -> None:
        self.address, self.is_started, self.is_connected = "tablacognita.local", False, True
        self._channels: dict[str, asyncio.Queue[Message]] = {}
        self._groups: dict[str, set[str]] = {}
        self._numbers = itertools.count()

    async def start(self) -> None:
        self.is_started = True

    async def new_channel(self) -> str:
        channel = f"{self.address}!{next(self._numbers)}"
        self._channels[channel] = asyncio.Queue()
        return channel

    def close_channel(self, channel: str) -> None:
        """What is sent to it from now on is dropped."""
        del self._channels[channel]

    async def send(self, channel: str, message: Message) -> None:
        self._deliver(channel, message)

    async def receive(self, channel: str) -> Message:
        return await self._channels[channel].get()

    async def group_add(self, group: str, channel: str) -> None:
        self._groups.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        if members := self._groups.pop(group, set()) - {channel}:
            self._groups[group] = members

    async def group_send(self, group: str, message: Message) -> None:
        self._deliver(group, message)

    async def count_workers(self, group: str) -> int:
        """Those that have a member of the group."""
        return int(group in self._groups)

    def _deliver(self, channel_or_group: str, message: Message) -> None:
        for channel in self._groups.get(channel_or_group, [channel_or_group]):
            if channel in self._channels:
                self._channels[channel].put_nowait(message)

    # What concerns other workers, of which there are none.

    async def group_send_elsewhere(self, group: str, message: Message) -> None:
        pass

    async def redis_command(self, *words: object) -> Any:
        pass

    async def find_alive(self, workers: Set[str]) -> set[str]:
        return set()
