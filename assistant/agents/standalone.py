"""The agents that a server offers from its own computer."""

from functools import partial

from django.conf import settings

from relay.workers.worker import Worker

from ..choice import Choice
from . import answer
from .programs import installed


async def choices(worker: Worker, account_id: str) -> list[Choice]:
    """None on a hosted server, where an agent would act for a stranger with the operator's rights."""
    programs = installed(settings.ASSISTANT_AGENT) if settings.STANDALONE else []
    return [Choice(program.offer("this computer"), partial(answer, program)) for program in programs]
