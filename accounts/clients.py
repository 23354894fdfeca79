"""Ready-to-paste set-up for each MCP client. The page puts the writer's key in the place of KEY."""

import json
import sys
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_GET

from .http import LOOPBACK_HOSTS, public_origin

NAME = "tablacognita"
KEY = "YOUR_KEY"


@dataclass
class Recipe:
    steps: str
    """Backticks mark file names and commands."""
    code: str
    download: str | None = None


@require_GET
def setup(request: HttpRequest) -> JsonResponse:
    by_client = recipes(public_origin(request), settings.STANDALONE)
    clients = [{"name": name, "recipes": [*map(asdict, ways)]} for name, ways in by_client.items()]
    return JsonResponse({"placeholder": KEY, "clients": clients})


def recipes(origin: str, standalone: bool) -> dict[str, list[Recipe]]:
    url = f"{origin}/mcp"
    flag = f' --header "Authorization: Bearer {KEY}"'
    headers = {"headers": {"Authorization": f"Bearer {KEY}"}}
    add = f"mcp add --transport http --scope user {NAME} {url}{flag}"
    server_url = {"serverUrl": url, **headers}
    return {
        "Claude Code": [Recipe("Run this in a terminal, then start Claude Code.", f"claude {add}")],
        "Claude Desktop": [*_bundle(origin, standalone), *_claude_desktop(origin, standalone)],
        "ChatGPT": [_chatgpt(origin, standalone)],
        "Codex": [_codex(url)],
        "Cursor": [_in_file("~/.cursor/mcp.json", {"url": url, **headers})],
        "Devin Desktop": [
            _in_file("~/.config/devin/mcp_config.json", {"url": url, "transport": "http", **headers})
        ],
        "Windsurf": [_in_file("~/.codeium/windsurf/mcp_config.json", server_url)],
        "VS Code": [
            Recipe(
                "Run `MCP: Open User Configuration` from the Command Palette, and add this.",
                _config({"type": "http", "url": url, **headers}, under="servers"),
            )
        ],
        "Gemini CLI": [
            Recipe(
                "Run this in a terminal, then start Gemini CLI in a folder that you trust.", f"gemini {add}"
            )
        ],
        "Antigravity CLI": [_in_file("~/.gemini/config/mcp_config.json", server_url)],
        "Other": [_any_client(url, standalone)],
    }


def _in_file(path: str, server: dict[str, Any]) -> Recipe:
    return Recipe(f"Add this to `{path}`.", _config(server))


def _bundle(origin: str, standalone: bool) -> list[Recipe]:
    steps, address = "Download the extension and open it. Claude Desktop installs it", f"/{NAME}.mcpb"
    if standalone:
        return [Recipe(f"{steps}.", "", address)]
    # It sends a key in plain HTTP to no other computer.
    is_safe = origin.startswith("https:") or urlsplit(origin).hostname in LOOPBACK_HOSTS
    return [Recipe(f"{steps}, and asks for this key.", KEY, address)] if is_safe else []


def _chatgpt(origin: str, standalone: bool) -> Recipe:
    if standalone or not origin.startswith("https:"):
        return Recipe(
            "ChatGPT calls from OpenAI’s servers, so it needs a server with a public https address. "
            "On this one, use Codex, which signs in with a ChatGPT account.",
            "",
        )
    steps = (
        "In ChatGPT’s Settings › Apps › Advanced settings, switch on Developer mode and press Create app. "
        "Paste this as the server’s URL and choose OAuth. Sign in, and press Allow."
    )
    return Recipe(steps, f"{origin}/mcp")


def _claude_desktop(origin: str, standalone: bool) -> list[Recipe]:
    by_stdio = _stdio(origin, standalone)
    if standalone:
        return by_stdio
    steps = "open Settings › Connectors › Add custom connector, and paste this. Press Connect, then Allow."
    if origin.startswith("https:"):
        return [Recipe(f"By address, with no key: {steps}", f"{origin}/mcp"), *by_stdio]
    # Connectors call from Anthropic's servers, which cannot reach this one.
    later = f"By address, with no key, once this server has a public https address: {steps}"
    return [*by_stdio, Recipe(later, f"{origin}/mcp")]


def _stdio(origin: str, standalone: bool) -> list[Recipe]:
    address = urlsplit(origin)
    target = ["--port", str(address.port or 80)] if standalone else ["--url", origin]
    # Standalone's key is found in its data folder.
    env = {"TABLACOGNITA_DATA_DIR": str(settings.DATA_DIR)} if standalone else {"TABLACOGNITA_KEY": KEY}

    def recipe(lead: str, command: str, *arguments: str) -> Recipe:
        return Recipe(
            f"{lead}: open Settings › Developer › Edit Config, add this, and restart Claude.",
            _config({"command": command, "args": [*arguments, "stdio", *target], "env": env}),
        )

    # The whole path, because Claude Desktop does not see the PATH of the writer's shell.
    own_python = [sys.executable, "-m", NAME]
    if standalone:
        return [recipe("By stdio", *own_python)]
    installed = recipe(f"By stdio, with the `{NAME}` command installed", NAME)
    if address.hostname not in LOOPBACK_HOSTS:
        return [installed]
    return [
        recipe("By stdio, if the server runs on this computer and in no container", *own_python),
        installed,
    ]


def _codex(url: str) -> Recipe:
    # `codex mcp add` takes a key only from a variable, which every later shell would have to set.
    header = f'\nhttp_headers = {{ Authorization = "Bearer {KEY}" }}'
    steps = "Add this to the end of `~/.codex/config.toml`, then start Codex."
    return Recipe(steps, f'[mcp_servers.{NAME}]\nurl = "{url}"{header}')


def _any_client(url: str, standalone: bool) -> Recipe:
    steps = "Any client that speaks MCP over Streamable HTTP connects to this address."
    sign_in = " It signs in with OAuth, or sends a key in the header `Authorization: Bearer …`."
    if standalone:
        return Recipe(f"{steps} It must send this header.", f"{url}\nAuthorization: Bearer {KEY}")
    return Recipe(steps + sign_in, url)


def _config(server: dict[str, Any], under: str = "mcpServers") -> str:
    return json.dumps({under: {NAME: server}}, indent=2)
