"""Puts an agent's questions to whoever sits at the listener's terminal.

An answer from the page would come through the server, which could then allow itself any command here.
"""

import asyncio
import itertools
import secrets
import sys
from functools import cached_property

from relay.stdio.forwarder import read_lines

from ..protocol import PermissionOption
from ..run import Run, RunFailed

WAITING = "Asks for your permission in the terminal of “tablacognita listen”"
NO_TERMINAL = (
    "The agent asked to do something outside the editor, and “tablacognita listen” has no terminal "
    "in which to ask you. Start it in one, or ask only for changes to the text."
)


class Terminal:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        # No number is used twice, so an answer to a question that has gone can't allow the next.
        self._numbers = map(str, itertools.count(1))
        self._is_open = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())

    async def ask(self, run: Run, title: str, detail: str | None, options: list[PermissionOption]) -> str:
        step = secrets.token_hex(4)
        run.step(step, f"{WAITING}: {title}", "running")
        async with self._turn:
            chosen = await self._choose(f"{title}\n{detail or ''}", options)
        run.step(step, f"{chosen.label}: {title}", "done" if chosen.allows else "failed")
        return chosen.id

    async def _choose(self, question: str, options: list[PermissionOption]) -> PermissionOption:
        numbered = {next(self._numbers): option for option in options}
        if self._is_open:
            print("\aThe agent asks for your permission:")
            for line in question.strip().split("\n"):
                print(f"  | {_visible(line)}")
            for number, option in numbered.items():
                print(f"  {number}. {_visible(option.label)}")
        while self._is_open:
            print(f"Type {' or '.join(numbered)}, and press Enter.", flush=True)
            typed = await self._lines.get()
            if chosen := numbered.get(typed.strip().decode(errors="replace")):
                return chosen
            self._is_open = bool(typed)
        raise RunFailed(NO_TERMINAL)

    @cached_property
    def _lines(self) -> asyncio.Queue[bytes]:
        """Not before the first question: the shell stops a job that reads in the background."""
        return read_lines()


def _visible(text: str) -> str:
    """A model wrote it, and control characters could hide part of a command."""
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in text)
