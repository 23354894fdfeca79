"""What an agent reports of its tool calls: whether one is ours, and how to put it to the writer."""

import json
from typing import Any

from relay.stdio.messages import member

from .programs import TOOL_SERVER

# All that the agent has said of one call, under the protocol's own names.
ToolCall = dict[str, Any]

ACTIONS = {
    "read": "Read a file",
    "edit": "Change a file",
    "delete": "Delete a file",
    "move": "Move a file",
    "search": "Search",
    "execute": "Run a command",
    "fetch": "Use the web",
    "think": "Think",
    "switch_mode": "Switch its mode",
}
MAX_TITLE_CHARACTERS = 160


def is_ours(call: ToolCall) -> bool:
    """Goes by fields that the program fills in. A model can choose a title, a command and the arguments."""
    return (
        str(call.get("name")).startswith(f"mcp__{TOOL_SERVER}__")
        or member(call, "_meta", "gemini-cli", "mcp", "server_name") == TOOL_SERVER
        or (
            member(call, "_meta", "is_mcp_tool_call") is True
            and member(call, "rawInput", "server") == TOOL_SERVER
        )
    )


def shows_as_a_step(call: ToolCall) -> bool:
    """Our own tools report their steps themselves. At first, some programs only hint that one is ours."""
    names_our_server = TOOL_SERVER in call["toolCallId"] or TOOL_SERVER in call.get("title", "")
    seems_ours = names_our_server and call.get("kind", "other") == "other"
    return not (is_ours(call) or seems_ours)


def title_of(call: ToolCall) -> str:
    """Begins with our own words, so that no call can look like one of the editor's."""
    action = ACTIONS.get(call.get("kind", "other"), "Use one of its own tools")
    title = " ".join(call.get("title", "").split())
    if len(title) > MAX_TITLE_CHARACTERS:
        title = f"{title[:MAX_TITLE_CHARACTERS]}…"
    return f"{action}: {title}" if title else action


def detail_of(call: ToolCall) -> str | None:
    """Nothing is cut: the writer must be able to see all that they allow."""
    parts = [call["title"]] if len(call.get("title", "")) > MAX_TITLE_CHARACTERS else []
    if isinstance(arguments := call.get("rawInput"), dict) and arguments:
        parts += [f"{name}: {_plain(value)}" for name, value in arguments.items()]
    else:
        parts += [place["path"] for place in call.get("locations", [])]
        parts += [member(it, "content", "text") or it.get("newText") for it in call.get("content", [])]
    return "\n".join(filter(None, parts)) or None


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
