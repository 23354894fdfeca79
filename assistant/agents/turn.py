"""An agent's work on one run: what it says, the tools that it uses, and the permissions that it asks for."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any, TypeVar

from acp import schema
from pydantic import BaseModel

from ..protocol import PermissionOption, Rewrite
from ..reply import EDITED, MAX_REPLY_CHARACTERS, Reply
from ..run import Run, RunFailed, ToolResult
from ..tools import MAX_CALLS, Steps, refusal
from ..unwrapping import new_text
from . import failures
from .tool_calls import ToolCall, detail_of, is_ours, shows_as_a_step, title_of

T = TypeVar("T")

# Reasoning models think in silence. Waiting for the writer or for one of our tools does not count.
SILENCE_SECONDS = 300
RUN_HAS_ENDED = refusal("The writer's request has ended. Stop until you are asked again.")
ENDINGS: dict[str, Any] = {"completed": "done", "failed": "failed"}


class Turn:
    def __init__(self, name: str, run: Run) -> None:
        self._name, self._run = name, run
        self._reply, self.steps = Reply(run), Steps(run)
        self._message_id: str | None = None
        self._last_message = ""
        self._calls: dict[str, ToolCall] = {}
        self._uses = self._characters = 0
        self._was_refused = False
        self._heard_at = time.monotonic()
        self._waits: set[asyncio.Task[Any]] = set()
        self._end: asyncio.Future[RunFailed] = asyncio.Future()

    async def follow(self, prompt: asyncio.Task[schema.PromptResponse]) -> str:
        """Gives `Done.text`. However it ends, the agent can do nothing more in this run."""
        endings: list[asyncio.Future[Any]] = [prompt, self._end]
        try:
            while not (prompt.done() or self._end.done()):
                left = SILENCE_SECONDS - (0 if self._waits else time.monotonic() - self._heard_at)
                if left <= 0:
                    raise self._failure(f"has been silent for {SILENCE_SECONDS // 60} minutes. Try again.")
                await asyncio.wait(endings, timeout=left, return_when=asyncio.FIRST_COMPLETED)
            if self._end.done():
                raise self._end.result()
            return self._text(prompt.result().stop_reason)
        finally:
            self._end.cancel()
            for wait in self._waits:
                wait.cancel()

    def hear(self, update: object) -> None:
        self._heard_at = time.monotonic()
        if self._end.done():
            return
        match update:
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                self._say(text, update.message_id)
            case schema.ToolCallStart():
                self._calls.pop(update.tool_call_id, None)
                self._end_message()
                self._show(self._note(update))
            case schema.ToolCallProgress() if update.tool_call_id in self._calls:
                self._show(self._note(update))

    async def use_tool(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        self._uses += 1
        if self._uses > MAX_CALLS:
            self._fail(self._failure(failures.TOO_MANY_STEPS))
        return await self._wait_for(self.steps.use(name, arguments)) or RUN_HAS_ENDED

    async def permit(
        self, about: schema.ToolCallUpdate, options: list[schema.PermissionOption]
    ) -> str | None:
        """The ID of the option that holds."""
        call = self._note(about)
        once = next((option.option_id for option in options if option.kind == "allow_once"), None)
        if self._end.done() or not options:
            return None
        if once and is_ours(call):
            return once
        choices = [
            PermissionOption(id=it.option_id, label=it.name, allows=it.kind.startswith("allow"))
            for it in options
        ]
        return await self._wait_for(self._ask(call, choices))

    async def _ask(self, call: ToolCall, choices: list[PermissionOption]) -> str:
        chosen = await self._run.ask(title_of(call), detail_of(call), choices)
        self._was_refused = any(choice.id == chosen and not choice.allows for choice in choices)
        return chosen

    async def _wait_for(self, work: Coroutine[Any, Any, T]) -> T | None:
        """None if the run ends first. The work is then cancelled, though another task asked for it."""
        self._waits.add(wait := asyncio.create_task(work))
        try:
            if self._end.done():
                return None
            await asyncio.wait([wait])
            return None if wait.cancelled() else wait.result()
        except RunFailed as failure:
            self._fail(failure)
            return None
        finally:
            wait.cancel()
            self._waits.remove(wait)
            self._heard_at = time.monotonic()

    def _say(self, text: str, message_id: str | None) -> None:
        if message_id != self._message_id:
            self._end_message()
        self._message_id = message_id
        self._characters += len(text)
        if self._characters > MAX_REPLY_CHARACTERS:
            return self._fail(self._failure("went on writing without an end, so it was stopped. Try again."))
        self._last_message += text
        self._was_refused = False
        self._reply.add(text)

    def _end_message(self) -> None:
        self._reply.end_paragraph()
        self._last_message = ""

    def _note(self, update: BaseModel) -> ToolCall:
        """An update leaves out what has not changed."""
        news = update.model_dump(mode="json", by_alias=True, exclude_none=True)
        known = self._calls.get(news["toolCallId"], {})
        call = known | news | {"_meta": known.get("_meta", {}) | news.get("_meta", {})}
        self._calls[news["toolCallId"]] = call
        if len(self._calls) > MAX_CALLS:
            self._fail(self._failure(failures.TOO_MANY_STEPS))
        return call

    def _show(self, call: ToolCall) -> None:
        if shows_as_a_step(call):
            self._run.step(call["toolCallId"], title_of(call), ENDINGS.get(call.get("status", ""), "running"))

    def _text(self, stop_reason: str) -> str:
        task = self._run.start.task
        if self._was_refused and not isinstance(task, Rewrite):
            # Some agents give up without a word when they are refused.
            self._end_message()
            self._reply.add("I have stopped there. What should I do instead?")
        elif problem := failures.UNFINISHED.get(stop_reason):
            raise self._failure(problem)
        elif self.steps.has_edited and not self._reply.text:
            self._reply.add(EDITED)
        # What came before a quick action's last message was about its work, or a warning of the program's.
        text = new_text(self._last_message, task) if isinstance(task, Rewrite) else self._reply.text
        if not text:
            raise self._failure("ended without a reply. Try again.")
        return text

    def _failure(self, problem: str) -> RunFailed:
        return RunFailed(f"{self._name} {problem}")

    def _fail(self, failure: RunFailed) -> None:
        if not self._end.done():
            self._end.set_result(failure)
