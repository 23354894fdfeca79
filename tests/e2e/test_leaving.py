"""What is left in a browser once an account signs out, gives way to another or is deleted."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, expect

from tests.support.accessibility import serious_violations
from tests.support.account import Panel, expect_sign_in_page, new_address, sign_up, stored_names, submit
from tests.support.archive import exported_files
from tests.support.library import everything_stored
from tests.support.menus import open_panel
from tests.support.server import PASSWORD, Account
from tests.support.tab import Tab, sign_in

# As a slow disk would: nothing is written to the journal until `resume()`.
HOLD_WRITES = """() => {
    const journal = database.transaction("journal", "readwrite").objectStore("journal");
    let spin = () => (journal.count().onsuccess = () => spin());
    spin();
    window.resume = () => (spin = () => database.close());
}"""
CONNECT = """(name) => new Promise((done) => {
    indexedDB.open(name).onsuccess = ({ target }) => done(void (window.database = target.result));
})"""
COUNT_AND_CLOSE = """async () => {
    const counts = [...database.objectStoreNames].map((name) => new Promise((done) => {
        database.transaction(name).objectStore(name).count().onsuccess = ({ target }) => done(target.result);
    }));
    database.close();
    return Math.max(...(await Promise.all(counts)));
}"""
NAME_THE_SOCKET = """WebSocket = new Proxy(WebSocket, {
    construct: (Socket, address) => (window.socket = new Socket(...address)),
})"""
FAIL_WRITES = """() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => { throw new DOMException("The disk is full", "QuotaExceededError") };
    window.mend = () => { IDBObjectStore.prototype.put = put };
}"""


class Writer:
    """A new account, in a browser of its own."""

    def __init__(self, profile, server):
        self.profile, self.url = profile, server.url
        self.account = Account(new_address(), key="")
        self.tab = sign_up(profile.new_page(), server.url, self.account.email)
        self.page = self.tab.page
        self.id = profile.request.get(f"{self.url}/accounts/panel/").json()["id"]

    def post(self, path):
        """With the browser's cookies, and without any of its tabs."""
        return self.profile.request.post(self.url + path, headers={"X-CSRFToken": self.token()})

    def token(self):
        return next(cookie["value"] for cookie in self.profile.cookies() if cookie["name"] == "csrftoken")

    def connection(self):
        """A page with no editor, which has the account's `database` open."""
        page = self.profile.new_page()
        page.goto(f"{self.url}/health")
        page.evaluate(CONNECT, f"tablacognita-{self.id}")
        return page

    def expire(self):
        self.profile.clear_cookies(name="sessionid")

    def is_stored(self, page):
        return any(self.id in name for name in stored_names(page))


@pytest.fixture
def writer(new_profile, server):
    return Writer(new_profile(), server)


def expect_closed(page, *secrets):
    expect(page.locator(".cm-content")).to_have_count(0)
    assert not [secret for secret in secrets if secret in page.content()]


@contextmanager
def frozen(tab):
    """Runs none of the tab's scripts meanwhile. Chromium itself freezes no page that Playwright drives."""
    debugger, stops = tab.page.context.new_cdp_session(tab.page), []
    debugger.on("Debugger.paused", lambda stop: stops.append(stop))
    debugger.send("Debugger.enable")
    debugger.send("Runtime.evaluate", {"expression": "setTimeout(() => { debugger })"})
    tab.until(lambda: stops)
    yield
    debugger.send("Debugger.resume")


def sign_out_and_erase(page):
    panel = Panel(page)
    panel.press("Sign out")
    panel.root.get_by_label("Erase them").check()
    panel.press("Sign out now")


def test_signing_out_closes_every_tab_and_loses_no_key_stroke(writer):
    page, second = writer.page, writer.tab.another()
    page.on("dialog", lambda dialog: dialog.dismiss())  # A warning on leaving would keep the page.
    second.open("", "diary.md")
    # A page of the editor that Back leads to, and a tab that hears nothing from the server.
    second.page.route_web_socket("**/ws", lambda socket: None)
    second.page.goto(f"{writer.url}/?again")
    second.content.click()
    holder = writer.connection()
    holder.evaluate(HOLD_WRITES)
    second.type("last words")
    downloads = []
    second.page.on("download", lambda download: downloads.append(download))

    writer.post("/accounts/logout/")
    expect_sign_in_page(page)
    expect_closed(second.page, "last words", "diary")
    second.press("Control+s")
    holder.evaluate("void resume()")
    expect_sign_in_page(second.page)
    second.page.go_back()
    expect_sign_in_page(second.page)
    assert not downloads

    submit(second.page, login=writer.account.email, password=PASSWORD)
    expect(second.content).to_have_text("last words")
    sign_in_again = second.another()
    Panel(sign_in_again.page).press("Sign out", "Sign out now")
    for tab in (second, sign_in_again):
        expect_sign_in_page(tab.page)
    assert writer.is_stored(page)

    # As if no editor had been open to forget it.
    page.evaluate(
        '(key) => localStorage.setItem(key, \'{"access": "a token"}\')', f"tablacognita-{writer.id}-cloud-box"
    )
    page.reload()
    writer.tab.until(lambda: "a token" not in everything_stored(page))


def test_erasing_does_not_wait_for_a_frozen_tab(writer):
    asleep = writer.tab.another()
    asleep.open("A secret plan", "secret.md")
    asleep.type("Now: ")
    # Until the deletion is through, only a connection from before it can look.
    witness = writer.connection()
    with frozen(asleep):
        sign_out_and_erase(writer.page)
        expect_sign_in_page(writer.page)
        assert witness.evaluate(COUNT_AND_CLOSE) == 0
    expect_sign_in_page(asleep.page)
    writer.tab.until(lambda: not writer.is_stored(writer.page))
    assert "secret" not in everything_stored(writer.page)


def test_a_tab_left_open_does_nothing_to_or_for_the_next_account(writer, account):
    page, blind = writer.page, writer.tab.another()
    writer.tab.open("First person's text")
    # This one has not yet noticed the change when its buttons are pressed.
    panel = Panel(blind.page)
    panel.press("Sign out")
    panel.root.get_by_label("Erase them").check()
    blind.page.evaluate(
        "(now) => { Object.defineProperty(document, 'cookie', { get: () => window.jar ?? now }) }",
        blind.page.evaluate("document.cookie"),
    )

    writer.expire()
    other = writer.profile.new_page()
    sign_in(other, writer.url, account)
    expect(page.get_by_role("heading", level=1)).to_have_text("This editor was closed")
    expect_closed(page, "First person")

    blind.page.evaluate("(jar) => { window.jar = jar }", f"csrftoken={writer.token()}")
    panel.press("Sign out now")
    expect(panel.root.get_by_role("form").get_by_role("alert")).to_contain_text("no longer signed in")
    assert account.key[:7] not in blind.page.content()
    assert writer.profile.request.get(f"{writer.url}/accounts/panel/").json()["email"] == account.email
    assert "First person" in everything_stored(other)


def test_an_expired_sign_in_lets_the_writer_go_on_offline(new_profile, server):
    profile = new_profile(service_workers="allow")
    profile.add_init_script(NAME_THE_SOCKET)
    writer = Writer(profile, server)
    page, tab = writer.page, writer.tab
    page.wait_for_selector("html[data-offline=ready]", state="attached")
    tab.type("Before. ")
    panel = Panel(page)
    panel.press("Show")
    key = writer.profile.request.get(f"{server.url}/accounts/panel/").json()["keys"][0]["value"]
    expect(panel.root).to_contain_text(key)
    writer.expire()
    expect(panel.root).not_to_contain_text(key)
    panel.close()

    page.evaluate("socket.close()")
    expect(page.locator("html")).to_have_attribute("data-connection", "signed-out")
    tab.go_to_end_of(1)
    tab.type("After. ")
    writer.profile.set_offline(True)
    page.locator(".account-button").click()
    panel.press("Sign out", "Sign out now")
    expect(panel.root.get_by_role("form")).to_contain_text("The server cannot be reached")
    page.reload()
    expect(tab.content).to_have_text("Before. After. ")

    # A sign-out reaches the tab without the network, and the page that was kept for it goes.
    with page.expect_request("**/accounts/login/"):
        writer.post("/admin/logout/")
    with pytest.raises(Error):
        writer.profile.new_page().goto(server.url)


def test_text_that_cannot_be_stored_waits_out_of_sight_for_its_account(writer):
    page = writer.page
    writer.tab.open("", "diary.md")
    page.evaluate(FAIL_WRITES)
    writer.tab.type("only in memory")
    writer.tab.press("Control+Shift+S")
    page.get_by_label("File name").fill("kept")
    writer.post("/accounts/logout/")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sign in, in a new tab").click()
    expect_closed(page, "only in memory", "diary")
    assert not serious_violations(page)

    page.evaluate("mend()")
    submit(opened.value, login=writer.account.email, password=PASSWORD)
    # Were it still starting, it could take the document during the reload.
    Tab(opened.value).wait_connected()
    expect(page.locator("dialog:modal").get_by_label("File name")).to_have_value("kept")
    writer.tab.press("Escape")
    writer.tab.wait_connected().go_to_end_of(1)
    writer.tab.type("!")
    expect(page.locator(".document-title button")).not_to_have_text("Not being stored")
    writer.tab.reload()
    expect(writer.tab.content).to_have_text("only in memory!")


def test_the_documents_of_a_deleted_account_can_be_exported_and_erased(writer, new_profile, server):
    page = writer.page
    writer.tab.open("Still has an account", "private.md")
    Panel(page).press("Sign out", "Sign out now")
    expect_sign_in_page(page)
    page.close()
    doomed = Writer(writer.profile, server)
    page = doomed.page
    doomed.tab.open("\ufeff# One\r\n", "one.md")
    doomed.tab.open("", "two.md")
    doomed.tab.type("just typed")

    # On another computer, where the reply is lost.
    elsewhere = new_profile().new_page()
    sign_in(elsewhere, server.url, doomed.account)
    elsewhere.route("**/panel/delete/", lambda route: (route.fetch(), route.abort()))
    Panel(elsewhere).press("Delete account")
    submit(elsewhere, confirmation=PASSWORD)
    expect_sign_in_page(elsewhere)
    assert not doomed.is_stored(elsewhere)

    expect_sign_in_page(page)
    offer = page.get_by_role("region", name="Documents of a deleted account")
    # The only offer: the first account has merely signed out.
    expect(offer).to_contain_text(["This browser holds 2 documents"])
    expect(offer).to_have_count(1)
    assert not serious_violations(page)
    with page.expect_download() as download:
        offer.get_by_role("button", name="Export as a zip").click()
    files = exported_files(download.value)
    assert files == {"one.md": "\ufeff# One\r\n".encode(), "two.md": b"just typed"}

    left_open = writer.profile.new_page()
    left_open.goto(server.url)
    stale_export = left_open.get_by_role("button", name="Export as a zip")
    stale_export.wait_for()

    # Whoever is signed in never sees the sign-in page.
    page.bring_to_front()
    submit(page, login=writer.account.email, password=PASSWORD)
    Tab(page).wait_connected()
    Panel(page).press("Erase…", "Erase for good", within=offer)
    expect(offer).to_contain_text("are erased")
    stale_export.click()
    expect(left_open.get_by_role("main")).to_contain_text("are erased")
    assert (doomed.is_stored(page), writer.is_stored(page)) == (False, True)
    page.keyboard.press("Escape")
    expect(open_panel(page, "Documents")).to_contain_text("private.md")
