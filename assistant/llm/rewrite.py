"""A quick action: one request, without tools, whose reply is the new text."""

from pydantic_ai.messages import ModelRequest, SystemPromptPart, UserPromptPart

from .. import prompts
from ..protocol import Rewrite
from ..run import Run, RunFailed
from ..unwrapping import new_text
from . import failures
from .session import Session

# A small model can repeat itself for ever. No rewriting needs more than this.
MAX_GROWTH = 5
MAX_ADDED_CHARACTERS = 20_000


async def rewrite(session: Session, run: Run, task: Rewrite) -> str:
    instructions = prompts.rewrite_instructions(run.start, task)
    request = ModelRequest([SystemPromptPart(instructions), UserPromptPart(prompts.rewrite_request(task))])
    most = MAX_GROWTH * len(task.passage.text) + MAX_ADDED_CHARACTERS
    response = await session.reply([request], run.stream, max_characters=most)
    if not (text := new_text(response.text or "", task)):
        raise RunFailed(failures.EMPTY)
    return text
