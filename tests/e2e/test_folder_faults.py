"""The browser and the server are killed while a writer, an agent and another program change one file.

FAULT_ROUNDS and FAULT_SEED make a longer or another run.
"""

import contextlib
import itertools
import os
import random
import re
import threading
from collections import Counter

import psutil
import pytest
from playwright.sync_api import Error

from tests.support.agent import Agent
from tests.support.command import command_server
from tests.support.standalone import write_files
from tests.support.tab import Tab, chromium_options

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("FAULT_ROUNDS", "3"))
SEED = int(os.environ.get("FAULT_SEED", "1"))
TEXT = "# Faults\n\nwas typed.\n\n## Agent\n\n- last\n\n## Outside\n\n- first\n"
VICTIMS = [("server",), ("browser",), ("server", "browser")]


class OtherProgram(threading.Thread):
    """Appends lines, so that whatever goes missing was not overwritten by it."""

    def __init__(self, file):
        super().__init__(daemon=True)
        self.file, self.words, self.stopped = file, [], threading.Event()
        self.numbers = itertools.count()

    def append(self):
        self.words.append(word := f"outside{next(self.numbers)}z")
        with self.file.open("a") as file:
            file.write(f"- {word}\n")

    def run(self):
        pauses = random.Random(SEED)
        while not self.stopped.wait(pauses.uniform(0.05, 0.8)):
            self.append()


class Scene:
    def __init__(self, playwright, server, profile):
        self.playwright, self.server, self.profile = playwright, server, profile
        self.numbers, self.promised, self.errors, self.unanswered = itertools.count(), [], [], []
        self.launch(re.findall(r"http\S+#folder=\S+", server.log.read_text())[-1])

    def launch(self, address):
        self.context = self.playwright.chromium.launch_persistent_context(
            self.profile, service_workers="block", **chromium_options()
        )
        self.context.on("weberror", lambda failure: self.errors.append(failure.error.stack))
        page = self.context.pages[0]
        page.goto(address)
        self.tab = Tab(page).wait_connected()
        self.tab.until(lambda: "book.md" in page.title())
        about = self.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        self.processes = [psutil.Process(each["id"]) for each in about["processInfo"]]

    def type(self, word=None):
        word = word or f"typed{next(self.numbers)}z"
        self.tab.content.focus()
        self.tab.press("Control+Home", "ArrowDown", "ArrowDown")
        self.tab.page.keyboard.insert_text(f"{word} ")
        return word

    def write(self):
        """An edit that is acknowledged is stored, with all the typing before it. Its save starts at once."""
        typed, added = self.type(), f"agent{next(self.numbers)}z"
        with Agent(self.server.url, self.server.key, "drafter") as agent:
            self.tab.until(lambda: "error" not in agent.attempt("get_structure"))
            agent.call("replace_text", search="- last", replace=f"- {added}\n- last")
            self.promised += [typed, added]

    def save_unheard(self):
        """The worst moment: the file has a save, and the page has not heard so."""
        word = f"typed{next(self.numbers)}z"

        def withhold_reply(route):
            if word not in route.request.post_data:
                route.continue_()
            elif (reply := route.fetch()).ok:
                self.unanswered.append(route)
            else:
                route.fulfill(response=reply)

        self.tab.page.route("**/write?*", withhold_reply)
        self.promised.append(self.type(word))
        self.tab.until(lambda: self.unanswered)

    def kill(self, victims):
        if "server" in victims:
            self.server.process.kill()
        if "browser" in victims:
            for process in self.processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()

    def recover(self, victims):
        for route in self.unanswered:
            with contextlib.suppress(Error):
                route.abort()
        self.unanswered.clear()
        if "server" in victims:
            self.server.process.wait()
            if "browser" not in victims:
                self.tab.page.unroute_all()
                self.promised.append(self.type())
            self.server.start()
        if "browser" in victims:
            with contextlib.suppress(Error):
                self.context.close()
            self.launch(self.server.link())
        self.tab.wait_connected()


@pytest.mark.timeout(80 * ROUNDS)
def test_killing_the_browser_and_the_server_during_saves_loses_nothing(playwright, tmp_path):
    file = write_files(tmp_path / "Book", {"book.md": TEXT}) / "book.md"
    other, chance = OtherProgram(file), random.Random(SEED)
    with command_server(tmp_path / "data", "standalone", str(file.parent)) as server:
        scene = Scene(playwright, server, tmp_path / "profile")
        other.start()
        try:
            for number in range(ROUNDS):
                victims = VICTIMS[number % len(VICTIMS)]
                scene.write()
                if number < len(VICTIMS) or chance.random() < 0.3:
                    scene.save_unheard()
                else:
                    scene.type()
                    scene.tab.page.wait_for_timeout(chance.choice([0, 400]) + chance.uniform(0, 100))
                scene.kill(victims)
                assert file.read_text().startswith("# Faults\n")
                other.append()
                scene.recover(victims)
        finally:
            other.stopped.set()
            other.join()

        scene.write()
        with Agent(server.url, server.key, "drafter") as agent:
            scene.tab.until(lambda: agent.call("read_document")["content"] == file.read_text())
        scene.context.close()
    counts = Counter(re.findall(r"[a-z]+\d+z", file.read_text()))
    assert [word for word in scene.promised + other.words if not counts[word]] == []
    assert [word for word, count in counts.items() if count > 1] == []
    assert (scene.errors, list(file.parent.iterdir())) == ([], [file])
