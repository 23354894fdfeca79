"""What an agent is sent for a run."""

from .. import prompts
from ..protocol import Conversation, Rewrite, Start
from .programs import TOOL_SERVER

ONLY_OUR_TOOLS = f"""\
The documents are not in your working folder. Read and change them only with the tools of the MCP server \
{TOOL_SERVER}."""
NO_TOOLS = "Use no tools."


def instructions(start: Start) -> str:
    if isinstance(start.task, Rewrite):
        return f"{prompts.rewrite_instructions(start, start.task)}\n\n{NO_TOOLS}"
    return f"{prompts.conversation_instructions(start, start.task)}\n\n{ONLY_OUR_TOOLS}"


def history(task: Rewrite | Conversation) -> str:
    """For a session that has seen none of it."""
    earlier = task.turns[:-1] if isinstance(task, Conversation) else []
    turns = [prompts.tagged("writer" if turn.from_writer else "reply", turn.text) for turn in earlier]
    return "\n".join(["The conversation so far:", *turns]) if turns else ""


def request(task: Rewrite | Conversation) -> str:
    """Our words come first, as agents take a text that begins with a slash for one of their commands."""
    text = prompts.rewrite_request(task) if isinstance(task, Rewrite) else prompts.last_request(task)
    return f"The writer asks:\n\n{text}"
