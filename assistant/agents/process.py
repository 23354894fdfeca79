"""An agent's process, in an empty folder of its own."""

import asyncio
import os
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from .programs import Program

WATCHDOG = Path(__file__).with_name("watchdog.py")
OUR_VARIABLES = ("TABLACOGNITA_", "DJANGO_")
KEPT_ERROR_BYTES = 400


@dataclass
class Process:
    folder: Path
    input: asyncio.StreamWriter
    output: asyncio.StreamReader
    ended: asyncio.Task[None]
    errors: bytearray = field(repr=False)

    def error_output(self) -> str:
        """The end of it. It may quote a document, so it is for the writer and never for a log."""
        return self.errors.decode(errors="replace")


@asynccontextmanager
async def running(program: Program) -> AsyncIterator[Process]:
    folder = _new_folder(program)
    watchdog = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", "-S", WATCHDOG, folder),
        stdin=PIPE,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
    )
    assert watchdog.stdin
    try:
        agent = await asyncio.create_subprocess_exec(
            *program.command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            cwd=folder,
            env=_environment(program, folder),
            start_new_session=True,
        )
        watchdog.stdin.write(b"%d" % agent.pid)
        assert agent.stdin
        assert agent.stdout
        errors = bytearray()
        yield Process(folder, agent.stdin, agent.stdout, asyncio.create_task(_watch(agent, errors)), errors)
    finally:
        watchdog.stdin.close()
        await watchdog.wait()


def _new_folder(program: Program) -> Path:
    """Agents edit freely in their folder, and take settings and hooks from it and from those above.

    So it is neither the writer's project nor in the temporary folder, which other users can write to.
    """
    parent = user_cache_path("tablacognita", appauthor=False) / "agents"
    parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{program.id}-", dir=parent))
    for name, text in program.files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


def _environment(program: Program, folder: Path) -> dict[str, str]:
    """The writer's own, in which an agent finds its sign-in, without our keys."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(OUR_VARIABLES)}
    # Our tools are on loopback, and a proxy must not get the document.
    direct = ",".join(filter(None, [inherited.get("no_proxy") or inherited.get("NO_PROXY"), "127.0.0.1"]))
    return inherited | {"PWD": str(folder), "NO_PROXY": direct, "no_proxy": direct} | program.environment


async def _watch(agent: asyncio.subprocess.Process, errors: bytearray) -> None:
    assert agent.stderr
    while chunk := await agent.stderr.read(65536):
        errors[:] = (errors + chunk)[-KEPT_ERROR_BYTES:]
    await agent.wait()
