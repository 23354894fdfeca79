"""The tools that the assistant is given, and how the writer is told of their use. Django is not imported."""

import secrets
from collections.abc import Iterable
from typing import Any

import orjson

from relay.calls.schemas import Schema, input_schema
from relay.protocol.base import Tool
from relay.protocol.errors import ErrorCode, ToolError
from relay.protocol.tools import TOOLS

from .run import Run, RunFailed, ToolResult

# Each tool's step. `{section}` and `{document}` are what the call names, or "a section" and "the document".
TITLES = {
    "get_structure": "Reading the outline of {document}",
    "get_section": "Reading {section}",
    "search_document": "Searching for “{query}”",
    "read_document": "Reading {document}",
    "replace_text": "Changing “{search}”",
    "replace_section": "Rewriting {section}",
    "insert_after": "Adding to {section}",
    "append": "Adding to the end of {document}",
    "move_section": "Moving {section}",
    "delete_section": "Deleting {section}",
    "apply_edits": "Making several edits",
    "list_documents": "Listing the documents",
    "create_document": "Creating {path}",
    "add_comment": "Adding a comment",
    "list_comments": "Reading the comments",
}
ASSISTANT_TOOLS = {name: TOOLS[name] for name in TITLES}
MAX_CALLS = 100
# Fields of a result.
FOR_MCP_CLIENTS = ("style_notes", "pending_requests")
MAX_QUOTED_CHARACTERS = 40
EDITS_STAY = "The edits that it had finished are in the document, for you to keep or revert."
TAB_GONE = "The editor lost its connection to the server. Try again once it is back."
# No retry of the model's can get past these.
ENDS_THE_RUN = {
    "AGENTS_PAUSED": "Agents are paused in this tab. Resume them, and try again.",
    "NO_EDITOR_CONNECTED": TAB_GONE,
    "SESSION_NOT_FOUND": TAB_GONE,
    "TAB_OUTDATED": "This tab runs another release than the server. Reload it, and try again.",
}


class Steps:
    """A run's uses of the tools, each shown to the writer."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._headings: dict[str, str] = {}
        self.has_edited = False

    async def use(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        """Raises RunFailed if the tab can take no calls."""
        if not (tool := ASSISTANT_TOOLS.get(name)):
            return unknown_tool(ASSISTANT_TOOLS)
        step = secrets.token_hex(4)
        edits = tool.effect != "read" and name != "add_comment" and not arguments.get("dry_run")
        self._run.step(step, self._title(name, arguments), "running", edits)
        result = await self._run.call(name, arguments)
        body = orjson.loads(result.text)
        self._learn_headings(body)
        self.has_edited |= edits and result.ok
        self._run.step(step, self._title(name, arguments), "done" if result.ok else "failed", edits)
        if not result.ok and (message := ENDS_THE_RUN.get(body["error"]["code"])):
            raise RunFailed(message)
        # The run was given the style notes at its start, and can't take other requests.
        needed = {field: it for field, it in body.items() if field not in FOR_MCP_CLIENTS}
        return ToolResult(result.ok, orjson.dumps(needed).decode())

    def _title(self, name: str, arguments: dict[str, Any]) -> str:
        given = {field: _short(value) for field, value in arguments.items() if isinstance(value, str)}
        section, document = given.get("section", ""), given.get("document", "")
        if section.startswith("sec_"):
            section = self._headings.get(section, "")
        return TITLES[name].format(
            section=section or "a section",
            document=document or "the document",
            path=given.get("path") or "a document",
            query=given.get("query", ""),
            search=given.get("search", ""),
        )

    def _learn_headings(self, body: dict[str, Any]) -> None:
        """Models name sections by ID, which means nothing to the writer."""
        for place in [body, *(it for value in body.values() if isinstance(value, list) for it in value)]:
            if isinstance(place, dict) and place.get("heading"):
                self._headings[place.get("section_id") or place.get("id", "")] = _short(place["heading"])


def schema_of(tool: type[Tool]) -> Schema:
    """A run has its tab, so the argument that chooses one is left out."""
    return _without_tab(input_schema(tool))


def _without_tab(schema: Schema) -> Schema:
    return {
        name: _without_tab(value) if isinstance(value, dict) else value
        for name, value in schema.items()
        if name != "editor_session"
    }


def unknown_tool(names: Iterable[str]) -> ToolResult:
    return refusal(f"Unknown tool. The tools are {', '.join(names)}.")


def refusal(message: str) -> ToolResult:
    return ToolResult(False, ToolError(ErrorCode.INVALID_REQUEST, message).as_json())


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_QUOTED_CHARACTERS else f"{line[: MAX_QUOTED_CHARACTERS - 1].rstrip()}…"
