"""Does once, ahead of the first run, what would make that run slow. It runs on a thread of its own."""

import asyncio
from contextlib import suppress

import anyio
import anyio.lowlevel
import httpx2
from pydantic_ai.messages import ModelRequest, UserPromptPart

from ..endpoints import Endpoint, Provider
from ..run import RunFailed
from . import conversation, rewrite  # noqa: F401
from .http import client_for
from .session import Session


def rehearse(provider: Provider) -> None:
    asyncio.run(_request_nothing(Endpoint(provider, "http://rehearsal.invalid", "rehearsal")))


async def _request_nothing(endpoint: Endpoint) -> None:
    """The libraries import much, and build their schemas, only as they make their first request."""
    await client_for(endpoint).aclose()
    await anyio.lowlevel.checkpoint()
    refusing = httpx2.MockTransport(lambda request: httpx2.Response(400, json={}))
    async with client_for(endpoint, refusing) as http:
        messages = [ModelRequest([UserPromptPart("Hello")])]
        with suppress(RunFailed):
            await Session(endpoint, http).reply(messages, lambda text: None, conversation.tool_definitions())
