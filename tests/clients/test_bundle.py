"""Each Claude Desktop bundle passes the format's own validator, and what it launches edits a document."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from tests.support.agent import outcome
from tests.support.command import COMMAND
from tests.support.ports import reserved_port
from tests.support.server import ROOT
from tests.support.tab import Tab, sign_in

HERE = Path(__file__).parent
MCPB = HERE / "node_modules/.bin/mcpb"
# The server remembers what each agent last read, and other tests use the SDK's own name.
DESKTOP = Implementation(name="desktop", version="1")

pytestmark = pytest.mark.timeout(900)


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def installed(bundle, folder, env, **answers):
    """How a host starts it, given the writer's answers to what it asks."""
    run(MCPB, "unpack", bundle, folder)
    run(MCPB, "validate", folder / "manifest.json")
    launch = json.loads(run("node", HERE / "launch.mjs", folder, json.dumps(answers)))
    command = shutil.which(launch["command"], path=Path(sys.executable).parent)
    if launch["command"] == "uv":
        env = env | {"UV_PYTHON": sys.executable}
        run(command, "sync", "--quiet", "--directory", folder, env=env)
    return StdioServerParameters(command=command, args=launch["args"], env=env | launch.get("env", {}))


def call(program, tool, **arguments):
    async def ask():
        async with Client(program, mode="legacy", client_info=DESKTOP) as client:
            return outcome(await client.call_tool(tool, arguments))

    with start_blocking_portal() as portal:
        return portal.call(ask)


def downloaded(page, button, to):
    page.get_by_role("button", name=button, exact=True).click()
    page.get_by_role("button", name="Claude Desktop").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Claude Desktop").click()
    download.value.save_as(to / download.value.suggested_filename)
    return to / "tablacognita.mcpb"


def edits(program, page):
    tab = Tab(page).wait_connected()
    tab.open("# Plan\n")
    call(program, "get_structure")
    call(program, "append", text="From the bundle.")
    return "From the bundle." in tab.shown()


@pytest.fixture
def env():
    return {name: value for name, value in os.environ.items() if not name.startswith("TABLACOGNITA_")}


def test_a_hosted_servers_bundle_asks_only_for_the_key(server, new_profile, env, tmp_path):
    account, page = server.add_account(), new_profile().new_page()
    sign_in(page, server.url, account)
    bundle = downloaded(page, "Account", tmp_path)
    assert edits(installed(bundle, tmp_path / "unpacked", env, key=account.key), page)


def test_standalones_bundle_asks_for_nothing(standalone, new_profile, env, tmp_path):
    page = new_profile().new_page()
    page.goto(standalone.link())
    bundle = downloaded(page, "Connect", tmp_path)
    assert edits(installed(bundle, tmp_path / "unpacked", env), page)


def test_the_whole_bundle_brings_the_editor(new_profile, env, tmp_path):
    run("make", "bundle", cwd=ROOT)
    port, env = reserved_port(), env | {"TABLACOGNITA_DATA_DIR": str(tmp_path / "data")}
    program = installed(ROOT / "dist/tablacognita.mcpb", tmp_path / "unpacked", env, port=port)
    try:
        assert call(program, "get_structure")["error"]["code"] == "NO_EDITOR_CONNECTED"
        page = new_profile().new_page()
        page.goto(run(COMMAND, "standalone", "--detach", f"--port={port}", env=env).split()[-1])
        assert edits(program, page)
    finally:
        run(COMMAND, "stop", f"--port={port}", env=env)
