"""The socket and /mcp of a real server, for strangers, other users and credentials that have ended."""

import asyncio
import json

import pytest
from websockets import ConnectionClosed

from relay.protocol.frames import CLOSE_SIGNED_OUT
from tests.support.server import Server
from tests.support.wire import WireAgent, WireTab

from .live_cases import CASES


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="module")
def accounts(server):
    return json.loads(run(server, "make"))


def run(server, step):
    return server.manage("shell", "--no-imports", "-c", f"from tests.accounts.live_cases import *; {step}()")


async def socket_lets_in(url, cookie=None, **hello):
    tab = await WireTab.open(url, cookie, welcome=False, **hello)

    try:
        return json.loads(await tab.socket.recv())["type"] == "welcome"
    except ConnectionClosed:
        assert await tab.close_code() == CLOSE_SIGNED_OUT
        return False
    finally:
        await tab.socket.close()


async def mcp_lets_in(url, bearer=None, **options):
    response = await WireAgent(url, bearer, **options).post("tools/list")
    assert response.status_code == 200 or "resource_metadata=" in response.headers["WWW-Authenticate"]
    return response.status_code == 200


async def refused(url, account):
    let_in = {
        "cookie": await socket_lets_in(url, account["cookie"]),
        "key": await mcp_lets_in(url, account["key"]),
        "token": await mcp_lets_in(url, account["token"]),
    }
    assert await socket_lets_in(url, kind="extension", key=account["key"]) == let_in["key"]
    return {name for name, passed in let_in.items() if not passed}


async def hold_open(url, account):
    """For each credential, a task that ends when the server closes what was opened with it."""

    async def drain(stream):
        async for _ in stream:
            pass

    tab = await WireTab.open(url, account["cookie"])
    streams = {name: await WireAgent(url, account[name]).listen() for name in ("key", "token")}
    tasks = {name: asyncio.create_task(drain(stream)) for name, stream in streams.items()}
    return tasks | {"cookie": asyncio.create_task(tab.socket.wait_closed())}


async def test_a_stranger_gets_nowhere_and_a_cookie_is_no_key(server, accounts):
    account = accounts["untouched"]
    assert not await socket_lets_in(server.url)
    assert not await socket_lets_in(server.url, "sessionid=" + "0" * 32, account_id=account["id"])
    assert not await socket_lets_in(server.url, key=account["key"])
    assert not await mcp_lets_in(server.url)
    assert not await mcp_lets_in(server.url, headers={"Cookie": account["cookie"]})


async def test_another_user_never_reaches_the_tab(server, accounts):
    account, other = accounts["untouched"], accounts["key-revoked"]
    assert not await socket_lets_in(server.url, other["cookie"], account_id=account["id"])
    tab = await WireTab.open(server.url, account["cookie"])
    echo = tab.keep_echoing()
    for bearer, reaches in [(other["key"], False), (other["token"], False), (account["token"], True)]:
        agent = WireAgent(server.url, bearer)
        assert bool((await agent.call("list_sessions"))["count"]) == reaches
        assert (await agent.code("read_document", editor_session=tab.session_id) == "OK") == reaches
    echo.cancel()
    await tab.socket.close()


async def test_what_has_ended_is_closed_and_refused_and_nothing_else_is(server, accounts):
    held = {case: await hold_open(server.url, accounts[case]) for case in CASES}
    await asyncio.to_thread(run, server, "spoil")
    ended = {case: credentials for case, (_, credentials) in CASES.items()}
    await asyncio.wait_for(asyncio.gather(*(held[case][name] for case in CASES for name in ended[case])), 60)
    assert {case: await refused(server.url, accounts[case]) for case in CASES} == ended
    assert {case: {name for name, task in held[case].items() if task.done()} for case in CASES} == ended
