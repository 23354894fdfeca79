"""Runs that a model answers. Django is not imported, and the models' libraries only once they are needed."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from ..endpoints import Endpoint, Provider
from ..protocol import Rewrite
from ..run import Run, RunFailed
from ..tools import EDITS_STAY, Steps

# Importing takes seconds, for which the event loop must not stand still.
_importer = ThreadPoolExecutor(1, "assistant-imports")


class NotAnswered(RunFailed):
    """The provider refused the run's first request or could not be reached, so the run cost nothing."""


@cache
def warm(provider: Provider) -> Future[None]:
    return _importer.submit(_load, provider)


async def answer(endpoint: Endpoint, run: Run) -> str:
    """With its first argument given, this is an `Answerer`."""
    if not endpoint.model:
        raise RunFailed("No model is chosen. Choose one.", needs_setup=True)
    await _loaded(endpoint.provider)
    from .conversation import converse
    from .rewrite import rewrite
    from .session import open_session

    task, steps = run.start.task, Steps(run)
    try:
        async with open_session(endpoint) as session:
            if isinstance(task, Rewrite):
                return await rewrite(session, run, task)
            return await converse(session, run, task, steps)
    except RunFailed as failure:
        if steps.has_edited:
            failure.message += f" {EDITS_STAY}"
        raise


async def list_models(endpoint: Endpoint) -> list[str]:
    await _loaded(endpoint.provider)
    from .session import open_session

    async with open_session(endpoint) as session:
        return await session.list_models()


async def _loaded(provider: Provider) -> None:
    # Other runs wait for the same import, so one that is stopped must not cancel it.
    await asyncio.shield(asyncio.wrap_future(warm(provider)))


def _load(provider: Provider) -> None:
    from .rehearsal import rehearse

    rehearse(provider)
