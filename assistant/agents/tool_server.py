"""Our tools over MCP, on a loopback port of their own, for one agent's sessions."""

import secrets
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import mcp_types as types
import uvicorn
from acp import schema
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from relay.calls.schemas import description_of
from relay.protocol.base import Tool

from ..run import ToolResult
from ..tools import ASSISTANT_TOOLS, schema_of
from .programs import TOOL_SERVER

CallTool = Callable[[str, dict[str, Any]], Awaitable[ToolResult]]
Context = ServerRequestContext[Any, Any]


class ToolServer:
    """Each session has a random key, which leads to that session's run and is good for nothing else."""

    def __init__(self) -> None:
        self._callers: dict[str, CallTool] = {}
        server = Server[Any](TOOL_SERVER, on_list_tools=self._list, on_call_tool=self._call)
        self._manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        options: dict[str, Any] = {"lifespan": "off", "ws": "none", "log_config": None, "access_log": False}
        config = uvicorn.Config(self._serve, interface="asgi3", timeout_graceful_shutdown=1, **options)
        config.load()
        # Its `serve` would take over the process's signals.
        server = uvicorn.Server(config)
        server.lifespan = config.lifespan_class(config)
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        async with self._manager.run():
            await server.startup([listener])
            try:
                yield
            finally:
                await server.shutdown()

    def admit(self, call_tool: CallTool) -> str:
        key = secrets.token_urlsafe(32)
        self._callers[key] = call_tool
        return key

    def revoke(self, key: str) -> None:
        self._callers.pop(key, None)

    def entry(self, key: str, speaks_http: bool) -> schema.HttpMcpServer | schema.McpServerStdio:
        """For `mcpServers`. The protocol requires stdio, but Copilot takes only HTTP."""
        if speaks_http:
            header = schema.HttpHeader(name="Authorization", value=f"Bearer {key}")
            return schema.HttpMcpServer(type="http", name=TOOL_SERVER, url=self.url, headers=[header])
        return schema.McpServerStdio(
            name=TOOL_SERVER,
            command=sys.executable,
            args=["-P", "-m", "tablacognita", "stdio", f"--url={self.url}"],
            env=[schema.EnvVariable(name="TABLACOGNITA_KEY", value=key)],
        )

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        call_tool = self._callers.get(request.headers.get("authorization", "").removeprefix("Bearer "))
        if call_tool and request.method == "POST":
            await self._manager.handle_request({**scope, "call_tool": call_tool}, receive, send)
        else:
            # Not 401, on which a client would begin to sign in with OAuth.
            await Response(status_code=405 if call_tool else 403)(scope, receive, send)

    async def _list(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listing(tool) for tool in ASSISTANT_TOOLS.values()])

    async def _call(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        assert context.request
        ok, text = await context.request.scope["call_tool"](params.name, params.arguments or {})
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=not ok)


def _listing(tool: type[Tool]) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.effect == "read", open_world_hint=False)
    return types.Tool(
        name=tool.name,
        description=description_of(tool),
        input_schema=schema_of(tool),
        annotations=hints,
        # Claude would otherwise spend a turn on searching for it.
        _meta={"anthropic/alwaysLoad": True},
    )
