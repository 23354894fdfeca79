import json
import re

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.support.account import (
    CLIPBOARD,
    Panel,
    expect_sign_in_page,
    new_address,
    sign_up,
    stored_names,
    submit,
)
from tests.support.agent import Agent, outcome
from tests.support.command import command_server
from tests.support.menus import choose
from tests.support.server import PASSWORD, Account
from tests.support.tab import Tab, sign_in


@pytest.fixture
def email():
    return new_address()


@pytest.fixture
def own_tab(new_profile, server, email):
    """The tab of an account that no other test shares."""
    return sign_up(new_profile(permissions=CLIPBOARD).new_page(), server.url, email)


def is_refused(server, key):
    return httpx2.post(f"{server.url}/mcp", headers={"Authorization": f"Bearer {key}"}).status_code == 401


def test_keys_are_made_pasted_regenerated_and_revoked(own_tab, server):
    panel = Panel(own_tab.page)
    first = panel.copy("Copy key")
    assert first not in panel.root.inner_text()
    panel.press("Show")
    expect(panel.section("Keys")).to_contain_text(first)
    assert panel.copy("Copy set-up").endswith(f'{server.url}/mcp --header "Authorization: Bearer {first}"')

    panel.press("New key")
    own_tab.type("<b>Laptop</b>\n")
    row = panel.section("Keys").get_by_role("listitem").filter(has_text="<b>Laptop</b>")
    expect(row).to_contain_text("Never used")
    panel.press("Cursor")
    panel.root.get_by_label("With the key").select_option(label="<b>Laptop</b>")
    panel.root.locator("pre").select_text()
    own_tab.press("Control+c")
    pasted = json.loads(own_tab.page.evaluate("navigator.clipboard.readText()"))["mcpServers"]["tablacognita"]
    laptop = pasted["headers"]["Authorization"].removeprefix("Bearer ")
    with Agent(pasted["url"].removesuffix("/mcp"), laptop, "cursor") as agent:
        agent.call("list_sessions")
    expect(row).to_contain_text("Last used just now")

    panel.press("Regenerate", "Regenerate key", within=row)
    expect(row).to_contain_text("Never used")
    renewed = panel.copy("Copy key", within=row)
    assert [is_refused(server, key) for key in (first, laptop, renewed)] == [False, True, False]
    panel.press("Revoke", "Revoke key", within=row)
    expect(row).to_have_count(0)
    assert is_refused(server, renewed)


def test_disconnect_frees_the_one_slot_of_a_free_plan(own_tab, server):
    panel = Panel(own_tab.page)
    expect(panel.section("Plan")).to_contain_text("Free1 agent at a time")
    key = panel.copy("Copy key")
    with Agent(server.url, key, "first") as first, Agent(server.url, key, "second") as second:
        first.call("read_document")
        assert second.refusal("read_document")["code"] == "AGENT_LIMIT_REACHED"
        expect(panel.section("Connected now")).to_contain_text("first")
        panel.press("Disconnect")
        expect(panel.section("Connected now")).to_contain_text("No agents")
        second.call("read_document")
        expect(panel.section("Connected now")).to_contain_text("second")


def test_the_hint_is_dismissed_for_good_and_a_link_opens_the_panel(own_tab, server):
    page = own_tab.page
    page.get_by_role("button", name="Connect your AI").click()
    expect(page.get_by_role("region", name="Connect an agent")).to_be_visible()
    page.get_by_role("button", name="Dismiss the hint").click()
    page.goto(f"{server.url}/accounts/logout/")
    page.get_by_role("link", name="Open the Account panel").click()
    expect(page.get_by_role("region", name="Keys")).to_be_visible()
    expect(page.locator(".connect-hint")).to_have_count(0)


def test_a_new_password_closes_the_other_browser_and_deletion_ends_everything(
    own_tab, new_profile, server, email
):
    page, elsewhere = own_tab.page, new_profile().new_page()
    sign_in(elsewhere, server.url, Account(email, key=""))
    Tab(elsewhere).wait_connected()
    Panel(page).root.get_by_role("link", name="Change password").click()
    submit(page, oldpassword=PASSWORD, password1="a new passphrase", password2="a new passphrase")
    expect(elsewhere.locator("html")).to_have_attribute("data-connection", "signed-out")
    page.get_by_role("link", name="Back to the editor").click()
    own_tab.wait_connected()

    panel = Panel(page)
    key, account_id = panel.copy("Copy key"), page.request.get(f"{server.url}/accounts/panel/").json()["id"]
    panel.press("Delete account")
    submit(page, confirmation=PASSWORD)
    expect(panel.root.get_by_role("alert")).to_have_text("That is not your password.")
    submit(page, confirmation="a new passphrase")
    expect_sign_in_page(page)
    assert is_refused(server, key)
    assert not [name for name in stored_names(page) if account_id in name]


def read_through_pasted_stdio(panel, folder):
    """Starts what the panel gives for Claude Desktop, as Claude does: elsewhere, and with no PATH."""
    panel.press("Claude Desktop")
    expect(panel.page.locator(".recipe").nth(1)).to_contain_text("Or, instead")
    config = json.loads(panel.copy("Copy set-up"))["mcpServers"]["tablacognita"]
    env = {"PATH": "", "TABLACOGNITA_DATA_DIR": str(folder / "other")} | config.pop("env")

    async def read():
        async with Client(StdioServerParameters(**config, env=env, cwd=folder)) as client:
            return outcome(await client.call_tool("read_document", {}))["content"]

    with start_blocking_portal() as portal:
        return portal.call(read)


def test_the_set_up_for_claude_desktop_works_as_pasted(own_tab, tmp_path):
    own_tab.open("# Hosted\n")
    assert read_through_pasted_stdio(Panel(own_tab.page), tmp_path) == "# Hosted\n"


def test_standalone_shows_only_set_up_and_agents(new_profile, tmp_path):
    with command_server(tmp_path, "standalone") as server:
        page = new_profile(permissions=CLIPBOARD).new_page()
        page.goto(server.link())
        Tab(page).wait_connected().open("# Alone\n")
        choose(page, "Agents", "Connect an agent…")
        expect(page.get_by_role("region", name="Connect an agent")).to_be_visible()
        page.keyboard.press("Escape")
        panel = Panel(page)
        assert read_through_pasted_stdio(panel, tmp_path) == "# Alone\n"
        expect(panel.section("Connected now")).to_contain_text("Disconnect")
        expect(panel.root.get_by_text(re.compile("Keys|Plan|Sign out"))).to_have_count(0)
        panel.press("Claude Code")
        assert f"Bearer {server.key}" in panel.copy("Copy set-up")
        assert panel.copy("Copy key") == server.key
        for path in ["accounts/login/", "accounts/signup/", "accounts/panel/", "authorize", "admin/"]:
            assert page.request.get(f"{server.url}/{path}").status == 404
