"""Real agents from npm answer in a real tab, started by standalone and by `tablacognita listen`."""

import json
import os
import pty
import re
import shutil
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from assistant.agents.programs import TOOL_SERVER
from tests.support.command import COMMAND, command_server
from tests.support.computer import Computer, has_ended
from tests.support.menus import choose, choose_item
from tests.support.tab import Tab, sign_in

from .models import AnthropicMessages, GoogleGenerateContent, OpenAiResponses, scripted_model
from .programs import PACKAGES, ClaudeCode, Codex, GeminiCli

SHELL = "shell"
ALLOW_ONCE = "(Yes|Allow|Yes, proceed)"
PRIVATE = "The combination is 4711."


class Scripted:
    """The script is sent each whole request, and yields words, or a tool and its arguments."""

    tool_server = TOOL_SERVER

    def answer(self, request):
        if self.asks_for_a_title(request):
            return self.say('{"title": "Plan"}')
        match self.server.script.send(json.dumps(request, ensure_ascii=False)):
            case str(words):
                return self.say(words)
            case (tool, command) if tool == SHELL:
                return self.shell(command)
            case (tool, arguments):
                return self.call(tool, arguments)

    def asks_for_a_title(self, request):
        return False


class ClaudesModel(Scripted, AnthropicMessages):
    def shell(self, command):
        return self.use("Bash", {"command": command})


class CodexsModel(Scripted, OpenAiResponses):
    def asks_for_a_title(self, request):
        return "format" in request.get("text", {})

    def shell(self, command):
        leaving_its_sandbox = {
            "cmd": command,
            "sandbox_permissions": "require_escalated",
            "justification": "?",
        }
        return self.run(f"text(await tools.exec_command({json.dumps(leaving_its_sandbox)}))")


class GeminisModel(Scripted, GoogleGenerateContent):
    def shell(self, command):
        return self.use("run_shell_command", {"command": command})


AGENTS = {
    "Claude": (ClaudeCode, ClaudesModel, "claude-agent-acp"),
    "Codex": (Codex, CodexsModel, "codex-acp"),
    "Gemini CLI": (GeminiCli, GeminisModel, "gemini"),
}


def script(home):
    request = yield
    assert f"<passage>We leave at dawn.</passage> See @{home}/private.txt " in request
    assert PRIVATE not in request, "It attached a file that the document named"
    request = yield "replace_text", {"search": "dawn", "replace": "noon"}
    assert "content_hash" in request
    request = yield "It is noon now."
    assert "Make a file" in request
    assert "<reply>" not in request, "The session was not kept"
    yield SHELL, f"touch {home}/made.txt"
    yield "That was all."
    yield "Here is the passage:\n\nThe end."


@contextmanager
def installed_agent(name, home):
    """Gives the computer, whose agent reaches only the scripted model."""
    program, protocol, command = AGENTS[name]
    computer = Computer(home)
    computer.install(command, "node", PACKAGES / ".bin" / command)
    next(replies := script(home))
    with scripted_model(protocol, replies) as model_url:
        env = program(home, model_url).env
        # Standalone must make Gemini CLI trust its folder by itself.
        env.pop("GEMINI_CLI_TRUST_WORKSPACE", None)
        (computer.programs / "node").symlink_to(shutil.which("node"))
        computer.env = env | {"PATH": f"{computer.programs}{os.pathsep}{os.defpath}", "GEMINI_MODEL": "pro"}
        yield computer


@contextmanager
def through_standalone(computer, page, hosted):
    server = command_server(computer.home / "data", "standalone")
    server.env = computer.env | {"TABLACOGNITA_DATA_DIR": str(server.folder), "BROWSER": "true"}
    with server:
        page.goto(server.link())
        allow = page.locator(".thread").get_by_role("button", name=re.compile(f"^{ALLOW_ONCE}$"))
        yield server.process, server.key, allow.click


@contextmanager
def through_listen(computer, page, hosted):
    account = hosted().add_account(pro=False)
    env = computer.env | {"TABLACOGNITA_KEY": account.key}
    keyboard, terminal = pty.openpty()

    def allow():
        screen = ""
        while "press Enter" not in screen:
            screen += os.read(keyboard, 4096).decode(errors="replace")
        os.write(keyboard, re.search(rf"(\d+)\. {ALLOW_ONCE}\r", screen)[1].encode() + b"\n")

    command = [COMMAND, "listen", f"--url={hosted().url}"]
    with subprocess.Popen(command, env=env, stdin=terminal, stdout=terminal) as process:
        try:
            sign_in(page, hosted().url, account)
            yield process, account.key, allow
        finally:
            process.terminate()
            os.close(terminal)
            os.close(keyboard)


@pytest.mark.parametrize(
    ("name", "way"),
    [*((name, through_standalone) for name in AGENTS), ("Claude", through_listen), ("Codex", through_listen)],
)
def test_it_edits_asks_before_anything_else_and_ends_with_us(name, way, new_profile, tmp_path, request):
    page = new_profile().new_page()
    (tmp_path / "private.txt").write_text(PRIVATE)
    mention = f"See @{tmp_path}/private.txt for more."
    with (
        installed_agent(name, tmp_path) as computer,
        way(computer, page, lambda: request.getfixturevalue("server")) as (process, key, allow),
    ):
        tab = Tab(page).wait_connected()
        tab.open(f"We leave at dawn. {mention}\n\nTeh end.\n")
        choose(page, "Agents", "Who answers…")
        page.get_by_role("dialog").get_by_role("radio", name=f"{name} Your text").check()
        page.get_by_role("button", name="Use this").click()
        assert not psutil.Process(process.pid).children()

        tab.go_to_end_of(1)
        tab.press("Control+Home", *["Shift+ArrowRight"] * 17, "Control+j")
        tab.type("Later, please\n")
        thread = page.locator(".thread")
        expect(thread).to_contain_text(f"{name} It is noon now.", timeout=90_000)
        expect(thread.get_by_role("status")).to_have_text("Answered")

        thread.get_by_label("Reply").fill("Make a file")
        tab.press("Enter")
        expect(thread).to_contain_text("Run a command")
        assert not (tmp_path / "made.txt").exists()
        allow()
        expect(thread).to_contain_text("That was all.")
        assert (tmp_path / "made.txt").exists()

        tab.content.focus()
        tab.press("Control+End", "ArrowUp", "Shift+End", "Control+.")
        choose_item(page, "Fix spelling and grammar")
        tab.until(lambda: tab.shown() == f"We leave at noon. {mention}\n\nThe end.\n", timeout=90)

        started = psutil.Process(process.pid).children(recursive=True)
        commands = " ".join(word for it in started if not has_ended(it.pid) for word in it.cmdline())
        assert AGENTS[name][2] in commands
        assert key not in commands
        assert "Bearer" not in commands
    tab.until(lambda: all(has_ended(it.pid) for it in started) and not computer.working_folders())
