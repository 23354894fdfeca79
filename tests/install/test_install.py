"""What is committed, installed in the two documented ways, does its job far from the checkout."""

import json
import re
import subprocess
import sys
import zipfile

import pytest

from tests.support.agent import Agent
from tests.support.installing import installability_errors, lasting_page
from tests.support.ports import reserved_port
from tests.support.server import PASSWORD, ROOT, Account, Server
from tests.support.tab import Tab, sign_in

pytestmark = pytest.mark.timeout(1200)


def check(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def from_wheel(folder, pip):
    check("git", "clone", "--quiet", ROOT, folder / "source")
    check(sys.executable, "-m", "build", "--outdir", folder, folder / "source")
    [wheel] = folder.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert not [name for name in names if name.startswith(("editor/client", "tests", "templates", "static"))]
    assert {"tablacognita/templates/base.html", "tablacognita/static/app/manifest.json"} <= set(names)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(pip.parent))
        check(pip, "install", "-qq", wheel)


def from_git(folder, pip):
    check(pip, "install", "-qq", f"git+{ROOT.as_uri()}")


@pytest.fixture(scope="module", params=[from_wheel, from_git])
def installed(request, tmp_path_factory):
    """The installed command, in an environment of its own."""
    folder = tmp_path_factory.mktemp("installed")
    check(sys.executable, "-m", "venv", folder / "venv")
    request.param(folder, folder / "venv/bin/pip")
    return folder / "venv/bin/tablacognita"


@pytest.fixture
def page(new_profile):
    """A page that must find every file it asks for."""
    page, missing = new_profile().new_page(), []
    page.on("response", lambda response: response.status >= 400 and missing.append(response.url))
    yield page
    assert not missing


def write_together(page, agent):
    tab = Tab(page).wait_connected()
    tab.open("# Installed\n\nA frist draft.\n")
    agent.call("replace_text", search="A frist draft", replace="A first draft")
    assert tab.save() == b"# Installed\n\nA first draft.\n"


def test_a_desktop_client_starts_the_editor(installed, playwright, page, tmp_path):
    port = reserved_port()
    home = {"env": {"HOME": str(tmp_path), "PATH": ""}, "cwd": tmp_path}
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
    url = f"http://127.0.0.1:{port}"

    def link():
        printed = check(installed, "open", f"--port={port}", stderr=subprocess.STDOUT, **home)
        return max(re.findall(rf"{url}\S*", printed), key=len)

    try:
        assert json.loads(check(installed, "stdio", f"--port={port}", input=ping, **home))["result"] == {}
        page.goto(link())
        with Agent(url, check(installed, "key", **home).split()[-1]) as agent:
            write_together(page, agent)
        with lasting_page(playwright, tmp_path / "profile") as lasting:
            lasting.goto(link())
            Tab(lasting).wait_connected()
            assert installability_errors(lasting) == []
    finally:
        check(installed, "stop", f"--port={port}", **home)
    assert list(tmp_path.glob("**/tablacognita/db.sqlite3"))


def test_an_operator_runs_the_service(installed, page, tmp_path):
    port = reserved_port()
    command = ["sh", "-c", 'cd "$TABLACOGNITA_DATA_DIR" && exec "$0" "$@"', installed]
    server = Server(tmp_path, command=[*command, "serve", f"--port={port}"], port=port)
    email = "operator@example.com"
    added = check(*command, "manage", "adduser", email, "--password", PASSWORD, "--operator", env=server.env)
    account = Account(email, added.split()[-1])
    with server, Agent(server.url, account.key) as agent:
        sign_in(page, server.url, account)
        write_together(page, agent)
        page.goto(f"{server.url}/admin/accounts/user/")
        assert page.get_by_role("link", name=email).is_visible()
