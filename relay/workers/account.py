"""What a worker holds for an account that it serves. The account's group keeps it up to date."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from typing import Protocol

from django.conf import settings

from ..agents.agent import OpenRequest
from ..agents.last_read import LastReads
from ..agents.rate_limit import RateLimit
from ..agents.slot_cache import SlotCache
from ..agents.tokens import Bearer, Tokens
from ..common.background import repeat, spawn
from ..layer.local import LocalLayer
from ..protocol.errors import outcome_unknown
from ..protocol.frames import CLOSE_SESSION_TAKEN, CLOSE_SIGN_IN_CHANGED, Agents
from ..sockets.answers import Answerer
from ..sockets.outbox import Outbox
from .changes import ACCOUNT_CHANGED, account_group
from .presence import Presence, Tab
from .tab_requests import TabRequests

# Every change is announced. This catches a sign-in that simply ran out.
RECHECK_EVERY_SECONDS = 3600
# Longer than a slot lasts, so that its agent's last activity is recorded and a revocation frees it.
IDLE_SECONDS = 300
MAX_UNSENT_EVENTS = 50


class Socket(Protocol):
    outbox: Outbox

    def hang_up(self, code: int) -> None: ...
    async def signed_in_account(self) -> str | None: ...


class AccountState:
    def __init__(self, account_id: str, layer: LocalLayer, tokens: Tokens) -> None:
        self.id, self._layer, self._tokens = account_id, layer, tokens
        self._group = account_group(account_id)
        self.tell_all = partial(layer.group_send, self._group)
        self._tell_others = partial(layer.group_send_elsewhere, self._group)
        self.presence = Presence(layer, self._group, self._presence_changed)
        self.tab_requests = TabRequests(layer, self.presence)
        self.slots = SlotCache(account_id, self._slots_changed)
        self.last_reads = LastReads(account_id, self._tell_others)
        self.rate_limit = RateLimit(settings.RATE_LIMIT)
        self.answerer = Answerer(self.rate_limit)
        self.sockets: dict[Tab, Socket] = {}
        self.other_sockets: set[Socket] = set()
        """Those that take no calls, and end with their sign-in as a tab's does."""
        self.requests: set[OpenRequest] = set()
        self.used_at = self.changed_at = time.monotonic()
        # How each agent last signed in, so that a revoked one gives up its slot.
        self._bearers: dict[str, Bearer] = {}
        self._agents_shown: Agents | None = None
        self._recheck_at = time.monotonic() + RECHECK_EVERY_SECONDS
        self._upkeep: asyncio.Task[None] | None = None
        self.joined = spawn(self._join())

    # The account's group.

    async def _join(self) -> None:
        self._channel = await self._layer.new_channel()
        await self._layer.group_add(self._group, self._channel)
        self.changed_at = time.monotonic()  # Nothing that was announced before now was heard.
        self._listener = repeat(self._handle_message)
        await self.presence.reload()

    async def close(self) -> None:
        self._listener.cancel()
        await self._layer.group_discard(self._group, self._channel)
        self._layer.close_channel(self._channel)

    async def _handle_message(self) -> None:
        message = await self._layer.receive(self._channel)
        match message["type"]:
            case "account.changed":
                self.invalidate()
            case "layer.reconnected":  # Either side may have missed a change.
                self.invalidate()
                await self.presence.reload()
                await self.presence.publish()
                await self._tell_others(ACCOUNT_CHANGED)
            case "presence.changed" | "worker.lost":
                await self.presence.learn(message["worker"], message.get("entry"))
            case "slots.changed":
                self.slots.invalidate()
                self.start_upkeep()
            case "calls.spent":
                self.rate_limit.deduct(message["calls"])
            case "document.read":
                self.last_reads.learn(message["agent"], message["document"])
            case "agent.disconnected":
                cause = "The writer disconnected this agent: stop until you are asked again."
                self._end_requests(cause, lambda it: it.agent.id == message["agent"])
            case "request.cancelled":
                wanted, cause = (message["session"], message["id"]), "The client cancelled the call."
                self._end_requests(cause, lambda it: (it.agent.caller.session, str(it.request_id)) == wanted)
            case "tab.event":
                for events in self.presence.own_streams:
                    # The tab keeps every event for poll_context, so a client that does not read loses none.
                    if not events.full():
                        events.put_nowait(message["event"])

    # Agents.

    @contextlib.asynccontextmanager
    async def serving(self, request: OpenRequest, seconds: float | None) -> AsyncIterator[None]:
        """Raises the reason given to `request.end`, or TimeoutError after `seconds`."""
        self.requests.add(request)
        try:
            async with asyncio.timeout(seconds) as request.timeout:
                yield
        except TimeoutError as timeout:
            raise request.ended_by or timeout from None
        finally:
            request.timeout = None
            self.requests.remove(request)

    @contextlib.contextmanager
    def stream(self) -> Iterator[asyncio.Queue[str]]:
        events: asyncio.Queue[str] = asyncio.Queue(MAX_UNSENT_EVENTS)
        self.presence.own_streams.add(events)
        self.presence.publish()
        try:
            yield events
        finally:
            self.presence.own_streams.remove(events)
            self.presence.publish()

    async def admit(self, request: OpenRequest) -> None:
        if not request.agent.takes_slot:
            return
        await self.slots.admit(request.agent, request.bearer.origin)
        self._bearers[request.agent.id] = request.bearer

    async def disconnect_agent(self, agent_id: str) -> None:
        """Its calls end at once, even while the database cannot free its slot."""
        if agent_id in self.slots.held:
            self.slots.release([agent_id])
            self.start_upkeep()
            await self.tell_all({"type": "agent.disconnected", "agent": agent_id})

    def _end_requests(self, cause: str, chosen: Callable[[OpenRequest], bool]) -> None:
        for request in filter(chosen, self.requests):
            request.end(outcome_unknown(cause))

    def _slots_changed(self) -> None:
        self._show_agents()
        spawn(self._tell_others({"type": "slots.changed"}))

    # Tabs.

    def attach(self, tab: Tab, socket: Socket) -> None:
        self.sockets[tab] = socket
        self._agents_shown = None
        self._presence_changed()
        self.start_upkeep()

    def detach(self, tab: Tab) -> None:
        self.sockets.pop(tab, None)
        self.presence.own_tabs.remove(tab)
        self.presence.publish()

    def _presence_changed(self) -> None:
        for tab, socket in list(self.sockets.items()):
            if not self.presence.has(tab):
                socket.hang_up(CLOSE_SESSION_TAKEN)
        self.tab_requests.end_lost()
        self._show_agents()

    def _show_agents(self) -> None:
        agents = Agents(type="agents", agents=self.slots.agents(), listening=self.presence.has_listeners)
        if agents != self._agents_shown:
            self._agents_shown, frame = agents, agents.model_dump_json()
            for socket in list(self.sockets.values()):
                socket.outbox.send(frame)

    # Keeping up with the database. What fails stays due, and is tried again at the next tick.

    def is_idle(self) -> bool:
        if self.sockets or self.other_sockets or self.requests:
            self.used_at = time.monotonic()
        return time.monotonic() - self.used_at > IDLE_SECONDS and self.joined.done()

    def tick(self) -> None:
        self.start_upkeep()
        if self.presence.renew_at < time.monotonic():
            self.presence.publish()
        if calls := self.rate_limit.report():
            spawn(self._tell_others({"type": "calls.spent", "calls": calls}))

    def invalidate(self) -> None:
        """Its keys, sign-ins, plan and last reads are looked up again."""
        self.changed_at, self._recheck_at = time.monotonic(), 0
        self.last_reads.invalidate()
        self.slots.invalidate()
        self.start_upkeep()

    def start_upkeep(self) -> None:
        if not self._upkeep and self._is_upkeep_due():
            self._upkeep = spawn(self._run_upkeep())

    def _is_upkeep_due(self) -> bool:
        return self._recheck_at <= time.monotonic() or self.slots.is_due()

    async def _run_upkeep(self) -> None:
        try:
            async with self._tokens.upkeep_turn:
                while self._is_upkeep_due():
                    if self._recheck_at <= time.monotonic():
                        self._recheck_at = time.monotonic() + RECHECK_EVERY_SECONDS
                        await self._end_revoked()
                    await self.slots.refresh()
                    self._bearers = {it: self._bearers[it] for it in self._bearers.keys() & self.slots.held}
                    self.last_reads.keep_only(self.slots.held)
        except Exception:
            self._recheck_at = 0
            raise
        finally:
            self._upkeep = None

    async def _end_revoked(self) -> None:
        """Ends what rests on a credential or sign-in that is no longer valid."""
        bearers = {request.bearer for request in self.requests if request.agent.takes_slot}
        bearers.update(self._bearers.values())
        revoked = {bearer for bearer in bearers if not await self._tokens.credential(bearer)}
        self._end_requests("This agent's token was revoked, or has expired.", lambda it: it.bearer in revoked)
        if agents := [agent_id for agent_id, bearer in self._bearers.items() if bearer in revoked]:
            self.slots.release(agents)
        for socket in [*self.sockets.values(), *self.other_sockets]:
            if await socket.signed_in_account() != self.id:
                socket.hang_up(CLOSE_SIGN_IN_CHANGED)
