"""What the relay needs of a server, on real Daphne: as `manage.py runserver` and as its own command."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
import psutil
import pytest

from tablacognita.on_daphne import MAX_BODY_BYTES_IN_ALL
from tests.support.command import command_server
from tests.support.ports import reserved_port
from tests.support.server import Server
from tests.support.wire import LEGACY, WireAgent, WireTab, until

DAPHNE = str(Path(sys.executable).with_name("daphne"))
APPLICATION = "tablacognita.asgi:application"
STANDALONE = {"TABLACOGNITA_STANDALONE": "1"}
LARGE = 2_000_000


@pytest.fixture(scope="module", params=["runserver", "daphne"])
def server(request, tmp_path_factory):
    port = reserved_port()
    command = [DAPHNE, f"--port={port}", APPLICATION] if request.param == "daphne" else None
    with Server(tmp_path_factory.mktemp("daphne"), STANDALONE, command, port) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
async def cleanup():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def tab(server, cleanup):
    tab = await WireTab.open(server.url, key=server.key)
    yield tab
    tab.socket.transport.abort()
    await (await new_agent(server, cleanup)).until_code("NO_EDITOR_CONNECTED")


async def new_agent(server, cleanup, **options):
    agent = WireAgent(server.url, server.key, **options)
    cleanup.push_async_callback(agent.http.aclose)
    return await agent.initialize()


@pytest.fixture
async def agent(server, cleanup):
    return await new_agent(server, cleanup, version=LEGACY)


@pytest.fixture
def begin_post(server, cleanup):
    """Sends a request's head and as much of its body as is given. Reads nothing until asked."""

    async def begin(body, length=None):
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", server.port))
        reader, writer = await asyncio.open_connection(sock=connection)
        cleanup.callback(writer.transport.abort)
        head = f"Host: 127.0.0.1\r\nAuthorization: Bearer {server.key}\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {length or len(body)}"
        writer.write(f"POST /mcp HTTP/1.1\r\n{head}\r\n\r\n".encode() + body)
        await writer.drain()
        return reader, writer

    return begin


async def status(connection):
    return int((await connection[0].readline()).split()[1])


def test_it_is_daphne_and_logs_no_address(server):
    assert httpx2.get(f"{server.url}/missing?code=quillwort").headers["Server"] == "daphne"
    assert "quillwort" not in server.log.read_text()


def test_a_proxy_on_this_machine_is_believed(server):
    page = httpx2.get(server.link(), headers={"X-Forwarded-Proto": "https"})
    assert f"https://127.0.0.1:{server.port}" in page.text


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts the bytes that a process writes")
async def test_a_large_call_goes_both_ways_and_is_written_to_no_file(server, tab, agent, cleanup):
    cleanup.callback(tab.keep_echoing().cancel)
    await agent.call("append", text="Loads what a first call needs")
    process = psutil.Process(server.process.pid)
    before = process.io_counters().write_chars
    assert "a" * LARGE in str(await agent.call("append", text="a" * LARGE))
    assert process.io_counters().write_chars - before < LARGE / 4


async def test_bodies_on_their_way_are_bounded_and_small_calls_still_pass(tab, agent, begin_post, cleanup):
    cleanup.callback(tab.keep_echoing().cancel)
    assert await status(await begin_post(bytes(20_000_000))) == 413
    size = MAX_BODY_BYTES_IN_ALL // 16
    stalled = [await begin_post(bytes(size), size + 1) for _ in range(20)]
    for _, writer in stalled[16:]:
        writer.write(b" ")
    assert 429 in [await status(connection) for connection in stalled[16:]]
    assert await agent.code("append", text="a") == "OK"
    for _, writer in stalled:
        writer.transport.abort()

    async def is_taken():
        return await status(await begin_post(bytes(LARGE))) != 429

    await until(is_taken)


async def test_a_tab_that_does_not_read_gets_no_more_calls_until_it_does(tab, agent, cleanup):
    tab.socket.transport.pause_reading()
    # Less than an account may have under way, so only the tab's backlog can refuse one.
    calls = []
    for _ in range(15):
        calls.append(agent.begin("append", text="a" * LARGE))
        # Calls that arrive together would make a backlog even for a tab that reads.
        for _ in range(5):
            await agent.post("ping")
    refused = await next(asyncio.as_completed(calls, timeout=30))
    assert "not yet read" in refused["error"]["message"]
    tab.socket.transport.resume_reading()
    cleanup.callback(tab.keep_echoing().cancel)
    assert any("error" not in outcome for outcome in await asyncio.gather(*calls))


async def test_replies_count_until_they_are_read(tab, agent, begin_post):
    call = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "read_document"}}
    reads = [call | {"id": id} for id in range(16)]
    unread = await begin_post(json.dumps(reads).encode())
    for _ in reads:
        await tab.reply(await tab.next("call"), {"content": "a" * LARGE})
    assert await status(unread) == 200

    async def is_read():
        reading = agent.begin("read_document")
        await tab.reply(await tab.next("call"), {"content": "a" * LARGE})
        return "content" in await reading

    assert not await is_read()
    unread[1].transport.abort()
    await until(is_read)


def test_standalone_keeps_to_its_one_address(tmp_path):
    command = [DAPHNE, "--bind=127.0.0.2", f"--port={reserved_port()}", APPLICATION]
    done = subprocess.run(command, env=Server(tmp_path, STANDALONE).env, capture_output=True, timeout=60)
    assert done.returncode == 1
    assert b"listens on 127.0.0.1 only" in done.stderr


def test_serve_loads_no_twisted(tmp_path):
    with command_server(tmp_path, "serve", env={"PYTHONPROFILEIMPORTTIME": "1"}) as server:
        imports = server.log.read_text()
    assert "uvicorn" in imports
    assert "twisted" not in imports
