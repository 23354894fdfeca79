"""An agent asks the writer before it replaces their text."""

from playwright.sync_api import expect

from tests.support.accessibility import serious_violations

# The writer is in another window, and has allowed notifications.
AWAY = """() => {
    document.hasFocus = () => false;
    window.notified = [];
    window.Notification = class {
        static permission = "granted";
        constructor(title, { body }) { notified.push(body) }
        close() { notified.push("closed") }
    };
}"""


def test_typing_neither_answers_a_question_nor_is_lost(tab, agent):
    tab.open("# Plan\n\nold words\n\n# Notes\n\nmine")
    agent.attempt("get_structure")
    tab.press("Control+End")
    call = agent.begin("write_document", content=agent.text().replace("old", "new"), note="<b>Tidy</b>")
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("drafter")
    expect(dialog).to_contain_text("<b>Tidy</b>")
    expect(dialog.locator("del, ins")).to_have_text(["old", "new"])
    assert not serious_violations(tab.page)
    tab.press("Control+Alt+1")
    source = tab.page.locator(".source").bounding_box()
    assert source["x"] + source["width"] <= dialog.bounding_box()["x"]
    tab.type(" y a\n\n")
    tab.press("Escape")
    tab.type("more")
    assert not call.done()

    tab.press("Control+Alt+a", "Enter", "Tab", "Tab", "Tab", "Enter")
    assert call.result()["accepted"]
    tab.type("!")
    assert agent.text() == "# Plan\n\nnew words\n\n# Notes\n\nmine y a\n\nmore!"


def test_a_large_deletion_is_plain_and_drawn_in_part(tab, agent):
    lines = [f"Line {number} of a long book that runs to a megabyte." for number in range(20_000)]
    tab.open("\n".join(lines))
    agent.attempt("get_structure")
    call = agent.begin("write_document", content="\n".join(lines[:2000]))
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("90% shorter")
    assert dialog.locator(".diff-line").count() < 30
    dialog.get_by_role("button", name="more lines removed").click()
    expect(dialog).to_contain_text("Line 2200 of")
    dialog.get_by_role("button", name="Reject").click()
    assert call.result()["error"]["code"] == "CONFIRMATION_DENIED"


def test_questions_wait_their_turn_and_show_outside_the_page(tab, agent, other_agent):
    name = tab.open("text\n")
    for each in [agent, other_agent]:
        each.attempt("get_structure")
    icon = tab.page.locator("link[rel=icon]")
    usual_icon = icon.get_attribute("href")
    tab.page.evaluate(AWAY)
    dialog = tab.page.get_by_role("dialog")

    tab.press("Control+/")
    first = agent.begin("write_document", content="first\n")
    expect(dialog).to_contain_text("1 question from agents waiting")
    second = other_agent.begin("write_document", content="second\n")
    expect(dialog).to_contain_text("2 questions")
    tab.press("Escape")
    expect(dialog).to_contain_text("drafter")
    assert "Answer needed" in tab.page.title()
    assert icon.get_attribute("href") != usual_icon

    first.cancel()
    expect(dialog).to_contain_text("checker")
    dialog.get_by_role("button", name="Accept").click()
    assert second.result()["accepted"]
    assert (tab.page.title(), icon.get_attribute("href")) == (f"{name} · TablaCognita", usual_icon)
    assert [text.split()[0] for text in tab.page.evaluate("notified")] == [
        "drafter",
        "closed",
        "checker",
        "closed",
    ]
