"""Takes a run's tool calls through the relay, as any agent's go, to the run's own tab and document."""

from dataclasses import replace
from typing import Any

from accounts.credentials import Credential
from relay.agents.agent import Agent, OpenRequest, identify
from relay.agents.tokens import Bearer
from relay.calls.run import run_tool
from relay.protocol.base import DocumentTool, TabTool, Tool
from relay.protocol.tools import TOOLS
from relay.workers.account import AccountState

from .protocol import Conversation, Start
from .run import ToolResult
from .tools import unknown_tool


def agent_for(account_id: str, name: str, start: Start) -> Agent:
    """The same in every run, so that what it has read lasts. Each conversation is a window of it."""
    window = start.task.id if isinstance(start.task, Conversation) else ""
    return replace(identify(Credential("assistant", account_id, "Assistant"), name, window), takes_slot=False)


async def call_tool(
    account: AccountState, origin: str, agent: Agent, start: Start, name: str, arguments: dict[str, Any]
) -> ToolResult:
    if not (tool := TOOLS.get(name)):
        return unknown_tool(TOOLS)
    request = OpenRequest(agent, Bearer("", origin), None)
    outcome = await run_tool(account, request, tool, _pinned(tool, arguments, start))
    return ToolResult(outcome.ok, outcome.text)


def _pinned(tool: type[Tool], arguments: dict[str, Any], start: Start) -> dict[str, Any]:
    pinned = dict(arguments)
    if issubclass(tool, TabTool):
        pinned["editor_session"] = start.editor_session
    # Even with a section's ID: one that is made up would send the call to the document in view.
    if issubclass(tool, DocumentTool) and not arguments.get("document"):
        pinned["document"] = start.document
    return pinned
