"""Importing Daphne installs Twisted's reactor, so this runs in a process of its own."""

import subprocess
import sys

from tests.support.server import ROOT

SCRIPT = """
import daphne.server
import asyncio
from unittest.mock import Mock
from daphne.http_protocol import WebRequest
import tablacognita.asgi

request = WebRequest(Mock(), False)
request.gotLength(2**26)
for _ in range(64):
    request.handleContentChunk(bytes(2**20))
print("kept", request.content.getbuffer().nbytes // 2**20)


async def stream(scope, receive, send):
    await send({"type": "http.response.start", "status": 200})
    for number in range(64):
        sent.append(number)
        await send({"type": "http.response.body", "body": bytes(2**20), "more_body": True})
    await send({"type": "http.response.body"})
    ended.set()


async def client():
    for reads in (True, False):
        sent.clear(), ended.clear()
        reader, writer = await asyncio.open_connection(*server.listening_addresses[0])
        writer.write(b"GET / HTTP/1.0\\r\\n\\r\\n")
        await reader.readline()
        print("held back", len(sent) < 32)
        print("read", len(await reader.read()) // 2**20 if reads else writer.transport.abort())
        await asyncio.wait_for(ended.wait(), 5)
        print("ended")


def begin():
    asyncio.get_event_loop().create_task(client()).add_done_callback(lambda _: server.stop())


sent, ended = [], asyncio.Event()
server = daphne.server.Server(stream, ["tcp:0:interface=127.0.0.1"], ready_callable=begin)
server.run()
"""


def test_daphne_bounds_a_request_body_and_a_stream_that_is_not_read():
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=ROOT, capture_output=True, text=True)
    reading, leaving = (["held back True", f"read {amount}", "ended"] for amount in (64, None))
    assert done.stdout.splitlines() == ["kept 17", *reading, *leaving], done.stderr
