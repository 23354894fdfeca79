"""The agent programs that we know, and which of them are installed. Looking for one starts nothing."""

import json
import shlex
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..protocol import Offer

# Not plain "tablacognita": the writer may have set that up already, and some agents would then drop ours.
TOOL_SERVER = "tablacognita-page"


@dataclass(frozen=True)
class Program:
    """The last four fields have it use our tools freely, and ask before anything else."""

    id: str
    name: str
    command: tuple[str, ...]
    sign_in: str
    """What to run in a terminal"""
    environment: dict[str, str] = field(default_factory=dict)
    mode: str | None = None
    session_options: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """Put into its working folder"""

    def offer(self, computer: str) -> Offer:
        recipient = f"{self.name} on {computer}, and the service behind it"
        return Offer(id=f"agent:{self.id}", kind="agent", name=self.name, recipient=recipient)


CLAUDE_OPTIONS = {
    "allowedTools": [f"mcp__{TOOL_SERVER}"],
    "settingSources": ["user"],
    # Otherwise "@path" in a quoted passage would attach that file.
    "verbatimPrompts": True,
    "persistSession": False,
    # Without one, it asks a model to make one up.
    "title": "TablaCognita",
}
CURSOR_PERMISSIONS = {"permissions": {"allow": [f"Mcp({TOOL_SERVER}:*)"], "deny": []}}

KNOWN = [
    Program(
        "claude",
        "Claude",
        ("claude-agent-acp",),
        "claude",
        mode="default",
        session_options={"claudeCode": {"options": CLAUDE_OPTIONS}},
    ),
    Program("codex", "Codex", ("codex-acp",), "codex login", mode="read-only"),
    Program(
        "gemini",
        "Gemini CLI",
        ("gemini", "--acp"),
        "gemini",
        # It connects to no MCP server in a folder that it does not trust. Ours is empty.
        environment={"GEMINI_CLI_TRUST_WORKSPACE": "true"},
        mode="default",
    ),
    Program(
        "opencode",
        "opencode",
        ("opencode", "acp"),
        "opencode auth login",
        environment={"OPENCODE_PERMISSION": json.dumps({"*": "ask", f"{TOOL_SERVER}_*": "allow"})},
    ),
    Program(
        "cursor",
        "Cursor",
        ("cursor-agent", "acp"),
        "cursor-agent login",
        files={".cursor/cli.json": json.dumps(CURSOR_PERMISSIONS)},
    ),
    Program("copilot", "Copilot", ("copilot", "--acp", f"--allow-tool={TOOL_SERVER}"), "copilot login"),
]


def installed(other_command: str = "") -> list[Program]:
    """`other_command` starts an agent that we do not know. If it is missing, asking it says so."""
    programs = [program for program in KNOWN if shutil.which(program.command[0])]
    if words := shlex.split(other_command):
        name = Path(words[0]).stem
        programs.append(Program("other", name, tuple(words), name))
    return [replace(it, command=(_located(it.command[0]), *it.command[1:])) for it in programs]


def _located(executable: str) -> str:
    """A relative path would not hold in the agent's own folder."""
    found = shutil.which(executable)
    return str(Path(found).absolute()) if found else executable
