"""One worker's copy of an account's slots, which answers a warm call without the database."""

import asyncio
import time
from collections.abc import Callable, Collection

from billing.plans import FREE, upgrade_advice

from ..common.background import query
from ..models import Slot
from ..protocol.errors import ErrorCode, ToolError
from ..protocol.frames import ConnectedAgent
from . import slots
from .agent import Agent

RECORD_EVERY_SECONDS = 15


class SlotCache:
    def __init__(self, account_id: str, on_change: Callable[[], None]) -> None:
        self.account_id, self._on_change = account_id, on_change
        self.plan = FREE
        self.held: dict[str, Slot] = {}
        self._activity: dict[str, float] = {}
        self._leaving: set[str] = set()
        self._settled_at = 0.0
        self._changes, self._changes_seen = 1, 0
        self._lock = asyncio.Lock()

    async def admit(self, agent: Agent, origin: str) -> None:
        if not self._surely_holds(agent):
            async with self._lock:
                if not self._surely_holds(agent):
                    await self._settle(claim=agent)
            if agent.id not in self.held:
                raise self._full(origin)
        self.note_activity(agent)

    def note_activity(self, agent: Agent) -> None:
        if agent.takes_slot:
            self._activity[agent.id] = time.time()

    def release(self, agent_ids: Collection[str]) -> None:
        """Frees these agents' slots when the database is next reached."""
        self._leaving.update(agent_ids)
        self.invalidate()

    async def refresh(self) -> None:
        async with self._lock:
            await self._settle()

    def invalidate(self) -> None:
        """The plan or the slots changed elsewhere, so the next call waits to learn how."""
        self._changes += 1

    def is_due(self) -> bool:
        """Whether there is a change to learn, activity to record, or a slot that seems to have lapsed."""
        now = time.time()
        if self._changes != self._changes_seen:
            return True
        if self._activity and now - self._settled_at > RECORD_EVERY_SECONDS:
            return True
        return any(slots.lapses_at(slot) <= now for slot in self.held.values())

    def agents(self) -> list[ConnectedAgent]:
        return [
            ConnectedAgent(id=slot.agent_id, name=slot.name, credential=slot.credential_label)
            for slot in self.held.values()
        ]

    def _surely_holds(self, agent: Agent) -> bool:
        # The margin lets this call's activity be recorded before another worker could think the slot idle.
        slot = self.held.get(agent.id) if self._changes == self._changes_seen else None
        return slot is not None and slots.lapses_at(slot) - time.time() > slots.IDLE_SECONDS / 4

    async def _settle(self, claim: Agent | None = None) -> None:
        activity, leaving = dict(self._activity), set(self._leaving)
        before, changes = self.held.keys(), self._changes
        try:
            self.plan, held = await query(slots.settle, self.account_id, activity, claim, leaving)
        except asyncio.CancelledError:
            self.invalidate()  # The transaction goes on without its caller, and may take a slot.
            raise
        self._leaving -= leaving
        self.held = {slot.agent_id: slot for slot in held}
        self._activity = dict(self._activity.items() - activity.items())
        self._settled_at, self._changes_seen = time.time(), changes
        if before != self.held.keys():
            self._on_change()

    def _full(self, origin: str) -> ToolError:
        holders = ", ".join(f"{slot.name} ({slot.credential_label})" for slot in self.held.values())
        message = (
            f"Every agent slot of this plan ({self.plan.max_agents}) is held, by {holders}. One comes free "
            "after two idle minutes, or when the writer presses Disconnect in the Account panel."
        )
        return ToolError(
            ErrorCode.AGENT_LIMIT_REACHED,
            f"{message} {upgrade_advice(origin)}" if self.plan == FREE else message,
            max_agents=self.plan.max_agents,
            agents=[agent.model_dump() for agent in self.agents()],
        )
