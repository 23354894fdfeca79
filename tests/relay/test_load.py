"""What one account, or a stranger, can make a worker hold, and that the others are served meanwhile."""

import asyncio
import json
import socket
import threading

import pytest
from django.core.handlers.asgi import ASGIHandler

from relay import matching
from relay.agents import rate_limit
from relay.sockets import answers
from relay.web import transfers
from tests.support.wire import LEGACY, until

pytestmark = pytest.mark.slow

LARGE = 2_000_000
FITTING = transfers.MAX_BYTES_IN_FLIGHT // LARGE
PAGE = "/.well-known/oauth-authorization-server"
NAMES = {"wanted": "a", "names": ["a"]}


@pytest.fixture
async def site(new_site):
    return await new_site(ASGIHandler())


@pytest.fixture
async def begin_post(site):
    """Sends a request's head and as much of its body as is given. Reads nothing until asked."""
    writers = []

    async def begin(path, key="", body=b"{", framing=f"Content-Length: {LARGE}"):
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", int(site.url.rpartition(":")[2])))
        reader, writer = await asyncio.open_connection(sock=connection)
        writers.append(writer)
        head = (
            f"Host: 127.0.0.1\r\nAuthorization: Bearer {key}\r\nContent-Type: application/json\r\n{framing}"
        )
        writer.write(f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n".encode() + body)
        return reader, writer

    yield begin
    for writer in writers:
        writer.transport.abort()


async def status(connection):
    return int((await asyncio.wait_for(connection[0].readline(), 30)).split()[1])


async def first_status(connections):
    done, waiting = await asyncio.wait(
        [asyncio.create_task(status(it)) for it in connections], return_when="FIRST_COMPLETED"
    )
    for task in waiting:
        task.cancel()
    [answered] = done
    return answered.result()


async def test_stalled_uploads_are_refused_before_reading(site, writer, outsider, begin_post):
    await site.tab(writer, echo=True)
    await site.tab(outsider, echo=True)
    agent, other = await site.agent(writer), await site.agent(outsider)
    stalled = [await begin_post("/mcp", writer.key) for _ in range(FITTING + 1)]
    assert await first_status(stalled) == 429
    assert await agent.code("append", text="a" * LARGE) == "RATE_LIMITED"
    assert await agent.code("append", text="a") == await other.code("append", text="a" * LARGE) == "OK"
    chunked = await begin_post(
        "/mcp", writer.key, b"%x\r\n" % LARGE + bytes(LARGE), "Transfer-Encoding: chunked"
    )
    assert await status(chunked) == 429
    assert await status(await begin_post("/mcp", outsider.key, framing=f"Content-Length: {10**10}")) == 413
    for _, sending in stalled:
        sending.close()
    await agent.until_code("OK", "append", text="a" * LARGE)


async def test_strangers_share_one_bound_and_small_forms_still_pass(site, begin_post):
    assert await first_status([await begin_post(PAGE) for _ in range(FITTING + 1)]) == 429
    http = (await site.agent()).http
    assert (await http.post("/token", data={"grant_type": "none"})).json()[
        "error"
    ] == "unsupported_grant_type"


async def test_a_body_has_a_time_to_arrive_also_when_it_is_not_wanted(site, writer, begin_post, monkeypatch):
    monkeypatch.setattr(transfers, "BODY_SECONDS", 0.2)
    for path, key, expected in [
        ("/mcp", writer.key, 408),
        (PAGE, "", 408),
        ("/mcp", "", 401),
        ("/", "", 404),
    ]:
        connection = await begin_post(path, key)
        assert await status(connection) == expected
        assert b"error" in await asyncio.wait_for(connection[0].read(), 30)


async def test_arguments_count_while_their_call_waits(site, writer, monkeypatch):
    monkeypatch.setattr(transfers, "MAX_BYTES_IN_FLIGHT", LARGE * 3 // 2)
    tab, agent = await site.tab(writer), await site.agent(writer)
    waiting = agent.begin("append", text="a" * LARGE)
    call = await tab.next("call")
    assert await agent.code("append", text="a" * LARGE) == "RATE_LIMITED"
    await tab.reply(call, {})
    assert await waiting == {}


async def test_replies_count_until_they_are_read(site, writer, begin_post):
    # Several times what the system's own buffers take.
    reads = [
        {"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": "read_document"}}
        for id in range(FITTING)
    ]
    body = json.dumps(reads).encode()
    tab, agent = await site.tab(writer), await site.agent(writer, version=LEGACY)
    unread = await begin_post("/mcp", writer.key, body, f"Content-Length: {len(body)}")
    for _ in reads:
        await tab.reply(await tab.next("call"), {"content": "a" * LARGE})
    assert await status(unread) == 200

    async def read():
        reading = agent.begin("read_document")
        await tab.reply(await tab.next("call"), {"content": "a" * LARGE})
        return await reading

    assert "reply was dropped" in (await read())["error"]["message"]
    unread[1].transport.abort()

    async def is_read():
        return "content" in await read()

    await until(is_read)


async def ask(tab, times=1, question=NAMES):
    for number in range(times):
        await tab.send("ask", question, id=str(number), question="near_names")


async def test_an_accounts_slow_questions_hold_up_no_frame_and_no_other_account(
    site, writer, outsider, monkeypatch
):
    release, answer, begun = threading.Event(), matching.answer, []

    def stuck(question):
        begun.append(question.wanted)
        return (question.wanted == "other" or release.wait(30)) and answer(question)

    monkeypatch.setattr(matching, "is_slow", lambda question: True)
    monkeypatch.setattr(matching, "answer", stuck)
    first, second, other = await site.tab(writer), await site.tab(writer), await site.tab(outsider)
    await ask(first, answers.MAX_WAITING_QUESTIONS)
    await first.send("ping")
    await first.next("pong")
    await ask(second)
    assert (await second.next("answer"))["body"]["error"]["code"] == "RATE_LIMITED"
    await ask(other, question=NAMES | {"wanted": "other"})
    assert (await other.next("answer"))["ok"]
    assert sorted(begun) == ["a", "other"]
    release.set()
    assert all([(await first.next("answer"))["ok"] for _ in range(answers.MAX_WAITING_QUESTIONS)])


@pytest.fixture
def waits(monkeypatch):
    """Stops the allowances' clock, and notes how long each question is told to wait."""
    seconds = []

    class Unwaiting:
        Lock = asyncio.Lock

        get_running_loop = staticmethod(asyncio.get_running_loop)

        @staticmethod
        async def sleep(wait):
            seconds.append(wait)

    monkeypatch.setattr(rate_limit, "monotonic", lambda: 0)
    monkeypatch.setattr(answers, "asyncio", Unwaiting)
    return seconds


async def test_questions_count_as_calls_and_wait_when_none_are_left(site, writer, settings, waits):
    settings.RATE_LIMIT = 0.5
    tab, agent = await site.tab(writer), await site.agent(writer)
    await ask(tab, 4)
    assert all([(await tab.next("answer"))["ok"] for _ in range(4)])
    assert waits == [0, 0, 2, 4]
    assert await agent.code("get_capabilities") == "RATE_LIMITED"


async def test_an_account_rests_after_long_matching(site, writer, settings, waits, monkeypatch):
    settings.RATE_LIMIT = 50
    monkeypatch.setattr(answers.time, "thread_time", iter([0, 3, 0, 3, 0, 3]).__next__)
    tab = await site.tab(writer)
    await ask(tab, 3, NAMES | {"names": ["a" * answers.QUICK_BYTES]})
    assert all([(await tab.next("answer"))["ok"] for _ in range(3)])
    assert waits == [0, 0, 4]
