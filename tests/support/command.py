"""The `tablacognita` command, run as a user runs it."""

import subprocess
import sys
from pathlib import Path

from .ports import reserved_port
from .server import Server

COMMAND = str(Path(sys.executable).with_name("tablacognita"))


def command_server(folder, *arguments, env=None, port=None, command=COMMAND):
    """`tablacognita serve` or `standalone`, not yet started."""
    port = port or reserved_port()
    return Server(folder, env, [command, *arguments, f"--port={port}"], port)


def run(server, *arguments, env=None, input=""):
    """Runs the command to its end, with the server's settings and data."""
    return subprocess.run(
        [COMMAND, *arguments],
        env=server.env | (env or {}),
        cwd=server.folder,
        input=input,
        capture_output=True,
        text=True,
    )


def failure(server, *arguments, **options):
    """What the command says when it refuses: a plain message, and nothing on standard output."""
    done = run(server, *arguments, **options)
    assert done.returncode
    assert not done.stdout
    assert "Traceback" not in done.stderr, done.stderr
    return done.stderr
