"""The assistant in the page, through the real server to a scripted model."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.servers.scripted_model import Refusal, calls, says, scripted_model
from tests.support.accessibility import serious_violations
from tests.support.agent import Agent
from tests.support.computer import Computer, steps
from tests.support.menus import choose, choose_item, open_panel
from tests.support.server import Server
from tests.support.standalone import write_files
from tests.support.tab import Tab, sign_in

GOES_TO = "scripted (a program on this server)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with scripted_model() as model, Server(tmp_path_factory.mktemp("site"), model.variables) as server:
        yield server, server.add_account(), model


@pytest.fixture
def model(site):
    model = site[2]
    model.requests.clear()
    model.replies.clear()
    return model


@pytest.fixture
def tab(site, new_profile):
    server, account, _ = site
    page = new_profile().new_page()
    sign_in(page, server.url, account)
    return Tab(page).wait_connected()


def select_line(tab, line):
    tab.go_to_end_of(line)
    tab.press("Shift+Home")


def ask(tab, text):
    tab.press("Control+j")
    tab.type(text)
    tab.press("Enter")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_a_thread_is_answered_stopped_retried_and_reaches_no_mcp_client(site, tab, model):
    tab.open("# Plan\n\nWe leave at dawn.\n")
    select_line(tab, 3)
    tab.press("Control+j")
    expect(tab.page.get_by_label("New thread")).to_contain_text(f"Goes to {GOES_TO}")
    streaming = says("It is **noon** now. <img src=x>", ending="stall")
    model.will(calls("replace_text", search="dawn", replace="noon"), streaming)
    tab.type("Later, please")
    tab.press("Enter")
    thread = tab.page.locator(".thread")
    status = thread.get_by_role("status")
    expect(thread).to_contain_text("scripted It is noon now. <img src=x>")
    expect(thread.get_by_label("Steps")).to_have_text("Changing “dawn”")
    expect(status).to_have_text("Answering")
    assert "<passage>We leave at dawn.</passage>" in model.requests[0].text
    assert not serious_violations(tab.page)
    streaming.resume.set()
    expect(status).to_have_text("Answered")
    assert tab.shown() == "# Plan\n\nWe leave at noon.\n"

    model.will(
        says("Because", ending="stall"), Refusal(429), says("Well", ending="stall"), says("For the tide.")
    )
    thread.get_by_label("Reply").fill("Why?")
    tab.press("Enter")
    expect(thread).to_contain_text("Because")
    assert re.search("Later, please.*It is \\*\\*noon.*Why\\?", model.requests[-1].text)
    button(thread, "Stop").click()
    expect(thread).to_contain_text("Stopped.")
    assert model.requests[-1].hung_up.wait(30)
    button(thread, "Retry").click()
    expect(thread.get_by_role("alert")).to_contain_text("limit")
    button(thread, "Retry").click()
    expect(thread).to_contain_text("Well")

    tab.reload()
    open_panel(tab.page, "Comments")
    expect(thread.get_by_role("alert")).to_contain_text("reloaded before this was answered")
    with Agent(site[0].url, site[1].key, "drafter") as agent:
        assert not [it for it in agent.call("poll_context")["events"] if "comment_id" in it["data"]]
    tab.page.get_by_role("switch", name="Pause agents").click()
    button(thread, "Retry").click()
    expect(thread).to_contain_text("scripted gets this when you resume")
    assert len(model.requests) == 5
    tab.page.get_by_role("switch", name="Pause agents").click()
    expect(thread).to_contain_text("scripted For the tide.")
    expect(status).to_have_text("Answered")


def test_quick_actions_change_only_their_passage(tab, model):
    name = tab.open("Teh end.\n\nTeh end.\n")
    select_line(tab, 3)
    # A shortcut sends nothing before the page has said where it goes.
    tab.press("Control+Alt+Enter")
    expect(tab.page.get_by_label("New thread")).to_contain_text(f"Goes to {GOES_TO}")
    tab.press("Escape", "Control+.")
    expect(tab.page.get_by_role("menu")).to_contain_text(f"Goes to {GOES_TO}")
    fixing = says("The end.", ending="stall")
    model.will(fixing)
    choose_item(tab.page, "Fix spelling and grammar")
    expect(tab.content.locator(".busy-passage")).to_have_text("Teh end.")
    tab.press("Control+Home")
    tab.type("So. ")
    assert not serious_violations(tab.page)
    tab.open("Teh end.\n")
    expect(tab.page.get_by_label("Quick actions under way")).to_contain_text(f"in “{name}”")
    fixing.resume.set()
    expect(tab.page.get_by_text(f"scripted has edited “{name}”")).to_be_visible()
    assert tab.shown() == "Teh end.\n"
    open_panel(tab.page, "Documents").get_by_text(name).click()
    tab.until(lambda: tab.shown() == "So. Teh end.\n\nThe end.\n")
    expect(tab.content.locator(".busy-passage")).to_have_count(0)
    assert model.requests[0].tools == []

    # The writer and the model change the same sentence.
    choose(tab.page, "Agents", "Your quick actions…")
    tab.page.get_by_role("dialog").get_by_label("Name").fill("Shout")
    tab.page.get_by_role("dialog").get_by_label("What it does").fill("Use capitals.")
    button(tab.page, "Save").click()
    shouting = says("THE END.", ending="stall")
    model.will(shouting, says("THE VERY END."), says("LA FIN."), says("Puis rien."))
    select_line(tab, 3)
    tab.press("Control+j")
    button(tab.page, "Shout").click()
    expect(tab.content.locator(".busy-passage").first).to_be_visible()
    tab.until(lambda: len(model.requests) == 2)
    tab.press("End", *["ArrowLeft"] * 4)
    tab.type("very ")
    shouting.resume.set()
    expect(tab.page.get_by_role("alert")).to_contain_text("The passage was changed meanwhile")
    expect(button(tab.page, "Copy the answer")).to_be_visible()
    notices, bar = (tab.page.get_by_label(it).bounding_box() for it in ("Notices", "Quick actions under way"))
    assert notices["y"] + notices["height"] <= bar["y"]
    button(tab.page, "Retry").click()
    tab.until(lambda: tab.shown().endswith("\nTHE VERY END.\n"))
    assert re.search("Use capitals.*The very end", model.requests[-1].text)

    select_line(tab, 3)
    tab.press("Control+.")
    choose_item(tab.page, "Translate…")
    tab.page.get_by_label("Into which language?").fill("French")
    tab.press("Enter")
    tab.until(lambda: tab.shown().endswith("\nLA FIN.\n"))
    tab.go_to_end_of(3)
    tab.press("Control+Alt+Enter")
    tab.until(lambda: tab.shown().endswith("\nLA FIN. Puis rien.\n"))
    tab.press("Control+z")
    assert tab.shown() == "So. Teh end.\n\nLA FIN.\n"
    tab.press("Control+j")
    expect(button(tab.page, "Translate into French")).to_be_visible()


def test_a_chat_stays_with_its_document_and_is_the_same_in_two_tabs(tab, model):
    name = tab.open("# Plan\n\nWe leave at dawn.\n")
    select_line(tab, 3)
    tab.press("Control+Alt+k")
    chat = tab.page.get_by_role("complementary", name="Chat")
    expect(chat.get_by_label("Message")).to_be_focused()
    expect(chat).to_contain_text(f"Goes to {GOES_TO}")
    editing = calls("replace_text", search="dawn", replace="noon")
    editing.ending = "stall"
    model.will(editing, says("Moved to *noon*."))
    tab.type("Later, please")
    tab.press("Enter")
    expect(chat).to_contain_text("scripted is working")
    tab.open("We leave at dawn.\n")
    expect(chat).not_to_contain_text("Later, please")
    editing.resume.set()
    tab.until(lambda: len(model.requests) == 2)
    assert json.loads(model.requests[1].results[0])["document"] == name
    assert tab.shown() == "We leave at dawn.\n"
    expect(tab.page.get_by_text(f"scripted has answered in the chat of “{name}”")).to_be_visible()
    button(tab.page, "Show").click()
    expect(chat.locator("em")).to_have_text("noon")
    assert not serious_violations(tab.page)
    button(chat, "Show changes").click()
    expect(tab.content).to_be_focused()
    assert tab.shown() == "# Plan\n\nWe leave at noon.\n"

    button(chat, "Project").click()
    model.will(says("One", ending="stall"), says("One plan.", ending="stall"), says("No more."))
    chat.get_by_label("Message").fill("What is there?")
    tab.press("Enter")
    expect(chat).to_contain_text("scripted One")
    other = tab.another()
    other_chat = open_panel(other.page, "Chat")
    button(other_chat, "Project").click()
    expect(other_chat).to_contain_text("answering in another tab")
    tab.reload()
    expect(other_chat.get_by_role("alert")).to_contain_text("reloaded before this was answered")
    button(other_chat, "Retry").click()
    expect(other_chat).to_contain_text("One plan.")
    button(other_chat, "Stop").click()
    expect(open_panel(tab.page, "Chat")).to_contain_text("One plan. Stopped.")
    chat.get_by_label("Message").fill("More?")
    chat.get_by_label("Message").press("Enter")
    expect(other_chat).to_contain_text("No more.")
    assert re.search("What is there.*One plan.*More", model.requests[-1].text)
    assert "Later, please" not in model.requests[-1].text
    button(chat, "New chat").click()
    expect(other_chat.get_by_role("article")).to_have_count(0)
    button(tab.page, "Undo").click()
    expect(other_chat.get_by_role("article")).to_have_count(2)


def test_a_request_waits_for_the_set_up_and_the_key_goes_on_sign_out(site, tab, model):
    key = "sk-the-writers-own"
    choose(tab.page, "Agents", "Who answers…")
    form = tab.page.get_by_role("dialog")
    expect(form).to_contain_text(re.compile("requests left today.*run tablacognita listen"))
    form.get_by_label("A model with your own key").check()
    expect(form.get_by_label("Provider").locator("option")).to_have_text(["Another address"])

    def fill_in(form):
        form.get_by_role("textbox", name="Address").fill(model.address())
        form.get_by_label("API key").fill(key)
        button(form, "List models").click()
        expect(form).to_contain_text("2 models")
        form.get_by_role("combobox", name="Model").fill("another")
        expect(form).to_contain_text(f"Your text goes to {model.host}")
        assert not serious_violations(tab.page)
        button(form, "Use this").click()

    fill_in(form)
    tab.page.get_by_role("button", name="Account").click()
    button(tab.page, "Sign out").click()
    button(tab.page, "Sign out now").click()
    tab.page.wait_for_url("**/accounts/login/**")
    assert key not in tab.page.evaluate("JSON.stringify(localStorage)")

    # With the key gone, nothing goes to the server's model in its place.
    sign_in(tab.page, site[0].url, site[1])
    tab.wait_connected().open("Teh end.\n\nWhy?\n")
    select_line(tab, 1)
    tab.press("Control+.")
    choose_item(tab.page, "Fix spelling and grammar")
    expect(tab.page.locator(".thread").get_by_role("status")).to_have_text("Queued")
    tab.go_to_end_of(3)
    ask(tab, "Answer this")
    expect(tab.content).to_be_focused()
    assert not model.requests
    model.will(*[lambda request: says("Because." if request.tools else "The end.")] * 2)
    fill_in(tab.page.get_by_role("region", name="Who answers"))
    expect(tab.page.locator(".thread")).to_contain_text(["another Because."])
    tab.until(lambda: tab.shown() == "The end.\n\nWhy?\n")
    assert {it.headers["authorization"] for it in model.requests} == {f"Bearer {key}"}
    expect(tab.page.locator(".thread")).to_have_count(1)


def test_an_installed_agent_takes_a_waiting_request_and_its_question_finds_the_writer(serve_folder, tmp_path):
    computer = Computer(tmp_path / "home")
    computer.install("claude-agent-acp")
    book = write_files(tmp_path / "book", {"plan.md": "We leave at dawn.\n"})
    served = serve_folder(book, computer.env)
    tab, page = served.tab, served.tab.page
    choose(page, "Agents", "Who answers…")
    page.get_by_role("dialog").get_by_role("radio", name="An MCP client").check()
    button(page, "Use this").click()
    select_line(tab, 1)
    tab.press("Control+j")
    question = ("ask", {"title": "List <b>all</b>"})
    edit = ("call", "replace_text", {"search": "dawn", "replace": "noon"})
    page.get_by_label("Instruction").fill("Later\n" + steps(question, edit, question, ("say", "Moved.")))
    tab.press("Enter")
    thread = page.locator(".thread")
    served.agent.call("list_comments")
    button(thread, "Who answers…").click()
    page.get_by_role("dialog").get_by_role("radio", name=re.compile("^Claude")).check()
    button(page, "Use this").click()
    expect(thread.get_by_role("alert")).to_contain_text(re.compile("Claude asks for.*List <b>all</b>"))
    expect(thread).not_to_contain_text("is working")
    expect(page.locator(".goes-to")).to_contain_text("go to Claude on this computer")
    expect(page.get_by_text(re.compile("Connect your AI|No agent yet"))).to_have_count(0)

    # The file gets another name, and the next question comes with the panel closed.
    choose(page, "File", "Rename…")
    page.get_by_role("dialog").get_by_role("textbox").fill("trip.md")
    tab.press("Enter")
    tab.until(lambda: "trip.md" in page.title())
    button(thread, "Allow").evaluate(
        "it => { it.click(); document.querySelector('[aria-label=\"Close panel\"]').click() }"
    )
    notice = page.get_by_text("Claude is asking for permission in a thread")
    expect(notice).to_be_visible()
    open_panel(page, "Comments")
    expect(notice).to_have_count(0)
    button(thread, "Refuse").click()
    expect(thread).to_contain_text(re.compile("Changing “dawn”.*Claude Moved"))
    assert [it["option"] for it in computer.noted("permission")] == ["once", "no"]
    tab.until(lambda: (book / "trip.md").read_text() == "We leave at noon.\n")

    (computer.programs / "claude-agent-acp").unlink()
    tab.reload()
    choose(page, "Agents", "Who answers…")
    expect(page.get_by_role("dialog")).to_contain_text(
        re.compile("Claude is not available.*once you have installed")
    )
    tab.press("Escape")
    page.set_viewport_size({"width": 375, "height": 700})
    expect(button(page, "Chat")).to_be_in_viewport(ratio=1)


def test_an_imported_request_starts_no_run_and_one_that_a_client_sits_on_can_go_to_the_assistant(
    site, tab, model, new_profile
):
    choose(tab.page, "Agents", "Who answers…")
    tab.page.get_by_role("dialog").get_by_role("radio", name="An MCP client").check()
    button(tab.page, "Use this").click()
    name = tab.open("We leave at dawn.\n")
    ask(tab, "Why?")
    with tab.page.expect_download() as download:
        button(open_panel(tab.page, "Documents"), "Export all").click()

    page = new_profile().new_page()
    sign_in(page, site[0].url, site[1])
    with page.expect_file_chooser() as chooser:
        choose(page, "File", "Import a zip…")
    chooser.value.set_files(
        {"name": "all.zip", "mimeType": "application/zip", "buffer": download.value.path().read_bytes()}
    )
    Tab(page).until(lambda: name in page.title())
    imported = open_panel(page, "Comments").locator(".thread")
    choose(page, "Agents", "Who answers…")
    button(page, "Use this").click()
    expect(imported.get_by_role("status")).to_have_text("Note")
    page.close()

    thread = open_panel(tab.page, "Comments").locator(".thread")
    with Agent(site[0].url, site[1].key, "drafter") as agent:
        agent.call("poll_context")
    expect(thread).to_contain_text("drafter has taken this")
    choose(tab.page, "Agents", "Who answers…")
    tab.page.get_by_role("dialog").get_by_role("radio", name=re.compile("^scripted")).check()
    button(tab.page, "Use this").click()
    model.will(says("For the tide."))
    button(thread, f"Ask {GOES_TO}").click()
    expect(thread).to_contain_text("scripted For the tide.")
    assert len(model.requests) == 1


def test_the_page_has_quick_actions_in_its_toolbar_and_answers_in_its_margin(tab, model):
    tab.open("We leaf at dawn.\n\nThe tide is low.\n")
    tab.press("Control+Alt+4")
    expect(tab.page.locator(".cm-page")).to_be_visible()
    select_line(tab, 1)
    toolbar = tab.page.get_by_role("toolbar", name="Selection")
    model.will(says("We leave at dawn."))
    button(toolbar, "Quick actions").click()
    choose_item(tab.page, "Fix spelling and grammar")
    expect(tab.content).to_contain_text("leave")

    tab.press("Control+End", "ArrowLeft", "Shift+Home")
    model.will(says("Until noon."))
    button(toolbar, "Send to AI").click()
    tab.type("How long?")
    tab.press("Enter")
    expect(tab.page.locator(".margin-card").last).to_contain_text("Until noon.")
    expect(tab.page.locator(".margin-card").last.get_by_role("status")).to_have_text("Answered")
    expect(button(tab.page, "Show thread")).to_have_count(0)
    assert not serious_violations(tab.page)
