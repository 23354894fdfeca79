"""The Page view under the mouse, and where it meets comments, other layouts and other documents."""

from playwright.sync_api import expect

from tests.support.standalone import write_files
from tests.support.texts import BOOK

from .test_page_view import VIEW, lines, place_of, put_cursor, show_page, text_of

MARKED = """We measured the **spring tide** and the [published tables](https://example.com/a/long/address) of
three harbours, and found the *range* larger.[^1] That is all.

Ends in [a **link**](https://example.com)

- **Starts** in bold

Plain, and a longer line than the others.

[^1]: A note.
"""


def settle(tab):
    """Marks wait for a second click."""
    tab.page.wait_for_function(
        f"() => !{VIEW}.state.values.some(value => value?.isHeld) && !{VIEW}.inputState.mouseSelection"
    )


def point(tab, words, beside=0):
    left, top = place_of(tab, text_of(tab).index(words))
    return left + beside, top + 10


def click(tab, words, beside=0):
    tab.page.mouse.click(*point(tab, words, beside))
    settle(tab)


def selected(tab):
    """The selection, and three characters on either side."""
    ends = tab.page.evaluate(f"{VIEW}.state.selection.main.toJSON()")
    (start, end), text = sorted(ends.values()), text_of(tab)
    return text[start - 3 : start], text[start:end], text[end : end + 3]


def test_a_click_moves_no_text_and_lands_outside_the_marks_at_a_line_s_ends(tab):
    page = tab.page
    tab.open(MARKED)
    show_page(tab)
    click(tab, "Plain")
    last = point(tab, "all.")
    for words in ["ring tide", "spring", "ange*", " That", "lished"]:
        click(tab, words)
        assert point(tab, "all.") == last, words
    page.locator(".link-card").get_by_role("button", name="Edit").click()
    assert selected(tab)[1] == "https://example.com/a/long/address"
    click(tab, "long/")
    expect(tab.content).to_contain_text("(https://example.com/a/long/address)")

    click(tab, "de**")
    expect(tab.content.locator(".page-hinted")).to_have_attribute("data-closing", "**")
    tab.press("ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft")
    expect(tab.content).to_contain_text("**spring tide**")

    after_link, before_bold = ("om)", "", "\n\n-"), ("\n- ", "", "**S")
    click(tab, "Ends", beside=400)
    assert selected(tab) == after_link
    click(tab, "Starts", beside=-2)
    assert selected(tab) == before_bold
    click(tab, "Ends")
    tab.press("End")
    assert selected(tab) == after_link
    click(tab, "in bold")
    tab.press("Home")
    assert selected(tab) == before_bold
    click(tab, "others")
    tab.press(*["ArrowUp"] * 4)
    assert selected(tab) == after_link

    for start, end, meant in [
        ("spring", "and the", "**spring tide** "),
        ("measured", " and the", "measured the **spring tide**"),
        ("measured", "spring", "measured the "),
    ]:
        click(tab, "Plain")
        page.mouse.move(*point(tab, start, 1))
        page.mouse.down()
        page.mouse.move(*point(tab, end, 1 if end == "spring" else -1), steps=3)
        page.mouse.up()
        assert selected(tab)[1] == meant


def test_comments_on_hidden_text_show_it_and_every_card_can_be_reached(tab, agent):
    tab.open("See [the tables](https://example.com/old) and **bold** words.\n\n$$\nspeed = 4\n$$\n")
    show_page(tab)
    for quote in ["speed", "See", "example.com/old", "and **bold** words"]:
        agent.call("add_comment", quote=quote, text="Is this right?")
    cards = tab.page.locator(".margin-card")
    expect(cards).to_have_count(4)
    expect(tab.content.locator(".comment-passage")).to_contain_text(["example.com/old", "speed"])
    expect(tab.content).not_to_contain_text("**")
    cards.last.get_by_text("Is this right?").click()
    expect(cards.last.get_by_role("textbox")).to_be_visible()
    expect(cards.first).to_be_in_viewport(ratio=1)
    cards.last.get_by_role("button", name="Resolve").click()
    expect(tab.content.locator(".page-draft")).to_have_count(0)


def test_what_other_editors_write_reads_as_in_the_preview(tab):
    tab.open(
        f"---\nabout: {'long ' * 40}end\n---\n\n# Part\n\n"
        "[[#Part]], [[Other#^a1]], [fenced] [real] and.[^b]\n\n"
        "> [!TIP]\n> Outer\n> > Inner\n\n"
        "````md\n```\n[fenced]: /a\nSee.[^a]\n````\n\n- ```\n  open\n\n[real]: /b\n\n[^a]: One\n\n[^b]: Two\n"
    )
    show_page(tab)
    assert "Part, Other, [fenced] real and.1" in lines(tab)
    expect(tab.content.locator(".alert-tip", has_text="Inner")).to_be_visible()
    assert point(tab, "end\n")[1] > point(tab, "long")[1]
    starts = (
        "line => { const all = new Range(); all.selectNode(line.lastChild); return all.getClientRects() }"
    )
    lefts = tab.content.locator(".page-entry").evaluate(f"line => [...({starts})(line)].map(box => box.left)")
    assert abs(lefts[0] - lefts[-1]) < 1


def test_the_place_is_kept_across_layouts_and_documents(serve_folder, tmp_path):
    text = "".join(f"Paragraph {number} is\nhard-wrapped and {'long ' * 30}\n\n" for number in range(2000))
    served = serve_folder(write_files(tmp_path, {"README.md": text, "Other.md": BOOK}))
    tab = served.tab
    show_page(tab)
    centre = f'{VIEW}.constructor.scrollIntoView(anchor, {{y: "center"}})'
    jump = f"anchor => {VIEW}.dispatch({{selection: {{anchor}}, effects: {centre}}})"
    tab.page.evaluate(jump, text.index("Paragraph 500 "))
    expect(tab.content.get_by_text("Paragraph 500 ")).to_be_in_viewport()
    tab.page.evaluate(f"{VIEW}.scrollDOM.scrollTop += 30000")
    top = f"""async () => {{
        for (let frame = 0; frame < 8; frame++) await new Promise(requestAnimationFrame);
        const {{left, top}} = {VIEW}.scrollDOM.getBoundingClientRect();
        return {VIEW}.posAtCoords({{x: left, y: top + 30}}, false);
    }}"""
    place = tab.page.evaluate(top)
    for layout in "242414":
        tab.press(f"Control+Alt+{layout}")
        assert abs(tab.page.evaluate(top) - place) < 600, layout

    for name in ["Other.md", "README.md"]:
        served.agent.call("open_document", document=name)
    tab.until(lambda: abs(tab.page.evaluate(top) - place) < 600)


def test_a_long_jump_ends_with_the_cursor_in_sight(tab):
    text = "".join(f"Paragraph {number} is\nhard-wrapped and {'long ' * 30}\n\n" for number in range(2000))
    tab.open(text)
    show_page(tab)
    is_in_sight = f"""async () => {{
        for (let frame = 0; frame < 12; frame++) await new Promise(requestAnimationFrame);
        const pane = {VIEW}.scrollDOM.getBoundingClientRect();
        const cursor = {VIEW}.coordsAtPos({VIEW}.state.selection.main.head);
        return [cursor?.top >= pane.top && cursor?.bottom <= pane.bottom, cursor?.top, pane.bottom];
    }}"""
    for number in [500, 1500, 900, 960, 100, 1999, 1200, 300]:
        put_cursor(tab, text.index(f"Paragraph {number} "))
        assert (seen := tab.page.evaluate(is_in_sight))[0], (number, seen)
