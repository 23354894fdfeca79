"""Agents that append numbered lines without pause, and remember what they were told of each."""

import asyncio
import contextlib
import itertools
import re
from collections import Counter

import httpx2

from .wire import LEGACY, MODERN, WireAgent

OUTCOME_UNKNOWN = {"CONNECTION_LOST", "RELAY_TIMEOUT", "NO_RESPONSE"}


class Ledger:
    def __init__(self, url, key, marker):
        self.url, self.key, self.marker = url, key, marker
        self.codes = {}
        self._numbers = itertools.count()
        self._stopping = False

    async def run(self):
        await asyncio.gather(*(self._keep_appending(version) for version in (LEGACY, MODERN)))

    def stop(self):
        self._stopping = True

    def count(self, *codes):
        return sum(code in codes for code in list(self.codes.values()))

    def check(self, text):
        """Acknowledged lines are there once, refused ones never, and the rest at most once."""
        found = Counter(map(int, re.findall(rf"^{self.marker} line (\d+)$", text, re.MULTILINE)))
        assert found.keys() <= self.codes.keys()
        for number, code in self.codes.items():
            allowed = [1] if code == "OK" else [0, 1] if code in OUTCOME_UNKNOWN else [0]
            assert found[number] in allowed, f"line {number} got {code}, and is there {found[number]} times"
        assert not self.count("INTERNAL_ERROR")

    async def _keep_appending(self, version):
        agent = await WireAgent(self.url, self.key, f"appender {version}", version).initialize()
        async with contextlib.aclosing(agent.http):
            while not self._stopping:
                number = next(self._numbers)
                self.codes[number] = await self._append(agent, f"{self.marker} line {number}")
                await asyncio.sleep(0.005 if self.codes[number] == "OK" else 0.05)

    @staticmethod
    async def _append(agent, text):
        try:
            return await agent.code("append", text=text)
        except (httpx2.NetworkError, httpx2.RemoteProtocolError):
            return "NO_RESPONSE"
