"""Standalone serves only the person who started it."""

import asyncio
import os
import re
import socket
import stat
import sys

import httpx2
import pytest

from accounts.owner import Owner
from relay.protocol.frames import CLOSE_SIGNED_OUT
from relay.sockets.consumer import EXTENSION_ORIGIN
from tests.support.command import command_server, failure, run
from tests.support.server import Server
from tests.support.wire import WireAgent, WireTab, until

PAGES = ["/", "/clients/", "/service-worker.js", "/library/companion.zip", "/library/model/", "/unknown"]
PAGES.append("/tablacognita.mcpb")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = command_server(tmp_path_factory.mktemp("data"), "standalone")
    server.folder.chmod(0o755)
    server.printed = run(server, "standalone", "--detach", f"--port={server.port}").stdout.strip()
    yield server
    run(server, "stop", f"--port={server.port}")


@pytest.fixture
def cookie(server):
    """What a browser that was let in also sends to every other port of this machine."""
    return "; ".join(f"{name}={value}" for name, value in httpx2.get(server.link()).cookies.items())


def test_a_stranger_gets_only_health_and_static_files(server):
    for path in PAGES:
        reply = httpx2.get(server.url + path, headers={"Authorization": "Bearer tc_wrong"})
        assert reply.status_code == 401
        assert f"tablacognita open --port {server.port}" in reply.text
    for path in ["/health", re.search(r'"(/static/.*?)"', httpx2.get(server.url).text)[1]]:
        assert httpx2.get(server.url + path).is_success


def test_a_link_works_once_and_not_for_long(server):
    assert httpx2.head(server.printed).status_code == 401
    assert server.key in httpx2.get(server.printed).text
    late = Owner(server.folder).link(server.url, None, seconds=0)
    for link in [server.printed, late, f"{server.url}/?link=", f"{server.url}/?link=../standalone.key"]:
        reply = httpx2.get(link)
        assert (reply.status_code, dict(reply.cookies)) == (401, {})
        assert "has been used, or is too old" in reply.text


async def test_the_cookie_opens_the_empty_page_and_nothing_else(server, cookie):
    agent = WireAgent(server.url, headers={"Cookie": cookie})
    async with agent.http as http:
        for path in ["/", "/?link=spent", "/clients/"]:
            reply = await http.get(path)
            assert reply.is_success
            assert server.key not in reply.text + cookie
        assert (await http.post("/clients/")).status_code == 401
        refused = await agent.post("tools/list")
        assert (refused.status_code, "`tablacognita key`" in refused.text) == (401, True)
    for hello in [{}, {"key": Owner(server.folder).cookie}, {"kind": "extension"}]:
        tab = await WireTab.open(server.url, cookie, welcome=False, **hello)
        assert await tab.close_code() == CLOSE_SIGNED_OUT


def test_the_extension_may_ask_to_send_its_key(server):
    asked = httpx2.options(f"{server.url}/library/model/", headers={"Origin": EXTENSION_ORIGIN})
    assert (asked.status_code, asked.headers["Access-Control-Allow-Origin"]) == (204, EXTENSION_ORIGIN)


def test_secrets_are_the_owners_alone_in_a_folder_that_others_can_read(server):
    assert run(server, "key").stdout == f"{server.key}\n"
    log = f"standalone-{server.port}.log"
    for name in ["standalone.key", "secret", "links", log]:
        assert stat.S_IMODE((server.folder / name).stat().st_mode) & 0o077 == 0
    assert server.key not in (server.folder / log).read_text()


def test_another_users_server_is_not_taken_for_ones_own(server, tmp_path):
    assert "is another user's" in failure(Server(tmp_path), "stdio", f"--port={server.port}")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="Only root can connect as another user")
def test_a_link_in_the_process_list_is_of_no_use_to_another_user(server):
    link = Owner(server.folder).link_to_launch(server.url, None)
    for header in ["Accept: */*", "X-Forwarded-For: 127.0.0.2"]:
        os.seteuid(65534)
        try:
            connection = socket.create_connection(("127.0.0.1", server.port))
        finally:
            os.seteuid(0)
        with connection:
            request = f"GET {link.removeprefix(server.url)} HTTP/1.1\r\nHost: 127.0.0.1\r\n{header}\r\n\r\n"
            connection.sendall(request.encode())
            assert connection.recv(12) == b"HTTP/1.1 401"
    assert server.key in httpx2.get(link).text


async def test_open_document_opens_one_tab_and_waits_for_it(tmp_path):
    opened = tmp_path / "opened"
    opened.touch()
    env = {"BROWSER": f"sh -c 'echo \"$0\" >> {opened}' %s"}

    async def links():
        return opened.read_text().split()

    with command_server(tmp_path / "data", "standalone", str(tmp_path), env=env) as server:
        agent = WireAgent(server.url, server.key)
        assert await agent.code("get_structure") == "NO_EDITOR_CONNECTED"
        calls = [agent.begin("open_document", source="blank") for _ in range(2)]
        [link] = await until(links)
        assert "#folder=" in link
        assert server.key in (await agent.http.get(link)).text
        tab = await WireTab.open(server.url, key=server.key)
        tab.keep_echoing()
        assert [result.get("tool") for result in await asyncio.gather(*calls)] == ["open_document"] * 2
        assert await links() == [link]
        await tab.socket.close()
        await agent.http.aclose()
