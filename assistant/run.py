"""What an answerer is given, and what it gives back. Django is not imported, so it can run anywhere."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from .protocol import Failed, PermissionOption, Start, Step, Streamed


class ToolResult(NamedTuple):
    ok: bool
    text: str
    """JSON: the tool's result, or `{"error": ...}`."""


class RunFailed(Exception):
    """Ends a run with `Failed`."""

    def __init__(self, message: str, needs_setup: bool = False) -> None:
        # The message may quote a provider, so it stays out of what a traceback prints.
        super().__init__()
        self.message, self.needs_setup = message, needs_setup

    def as_frame(self, run_id: str) -> Failed:
        return Failed(type="failed", id=run_id, message=self.message, needs_setup=self.needs_setup)


@dataclass(frozen=True)
class Run:
    start: Start
    send: Callable[[Streamed | Step], None]
    """Whoever runs the answerer sends `Started`, and `Done` or `Failed`."""
    ask: Callable[[str, str | None, list[PermissionOption]], Awaitable[str]]
    """Puts a title, a detail and options to the writer, and gives the ID of the one chosen."""
    call: Callable[[str, dict[str, Any]], Awaitable[ToolResult]]
    """Calls any tool by name, in the run's tab and document. `tools.Steps` also shows it as a step."""

    def stream(self, text: str) -> None:
        self.send(Streamed(type="streamed", id=self.start.id, text=text))

    def step(
        self, step: str, title: str, status: Literal["running", "done", "failed"], edits: bool = False
    ) -> None:
        self.send(Step(type="step", id=self.start.id, step=step, title=title, status=status, edits=edits))


Answerer = Callable[[Run], Awaitable[str]]
"""Gives `Done.text`, or raises `RunFailed`. Stop and a closed socket cancel it."""
