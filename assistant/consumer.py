"""The socket at `/ws/assistant`: it says what is offered, and holds the tab's runs."""

import asyncio
import logging
import secrets
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated

from django.conf import settings
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from relay.common.background import spawn
from relay.layer.local import Message
from relay.protocol.errors import ErrorCode, ToolError
from relay.sockets.signed_in import SignedInSocket, faults_of
from relay.workers.worker import Worker

from . import bridge, llm, own_model
from .choice import Choice, assistant_group
from .offers import gather_choices
from .protocol import (
    AssistantHello,
    Done,
    Failed,
    FromAssistant,
    ListModels,
    Models,
    Offers,
    OwnModel,
    Permission,
    PermissionOption,
    Permit,
    Start,
    Started,
    Stop,
    ToAssistant,
    Warm,
)
from .run import Answerer, Run, RunFailed

# About 250,000 tokens, which few models can take.
MAX_FRAME_CHARACTERS = 1_000_000
# For an account, on one worker.
MAX_RUNS = 4
CLOSE_BAD_FRAME = 4400
TOO_FAST = "This account is making too many requests. Try again in a moment."
TOO_LONG = "This is too much text to send. Select less, or start a new chat."

logger = logging.getLogger(__name__)
Frame = Annotated[ToAssistant, Field(discriminator="type")]
FRAME: TypeAdapter[Frame] = TypeAdapter(Frame)
_runs_of_account: Counter[str] = Counter()


class Identified(BaseModel):
    """Enough of a faulty frame to say which run has failed."""

    id: str = Field(max_length=64)


class AssistantConsumer(SignedInSocket):
    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._choices: dict[str, Choice] = {}
        self._offers: Offers | None = None
        self._joined = asyncio.Event()
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._questions: dict[tuple[str, str], tuple[set[str], asyncio.Future[str]]] = {}

    # The socket.

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        # A frame that follows hello at once waits for the sign-in.
        if self.has_said_hello:
            await self._joined.wait()
        if not self.outbox.is_open:
            return
        text = text_data or ""
        if len(text) > MAX_FRAME_CHARACTERS:
            return self._refuse(text, TOO_LONG)
        try:
            frame = FRAME.validate_json(text)
        except ValidationError as error:
            return self._refuse(text, f"The server can't read this request ({faults_of(error)}).")
        if isinstance(frame, AssistantHello) == self.has_said_hello:
            return self.hang_up(CLOSE_BAD_FRAME)
        self._handle(frame)

    def leave(self) -> None:
        self._joined.set()
        for run_id in list(self._runs):
            self._stop(run_id)
        if hasattr(self, "account"):
            self.account.other_sockets.discard(self)

    def _handle(self, frame: ToAssistant) -> None:
        match frame:
            case AssistantHello():
                self.greet(frame.key, frame.account_id, self._join)
            case Warm():
                with suppress(ToolError):  # Over the rate limit, it is simply left out.
                    self._warm(frame)
            case ListModels():
                self._begin(frame.id, partial(_list_models, frame))
            case Start():
                self._begin(frame.id, partial(self._answer, frame))
            case Stop():
                self._stop(frame.id)
            case Permit():
                options, answer = self._questions.get((frame.id, frame.question), ((), None))
                if answer and not answer.done() and frame.option in options:
                    answer.set_result(frame.option)

    def _warm(self, frame: Warm) -> None:
        self.account.rate_limit.spend()
        if frame.provider or settings.ASSISTANT_MODEL:
            llm.warm(frame.provider or settings.ASSISTANT_PROVIDER)
        # Nothing announces a new day's allowance, or an agent that has just been installed.
        spawn(self.channel_layer.send(self.channel_name, {"type": "offers.changed"}))

    def _refuse(self, text: str, message: str) -> None:
        if not self.has_said_hello:
            return self.hang_up(CLOSE_BAD_FRAME)
        try:
            run_id = Identified.model_validate_json(text).id
        except ValidationError:
            return self.hang_up(CLOSE_BAD_FRAME)
        self._stop(run_id)
        self._send(Failed(type="failed", id=run_id, message=message))

    def _send(self, frame: FromAssistant) -> None:
        self.outbox.send(frame.model_dump_json())

    # What is offered.

    async def _join(self) -> None:
        self.account.other_sockets.add(self)
        await self.join_group(assistant_group(self.account.id))
        await self.offers_changed({})
        self._joined.set()

    async def offers_changed(self, message: Message) -> None:
        self._choices = await gather_choices(self.worker, self.account.id)
        offers = Offers(
            type="offers",
            offers=[choice.offer for choice in self._choices.values()],
            providers=own_model.allowed_providers(),
            hosts=own_model.allowed_hosts(),
        )
        if offers != self._offers:
            self._offers = offers
            self._send(offers)

    worker_lost = layer_reconnected = offers_changed

    # Runs.

    def _begin(self, run_id: str, work: Callable[[], Awaitable[Done | Models]]) -> None:
        if run_id in self._runs:
            return self.hang_up(CLOSE_BAD_FRAME)
        if _runs_of_account[self.account.id] >= MAX_RUNS:
            message = f"{MAX_RUNS} of your requests are under way. Wait for one to end, or stop one."
            return self._send(Failed(type="failed", id=run_id, message=message))
        _runs_of_account[self.account.id] += 1
        self._runs[run_id] = spawn(self._run(run_id, work))

    def _forget(self, run_id: str) -> asyncio.Task[None]:
        _runs_of_account[self.account.id] -= 1
        if not _runs_of_account[self.account.id]:
            del _runs_of_account[self.account.id]
        return self._runs.pop(run_id)

    def _stop(self, run_id: str) -> None:
        if run_id in self._runs:
            self._forget(run_id).cancel()

    async def _run(self, run_id: str, work: Callable[[], Awaitable[Done | Models]]) -> None:
        began = time.monotonic()
        end: Done | Models | Failed
        try:
            self.account.rate_limit.spend()
            end = await work()
        except RunFailed as failure:
            end = failure.as_frame(run_id)
        except ToolError as error:
            message = TOO_FAST if error.code is ErrorCode.RATE_LIMITED else error.message
            end = Failed(type="failed", id=run_id, message=message)
        except Exception:
            logger.exception("a run failed")
            end = Failed(type="failed", id=run_id, message="The server failed. Try again.")
        if self._runs.get(run_id) is asyncio.current_task():
            self._forget(run_id)
            self._send(end)
        logger.info("account=%s end=%s ms=%.0f", self.account.id, end.type, 1000 * (time.monotonic() - began))

    async def _answer(self, start: Start) -> Done:
        name, answerer = self._choose(start)
        agent, task = bridge.agent_for(self.account.id, name, start), asyncio.current_task()

        def send(frame: FromAssistant) -> None:
            if self._runs.get(start.id) is task:  # Nothing follows a Stop.
                self._send(frame)

        send(
            Started(
                type="started", id=start.id, agent_id=agent.id, agent_session=agent.caller.session, name=name
            )
        )
        call = partial(bridge.call_tool, self.account, self.origin, agent, start)
        text = await answerer(Run(start, send, partial(self._ask, start.id, send), call))
        return Done(type="done", id=start.id, text=text)

    def _choose(self, start: Start) -> tuple[str, Answerer]:
        if isinstance(start.answerer, OwnModel):
            endpoint = own_model.endpoint_of(start.answerer)
            return endpoint.name, partial(llm.answer, endpoint)
        if not (choice := self._choices.get(start.answerer.id)):
            raise RunFailed("That assistant is no longer available. Choose another.", needs_setup=True)
        return choice.offer.name, choice.answerer

    async def _ask(
        self,
        run_id: str,
        send: Callable[[Permission], None],
        title: str,
        detail: str | None,
        options: list[PermissionOption],
    ) -> str:
        question = secrets.token_hex(8)
        answer: asyncio.Future[str] = asyncio.Future()
        self._questions[run_id, question] = {option.id for option in options}, answer
        send(
            Permission(
                type="permission", id=run_id, question=question, title=title, detail=detail, options=options
            )
        )
        try:
            return await answer
        finally:
            del self._questions[run_id, question]


async def _list_models(frame: ListModels) -> Models:
    names = await llm.list_models(own_model.endpoint_of(frame.answerer))
    return Models(type="models", id=frame.id, models=names)
