"""One agent program, from the first request until it has been idle, and the sessions that it keeps."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from acp import RequestError
from pydantic import ValidationError

from ..protocol import Conversation
from ..run import Run, RunFailed
from ..tools import EDITS_STAY
from . import failures, requests
from .connection import Connection, Session, connected
from .programs import Program
from .turn import Turn

T = TypeVar("T")

START_SECONDS = 60
# An agent that works on after a Stop is spending the writer's tokens.
CANCEL_SECONDS = 5
IDLE_SECONDS = 600
# Some agents keep a process for each session.
MAX_KEPT_SESSIONS = 3

logger = logging.getLogger(__name__)
_agents: dict[str, "Agent"] = {}
_tasks: set[asyncio.Task[Any]] = set()


def agent_of(program: Program) -> "Agent":
    """Starts it unless it runs."""
    if program.id not in _agents:
        _agents[program.id] = Agent(program)
    return _agents[program.id]


class Agent:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._kept: dict[str, Session] = {}
        self._runs = 0
        self._idle_timer: asyncio.TimerHandle | None = None
        self._connection: asyncio.Future[Connection | Exception] = asyncio.Future()
        self._is_ending = asyncio.Event()
        self._error_output = ""
        self._process_task = _background(self._run_process())

    async def answer(self, run: Run) -> str:
        turn = Turn(self._program.name, run)
        self._runs += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            return await self._prompt(run, turn)
        except (RunFailed, RequestError, ValidationError, OSError) as error:
            failure = await self._explain(error)
            edits = f" {EDITS_STAY}" if turn.steps.has_edited else ""
            raise RunFailed(failure.message + edits, failure.needs_setup) from None
        finally:
            self._runs -= 1
            if not self._runs:
                self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._end)

    async def _prompt(self, run: Run, turn: Turn) -> str:
        task = run.start.task
        session, prompt = self._session_for(run), None
        try:
            async with asyncio.timeout(START_SECONDS):
                if isinstance(connection := await asyncio.shield(self._connection), Exception):
                    raise connection
                history = "" if session.id else requests.history(task)
                if not session.id:
                    await self._open(connection, session, with_tools=isinstance(task, Conversation))
            # They name the document in view, which may be another by now.
            told, session.instructions = session.instructions, requests.instructions(run.start)
            parts = [
                "" if told == session.instructions else session.instructions,
                history,
                requests.request(task),
            ]
            session.turn = turn
            prompt = _background(connection.prompt(session, "\n\n".join(filter(None, parts))))
            text = await turn.follow(prompt)
        except BaseException:
            # What it still does could not be told from its work on the next request.
            self._close(session, prompt)
            raise
        finally:
            session.turn = None
        self._keep(session, run, text)
        return text

    async def _open(self, connection: Connection, session: Session, with_tools: bool) -> None:
        opening = _background(connection.open(session, with_tools))
        try:
            await asyncio.shield(opening)
        except asyncio.CancelledError:
            # The agent goes on opening it, and only its answer says which session to close.
            opening.add_done_callback(lambda _: self._close(session))
            raise

    def _session_for(self, run: Run) -> Session:
        task = run.start.task
        if isinstance(task, Conversation) and (kept := self._kept.pop(task.id, None)):
            if kept.leads_up_to(task):
                return kept
            self._close(kept)
        return Session()

    def _keep(self, session: Session, run: Run, reply: str) -> None:
        task = run.start.task
        if not isinstance(task, Conversation) or task.id in self._kept:
            return self._close(session)
        session.last_exchange = task.turns[-1].text, reply
        self._kept[task.id] = session
        if len(self._kept) > MAX_KEPT_SESSIONS:
            self._close(self._kept.pop(next(iter(self._kept))))

    def _close(self, session: Session, prompt: asyncio.Task[Any] | None = None) -> None:
        async def close(connection: Connection) -> None:
            try:
                async with asyncio.timeout(CANCEL_SECONDS):
                    await connection.close(session, prompt)
            except TimeoutError:
                self._end()

        if self._connection.done() and isinstance(connection := self._connection.result(), Connection):
            _background(close(connection))

    async def _explain(self, error: Exception) -> RunFailed:
        name = self._program.name
        if isinstance(error, RunFailed):
            return error
        if isinstance(error, RequestError):
            if error.code == failures.NOT_SIGNED_IN and self._runs == 1:
                self._end()  # Some read their sign-in only as they start.
            return failures.refusal(self._program, error)
        self._end()
        if isinstance(error, ValidationError):
            return RunFailed(f"{name} {failures.GIBBERISH}")
        await asyncio.wait([self._process_task])
        said = failures.quoted(self._error_output)
        if isinstance(error, TimeoutError):
            advice = f"Check that “{self._program.sign_in}” works in a terminal."
            return RunFailed(f"{name} did not answer within {START_SECONDS} s of starting{said}. {advice}")
        if isinstance(error, ConnectionError):
            return RunFailed(f"{name} quit before it had finished{said}. Try again.")
        return RunFailed(f"{name} could not be started{failures.quoted(str(error))}.", needs_setup=True)

    # The process.

    async def _run_process(self) -> None:
        failure: Exception = ConnectionError()
        try:
            async with connected(self._program) as connection:
                logger.info("started agent=%s", self._program.id)
                _background(self._initialize(connection))
                connection.process.ended.add_done_callback(lambda _: self._end())
                await self._is_ending.wait()
        except Exception as error:
            failure = error
        else:
            self._error_output = connection.process.error_output()
            logger.info("ended agent=%s", self._program.id)
        finally:
            self._end()
            self._resolve_connection(failure)

    async def _initialize(self, connection: Connection) -> None:
        try:
            await connection.initialize()
            self._resolve_connection(connection)
        except Exception as error:
            self._resolve_connection(error)
            self._end()

    def _resolve_connection(self, outcome: Connection | Exception) -> None:
        with suppress(asyncio.InvalidStateError):
            self._connection.set_result(outcome)

    def _end(self) -> None:
        """The next request starts the program anew."""
        if not self._is_ending.is_set():
            self._is_ending.set()
            del _agents[self._program.id]


def _background(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Its failure matters only to a run that still waits for it."""
    _tasks.add(task := asyncio.create_task(work))
    task.add_done_callback(_tasks.remove)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    return task
