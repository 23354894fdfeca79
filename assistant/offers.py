"""Gathers who can answer an account's requests."""

from collections.abc import Awaitable, Callable

from relay.workers.worker import Worker

from . import operators_model
from .agents import standalone
from .choice import Choice
from .listening import remote

# Each is given the account's ID. It is asked on hello, `Warm` and `announce_offers`, never for a run.
SOURCES: list[Callable[[Worker, str], Awaitable[list[Choice]]]] = [
    operators_model.choices,
    standalone.choices,
    remote.choices,
]


async def gather_choices(worker: Worker, account_id: str) -> dict[str, Choice]:
    return {choice.offer.id: choice for source in SOURCES for choice in await source(worker, account_id)}
