"""Listeners, as a tab's worker sees them: what they offer, and a run that one of them answers."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from relay.common.background import spawn
from relay.layer.local import LocalLayer
from relay.workers.worker import Worker

from ..choice import Choice, assistant_group
from ..protocol import Done, Failed, Offer, Offered, Step, Streamed
from ..run import Run, RunFailed
from ..tools import ASSISTANT_TOOLS, unknown_tool
from .consumer import listeners_group
from .protocol import FROM_LISTENER, Answer, UseTool

# Workers answer within milliseconds. These end the wait for one that has just died.
ROLL_CALL_SECONDS = 2
TAKING_SECONDS = 10
GONE = "The connection to “tablacognita listen” was lost. Check that it still runs, and try again."


async def choices(worker: Worker, account_id: str) -> list[Choice]:
    """Nothing is stored of a listener, so those that are connected are asked."""
    layer, group = worker.layer, listeners_group(account_id)
    if not (expected := await layer.count_workers(group)):
        return []
    answers: dict[str, list[tuple[str, dict[str, Any]]]] = {}
    with suppress(TimeoutError):
        async with _channel(layer) as channel, asyncio.timeout(ROLL_CALL_SECONDS):
            await layer.group_send(group, {"type": "roll.call", "channel": channel})
            while len(answers) < expected:
                answer = await layer.receive(channel)
                answers[answer["worker"]] = answer["offers"]
    offers = [(listener, Offer(**offer)) for listed in answers.values() for listener, offer in listed]
    return [
        Choice(
            offer.model_copy(update={"id": f"listener:{offer.id}"}),
            partial(_answer, layer, account_id, listener, offer.id),
        )
        for listener, offer in sorted(offers, key=lambda it: (it[1].id, it[0]))
    ]


async def _answer(layer: LocalLayer, account_id: str, listener: str, offer_id: str, run: Run) -> str:
    # A tab chose the run's own ID, and another tab may choose the same.
    run_id = secrets.token_hex(8)
    start = run.start.model_copy(update={"id": run_id, "answerer": Offered(kind="offered", id=offer_id)})
    requests: set[asyncio.Task[None]] = set()
    async with _channel(layer) as channel:
        try:
            # Only a group's members hear that a worker is lost.
            await layer.group_add(assistant_group(account_id), channel)
            message = {
                "type": "run.start",
                "id": run_id,
                "channel": channel,
                "frame": start.model_dump_json(),
            }
            await layer.group_send(listener, message)
            its_worker = await _taken_by(layer, channel)
            while True:
                match frame := await _next_frame(layer, channel, its_worker):
                    case Streamed() | Step():
                        run.send(frame.model_copy(update={"id": run.start.id}))
                    case UseTool():
                        requests.add(request := spawn(_serve(layer, listener, run, frame)))
                        request.add_done_callback(requests.discard)
                    case Done():
                        return frame.text
                    case Failed():
                        raise RunFailed(frame.message, frame.needs_setup)
        finally:
            for request in requests:
                request.cancel()
            await layer.group_send(listener, {"type": "run.end", "id": run_id})
            await layer.group_discard(assistant_group(account_id), channel)


async def _taken_by(layer: LocalLayer, channel: str) -> str:
    with suppress(TimeoutError):
        async with asyncio.timeout(TAKING_SECONDS):
            while (message := await layer.receive(channel))["type"] != "listener.taken":
                pass
            return str(message["worker"])
    raise RunFailed(GONE)


async def _next_frame(layer: LocalLayer, channel: str, its_worker: str) -> object:
    while True:
        match await layer.receive(channel):
            case {"type": "listener.frame", "frame": frame}:
                return FROM_LISTENER.validate_json(frame)
            case {"type": "listener.gone"}:
                raise RunFailed(GONE)
            case {"type": "worker.lost", "worker": lost} if lost == its_worker:
                raise RunFailed(GONE)


async def _serve(layer: LocalLayer, listener: str, run: Run, frame: UseTool) -> None:
    if frame.name in ASSISTANT_TOOLS:
        ok, text = await run.call(frame.name, frame.arguments)
    else:
        ok, text = unknown_tool(ASSISTANT_TOOLS)
    answer = Answer(type="answer", request=frame.request, ok=ok, text=text)
    await layer.group_send(listener, {"type": "run.answer", "frame": answer.model_dump_json()})


@asynccontextmanager
async def _channel(layer: LocalLayer) -> AsyncIterator[str]:
    channel = await layer.new_channel()
    try:
        yield channel
    finally:
        layer.close_channel(channel)
