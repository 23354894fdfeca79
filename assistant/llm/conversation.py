"""A chat or a comment thread: the model reads and edits through the tools until it has its reply."""

from collections import Counter
from functools import cache
from typing import Any

import orjson
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.tools import ToolDefinition

from relay.calls.schemas import description_of

from .. import prompts
from ..protocol import Conversation
from ..reply import EDITED, Reply
from ..run import Run, RunFailed, ToolResult
from ..tools import ASSISTANT_TOOLS, MAX_CALLS, Steps, refusal, schema_of
from . import failures
from .session import NoTools, Session

MAX_REQUESTS = 25
# Of one call with one result.
MAX_REPEATS = 3
# A model without tools is usually a small one, with room for a few thousand tokens.
MAX_SHOWN_CHARACTERS = 8000
CANNOT_EDIT = "This model can't use the editor's tools, so it can't edit. Quick actions still work with it."


@cache
def tool_definitions() -> list[ToolDefinition]:
    return [
        ToolDefinition(
            name=name, description=description_of(tool), parameters_json_schema=schema_of(tool), strict=False
        )
        for name, tool in ASSISTANT_TOOLS.items()
    ]


async def converse(session: Session, run: Run, task: Conversation, steps: Steps) -> str:
    reply = Reply(run)
    try:
        await _work(session, run, task, reply, steps)
    except NoTools:
        await _answer_without_tools(session, run, task, reply)
    return reply.text


async def _work(session: Session, run: Run, task: Conversation, reply: Reply, steps: Steps) -> None:
    messages = _messages(prompts.conversation_instructions(run.start, task), task, prompts.last_request(task))
    made: Counter[tuple[str, str, str]] = Counter()
    for _ in range(MAX_REQUESTS):
        response = await session.reply(messages, reply.add, tool_definitions())
        reply.end_paragraph()
        if not response.tool_calls:
            if not (response.text or "").strip():
                if not steps.has_edited:
                    raise RunFailed(failures.EMPTY)
                reply.add(EDITED)
            return
        if made.total() + len(response.tool_calls) > MAX_CALLS:
            break
        results = []
        for call in response.tool_calls:
            result = await _use(steps, call)
            made[key := (call.tool_name, str(call.args), result.text)] += 1
            if made[key] >= MAX_REPEATS:
                raise RunFailed("The model kept repeating a step, so it was stopped. Reword the request.")
            results.append(ToolReturnPart(call.tool_name, result.text, tool_call_id=call.tool_call_id))
        messages += [response, ModelRequest(results)]
    raise RunFailed("The model took too many steps, so it was stopped. Ask for less at a time.")


async def _use(steps: Steps, call: ToolCallPart) -> ToolResult:
    arguments: Any = call.args or {}
    try:
        arguments = orjson.loads(arguments) if isinstance(arguments, str) else arguments
    except orjson.JSONDecodeError:
        arguments = None
    if not isinstance(arguments, dict):
        return refusal("The arguments are not a whole JSON object. Nothing changed: call again.")
    return await steps.use(call.tool_name, arguments)


async def _answer_without_tools(session: Session, run: Run, task: Conversation, reply: Reply) -> None:
    request = prompts.last_request(task)
    if not task.passage:
        request = f"{await _document(run)}\n\n{request}"
    instructions = prompts.with_style_notes(prompts.WITHOUT_TOOLS, run.start)
    await session.reply(_messages(instructions, task, request), reply.add)
    if not reply.text:
        raise RunFailed(failures.EMPTY)
    reply.end_paragraph()
    reply.add(f"*{CANNOT_EDIT}*")


async def _document(run: Run) -> str:
    result = await Steps(run).use("read_document", {})
    if not result.ok:
        raise RunFailed("The document could not be read. Select a passage, and ask about that.")
    text = orjson.loads(result.text)["content"]
    name = "document" if len(text) <= MAX_SHOWN_CHARACTERS else "start_of_document"
    return prompts.tagged(name, text[:MAX_SHOWN_CHARACTERS])


def _messages(instructions: str, task: Conversation, request: str) -> list[ModelMessage]:
    """Many models insist that the writer begins and that the two take turns, so others are joined."""
    turns: list[tuple[bool, str]] = []
    for from_writer, text in [*((it.from_writer, it.text) for it in task.turns[:-1]), (True, request)]:
        if not text.strip():
            continue
        if not (turns or from_writer):
            from_writer, text = True, prompts.tagged("earlier_comment", text)
        if turns and turns[-1][0] == from_writer:
            text = f"{turns.pop()[1]}\n\n{text}"
        turns.append((from_writer, text))
    return [
        ModelRequest([SystemPromptPart(instructions)]),
        *(
            ModelRequest([UserPromptPart(text)]) if from_writer else ModelResponse([TextPart(text)])
            for from_writer, text in turns
        ),
    ]
