"""One who can answer an account's requests, and the news that those have changed."""

from typing import NamedTuple

from relay.workers.worker import Worker

from .protocol import Offer
from .run import Answerer


class Choice(NamedTuple):
    offer: Offer
    answerer: Answerer


def assistant_group(account_id: str) -> str:
    """The account's `/ws/assistant` sockets, on every worker."""
    return f"assistant.{account_id}"


async def announce_offers(worker: Worker, account_id: str) -> None:
    """Has each of the account's sockets gather its offers again."""
    await worker.layer.group_send(assistant_group(account_id), {"type": "offers.changed"})
