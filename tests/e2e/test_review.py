"""Seeing, keeping and reverting what agents change."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.accessibility import serious_violations
from tests.support.menus import choose, choose_item, open_panel


def bar(tab):
    return tab.page.get_by_role("region", name="Review", exact=True)


def tint(tab, words):
    return tab.content.locator("ins", has_text=words).evaluate("mark => getComputedStyle(mark).background")


def test_a_change_is_shown_word_by_word_until_it_is_decided(tab, agent, other_agent):
    tab.open("# Plan\n\nWe leave at dawn.\n\nBring some rope.\n")
    agent.call("replace_text", search="We leave at dawn.", replace="We leave at noon.", note="Later is safer")
    expect(bar(tab)).to_contain_text("drafter Later is safer")
    other_agent.call("replace_text", search="some rope", replace="a ladder")
    tab.reload()
    expect(tab.content.locator("ins").first).to_have_text("noon")
    expect(tab.content.locator("del").first).to_have_text("dawn")
    colours = tab.content.locator("ins").evaluate_all(
        "marks => marks.map(m => getComputedStyle(m).textDecorationColor)"
    )
    assert colours[0] != colours[-1]

    tab.go_to_end_of(3)
    tab.type(" Mine.")
    tab.press("Control+Home", "F8")
    expect(bar(tab)).to_contain_text("1 of 2")
    picked_out = tint(tab, "noon")
    tab.press("F8")
    assert tint(tab, "noon") != picked_out
    tab.press("Shift+F8", "Shift+F9")
    assert agent.text() == "# Plan\n\nWe leave at dawn. Mine.\n\nBring a ladder.\n"
    [told] = [e["data"] for e in agent.call("poll_context")["events"] if e["event"] == "change_reverted"]
    assert (told["rejected_text"], told["restored_text"]) == ("noon", "dawn")

    bar(tab).get_by_role("button", name="Keep", exact=True).press("Enter")
    expect(bar(tab)).to_be_hidden()
    expect(tab.content).to_be_focused()
    expect(tab.content.locator("ins, del")).to_have_count(0)
    assert "a ladder" in agent.text()


def test_revert_all_restores_the_text_and_its_section_ids(tab, agent):
    original = "# A\n\none\n\n# B\n\ntwo\n\n# C\n\nthree\n"
    tab.open(original)
    before = [section["id"] for section in agent.call("get_structure")["sections"]]
    agent.call("replace_text", search="one", replace="1")
    agent.call("move_section", section="A", after="C")
    agent.call("delete_section", section="B")
    agent.call("append", text="More.")
    expect(open_panel(tab.page, "Changes").get_by_role("article")).to_have_count(4)
    assert not serious_violations(tab.page)
    changed = agent.text()
    bar(tab).get_by_role("button", name="Keep all").click()
    expect(bar(tab)).to_be_hidden()
    assert agent.text() == changed
    tab.content.press("Control+z")
    bar(tab).get_by_role("button", name="Revert all").click()
    assert agent.text() == original
    assert [section["id"] for section in agent.call("get_structure")["sections"]] == before


def test_a_new_section_is_listed_under_its_own_heading(tab, agent):
    tab.open("# Packing\n\nRope.\n")
    agent.call("replace_text", search="Rope", replace="A ladder")
    agent.call("append", text="# Route\n\nNorth.")
    places = open_panel(tab.page, "Changes").locator("article .card-actions .muted")
    expect(places).to_have_text(["Packing", "Route"])


def test_a_change_off_screen_is_pointed_to_and_not_scrolled_to(tab, agent):
    tab.open("".join(f"Paragraph {number}.\n\n" for number in range(400)))
    agent.call("replace_text", search="Paragraph 390.", replace="Paragraph 390, changed.")
    pointer = tab.page.get_by_role("button", name="1 change below")
    expect(pointer).to_be_visible()
    assert tab.page.locator(".cm-scroller").first.evaluate("scroller => scroller.scrollTop") == 0
    pointer.click()
    expect(tab.content.locator("ins")).to_be_in_viewport()
    expect(pointer).to_be_hidden()

    tab.press("Control+Home", "Control+Alt+3", "F8")
    expect(tab.page.locator(".prose p", has_text="Paragraph 390, changed.")).to_be_in_viewport()
    expect(tab.content).to_be_hidden()


def test_a_double_click_decides_one_change_and_an_arrival_moves_no_button(tab, agent):
    tab.open("One cat.\n\nTwo cats.\n\nA cat again.\n\nThe last cat.\n")
    agent.call("replace_text", search="last", replace="final")
    revert = bar(tab).get_by_role("button", name="Revert", exact=True)
    revert.hover()
    box = revert.bounding_box()
    agent.call("replace_text", search="cat", replace="dog", options={"all": True}, note="A long note. " * 30)
    agent.call("replace_text", search="Two", replace="Six")
    expect(bar(tab)).to_contain_text("4 of 4")
    assert revert.bounding_box() == box
    revert.dblclick()
    assert agent.text() == "One dog.\n\nSix cats.\n\nA dog again.\n\nThe last cat.\n"

    cards = open_panel(tab.page, "Changes").get_by_role("article")
    cards.last.get_by_role("button", name="Keep").hover()
    agent.call("append", text="More.")
    expect(tab.page.get_by_role("button", name="Show 1 new change")).to_be_visible()
    cards.first.get_by_role("button", name="Keep").dblclick()
    assert agent.call("list_changes")["total"] == 3


def test_a_call_or_an_agent_is_decided_at_once_and_a_change_can_be_answered(tab, agent, other_agent):
    def decide(item):
        bar(tab).get_by_role("button", name="Decide more at once").click()
        choose_item(tab.page, item)

    tab.open("A cat. A cat.\n\nA cow.\n\nA hen.\n")
    agent.call("replace_text", search="cow", replace="ox")
    agent.call("replace_text", search="hen", replace="duck")
    other_agent.call("replace_text", search="duck", replace="goose")
    agent.call("replace_text", search="cat", replace="dog", options={"all": True}, note="Dogs are better")
    expect(bar(tab)).to_contain_text("1 of 4")
    bar(tab).get_by_role("button", name="Reply to this change").click()
    tab.type("Are they?\n")
    [request] = [e["data"] for e in agent.call("poll_context")["events"] if e["event"] == "user_selection"]
    assert (request["instruction"], request["change"]["before"], request["change"]["after"]) == (
        "Are they?",
        "cat",
        "dog",
    )

    decide("Keep this edit’s 2 changes")
    decide("Revert all by drafter")
    assert agent.text() == "A dog. A dog.\n\nA cow.\n\nA goose.\n"
    expect(tab.page.get_by_text("1 change that another agent also worked on")).to_be_visible()


def test_marks_are_calm_and_the_text_can_be_seen_as_it_was_and_will_be(tab, agent):
    old = "This has the effect of pulling on the water of the oceans in two ways."
    new = "This has the result of stretching the water in the seas in both directions."
    tab.open(f"# Tides\n\n{old} Stay.\n\nTwo.\n\n# Aside\n\nNewton.\n")
    agent.call("replace_text", search=old, replace=new)
    agent.call("replace_text", search="Stay.\n\nTwo.", replace="Stay. Two.")
    agent.call("delete_section", section="Aside")
    agent.call("append", text="# Draft\n\nAll new.")
    preview = tab.page.get_by_role("region", name="Preview", exact=True)
    expect(tab.content.locator("ins")).to_have_text([new])
    for pane in (tab.content, preview):
        expect(pane.locator("del")).to_have_text([old, "¶", "# Aside\n\nNewton."])
        expect(pane.locator(".review-paragraphs").last).to_have_text("All new.")
    expect(preview.locator(".review-inserted")).to_have_text([new])
    excerpt = open_panel(tab.page, "Changes").locator(".review-excerpt").first
    expect(excerpt.locator("ins")).to_have_text([new.removeprefix("This has the ").removesuffix(".")])

    tab.press("Control+Alt+r")

    versions = bar(tab).get_by_label("Show the text")
    versions.select_option("As it will be")
    expect(tab.page.locator("del:visible")).to_have_count(0)
    versions.select_option("As it was")
    for name in ("Markdown source, as it was", "Preview, as it was"):
        expect(tab.page.get_by_label(name)).to_contain_text("Newton")
        expect(tab.page.get_by_label(name)).not_to_contain_text("Draft")
    assert not serious_violations(tab.page)
    tab.page.get_by_label("Markdown source, as it was").click()
    tab.type("x")
    tab.press("Control+j")
    expect(tab.page.get_by_text("A thread is about the present text")).to_be_visible()
    tab.press("Control+f")
    expect(tab.page.locator(".source input:focus")).to_be_visible()
    tab.press("Escape")
    versions.select_option("As it was")
    tab.page.get_by_label("Markdown source, as it was").click()
    tab.press("F8", "End")
    tab.type("!")
    expect(versions).to_have_value("marked")
    assert ("x" in agent.text(), "!" in agent.text()) == (False, True)


def test_a_deleted_line_of_code_keeps_its_line_and_the_preview_labels_what_it_cannot_show(tab, agent):
    tab.open("See [the map](https://example.com/old).\n\n```\nfirst()\nsecond()\nthird()\n```\n")
    agent.call("replace_text", search="example.com/old", replace="example.com/new")
    agent.call("replace_text", search="second()\n", replace="")
    agent.call("add_comment", quote="See", text="Why?")
    agent.call("replace_text", search="See", replace="Look *hard* at $x$ on")
    expect(tab.content.locator("del")).to_have_count(3)
    preview = tab.page.get_by_role("region", name="Preview", exact=True)
    expect(preview.locator("p .review-trace")).to_have_text(["See", "markup changed"])
    expect(preview.locator("em .review-inserted, .review-inserted > .katex")).to_have_count(2)
    [tinted] = tab.page.evaluate("[...CSS.highlights.get('comment-passage')].map(String)")
    assert tinted.startswith("Look hard at")
    assert tinted.endswith("on")
    for pane in (tab.content, preview):
        assert "first()\nsecond()\nthird()" in pane.inner_text()


def test_the_preview_marks_the_right_paragraph_while_an_edit_waits_to_be_drawn(tab, agent):
    tab.open("One two.\n\nEnd.\n\n## Next\n\nLast.\n")
    preview = tab.page.get_by_role("region", name="Preview", exact=True)
    expect(preview).to_contain_text("Last.")
    # As on a slow disk, the preview shows the first edit while the page still waits for the second.
    tab.page.evaluate("""() => {
        const usual = setTimeout;
        window.setTimeout = (run, delay) => usual(run, delay > 0 && delay < 50 ? 1000 : delay);
    }""")
    added = "The Earth turns under both bulges, so each shore meets two a day."
    agent.call("replace_text", search="two", replace="three")
    agent.call("replace_text", search="End.", replace=f"End.\n\n{added}")
    expect(preview).to_contain_text(added)
    expect(preview.locator(".review-paragraphs")).to_have_text([added])


def test_suggestions_stay_out_of_files_and_exports_until_they_are_kept(tab, agent):
    tab.open("# Plan\n\nWe leave at dawn.\n")
    assert agent.call("get_capabilities")["mode"] == "edit"
    tab.page.get_by_role("switch", name="Agents suggest").click()
    assert agent.call("get_capabilities")["mode"] == "suggest"
    assert agent.call("replace_text", search="dawn", replace="noon")["suggested"]
    assert tab.save() == b"# Plan\n\nWe leave at dawn.\n"
    expect(tab.page.get_by_text("leave out 1 undecided suggestion")).to_be_visible()
    with tab.page.expect_download() as download:
        choose(tab.page, "Export", "Export as HTML")
    assert "We leave at dawn." in Path(download.value.path()).read_text()
    see_paper = "window.printed = document.querySelector('.paper').textContent"
    tab.page.evaluate(f"addEventListener('beforeprint', () => {see_paper})")
    tab.page.pdf()
    assert "We leave at dawn." in tab.page.evaluate("printed")
    tab.page.context.grant_permissions(["clipboard-read"])
    tab.content.focus()
    tab.press("Control+a", "Control+c")
    assert tab.page.evaluate("navigator.clipboard.readText()") == "# Plan\n\nWe leave at dawn.\n"
    tab.press("F9")
    assert tab.save() == b"# Plan\n\nWe leave at noon.\n"


def test_paused_agents_get_a_clear_error_until_the_writer_resumes(tab, agent):
    tab.open("mine\n")
    tab.page.get_by_role("switch", name="Pause agents").click()
    tab.reload()
    assert agent.refusal("append", text="theirs")["code"] == "AGENTS_PAUSED"
    assert agent.call("get_capabilities")["mode"] == "paused"
    tab.page.get_by_role("switch", name="Pause agents").click()
    assert agent.text() == "mine\n"
