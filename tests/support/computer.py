"""A writer's computer: a home, and a PATH that has only the agents that a test installs."""

import json
import shlex
import sys
from pathlib import Path

import psutil

SCRIPTED_AGENT = Path(__file__).parents[1] / "servers" / "scripted_agent.py"


def steps(*listed):
    """The request that has the scripted agent take these steps."""
    return json.dumps(listed)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Computer:
    def __init__(self, home):
        self.home, self.programs = home, home / "bin"
        self.programs.mkdir(parents=True)
        self.env = {"HOME": str(home), "PATH": str(self.programs)}

    def install(self, name, *command):
        """By default, the scripted agent."""
        words = map(str, command or [sys.executable, SCRIPTED_AGENT])
        (self.programs / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (self.programs / name).chmod(0o755)

    def noted(self, event):
        """By the scripted agent."""
        notes = self.home / "agent.jsonl"
        lines = notes.read_text().split("\n")[:-1] if notes.exists() else []
        return [note for note in map(json.loads, lines) if note["event"] == event]

    def working_folders(self):
        return list(self.home.glob("**/tablacognita/agents/*"))
