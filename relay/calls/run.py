"""The path of a call: limit, validate, admit, route, await."""

import logging
import re
import time
from functools import partial
from typing import Any

from ..agents.agent import OpenRequest
from ..protocol.base import Tool
from ..protocol.errors import ErrorCode, ToolError, outcome_unknown
from ..protocol.frames import PROTOCOL_VERSION, Call
from ..protocol.limits import CALL_TIMEOUT_SECONDS
from ..protocol.tools.discovery import GetCapabilities, ListSessions
from ..protocol.tools.together import PollContext
from ..workers.account import AccountState
from ..workers.presence import Tab
from ..workers.tab_requests import Outcome, new_request_id
from . import discovery, library
from .arguments import read_arguments
from .long_wait import wait_for_writer
from .routing import MAYBE_ASLEEP, Tabs

ERROR_CODE = re.compile(r'"code": ?"(\w+)"')
OUTDATED = {
    "editor": ("The tab", "reload it"),
    "extension": ("The companion extension", "download it again from the Account panel"),
}

logger = logging.getLogger("relay.calls")


async def run_tool(
    account: AccountState, request: OpenRequest, tool: type[Tool], arguments: dict[str, Any]
) -> Outcome:
    call_id, began = new_request_id(), time.time()
    try:
        async with account.serving(request, CALL_TIMEOUT_SECONDS):
            account.rate_limit.spend()
            call = read_arguments(tool, arguments)
            await account.admit(request)
            answer = partial(_answer, account, request, call_id)
            if isinstance(call, PollContext):
                outcome = await wait_for_writer(call, request, account.slots, answer)
            else:
                outcome = await answer(call, began + CALL_TIMEOUT_SECONDS)
    except ToolError as error:
        outcome = Outcome(False, error.as_json())
    except TimeoutError:
        cause = f"The tab did not answer in {CALL_TIMEOUT_SECONDS} s. {MAYBE_ASLEEP}"
        outcome = Outcome(False, outcome_unknown(cause, ErrorCode.RELAY_TIMEOUT).as_json())
    except Exception:
        logger.exception("call=%s failed", call_id)
        outcome = Outcome(False, outcome_unknown("The server failed.", ErrorCode.INTERNAL_ERROR).as_json())
    account.slots.note_activity(request.agent)
    ms = 1000 * (time.time() - began)
    fields = call_id, tool.name, account.id, request.agent.id, _code(outcome), ms
    logger.info("call=%s tool=%s account=%s agent=%s code=%s ms=%.1f", *fields)
    return outcome


async def _answer(
    account: AccountState, request: OpenRequest, call_id: str, call: Tool, deadline: float
) -> Outcome:
    tabs = Tabs(account, request)
    if call.name == GetCapabilities.name:
        capabilities = await discovery.get_capabilities(request.agent, account.slots, tabs)
        return Outcome(True, capabilities.model_dump_json())
    if call.name == ListSessions.name:
        return Outcome(True, (await discovery.list_sessions(tabs)).model_dump_json())

    async def ask(
        tab: Tab, call: Tool, request_id: str | None = None, last_read: str | None = None
    ) -> Outcome:
        _check_current(tab)
        frame = Call(
            type="call",
            id=request_id or new_request_id(),
            tool=call.name,
            arguments=call.model_dump(),
            caller=request.agent.caller,
            last_read=last_read,
            deadline=deadline * 1000,
        )
        return await account.tab_requests.ask(tab, frame)

    if call.target == "library":
        return await library.answer(call, await tabs.with_peers(await tabs.choose(call)), ask)
    last_read = await account.last_reads.of(request.agent.id)
    outcome = await ask(await tabs.choose(call), call, call_id, last_read)
    if outcome.read:
        await account.last_reads.record(request.agent.id, outcome.read)
    return outcome


def _check_current(tab: Tab) -> None:
    """A tab of another release would ignore the arguments that it does not know, and report success."""
    if tab.protocol != PROTOCOL_VERSION:
        subject, remedy = OUTDATED[tab.kind]
        message = f"{subject} runs another release, so nothing changed. Ask the writer to {remedy}."
        raise ToolError(ErrorCode.TAB_OUTDATED, message)


def _code(outcome: Outcome) -> str:
    """A tab wrote the error, so only a code that we know goes into the log."""
    if outcome.ok:
        return "OK"
    found = ERROR_CODE.search(outcome.text, 0, 100)
    return found[1] if found and found[1] in ErrorCode.__members__ else "UNKNOWN"
