"""Send to AI, and the threads that it starts."""

from playwright.sync_api import expect

from tests.support.accessibility import serious_violations
from tests.support.menus import choose, choose_item, open_panel


def test_a_request_is_queued_seen_and_answered(tab, agent):
    tab.open("# Plan\n\nWe leave at dawn.\n")
    tab.go_to_end_of(3)
    tab.press("Shift+Home")
    tab.content.get_by_text("We leave at dawn.").click(button="right", position={"x": 20, "y": 10})
    tab.page.get_by_role("menuitem", name="Send to AI").click()
    tab.type("Make it <b>vivid</b>")
    tab.press("Enter")
    thread = tab.page.locator(".thread")
    expect(thread).to_contain_text("Make it <b>vivid</b>")
    expect(thread).to_contain_text("No agent is listening")
    expect(thread.get_by_role("status")).to_have_text("Queued")

    assert agent.call("get_structure")["pending_requests"] == 1
    request = agent.call("poll_context", wait_seconds=50)["events"][-1]["data"]
    assert (request["selected_text"], request["instruction"]) == ("We leave at dawn.", "Make it <b>vivid</b>")
    expect(thread.get_by_role("status")).to_have_text("Seen")
    agent.call("add_comment", reply_to=request["comment_id"], text="How vivid?")
    expect(thread).to_contain_text("drafter How vivid?")
    expect(thread.get_by_role("status")).to_have_text("Answered")

    waiting = agent.begin("poll_context", wait_seconds=50)
    expect(tab.page.get_by_text("Listening: drafter")).to_be_visible()
    tab.press("Control+j")
    assert not serious_violations(tab.page)
    tab.press("Escape")
    thread.get_by_label("Reply").fill("Very")
    tab.press("Enter")
    assert waiting.result()["events"][-1]["data"] == {"comment_id": request["comment_id"], "text": "Very"}

    thread.get_by_role("button", name="Resolve").press("Enter")
    expect(tab.page.get_by_role("complementary", name="Comments")).to_be_focused()
    expect(tab.content.locator(".comment-passage")).to_have_count(0)
    assert agent.call("list_comments")["threads"] == []
    assert tab.save() == b"# Plan\n\nWe leave at dawn.\n"


def test_the_shortcut_sends_the_passage_as_it_reads_after_an_edit_meanwhile(tab, agent):
    tab.open("First.\n\nA cold day.\n")
    tab.go_to_end_of(3)
    tab.press("Control+j")
    tab.type("Warm")
    agent.call("replace_text", search="First.", replace="A much longer opening.")
    tab.type(" it up")
    tab.press("Enter")
    request = agent.call("poll_context", wait_seconds=50)["events"][-1]["data"]
    assert (request["selected_text"], request["instruction"]) == ("A cold day.", "Warm it up")
    expect(tab.content).to_be_focused()


def test_an_agents_own_comment_shows_at_once_and_survives_a_reload(tab, agent):
    tab.open("The “old” mill stood\nby the river.\n")
    agent.call("add_comment", quote='"old" mill stood by', text="Which mill?")
    notice = tab.page.get_by_text("drafter: Which mill?")
    expect(notice).to_be_visible()
    tab.press("Control+Alt+m")
    expect(notice).to_be_hidden()
    tab.reload()
    expect(tab.content.locator(".comment-passage").first).to_have_text("“old” mill stood")
    assert agent.call("list_comments")["threads"][0]["messages"][0]["text"] == "Which mill?"


def test_a_double_click_decides_one_thread_and_deleting_can_be_undone(tab, agent):
    tab.open("One.\n\nTwo.\n\nThree.\n")
    for word in ["One", "Two", "Three"]:
        agent.call("add_comment", quote=word, text="Why?")

    def statuses():
        threads = agent.call("list_comments", include_resolved=True)["threads"]
        return {it["quote"]: it["status"] for it in threads}

    panel = open_panel(tab.page, "Comments")
    panel.get_by_role("button", name="Resolve").first.dblclick()
    assert statuses() == {"One": "resolved", "Two": "open", "Three": "open"}
    panel.get_by_role("button", name="Show 1 resolved").click()
    panel.get_by_role("button", name="Resolve", exact=True).first.focus()
    # Held down, it repeats.
    tab.page.keyboard.down("Enter")
    tab.page.keyboard.down("Enter")
    tab.page.keyboard.up("Enter")
    panel.get_by_role("button", name="Delete").first.dblclick()
    assert statuses() == {"Two": "resolved", "Three": "open"}

    agent.call("replace_text", search="One.", replace="First, One.")
    tab.page.get_by_role("button", name="Undo").click()
    panel.get_by_role("button", name="Reopen").first.dblclick()
    assert statuses() == {"One": "open", "Two": "resolved", "Three": "open"}
    panel.get_by_role("button", name="Delete").click()
    tab.press("Control+z")
    assert statuses()["Two"] == "resolved"
    expect(tab.page.get_by_text("The thread was deleted")).to_be_hidden()


def test_half_written_messages_outlast_panels_and_documents(tab, agent):
    name = tab.open("One.\n\nTwo.\n")
    agent.call("add_comment", quote="One", text="Why?")
    open_panel(tab.page, "Comments").get_by_label("Reply").fill("Because")
    tab.go_to_end_of(3)
    tab.press("Control+j")
    tab.type("Make it")
    tab.open("Another document.\n")
    expect(tab.page.get_by_label("Instruction")).to_be_hidden()
    open_panel(tab.page, "Documents").get_by_text(name).click()
    expect(open_panel(tab.page, "Comments").get_by_label("Reply")).to_have_value("Because")
    tab.page.get_by_label("Instruction").press("End")
    tab.type(" three\n")
    request = agent.call("poll_context", wait_seconds=50)["events"][-1]["data"]
    assert (request["selected_text"], request["instruction"]) == ("Two.", "Make it three")


def test_a_note_wakes_no_agent_until_it_is_sent_and_a_late_reply_is_safe_markdown(tab, agent):
    tab.open("A cold day.\n")
    panel = open_panel(tab.page, "Comments")
    waiting = agent.begin("poll_context", wait_seconds=50)
    expect(panel).to_contain_text("Listening")
    tab.go_to_end_of(1)
    tab.press("Control+Shift+m")
    tab.type("Check the date\n")
    expect(panel.get_by_role("status")).to_have_text("Note")
    assert agent.call("list_comments")["threads"][0]["status"] == "note"
    assert not waiting.done()
    panel.get_by_label("Reply").fill("And the place")
    panel.get_by_role("button", name="Send to AI").click()
    first, second = (event["data"] for event in waiting.result()["events"][-2:])
    assert (first["instruction"], second["text"]) == ("Check the date", "And the place")
    expect(panel.get_by_label("Reply")).to_have_value("")

    panel.get_by_role("button", name="Resolve").click()
    tab.press("Control+Alt+m")
    text = "It was **May**.\n\n- ![map](http://localhost:9/map.png)\n- <img src=x> [run](javascript:alert(1))"
    assert agent.call("add_comment", reply_to=first["comment_id"], text=text)["already_resolved"]
    tab.page.get_by_role("button", name="Show thread").click()
    expect(panel.get_by_role("status")).to_have_text("Resolved")
    expect(panel.locator("p strong")).to_have_text("May")
    expect(panel.locator("li")).to_have_text(["map", "<img src=x> [run](javascript:alert(1))"])
    expect(panel.locator("img")).to_have_count(0)
    expect(panel).to_contain_text("1 answered since")


# Selects the preview's text from the start of one phrase to the end of another, each at its last occurrence.
SELECT = """([first, last]) => {
    const walker = document.createTreeWalker(document.querySelector(".preview-pane"), NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const [start, end] = [first, last].map((phrase) => nodes.findLast((node) => node.data.includes(phrase)));
    const [from, to] = [start.data.lastIndexOf(first), end.data.lastIndexOf(last) + last.length];
    getSelection().setBaseAndExtent(start, from, end, to);
}"""
TINTED = "[...CSS.highlights.get('comment-passage')].map(String)"
FORMATTED = """# Tides

The sea is **very cold** today, says [the guide](https://example.org/cold) &copy; 1900.

- ebb and flow and ebb again
- 明天休息后天上班

| When | Height |
|---|---|
| noon | high |
"""


def test_a_selection_in_the_preview_is_anchored_to_its_source(tab, agent):
    tab.open(FORMATTED)
    preview = tab.page.locator(".preview-pane")
    expect(preview).to_contain_text("noon")
    preview.get_by_text("very cold").dblclick(position={"x": 8, "y": 8})
    preview.get_by_text("very cold").click(button="right", position={"x": 8, "y": 8})
    expect(tab.page.get_by_role("menuitem")).to_contain_text(["Send to AI", "Comment", "Shorten", "Copy"])
    expect(tab.page.get_by_role("menuitem", name="Cut")).to_have_count(0)
    choose_item(tab.page, "Send to AI")
    tab.type("Stronger\n")
    assert agent.call("poll_context", wait_seconds=50)["events"][-1]["data"]["selected_text"] == "very"
    tab.until(lambda: tab.page.evaluate(TINTED) == ["very"])

    # This menu gives the focus back to the source before it acts.
    tab.page.evaluate(SELECT, ["ebb", "ebb"])
    choose(tab.page, "Edit", "Comment…")
    tab.type("The second\n")
    tab.press("Control+Alt+3", "Control+j")
    expect(tab.page.get_by_text("Select a passage first")).to_be_visible()
    for phrases in [["very", "the guide"], ["©", "©"], ["休息", "休息"], ["上班", "noon"]]:
        tab.page.evaluate(SELECT, phrases)
        tab.press("Control+Shift+m")
        tab.type("Note\n")
    expect(tab.content).to_be_hidden()
    agent.call("replace_text", search="and ebb again", replace="and then ebb again")
    assert sorted(it["quote"] for it in agent.call("list_comments")["threads"]) == [
        "&copy;",
        "**very cold** today, says [the guide](https://example.org/cold)",
        "ebb",
        "very",
        "上班\n\n| When | Height |\n|---|---|\n| noon",
        "休息",
    ]
    expect(preview).to_contain_text("and then")
    assert {"ebb", "©", "休息", "very cold today, says the guide"} < set(tab.page.evaluate(TINTED))
    tab.press("Control+Alt+2")
    expect(tab.content.locator(".cm-line", has_text="and flow").locator(".comment-passage")).to_have_count(1)
    text_after = """[...CSS.highlights.get('comment-passage')].filter(it => `${it}` == 'ebb')
        .map(it => it.endContainer.data.slice(it.endOffset))[0]"""
    assert tab.page.evaluate(text_after).startswith(" again")


def test_a_phone_comments_in_the_preview(new_tab, agent):
    tab = new_tab(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
    tab.open(FORMATTED)
    tab.page.get_by_role("button", name="Preview only").tap()
    expect(tab.page.locator(".preview-pane")).to_contain_text("noon")
    tab.page.evaluate(SELECT, ["today", "says"])
    tab.page.get_by_role("button", name="Selection").tap()
    tab.page.get_by_role("menuitem", name="Comment").tap()
    expect(tab.page.locator(".composer")).to_be_in_viewport(ratio=1)
    tab.type("Which day?")
    tab.page.get_by_role("button", name="Add comment").tap()
    assert [(it["quote"], it["status"]) for it in agent.call("list_comments")["threads"]] == [
        ("today, says", "note")
    ]


def test_a_request_from_a_second_tab_reaches_an_agent_that_waits_in_the_first(tab, agent):
    name = tab.open("The first document.\n")
    agent.text()
    waiting = agent.begin("poll_context", wait_seconds=50)
    expect(open_panel(tab.page, "Comments")).to_contain_text("Listening")
    second = tab.another()
    second.open("A cold day.\n", "second.md")
    panel = open_panel(second.page, "Comments")
    expect(panel).to_contain_text("Listening: drafter")

    pause = second.page.get_by_role("switch", name="Pause agents")
    pause.click()
    second.press("Control+j")
    second.type("Warm it up\n")
    expect(panel).to_contain_text("waits until you resume")
    assert "pending_requests" not in agent.call("get_cursor_context", editor_session=name)
    pause.click()
    request = waiting.result()["events"][-1]["data"]
    assert (request["selected_text"], request["document_name"]) == ("A cold day.", "second.md")
    expect(panel.get_by_role("status")).to_have_text("Seen")

    there = {"editor_session": request["editor_session"]}
    assert agent.text(**there) == "A cold day.\n"
    agent.call("add_comment", reply_to=request["comment_id"], text="Done", **there)
    for session in [name, "second.md"]:
        assert "Warm it up" not in str(agent.call("poll_context", editor_session=session))

    # A tab that closes takes its requests with it.
    panel.get_by_label("Reply").fill("More")
    second.press("Enter")
    tab.until(lambda: "pending_requests" in agent.call("get_cursor_context", editor_session=name))
    second.page.close()
    tab.until(lambda: "pending_requests" not in agent.call("get_cursor_context", editor_session=name))
