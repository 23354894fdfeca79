"""A poll that waits for hours, so that a client's model takes no turn until the writer asks."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from ..agents.agent import OpenRequest
from ..agents.slot_cache import SlotCache
from ..common.background import repeat
from ..protocol.errors import ErrorCode, ToolError
from ..protocol.limits import CALL_TIMEOUT_SECONDS, SILENT_WAIT_SECONDS
from ..protocol.tools.together import PollContext
from ..workers.tab_requests import CONNECTION_LOST, Outcome

# What a call has beyond its wait.
MARGIN_SECONDS = CALL_TIMEOUT_SECONDS - SILENT_WAIT_SECONDS
KEEP_SLOT_EVERY_SECONDS = 30
LOOK_FOR_TAB_EVERY_SECONDS = 1
# How long a tab that the call names may be away while another is open.
RELOAD_SECONDS = 15
TAB_IS_AWAY = {
    ErrorCode.NO_EDITOR_CONNECTED,
    ErrorCode.SESSION_NOT_FOUND,
    ErrorCode.CALL_CANCELLED,
    ErrorCode.RELAY_UNAVAILABLE,
}

# Given the call and its deadline.
Ask = Callable[[PollContext, float], Awaitable[Outcome]]


async def wait_for_writer(call: PollContext, request: OpenRequest, slots: SlotCache, ask: Ask) -> Outcome:
    seconds = call.wait_seconds if request.hears_progress else min(call.wait_seconds, SILENT_WAIT_SECONDS)
    end = time.time() + seconds

    def poll(wait: float) -> Awaitable[Outcome]:
        deadline = time.time() + max(wait, SILENT_WAIT_SECONDS) + MARGIN_SECONDS
        return ask(call.model_copy(update={"wait_seconds": wait}), deadline)

    if seconds <= SILENT_WAIT_SECONDS:
        return await poll(seconds)

    async def keep_slot() -> None:
        slots.note_activity(request.agent)

    request.allow(seconds + MARGIN_SECONDS)
    keeper = repeat(keep_slot, KEEP_SLOT_EVERY_SECONDS)
    try:
        outcome, missing_since = await poll(seconds), None
        # A reload or a sleeping laptop must not end the wait. A request whose reply was lost comes again.
        while outcome == CONNECTION_LOST and end - time.time() > LOOK_FOR_TAB_EVERY_SECONDS:
            await asyncio.sleep(LOOK_FOR_TAB_EVERY_SECONDS)
            try:
                outcome, missing_since = await poll(max(0, end - time.time())), None
            except ToolError as error:
                # Once its tab has closed for good, the agent must hear of the others.
                others_are_open = error.code is ErrorCode.SESSION_NOT_FOUND
                missing_since = (missing_since or time.time()) if others_are_open else None
                has_closed = missing_since and time.time() - missing_since > RELOAD_SECONDS
                if has_closed or error.code not in TAB_IS_AWAY:
                    raise
        return outcome
    finally:
        keeper.cancel()
