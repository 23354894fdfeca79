"""`tablacognita standalone` and `serve`: whom they let in, and what they refuse to start with."""

import re
import signal
import socket
from contextlib import ExitStack

import httpx2
import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.agent import Agent
from tests.support.command import COMMAND, command_server, failure, run
from tests.support.ports import reserved_port
from tests.support.server import Server
from tests.support.tab import Tab

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


@pytest.fixture(scope="module")
def standalone(tmp_path_factory):
    with command_server(tmp_path_factory.mktemp("standalone"), "standalone") as server:
        yield server


def test_a_link_lets_a_browser_in_for_good_and_keeps_to_one_origin(standalone, new_profile):
    assert httpx2.get(f"{standalone.url}/health").json()["editorConnected"] is False
    page = new_profile().new_page()
    page.goto(standalone.url)
    expect(page.locator("code")).to_have_text(f"tablacognita open --port {standalone.port}")
    [printed] = re.findall(r"http\S+link=\S+", standalone.log.read_text())
    page.goto(printed.replace("127.0.0.1", "localhost"))
    tab = Tab(page).wait_connected()
    assert page.url == f"{standalone.url}/"
    tab.reload()
    tab.open("# Mine\n")
    assert httpx2.get(f"{standalone.url}/health").json()["editorConnected"] is True
    with Agent(standalone.url, run(standalone, "key").stdout.strip()) as agent:
        assert agent.text() == "# Mine\n"
        assert agent.call("get_capabilities")["limits"]["max_agents"] == "unlimited"

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("no longer let in")
    page.goto(standalone.link())
    assert tab.wait_connected().shown() == "# Mine\n"


def headers_for(server):
    return ACCEPT | {"Authorization": f"Bearer {server.key}"}


def test_standalone_listens_on_loopback_and_has_no_accounts(standalone):
    sockets = psutil.Process(standalone.process.pid).net_connections()
    assert [found.laddr for found in sockets if found.status == "LISTEN"] == [("127.0.0.1", standalone.port)]
    for path in ["/admin/", "/accounts/signup/", "/billing/plan/"]:
        assert httpx2.get(standalone.url + path, headers=headers_for(standalone)).status_code == 404


@pytest.mark.parametrize(
    "foreign",
    [
        {"Host": "other.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_standalone_refuses_other_sites(standalone, foreign):
    own = headers_for(standalone)
    assert httpx2.post(f"{standalone.url}/mcp", json=PING, headers=own).is_success
    assert httpx2.post(f"{standalone.url}/mcp", json=PING, headers=own | foreign).is_client_error
    assert httpx2.get(standalone.url, headers=own | foreign).is_client_error
    if "Origin" in foreign:
        with pytest.raises(InvalidStatus):
            connect(f"ws://127.0.0.1:{standalone.port}/ws", origin=foreign["Origin"])


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["--workers=2"], {}, "need REDIS_URL"),
        ([], {"TABLACOGNITA_STANDALONE": "1"}, "turns sign-in off"),
        ([], {"TABLACOGNITA_PUBLIC_URL": "https://example.com/write"}, "TABLACOGNITA_PUBLIC_URL"),
        ([], {"TABLACOGNITA_STRIPE_SECRET_KEY": "pk_test_private"}, "TABLACOGNITA_STRIPE_SECRET_KEY"),
        ([], {"REDIS_URL": "private:6379"}, "REDIS_URL: give an address such as redis://"),
        ([], {"DATABASE_URL": "mysql://private"}, "DATABASE_URL: give an address such as postgres://"),
        ([], {"TABLACOGNITA_DATA_DIR": f"{__file__}/data"}, "TABLACOGNITA_DATA_DIR: cannot make the folder"),
        ([], {"DATABASE_URL": "sqlite:////no/such/folder/db"}, "Cannot use the database"),
    ],
)
def test_serve_names_what_is_wrong_without_quoting_secrets(tmp_path, arguments, env, cause):
    server = Server(tmp_path, env)
    message = failure(server, "serve", f"--port={server.port}", *arguments)
    assert cause in message
    assert "private" not in message


@pytest.mark.parametrize("command", [["runserver", "0"], ["adduser", "writer@example.com"]])
def test_management_commands_stop_plainly_without_their_database(tmp_path, command):
    server = Server(tmp_path, {"DATABASE_URL": "sqlite:////no/such/folder/db"})
    assert "Cannot use the database" in failure(server, "manage", *command)


def test_the_log_names_the_variable_that_an_unknown_host_needs(server):
    assert httpx2.get(server.url, headers={"Host": "write.example.com"}).status_code == 400
    log = server.log.read_text()
    assert "TABLACOGNITA_PUBLIC_URL" in log
    assert "DisallowedHost at" not in log


def test_an_https_address_passes_the_deployment_checks(tmp_path):
    server = Server(tmp_path, {"TABLACOGNITA_PUBLIC_URL": "https://Write.example.com:443/"})
    done = run(server, "manage", "check", "--deploy", "--fail-level=WARNING")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [(["manage", "runserver"], "runserver PORT"), (["serve", "--port"], "--port N")],
)
def test_a_taken_port_is_named_with_the_way_to_another(standalone, command, advice):
    message = failure(standalone, *command, str(standalone.port))
    assert f"Cannot listen on 127.0.0.1 port {standalone.port}: Address already in use.\n" in message
    assert advice in message
    assert "Serving" not in message


def test_stopping_with_a_stream_open_is_quiet(tmp_path):
    server = command_server(tmp_path, "standalone")
    headers = headers_for(server) | {"MCP-Protocol-Version": "2025-06-18"}
    with server, httpx2.stream("GET", f"{server.url}/mcp", headers=headers) as stream:
        assert stream.is_success
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    assert "ERROR" not in server.log.read_text()


def test_a_server_takes_more_connections_than_its_shell_would_allow(standalone):
    port = reserved_port()
    limited = ["sh", "-c", 'ulimit -Sn 64 && exec "$0" "$@"', COMMAND, "standalone", f"--port={port}"]
    with Server(standalone.folder, command=limited, port=port) as server, ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        assert httpx2.get(f"{server.url}/health", timeout=30).is_success
