import json
import re
import sys
import tomllib

import pytest

from accounts.clients import recipes
from tests.support.server import ROOT


def test_the_manual_gives_what_the_panel_gives():
    def normal(code):
        return json.loads(code) if code.startswith("{") else code.strip()

    manual = (ROOT / "docs/clients.md").read_text()
    panel = recipes("https://write.example", False)
    assert [client for client in panel if client not in manual] == []
    examples = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    assert [*map(normal, examples)] == [normal(panel[client][0].code) for client in ("Claude Code", "Cursor")]


def test_standalone_offers_no_oauth_and_keeps_its_port(owner, signed_in, settings):
    settings.STANDALONE = True
    response = signed_in(owner).get("/clients/", HTTP_HOST="127.0.0.1:3100")
    clients = {each["name"]: each["recipes"] for each in response.json()["clients"]}
    assert not re.search("OAuth", json.dumps(clients))
    assert json.loads(clients["Claude Desktop"][1]["code"])["mcpServers"]["tablacognita"] == {
        "command": sys.executable,
        "args": ["-m", "tablacognita", "stdio", "--port", "3100"],
        "env": {"TABLACOGNITA_DATA_DIR": str(settings.DATA_DIR)},
    }
    assert tomllib.loads(clients["Codex"][0]["code"]) == {
        "mcp_servers": {
            "tablacognita": {
                "url": "http://127.0.0.1:3100/mcp",
                "http_headers": {"Authorization": "Bearer YOUR_KEY"},
            }
        }
    }


@pytest.mark.parametrize(
    ("origin", "first", "chatgpt"),
    [
        ("https://write.example", ["Download", "By addre"], "https://write.example/mcp"),
        ("http://localhost", ["Download", "By stdio"], ""),
        ("http://write.example", ["By stdio", "By addre"], ""),
    ],
)
def test_apps_are_first_offered_the_ways_that_work(origin, first, chatgpt):
    offered = recipes(origin, False)
    assert [way.steps[:8] for way in offered["Claude Desktop"][:2]] == first
    assert offered["ChatGPT"][0].code == chatgpt


@pytest.mark.parametrize(
    ("origin", "commands"),
    [("http://localhost", [sys.executable, "tablacognita"]), ("http://write.example", ["tablacognita"])],
)
def test_the_servers_own_python_is_offered_only_on_its_own_computer(origin, commands):
    ways = recipes(origin, False)["Claude Desktop"]
    by_stdio = [json.loads(way.code) for way in ways if way.steps.startswith("By stdio")]
    assert [config["mcpServers"]["tablacognita"]["command"] for config in by_stdio] == commands
