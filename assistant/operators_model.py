"""The model that the operator set for everyone."""

from functools import partial
from urllib.parse import urlsplit

from django.conf import settings

from relay.common.background import query, spawn
from relay.stdio.upstream import LOOPBACK
from relay.workers.worker import Worker

from . import allowance, llm
from .choice import Choice, announce_offers
from .endpoints import ADDRESSES, COMPANIES, Endpoint, host_of
from .protocol import Offer
from .run import Run, RunFailed

# The allowance counts runs, so what one can cost must have a bound too.
MAX_RUN_CHARACTERS = 1_000_000


def endpoint() -> Endpoint:
    """Only for a server that has an `ASSISTANT_MODEL`."""
    provider = settings.ASSISTANT_PROVIDER
    return Endpoint(
        provider,
        settings.ASSISTANT_URL or ADDRESSES[provider],
        settings.ASSISTANT_MODEL,
        settings.ASSISTANT_KEY,
        is_operators=True,
        timeout_seconds=settings.ASSISTANT_TIMEOUT,
        max_characters=None if settings.STANDALONE else MAX_RUN_CHARACTERS,
    )


def offer_of(model: Endpoint) -> Offer:
    return Offer(id="operator", kind="model", name=model.name, recipient=_recipient(model))


async def choices(worker: Worker, account_id: str) -> list[Choice]:
    if not settings.ASSISTANT_MODEL:
        return []
    model = endpoint()
    offer = offer_of(model)
    if settings.STANDALONE:  # The writer is the operator.
        return [Choice(offer, partial(llm.answer, model))]
    offer.requests_left = await query(allowance.requests_left, account_id)
    return [Choice(offer, partial(_answer_within_allowance, worker, account_id, model))]


async def _answer_within_allowance(worker: Worker, account_id: str, model: Endpoint, run: Run) -> str:
    if not (day := await query(allowance.spend, account_id)):
        raise RunFailed(
            f"You have used today's {settings.ASSISTANT_ALLOWANCE} requests to this server's model. "
            "There will be more at midnight UTC. Until then, you can set up a model of your own.",
            needs_setup=True,
        )
    spawn(announce_offers(worker, account_id))
    try:
        return await llm.answer(model, run)
    except llm.NotAnswered:
        await query(allowance.give_back, account_id, day)
        await announce_offers(worker, account_id)
        raise


def _recipient(model: Endpoint) -> str:
    for provider, address in ADDRESSES.items():
        if host_of(address) == host_of(model.url):
            return COMPANIES[provider]
    host = urlsplit(model.url).hostname or ""
    if host not in LOOPBACK:
        return host
    return "a program on this computer" if settings.STANDALONE else "a program on this server"
