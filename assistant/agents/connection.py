"""The protocol's two directions: what we ask of a running agent, and what it sends and asks in return."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, cast

import acp
from acp import schema

from ..protocol import Conversation
from ..run import RunFailed, ToolResult
from . import failures
from .process import Process, running
from .programs import Program
from .tool_server import ToolServer
from .turn import RUN_HAS_ENDED, Turn


@dataclass(eq=False)
class Session:
    id: str = ""
    key: str = field(default="", repr=False)
    """To our tools."""
    turn: Turn | None = None
    instructions: str = field(default="", repr=False)
    last_exchange: tuple[str, str] = field(default=("", ""), repr=False)

    def leads_up_to(self, task: Conversation) -> bool:
        """Whether nobody has spoken since. The tab drops old turns, and may put a quote before one."""
        earlier = task.turns[-3:-1]
        return len(earlier) == 2 and all(map(str.endswith, [it.text for it in earlier], self.last_exchange))

    async def use_tool(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        return await self.turn.use_tool(name, arguments) if self.turn else RUN_HAS_ENDED


class Client:
    """What the agent can call. With no other methods, files and terminals are refused."""

    def __init__(self) -> None:
        self.sessions: dict[str, Session] = {}

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        if turn := self._turn(session_id):
            turn.hear(update)

    async def request_permission(
        self,
        session_id: str,
        tool_call: schema.ToolCallUpdate,
        options: list[schema.PermissionOption],
        **_: Any,
    ) -> schema.RequestPermissionResponse:
        if (turn := self._turn(session_id)) and (chosen := await turn.permit(tool_call, options)):
            allowed = schema.AllowedOutcome(outcome="selected", option_id=chosen)
            return schema.RequestPermissionResponse(outcome=allowed)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    def _turn(self, session_id: str) -> Turn | None:
        session = self.sessions.get(session_id)
        return session.turn if session else None


class Connection:
    def __init__(self, program: Program, process: Process, tools: ToolServer) -> None:
        self._program, self.process, self._tools = program, process, tools
        self._client = Client()
        self.agent = acp.connect_to_agent(cast(acp.Client, self._client), process.input, process.output)

    async def initialize(self) -> None:
        no_files = schema.FileSystemCapabilities(read_text_file=False, write_text_file=False)
        hello = await self.agent.initialize(
            protocol_version=acp.PROTOCOL_VERSION,
            client_capabilities=schema.ClientCapabilities(fs=no_files, terminal=False),
            client_info=schema.Implementation(name="tablacognita", version=version("tablacognita")),
        )
        if hello.protocol_version != acp.PROTOCOL_VERSION:
            raise RunFailed(f"{self._program.name} {failures.GIBBERISH}")
        able = hello.agent_capabilities or schema.AgentCapabilities()
        self._speaks_http = bool(able.mcp_capabilities and able.mcp_capabilities.http)
        self._closes_sessions = bool(able.session_capabilities and able.session_capabilities.close)

    async def open(self, session: Session, with_tools: bool) -> None:
        session.key = self._tools.admit(session.use_tool)
        opened = await self.agent.new_session(
            cwd=str(self.process.folder),
            mcp_servers=[self._tools.entry(session.key, self._speaks_http)] if with_tools else [],
            **self._program.session_options,
        )
        session.id = opened.session_id
        self._client.sessions[session.id] = session
        if (mode := self._program.mode) and not (opened.modes and opened.modes.current_mode_id == mode):
            await self.agent.set_session_mode(session_id=session.id, mode_id=mode)

    async def prompt(self, session: Session, text: str) -> schema.PromptResponse:
        return await self.agent.prompt(
            session_id=session.id, prompt=[schema.TextContentBlock(type="text", text=text)]
        )

    async def close(self, session: Session, prompt: asyncio.Task[Any] | None) -> None:
        """Returns once the agent has given up `prompt`."""
        self._tools.revoke(session.key)
        if not self._client.sessions.pop(session.id, None):
            return
        if prompt and not prompt.done():
            await self.agent.cancel(session_id=session.id)
            await asyncio.wait([prompt])
        if self._closes_sessions:
            await self.agent.close_session(session_id=session.id)


@asynccontextmanager
async def connected(program: Program) -> AsyncIterator[Connection]:
    tools = ToolServer()
    async with running(program) as process, tools.serving():
        connection = Connection(program, process, tools)
        try:
            yield connection
        finally:
            await connection.agent.close()
