"""Things break while agents append and a writer types: the tab on one worker, the agents on another."""

import contextlib
import itertools
import signal
import sys
from types import SimpleNamespace

import httpx2
import psutil
import psycopg
import pytest
from anyio.from_thread import start_blocking_portal

from tests.support.cable import Cable
from tests.support.command import command_server
from tests.support.ledger import Ledger
from tests.support.ports import reserved_port
from tests.support.server import Server
from tests.support.services import Postgres, Redis
from tests.support.tab import Tab, sign_in
from tests.support.waiting import eventually
from tests.support.wire import WireAgent

pytestmark = pytest.mark.slow

MARKER = "quillwort"
CALL_SECONDS = 8
IMPATIENT_SERVE = f"""
from relay.protocol import limits
limits.CALL_TIMEOUT_SECONDS = {CALL_SECONDS}
from tablacognita.cli import main
main()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("faults")
    with contextlib.ExitStack() as stack:
        redis, postgres = stack.enter_context(Redis()), stack.enter_context(Postgres())
        env, port = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url}, reserved_port()
        tabs = stack.enter_context(command_server(folder, "serve", env=env))
        portal = stack.enter_context(start_blocking_portal())
        cable, *uplinks = cables = [Cable(target.port) for target in (tabs, redis, postgres)]
        for each in cables:
            portal.call(each.restore)
            stack.callback(portal.call, each.cut)
        env = {
            name: url.replace(f":{uplink.target_port}", f":{uplink.port}")
            for (name, url), uplink in zip(env.items(), uplinks, strict=True)
        }
        agents = Server(folder, env, [sys.executable, "-c", IMPATIENT_SERVE, "serve", f"--port={port}"], port)
        account = tabs.add_account()
        stack.enter_context(agents)
        with browser.new_context(service_workers="block") as context:
            sign_in(context.new_page(), cable.url, account)
            cookies = context.cookies()
        services = {"redis": redis, "postgres": postgres, "tabs": tabs, "agents": agents}
        services |= {"cable": cable, "uplinks": uplinks}
        yield SimpleNamespace(**services, portal=portal, key=account.key, cookies=cookies, folder=folder)


class Scene:
    def __init__(self, site, profile):
        self.site, self.profile = site, profile
        self.agent = WireAgent(site.agents.url, site.key, "reader")
        self.ledger = Ledger(site.agents.url, site.key, MARKER)
        self.typed, self._keys = "", itertools.cycle(MARKER)
        profile.add_cookies(site.cookies)
        self.open_tab()
        self.tab.until(lambda: self.editors() == 1)
        self.tab.open("# Faults\n\nTyped:\n\n## Lines\n", f"{MARKER}.md")
        self.call("get_structure")
        self.tab.go_to_end_of(3)

    def open_tab(self):
        page = self.profile.new_page()
        page.goto(self.site.cable.url)
        self.tab = Tab(page).wait_connected()

    def call(self, tool, **arguments):
        return self.site.portal.call(lambda: self.agent.call(tool, **arguments))

    def editors(self):
        return self.call("get_capabilities").get("current", {}).get("editors_connected")

    def type_until(self, condition):
        def type_and_look():
            self.typed += next(self._keys)
            self.tab.type(self.typed[-1])
            return condition()

        self.tab.until(type_and_look, timeout=60)

    def type_until_more(self, *codes, count=1):
        wanted = self.ledger.count(*codes) + count
        self.type_until(lambda: self.ledger.count(*codes) >= wanted)

    @contextlib.contextmanager
    def writing(self):
        appending = self.site.portal.start_task_soon(self.ledger.run)
        try:
            self.type_until_more("OK", count=10)
            yield
            self.type_until_more("OK", count=10)
        finally:
            self.ledger.stop()
        appending.result(timeout=CALL_SECONDS + 30)
        self.text = self.call("read_document")["content"]
        self.ledger.check(self.text)
        assert f"Typed:{self.typed}\n" in self.text

    def renderers(self):
        processes = self.profile.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        return [psutil.Process(it["id"]) for it in processes["processInfo"] if it["type"] == "renderer"]


@pytest.fixture
def scene(site, new_profile):
    return Scene(site, new_profile())


def health(server):
    response = httpx2.get(f"{server.url}/health", timeout=60, verify=False)
    assert response.status_code == (200 if response.json()["ok"] else 503)
    return response.json()


def test_racing_agents_on_two_workers_cannot_both_take_the_last_slot(site):
    key = site.tabs.add_account(pro=False).key
    agents = [WireAgent(worker.url, key, f"racer {worker.port}") for worker in (site.tabs, site.agents)]
    with psycopg.connect(site.postgres.url) as gate:
        # Lets both workers find the slot free, and holds back their writes until both are waiting.
        gate.execute("LOCK TABLE relay_slot IN SHARE MODE")
        racing = [site.portal.start_task_soon(agent.code, "get_capabilities") for agent in agents]
        eventually(lambda: gate.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount == 2)
    assert sorted(racer.result() for racer in racing) == ["AGENT_LIMIT_REACHED", "OK"]


def test_wrong_passwords_on_two_workers_count_together(site):
    form = {"login": "nobody@example.com", "password": "not-the-password", "csrfmiddlewaretoken": "t" * 32}

    def is_refused_unheard(worker):
        page = httpx2.post(
            f"{worker.url}/accounts/login/", data=form, cookies={"csrftoken": "t" * 32}, timeout=60
        )
        assert page.status_code == 200
        return "Too many wrong passwords" in page.text

    assert [*map(is_refused_unheard, [site.tabs, site.agents] * 4)] == [False] * 5 + [True] * 3


def test_the_tabs_worker_is_killed(scene, site):
    with scene.writing():
        site.tabs.process.kill()
        scene.type_until(lambda: scene.editors() == 0)
        site.tabs.start()


def test_the_agents_worker_is_killed(scene, site):
    with scene.writing():
        site.agents.process.kill()
        scene.type_until_more("NO_RESPONSE", count=2)
        site.agents.start()


def test_redis_restarts(scene, site):
    with scene.writing():
        site.redis.stop()
        scene.type_until_more("CONNECTION_LOST", "RELAY_UNAVAILABLE", count=2)
        assert health(site.agents) == {"ok": False, "database": True, "redis": False}
        site.redis.start()
    assert health(site.agents)["ok"]


def test_the_database_restarts(scene, site):
    with scene.writing():
        site.postgres.stop()
        scene.type_until_more("OK", count=10)
        assert health(site.tabs) == {"ok": False, "database": False, "redis": True}
        site.postgres.start()
        scene.type_until(lambda: health(site.tabs)["ok"])


@pytest.mark.skipif(sys.platform != "linux", reason="Packets are dropped by a Linux socket filter.")
def test_a_workers_network_goes_silent(scene, site):
    with scene.writing():
        for uplink in site.uplinks:
            site.portal.call(uplink.go_silent)
        scene.type_until_more("CONNECTION_LOST", "RELAY_UNAVAILABLE")
        scene.type_until(lambda: health(site.agents)["ok"])


def test_the_socket_is_cut_and_restored(scene, site):
    with scene.writing():
        [before] = scene.call("list_sessions")["sessions"]
        for _ in range(3):
            site.portal.call(site.cable.cut)
            scene.type_until_more("NO_EDITOR_CONNECTED")
            site.portal.call(site.cable.restore)
            scene.type_until_more("OK", count=3)
    [after] = scene.call("list_sessions")["sessions"]
    assert after["editor_session_id"] == before["editor_session_id"]


def test_the_tab_freezes_and_thaws(scene):
    with scene.writing(), contextlib.ExitStack() as thaw:
        for renderer in scene.renderers():
            renderer.suspend()
            thaw.callback(renderer.resume)
        assert scene.call("append", text="Too late.")["error"]["code"] == "RELAY_TIMEOUT"
    assert "Too late." not in scene.text


def test_the_tab_crashes(scene):
    with scene.writing():
        # An acknowledged edit is stored with all the typing before it.
        assert "error" not in scene.call("append", text="Stored.")
        with scene.tab.page.expect_event("crash"):
            for renderer in scene.renderers():
                renderer.send_signal(signal.SIGKILL)
        scene.open_tab()
        scene.tab.go_to_end_of(3)


def test_no_text_rests_anywhere_and_a_command_revokes_on_every_worker(scene, site):
    with scene.writing():
        assert scene.call("list_sessions")["sessions"][0]["document_name"] == f"{MARKER}.md"
    logs = [site.redis.log, site.postgres.log, *(path for path in site.folder.rglob("*") if path.is_file())]
    database = site.postgres.dump()
    assert b"appender" in database
    assert b"code=OK" in site.agents.log.read_bytes()
    for content in (site.redis.dump(), database, *(path.read_bytes() for path in logs)):
        assert MARKER.encode() not in content

    disable = "for user in User.objects.all(): user.is_active = False; user.save()"
    site.tabs.manage("shell", "-c", disable)
    scene.tab.page.wait_for_selector("html[data-connection=signed-out]", state="attached")
    assert site.portal.call(scene.agent.post, "tools/list").status_code == 401
