"""A writer with an agent, and with the assistant."""

from playwright.sync_api import expect

from tests.e2e.test_assistant import select_line
from tests.e2e.test_review import bar
from tests.servers.scripted_model import says
from tests.support.menus import choose_item


def test_an_agents_edits_arrive_around_the_caret_and_are_kept_or_reverted(tab, agent):
    tab.open("# Plan\n\nWe leave at dawn.\n\nBring some rope.\n")
    tab.go_to_end_of(5)
    tab.type(" And")
    agent.call("replace_text", search="dawn", replace="noon")
    agent.call("replace_text", search="some rope", replace="a ladder")
    expect(tab.content.locator("ins").first).to_have_text("noon")
    expect(tab.content.locator("del").first).to_have_text("dawn")
    tab.type(" tea.")
    tab.press("Control+Home", "F8")
    expect(bar(tab)).to_contain_text("1 of 2")
    bar(tab).get_by_role("button", name="Revert", exact=True).click()
    bar(tab).get_by_role("button", name="Keep", exact=True).click()
    expect(bar(tab)).to_be_hidden()
    tab.reload()
    assert tab.shown() == agent.text() == "# Plan\n\nWe leave at dawn.\n\nBring a ladder. And tea.\n"


def test_a_comment_is_asked_answered_and_resolved(tab, agent):
    tab.open("# Plan\n\nWe leave at dawn.\n")
    agent.call("add_comment", quote="at dawn", text="So early?")
    expect(tab.content.locator(".comment-passage")).to_have_text("at dawn")
    tab.content.focus()
    tab.press("Control+Alt+m")
    thread = tab.page.locator(".thread")
    thread.get_by_label("Reply").fill("For the tide.")
    tab.press("Enter")
    expect(thread.get_by_label("Reply")).to_be_empty()
    [messages] = (it["messages"] for it in agent.call("list_comments")["threads"])
    assert [message["text"] for message in messages] == ["So early?", "For the tide."]
    thread.get_by_role("button", name="Resolve").click()
    expect(tab.content.locator(".comment-passage")).to_have_count(0)


def test_a_quick_action_changes_only_its_passage(tab, model):
    tab.open("Teh end.\n\nTeh end.\n")
    select_line(tab, 3)
    model.will(says("The end."))
    tab.press("Control+.")
    choose_item(tab.page, "Fix spelling and grammar")
    tab.until(lambda: tab.shown() == "Teh end.\n\nThe end.\n")
