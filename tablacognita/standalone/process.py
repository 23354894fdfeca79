"""Runs, finds and stops the standalone server of one port."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx2
from click import ClickException, echo
from filelock import FileLock, Timeout

from . import HOST, address

START_SECONDS = 120
STOP_SECONDS = 30
PACKAGES = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "tablacognita", "standalone"]


def run(port: int) -> None:
    """Serves until stopped."""
    # A shell often has these set for another project, whose database must not get our tables.
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    os.environ.update(TABLACOGNITA_STANDALONE="1", TABLACOGNITA_PUBLIC_URL=address(port))
    with _listen(port) as listener, FileLock(_file(port, "lock")):
        from tablacognita import server

        _file(port, "pid").write_text(str(os.getpid()))
        server.prepare()
        echo(f"The editor is at {address(port)}/ and its MCP endpoint at {address(port)}/mcp", err=True)
        server.run_on(listener)


def detach(port: int) -> None:
    """Starts a server in the background unless one runs, and returns when it answers."""
    with FileLock(_file(port, "start")):
        if is_running(port):
            return
        log = _file(port, "log")
        with log.open("wb") as output:
            child = _spawn(port, output.fileno())
        deadline = time.monotonic() + START_SECONDS
        while not is_running(port):
            if child.poll() is not None or time.monotonic() > deadline:
                child.kill()
                raise ClickException(f"The server did not start. From {log}:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)


def ensure_running(port: int) -> None:
    """Detaches through a short-lived process, because some clients end all descendants when they quit."""
    if is_running(port):
        return
    started = subprocess.run(
        [*COMMAND, "--detach", f"--port={port}"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        cwd=PACKAGES,
        env=_environment(),
        start_new_session=True,
    )
    if started.returncode:
        raise ClickException(started.stderr.removeprefix("Error: ").strip())


def stop(port: int) -> bool:
    """Whether there was a server to stop. The lock proves that the recorded process is still ours."""
    lock = FileLock(_file(port, "lock"))
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        os.kill(int(_file(port, "pid").read_text()), signal.SIGTERM)
        with lock.acquire(STOP_SECONDS):
            return True


def is_running(port: int) -> bool:
    try:
        health = httpx2.get(f"{address(port)}/health", timeout=10, trust_env=False).json()
    except (httpx2.HTTPError, ValueError):
        return False
    return isinstance(health, dict) and "editorConnected" in health


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if is_running(port):
            raise ClickException(
                f"TablaCognita already runs at {address(port)}/. `tablacognita stop` ends it."
            ) from None
        raise ClickException(
            f"Cannot use port {port}: {os.strerror(error.errno or 0)}. Free it, or choose another with "
            "--port. The browser keeps a separate set of documents for each port."
        ) from None


def _spawn(port: int, output: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*COMMAND, f"--port={port}"],
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        cwd=PACKAGES,
        env=_environment(),
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def _environment() -> dict[str, str]:
    return os.environ | {"TABLACOGNITA_DATA_DIR": str(_data_folder())}


def _file(port: int, suffix: str) -> Path:
    return _data_folder() / f"standalone-{port}.{suffix}"


def _data_folder() -> Path:
    # Settings are read on import, and take a while to load: a forwarder that finds a server needs none.
    from tablacognita.settings import DATA_DIR

    return DATA_DIR
