"""What the SDK's server offers: the tools, a prompt, and a resource whose updates are the events."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, cast

import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.shared.subscriptions import SUBSCRIPTION_ID_META_KEY

from ..agents.agent import OpenRequest
from ..calls.run import run_tool
from ..calls.schemas import description_of, input_schema
from ..protocol.base import Tool
from ..protocol.tools import TOOLS
from ..workers.account import AccountState
from .exchange import Exchange
from .guidance import CO_WRITE, INSTRUCTIONS
from .push import EVENTS_URI, push_events

# What the endpoint passes through the SDK to a handler.
Served = tuple[AccountState, OpenRequest, Exchange]
Context = ServerRequestContext[Any, Any]

PROMPT = types.Prompt(
    name="co-write",
    title="Write with me",
    description="Wait for requests sent from the editor, act on each, reply, and wait again.",
)
EVENTS = types.Resource(
    uri=EVENTS_URI,
    name="events",
    description="Updated whenever something happens in the writer's tab. poll_context takes the events.",
    mime_type="text/plain",
)


def listing(tool: type[Tool]) -> types.Tool:
    # Revision 2025-03-26 has a title among the annotations only.
    hints = types.ToolAnnotations(
        title=tool.title, read_only_hint=tool.effect == "read", open_world_hint=tool.reaches_the_web
    )
    if tool.effect != "read":
        hints.destructive_hint, hints.idempotent_hint = tool.effect == "destructive", tool.idempotent
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=description_of(tool),
        input_schema=input_schema(tool),
        annotations=hints,
    )


def always(result: types.Result) -> Callable[[Context, Any], Awaitable[Any]]:
    async def handle(context: Context, params: object) -> types.Result:
        return result

    return handle


async def call_tool(context: Context, params: types.CallToolRequestParams) -> Any:
    if not (tool := TOOLS.get(params.name)):
        raise MCPError(types.INVALID_PARAMS, f"Unknown tool. The tools are {', '.join(TOOLS)}.")
    account, request, exchange = cast(Served, context.request)
    token = (params.meta or {}).get("progress_token")
    if token is not None and exchange.takes_stream:
        request.hears_progress = True
        exchange.progress_tokens.append(token)
    ok, text, _read = await run_tool(account, request, tool, params.arguments or {})
    # The SDK validates this in any case, and would first turn a CallToolResult into it.
    return {"content": [{"type": "text", "text": text}], "isError": not ok, "resultType": "complete"}


async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if params.name != PROMPT.name:
        raise MCPError(types.INVALID_PARAMS, f"Unknown prompt. The only one is {PROMPT.name}.")
    message = types.PromptMessage(role="user", content=types.TextContent(text=CO_WRITE))
    return types.GetPromptResult(description=PROMPT.description, messages=[message])


async def read_resource(
    context: Context, params: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    if params.uri != EVENTS_URI:
        raise MCPError(types.INVALID_PARAMS, f"Unknown resource. The only one is {EVENTS_URI}.")
    text = "Events wait in the writer's tab, not on this server. Call poll_context to take them."
    contents = types.TextResourceContents(uri=EVENTS_URI, mime_type="text/plain", text=text)
    return types.ReadResourceResult(contents=[contents])


async def listen(
    context: Context, params: types.SubscriptionsListenRequestParams
) -> types.SubscriptionsListenResult:
    meta = {SUBSCRIPTION_ID_META_KEY: context.request_id}
    wanted = EVENTS_URI in (params.notifications.resource_subscriptions or ())
    await push_events(*cast(Served, context.request), meta, wanted)
    return types.SubscriptionsListenResult(_meta=meta)


class FixedServer(Server[Any]):
    """The SDK assumes that a server with subscriptions has lists that change."""

    def get_capabilities(self, *args: Any, **kwargs: Any) -> types.ServerCapabilities:
        return types.ServerCapabilities(
            tools=types.ToolsCapability(list_changed=False),
            prompts=types.PromptsCapability(list_changed=False),
            resources=types.ResourcesCapability(list_changed=False, subscribe=True),
        )


def build_server() -> Server[Any]:
    server = FixedServer(
        "tablacognita",
        title="TablaCognita",
        version=version("tablacognita"),
        instructions=INSTRUCTIONS,
        on_list_tools=always(types.ListToolsResult(tools=[listing(tool) for tool in TOOLS.values()])),
        on_call_tool=call_tool,
        on_list_prompts=always(types.ListPromptsResult(prompts=[PROMPT])),
        on_get_prompt=get_prompt,
        on_list_resources=always(types.ListResourcesResult(resources=[EVENTS])),
        on_list_resource_templates=always(types.ListResourceTemplatesResult(resource_templates=[])),
        on_read_resource=read_resource,
        # No worker holds a session, so for an older client it is opening the GET stream that subscribes.
        on_subscribe_resource=always(types.EmptyResult()),
        on_unsubscribe_resource=always(types.EmptyResult()),
        on_subscriptions_listen=listen,
    )
    server.middleware.clear()  # Tracing, which nothing here collects.
    return server
