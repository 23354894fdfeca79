"""The companion extension as it is downloaded, loaded in Chromium."""

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support.account import Panel
from tests.support.agent import Agent
from tests.support.command import command_server
from tests.support.library import (
    connect_extension,
    everything_stored,
    launch_with_extension,
    open_popup,
    share_model_downloads,
    titles,
    unpack_extension,
    web_site,
)
from tests.support.waiting import eventually

PAGES = {
    "/bread": "How to bake a sourdough loaf",
    "/saturn": "Seeing Saturn's rings through a telescope",
    "/pastry": "Croissant recipe with cold butter",
    "/comet": "Astronomers discover <b>a comet</b>",
}


@pytest.fixture(scope="module")
def port():
    with web_site(PAGES) as port:
        yield port


@pytest.fixture
def site(port):
    return f"http://127.0.0.1:{port}"


@pytest.fixture
def context(playwright, server, account, tmp_path):
    unpack_extension(server, account.key, tmp_path)
    with launch_with_extension(playwright, tmp_path) as context:
        yield context


def row(popup, path):
    return popup.get_by_role("listitem", name=PAGES[path])


def visit(context, popup, site, path, suffix=""):
    page = context.new_page()
    page.goto(site + path + suffix)
    row(popup, path).first.wait_for()
    return page


def press(popup, path, name):
    row(popup, path).hover()
    row(popup, path).get_by_role("button", name=name).click()


def test_all_seven_tools_answer_for_visited_pages(context, site, server, account, agent, new_tab):
    share_model_downloads(server)
    popup = open_popup(context)
    visit(context, popup, site, "/bread", "?id=7&utm_source=feed#crust").close()
    for path in ("/saturn", "/pastry", "/comet"):
        visit(context, popup, site, path)
    assert agent.refusal("get_stats", source="tabs")["code"] == "EXTENSION_NOT_CONNECTED"

    popup.get_by_label("Key").fill("tc_wrong")
    popup.keyboard.press("Enter")
    expect(popup.get_by_role("alert")).to_contain_text("did not accept the key")
    connect_extension(popup, account.key)
    press(popup, "/bread", "Edit tags")
    popup.keyboard.type("Baking\n")
    expect(row(popup, "/bread").locator(".tag")).to_have_text(["baking"])
    bread = f"{site}/bread?id=7"
    assert agent.refusal("find_similar", url=bread)["code"] == "NO_EMBEDDING"
    popup.get_by_role("switch", name="Find similar pages").click()
    expect(popup.get_by_text("Ready for 4 pages")).to_be_visible(timeout=180_000)
    before = everything_stored(popup)

    # With no editor tab, the extension answers by default.
    page = agent.call("get_page", url=f"{bread}&fbclid=1#other")
    assert page.pop("lastActiveAt") > 1.7e12
    assert page == {
        "url": bread,
        "originalUrl": f"{bread}&utm_source=feed#crust",
        "title": PAGES["/bread"],
        "visible": "closed",
        "humanTags": ["baking"],
        "autoTags": ["127.0.0.1"],
        "embeddingStatus": "embedded",
    }
    [latest] = agent.call("recent_pages", limit=1)["pages"]
    assert (latest["title"], latest["visible"]) == (PAGES["/comet"], "open")
    assert titles(agent.call("search_pages", query="telescpoe")) == [PAGES["/saturn"]]
    assert agent.call("list_tags")["tags"] == [
        {"tag": "127.0.0.1", "count": 4},
        {"tag": "baking", "count": 1},
    ]
    assert titles(agent.call("get_pages_by_tag", tag="baking")) == [PAGES["/bread"]]
    assert titles(agent.call("find_similar", url=bread, limit=1)) == [PAGES["/pastry"]]
    assert titles(agent.call("find_similar", url=f"{site}/comet", limit=1)) == [PAGES["/saturn"]]
    assert agent.call("get_stats") == {"pageCount": 4, "tagCount": 2, "embeddedCount": 4}
    assert everything_stored(popup) == before, "the tools change nothing"
    assert "Unrecorded" not in before

    # It is no editor tab, and connecting it shares only its own pages.
    tab = new_tab()
    assert agent.text() == ""
    assert agent.call("list_sessions")["count"] == 1
    assert agent.refusal("get_stats")["code"] == "LIBRARY_NOT_SHARED"
    assert agent.call("get_stats", source="tabs")["pageCount"] == 4
    account_panel = Panel(tab.page).root
    account_panel.get_by_text("Companion extension").click()
    with tab.page.expect_download() as download:
        account_panel.get_by_role("link", name="Download the extension").click()
    assert download.value.suggested_filename == "tablacognita-companion.zip"

    popup.get_by_role("button", name="Erase all").click()
    popup.get_by_role("button", name="Erase pages and tags").click()
    eventually(lambda: site not in everything_stored(popup))
    assert agent.call("get_stats", source="tabs")["pageCount"] == 0
    popup.get_by_role("button", name="Disconnect").click()
    eventually(lambda: "error" in agent.attempt("get_stats", source="tabs"))
    assert account.key not in everything_stored(popup)


def test_standalone_pause_exclusion_and_waking(playwright, tmp_path, site, port):
    with command_server(tmp_path / "server", "standalone") as server, Agent(server.url) as agent:

        def is_connected():
            return httpx2.get(f"{server.url}/health").json()["extensionConnected"]

        def urls():
            return {page["url"] for page in agent.call("recent_pages", source="tabs")["pages"]}

        unpack_extension(server, None, tmp_path)
        with launch_with_extension(playwright, tmp_path) as context:
            popup = open_popup(context)
            connect_extension(popup)
            assert is_connected()

            other_site = f"http://localhost:{port}"
            visit(context, popup, other_site, "/bread")
            press(popup, "/bread", "Forget localhost and never record it")
            expect(row(popup, "/bread")).to_be_hidden()
            page = context.new_page()
            page.goto(f"{other_site}/pastry")
            page.goto(server.url)
            recording = popup.get_by_role("switch", name="Record pages")
            recording.click()
            expect(popup.get_by_text("Paused")).to_be_visible()
            page.goto(f"{site}/saturn")
            page.goto("about:blank")
            recording.click()
            expect(popup.get_by_text("Paused")).to_be_hidden()
            visit(context, popup, site, "/comet")
            assert urls() == {f"{site}/comet"}

            popup.close()
            devtools = context.new_cdp_session(page)
            devtools.send("ServiceWorker.enable")
            devtools.send("ServiceWorker.stopAllWorkers")
            eventually(lambda: not is_connected())
            page.goto(f"{site}/bread")
            eventually(is_connected)
            eventually(lambda: urls() == {f"{site}/comet", f"{site}/bread"})
