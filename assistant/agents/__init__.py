"""Runs that the writer's own agent answers, through the Agent Client Protocol.

Django is not imported, and the protocol's library only once an agent is asked.
"""

import asyncio
from importlib import import_module

from ..run import Run
from .programs import Program


async def answer(program: Program, run: Run) -> str:
    """With its first argument given, this is an `Answerer`."""
    # Importing takes a second, for which the event loop must not stand still.
    await asyncio.to_thread(import_module, ".agent", __package__)
    from .agent import agent_of

    return await agent_of(program).answer(run)
