import asyncio
import contextlib
import json

import pytest
from websockets import ConnectionClosed
from websockets.exceptions import InvalidStatus

from relay.calls import routing
from relay.protocol import frames
from relay.sockets import consumer, outbox, signed_in
from tests.support.wire import until


@pytest.mark.parametrize(
    "origin", ["https://attacker.example", "http://127.0.0.1:1", "chrome-extension://abc"]
)
async def test_another_sites_page_cannot_connect(site, writer, origin):
    with pytest.raises(InvalidStatus, match="403"):
        await site.tab(writer, origin=origin)


async def test_a_socket_without_the_right_sign_in_is_told_so(site, writer, outsider):
    extension = {"origin": consumer.EXTENSION_ORIGIN}
    for someone, options in [
        (None, {}),
        (None, {"key": writer.key}),
        (writer, {"account_id": str(outsider.user.pk)}),
        (writer, extension),
        (writer, extension | {"kind": "extension"}),
        (None, extension | {"kind": "extension", "key": "tc_wrong"}),
    ]:
        tab = await site.tab(someone, welcome=False, **options)
        assert await tab.close_code() == frames.CLOSE_SIGNED_OUT, options


async def test_a_socket_that_never_says_hello_is_closed(site, writer, monkeypatch):
    monkeypatch.setattr(signed_in, "HELLO_SECONDS", 0.05)
    tab = await site.tab(writer, welcome=False, session_id="")
    assert await tab.close_code() == frames.CLOSE_UNRESPONSIVE


async def test_a_newer_socket_takes_over_a_session_on_any_worker(site, other_site, writer):
    agent, tab = await site.agent(writer), await site.tab(writer)
    for number, where in enumerate([site, other_site, site]):
        older, tab = tab, await where.tab(writer, echo=True, name=str(number), session_id=tab.session_id)
        assert await older.close_code() == frames.CLOSE_SESSION_TAKEN
        assert (await agent.call("get_structure"))["tab"] == str(number)


async def test_bad_frames_are_refused_and_disturb_no_call(site, writer):
    tab = await site.tab(writer)
    waiting = (await site.agent(writer)).begin("read_document")
    call = await tab.next("call")
    unusable = [
        {"type": "nope"},
        {"type": "reply", "id": 5},
        {"type": "reply", "id": call["id"], "ok": True},
        {"type": "hello", "session_id": "again", "kind": "editor"},
        {"type": "announce", "event": "nope", "event_id": "1", "timestamp": "now", "data": {}},
        {"type": "description", "id": "1", "document_name": "\ud800", "focused": True},
    ]
    for frame in ["", "{", "null", "[" * 10_000, b"\x00\xff", *map(json.dumps, unusable)]:
        await tab.socket.send(frame)
        assert (await tab.next("refusal"))["message"]
    await tab.send("announce", event="cursor_moved", event_id="1", timestamp="now", data={"line": 10**30})
    await tab.reply(call, {"content": "fine"})
    assert await waiting == {"content": "fine"}


async def test_questions_are_answered_by_the_matching_policy(site, writer):
    tab = await site.tab(writer)
    await tab.send(
        "ask", {"wanted": "Intorduction", "names": ["End", "Introduction"]}, id="1", question="near_names"
    )
    assert (await tab.next("answer"))["body"]["indexes"][0] == 1
    for question in ("near_names", "nope"):
        await tab.send("ask", {"wanted": 3}, id="2", question=question)
        assert (await tab.next("answer"))["body"]["error"]["code"] == "INVALID_REQUEST"


async def test_a_tab_that_does_not_read_gets_no_more_calls_until_it_does(site, writer):
    tab, agent = await site.tab(writer), await site.agent(writer)
    tab.socket.transport.pause_reading()
    calls = [agent.begin("append", text="a" * 2_000_000) for _ in range(20)]
    refused = await next(asyncio.as_completed(calls))
    assert refused["error"]["code"] == "RATE_LIMITED"
    for call in calls:
        call.cancel()
    tab.socket.transport.resume_reading()
    tab.keep_echoing()
    await agent.until_code("OK")


async def test_a_tab_that_only_writes_is_dropped(site, writer, monkeypatch):
    monkeypatch.setattr(outbox, "GIVE_UP_AT", 2000)
    tab, agent = await site.tab(writer), await site.agent(writer)
    tab.socket.transport.pause_reading()
    # An answer repeats its question's ID, so these fill the connection's buffers.
    for _ in range(40):
        await tab.send("ask", {"wanted": "a", "names": []}, id="a" * 500_000, question="near_names")
    await agent.until_code("NO_EDITOR_CONNECTED")
    tab.socket.transport.resume_reading()
    with contextlib.suppress(ConnectionClosed):
        await tab.next("nothing")
    assert await tab.close_code() == frames.CLOSE_UNRESPONSIVE


async def test_a_socket_that_closes_while_it_signs_in_takes_no_session(site, writer, monkeypatch):
    """Its tab has given up on it, and has connected again."""
    tokens, layer = site.worker.tokens, site.worker.layer
    sign_in, asked, answered = tokens.sign_in, asyncio.Event(), asyncio.Event()

    async def slowly(cookie):
        monkeypatch.setattr(tokens, "sign_in", sign_in)
        asked.set()
        await answered.wait()
        return await sign_in(cookie)

    monkeypatch.setattr(tokens, "sign_in", slowly)
    abandoned = await site.tab(writer, welcome=False)
    await asked.wait()
    await abandoned.send("ping")
    await abandoned.socket.close()
    await site.tab(writer, echo=True, name="second try", session_id=abandoned.session_id)
    answered.set()

    async def only_the_account_and_one_tab_remain():
        return len(layer._channels) == len(layer._groups) == 2

    await until(only_the_account_and_one_tab_remain)
    assert (await (await site.agent(writer)).call("get_structure"))["tab"] == "second try"


@pytest.mark.parametrize("step", ["group_add", "group_send_elsewhere"])
async def test_a_socket_that_closes_while_it_joins_leaves_nothing(site, writer, monkeypatch, step):
    account, layer = await site.account(writer), site.worker.layer
    real, reached = getattr(layer, step), asyncio.Event()

    async def stall(*arguments):
        await real(*arguments)
        reached.set()
        await asyncio.Future()

    monkeypatch.setattr(layer, step, stall)
    tab = await site.tab(writer, welcome=False)
    await reached.wait()
    await tab.socket.close()

    async def only_the_account_remains():
        return len(layer._channels) == len(layer._groups) == 1

    await until(only_the_account_remains)
    assert account.presence.tabs == account.sockets == {}


async def test_a_socket_whose_greeting_fails_is_told_to_try_again(site, writer, monkeypatch):
    await site.account(writer)
    monkeypatch.setattr(site.worker.layer, "group_add", None)
    tab = await site.tab(writer, welcome=False)
    assert await tab.close_code() == signed_in.CLOSE_TRY_AGAIN


async def test_a_bad_message_to_a_tabs_group_does_not_close_it(site, writer):
    await site.tab(writer, echo=True)
    [tab] = (await site.account(writer)).sockets
    await site.worker.layer.group_send(tab.group, {"type": "of.a.later.release"})
    assert await (await site.agent(writer)).code("get_structure") == "OK"


async def test_nobody_waits_twice_for_a_frozen_tab(site, writer, monkeypatch):
    tab, agent = await site.tab(writer), await site.agent(writer)
    monkeypatch.setattr(consumer, "FROZEN_AFTER_SECONDS", 0.04)
    monkeypatch.setattr(routing, "DESCRIBE_SECONDS", 0.05)
    assert (await agent.call("get_capabilities"))["mode"] is None
    monkeypatch.setattr(routing, "DESCRIBE_SECONDS", 1000)
    assert (await agent.call("get_capabilities"))["mode"] is None
    await tab.send("ping")
    await tab.next("pong")
    tab.keep_echoing()
    assert (await agent.call("get_capabilities"))["mode"] == "edit"
