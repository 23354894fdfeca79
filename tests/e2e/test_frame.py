"""Layout, menus, themes and the state of the connection."""

from contextlib import ExitStack

from playwright.sync_api import expect

from relay.protocol.frames import CLOSE_SESSION_TAKEN, CLOSE_SIGNED_OUT
from tests.support.accessibility import serious_violations
from tests.support.agent import Agent
from tests.support.menus import choose, choose_item, open_panel
from tests.support.tab import Tab, sign_in

ARTICLE = (
    "# Tides\n\nThe *moon* pulls, and [the sea](https://a.example) `follows`.\n\n## Springs\n\n> - twice\n"
)
TOUCH_TARGETS = ":is(.menu-bar, .layout-switch, .rail, .find-bar, .status-bar) button:visible"
TOO_SMALL_OR_CUT_OFF = """(buttons) => buttons.filter((button) => {
    const { width, height, right } = button.getBoundingClientRect();
    return Math.min(width, height) < 44 || right > innerWidth;
}).map((button) => button.ariaLabel ?? button.textContent)"""


def test_layout_and_theme_are_chosen_and_remembered(tab):
    page = tab.page
    source, preview, divider = (
        page.locator(".source"),
        page.locator(".preview-pane"),
        page.get_by_role("separator"),
    )
    left = divider.bounding_box()["x"]
    page.mouse.move(left + 1, 400)
    page.mouse.down()
    page.mouse.move(left - 200, 400)
    page.mouse.up()
    assert abs(divider.bounding_box()["x"] - (left - 200)) < 3
    divider.press("End")
    expect(divider).to_have_attribute("aria-valuenow", "80")
    tab.press("Control+Alt+1")
    expect(preview).to_be_hidden()
    tab.press("Control+Alt+3")
    choose(page, "View", "Dark")

    tab.reload()
    expect(preview).to_be_visible()
    expect(source).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", "rgb(27, 28, 31)")
    tab.press("Control+f")
    expect(page.get_by_label("Find", exact=True)).to_be_focused()
    expect(divider).to_have_attribute("aria-valuenow", "80")


def test_the_page_works_by_keyboard_and_passes_axe(tab):
    page = tab.page
    tab.open(ARTICLE)
    open_panel(page, "Outline")
    tab.press("Control+h")
    tab.type("moon")
    tab.press(*["Shift+F6"] * 3)
    expect(page.get_by_role("button", name="File", exact=True)).to_be_focused()
    tab.press("ArrowDown")
    expect(page.get_by_role("menuitem", name="New")).to_be_focused()
    assert not serious_violations(page)
    tab.press(*["ArrowRight"] * 3)
    expect(page.get_by_role("menu", name="View")).to_be_visible()
    tab.press("Escape")
    expect(tab.content).to_be_focused()

    tab.press("Control+/")
    expect(page.get_by_role("dialog")).to_contain_text("BoldCtrl+B")
    assert not serious_violations(page)
    tab.press("Control+Alt+1", "Escape")
    expect(tab.content).to_be_focused()
    expect(page.locator(".preview-pane")).to_be_visible()


def test_a_phone_shows_one_thing_at_a_time(new_tab, agent):
    tab = new_tab(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    page = tab.page
    tab.open(ARTICLE)
    expect(page.locator(".preview-pane")).to_be_hidden()
    assert page.locator(".toolbar").evaluate("(bar) => bar.scrollWidth <= innerWidth")
    outline = open_panel(page, "Outline")
    outline.get_by_role("listbox").press("ArrowDown")
    expect(outline.get_by_role("option", selected=True)).to_have_text("Springs")
    expect(outline.get_by_role("listbox")).to_be_focused()
    tab.press("Enter")
    expect(tab.content).to_be_focused()
    open_panel(page, "Outline").get_by_text("Springs").tap()
    expect(outline).to_be_hidden()
    tab.press("Shift+End")
    page.get_by_role("button", name="Selection").tap()
    page.get_by_role("menuitem", name="UPPER CASE").tap()
    agent.call("replace_text", search="twice", replace="twice a month")
    agent.call("add_comment", quote="Tides", text="A better title?")
    changes = open_panel(page, "Changes")
    notice = page.locator(".notice", has_text="A better title?")
    assert changes.evaluate("(panel) => panel.getBoundingClientRect().bottom") <= notice.bounding_box()["y"]
    notice.get_by_role("button", name="Dismiss").tap()
    changes.get_by_text("a month").tap()
    expect(changes).to_be_hidden()
    expect(tab.content).to_be_focused()
    assert not serious_violations(page)

    question = agent.begin("write_document", content="Nothing.")
    source, dialog = page.locator(".source"), page.get_by_role("dialog")
    top = dialog.bounding_box()["y"]
    assert source.evaluate("(pane) => pane.getBoundingClientRect().bottom") <= top
    dialog.get_by_role("button", name="Reject").tap()
    assert question.result()["error"]["code"] == "CONFIRMATION_DENIED"
    choose(page, "Menu", "Edit")
    expect(page.get_by_role("menuitem", name="Comment…")).to_contain_text("Ctrl+Shift+M")
    choose_item(page, "Replace…")
    page.get_by_role("button", name="Menu", exact=True).tap()
    expect(page.get_by_role("menuitem")).to_have_text(["File", "Edit", "Format", "View", "Export", "Agents"])
    assert page.locator(TOUCH_TARGETS).evaluate_all(TOO_SMALL_OR_CUT_OFF) == []
    for title in ["File", "Back", "View", "Preview only"]:
        choose_item(page, title)
    expect(page.locator(".preview-pane")).to_contain_text("SPRINGS")
    expect(tab.content).to_be_hidden()


def test_agents_names_leave_room_for_pause(new_profile, server):
    account, page = server.add_account(), new_profile().new_page()
    sign_in(page, server.url, account)
    Tab(page).wait_connected()
    state = page.get_by_role("status", name="Connection")
    with ExitStack() as agents:
        for number in range(4):
            name = f"an-agent-with-a-long-name-{number}"
            agents.enter_context(Agent(server.url, account.key, name)).attempt("get_structure")
            expect(state).to_contain_text(name)
            for width in [320, 730]:
                page.set_viewport_size({"width": width, "height": 700})
                expect(page.get_by_role("switch", name="Pause agents")).to_be_in_viewport(ratio=1)
        expect(state).to_contain_text("4 agents")


def test_each_state_of_the_connection_is_told(tab):
    page, sockets = tab.page, []
    state = page.get_by_role("status", name="Connection")
    expect(state).to_contain_text("Connected")
    page.route_web_socket("**/ws", lambda socket: sockets.append(socket))
    page.reload()

    def hang_up(code):
        tab.until(lambda: sockets).pop().close(code=code)

    expect(state).to_have_text("Connecting…")
    hang_up(4000)
    expect(state).to_contain_text("Offline")
    page.set_viewport_size({"width": 375, "height": 800})
    expect(page.locator(".word-count")).to_be_in_viewport(ratio=1)
    hang_up(CLOSE_SESSION_TAKEN)
    page.get_by_role("button", name="Reconnect").click()
    hang_up(CLOSE_SIGNED_OUT)
    expect(page.get_by_role("alert").get_by_role("link", name="Sign in")).to_be_visible()
