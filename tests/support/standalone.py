"""Standalone on a folder, with a tab that followed its link and an agent that has its key."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .agent import Agent
from .command import command_server
from .server import Server
from .tab import Tab


@dataclass
class Served:
    server: Server
    """`stop()` and `start()` restart it. `link(id)` lets another browser in."""
    id: str
    """What `ServedHome` knows the folder by."""
    tab: Tab
    agent: Agent


def write_files(folder, files):
    """`files` gives each path's text or bytes, which are written as they are."""
    for path, content in files.items():
        place = Path(folder, path)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)


def own_bin(home):
    """The settings that give a server a system's bin of its own, which is `home`/Trash on Linux."""
    return {"HOME": str(home), "XDG_DATA_HOME": str(home)}


@contextmanager
def served_folder(folder, profile, data_folder, env=None):
    """`folder` may also be one file. `profile` is from the `new_profile` fixture."""
    env = own_bin(data_folder) | (env or {})
    with command_server(data_folder, "standalone", str(folder), env=env) as server:
        link = re.findall(r"http\S+#folder=\S+", server.log.read_text())[-1]
        page = profile.new_page()
        page.goto(link)
        with Agent(server.url, server.key, "drafter") as agent:
            yield Served(server, link.rpartition("=")[2], Tab(page).wait_connected(), agent)
