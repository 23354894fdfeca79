"""The Page view: writing in the formatted text."""

import os
import random

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import serious_violations
from tests.support.image_host import image_host
from tests.support.menus import choose
from tests.support.standalone import write_files
from tests.support.texts import BOOK

SEEDS = range(int(os.environ.get("PAGE_SEEDS", "1")))
VIEW = "document.querySelector('.cm-content').cmTile.view"
LINES = "lines => lines.map(line => line.innerText.replaceAll('\\n', '').trim()).filter(Boolean)"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200"/>'

REPORT = r"""---
title: Tides
---

# Tides *at* noon {#top}

A paragraph with **strong** and ~~struck~~ words, ==marks==,
`code`, a [link](https://example.com/a), a [reference][ref]
and [[Other|a wiki link]].[^n] \*Stars\* &copy; <kbd>Ctrl</kbd> [no link]

- An item that is
  wrapped
  - [ ] A task

1. One
1. Two

> A quote that
> is wrapped

> [!TIP]
> Go early.

```python
return "high"
```

---

![Chart](chart.svg) and $x^2$

$$
y = 1
$$

<b onclick="ran = 1">Bold</b> <script>ran = 1</script>

[^n]: A note.

[ref]: https://example.com/ref
"""


def show_page(tab):
    tab.press("Control+Alt+4")
    tab.page.wait_for_selector(".cm-page")


def lines(tab):
    return tab.content.locator(".cm-line").evaluate_all(LINES)


def text_of(tab):
    return tab.page.evaluate(f"{VIEW}.state.doc.toString()")


def put_cursor(tab, position):
    tab.page.evaluate(f"anchor => {VIEW}.dispatch({{selection: {{anchor}}, scrollIntoView: true}})", position)


def place_of(tab, position):
    return tab.page.evaluate(
        f"at => (({{left, top}}) => [left, top].map(Math.round))({VIEW}.coordsAtPos(at, 1))", position
    )


def test_the_page_is_offered_reads_like_the_preview_and_is_remembered(serve_folder, tmp_path):
    diagram = "\n```mermaid\ngraph LR\n  A --> B\n```\n"
    with image_host() as host:
        text = f"{REPORT}{diagram}\n![Far]({host.url}/far.svg)\n"
        files = {"README.md": text, "chart.svg": PICTURE, "Other.md": "# The other page\n"}
        tab = serve_folder(write_files(tmp_path, files), viewport={"width": 1200, "height": 1600}).tab
        page = tab.page
        expect(page.locator(".prose h1")).to_be_visible()
        offer = page.get_by_role("button", name="Try writing on the page")
        offer.click()
        expect(tab.content.locator("img.diagram")).to_be_visible()
        tab.reload()
        expect(offer).to_have_count(0)
        expect(page.locator(".preview-pane")).to_be_hidden()
        expect(tab.content.locator(".katex")).to_have_count(2)
        expect(tab.content.locator(".hljs-string")).to_have_text('"high"')
        expect(tab.content.get_by_alt_text("Chart")).to_have_js_property("naturalWidth", 400)
        assert lines(tab)[2:12] == [
            "Tides at noon",
            "A paragraph with strong and struck words, marks, code, a link, a reference and a wiki link.1 "
            "*Stars* © Ctrl [no link]",
            "•An item that is wrapped",
            "A task",
            "1.One",
            "2.Two",
            "A quote that is wrapped",
            "Tip",
            "Go early.",
            'return "high"',
        ]
        tab.content.get_by_text("Bold").click()
        assert page.evaluate("window.ran") is None
        assert not serious_violations(page)

        assert not host.requests
        tab.content.get_by_role("button", name=f"Show images from {host.name}").click()
        expect(tab.content.get_by_alt_text("Far")).to_have_js_property("naturalWidth", 40)

    tab.content.get_by_role("checkbox").click()
    expect(tab.content.get_by_role("checkbox")).to_be_checked()
    tab.content.locator("a.citation").click()
    tab.type("See: ")
    assert text_of(tab) == text.replace("[ ]", "[x]").replace("A note", "See: A note")

    tab.content.get_by_text("a wiki link").click()
    page.get_by_role("button", name="Open Other").click()
    expect(page.locator(".cm-page .h1")).to_contain_text("The other page")


KEYS = [
    *"ab *_`#->[]$1.",
    *["Backspace", "Delete", "ArrowLeft", "ArrowRight"] * 3,
    *["Enter", "Enter", "Shift+ArrowLeft", "Shift+ArrowRight", "Control+ArrowLeft", "Control+ArrowRight"],
    *["Control+Backspace", "Control+Delete", "Control+b", "Alt+ArrowUp", "compose", "compose"],
]
TABLES = r"""| Fruit | Notes |
| :-- | --: |
| **Figs** | `a\|b` |
| Plums |  |
| Nuts |

|a|b|
|-|-|
|||

> | c | d |
> |-|-|

- | e |
  |-|

"""
TABLE_KEYS = [*KEYS, *["|", "Tab", "Shift+Tab"] * 2]


def assert_drawn_as_if_afresh(tab):
    drawn = """lines => lines.map(line => [
        [...line.classList].sort(), line.querySelector(".page-rendered") ? "" : line.textContent
    ])"""
    put_cursor(tab, len(text_of(tab)))
    put_cursor(tab, 0)
    piece_by_piece = tab.content.locator(".cm-line").evaluate_all(drawn)
    tab.press("Control+Alt+1")
    show_page(tab)
    tab.until(lambda: tab.content.locator(".cm-gap").count() == 0)
    assert piece_by_piece == tab.content.locator(".cm-line").evaluate_all(drawn)


def play(tab, seed, document, all_keys):
    """The text and the selection after each of many runs of keys, at places all over the document."""
    chance, results = random.Random(seed), []
    devtools = tab.page.context.new_cdp_session(tab.page)
    tab.open(document)
    tab.content.focus()
    for _ in range(30):
        put_cursor(tab, chance.randrange(len(text_of(tab))))
        keys = chance.choices(all_keys, k=5)
        for key in keys:
            if key != "compose":
                tab.press(key)
                # Outside a table or a list, Tab leaves the text.
                if key.endswith("Tab"):
                    tab.content.focus()
                continue
            for text in ["に", "にほ"]:
                ends = {"selectionStart": len(text), "selectionEnd": len(text)}
                devtools.send("Input.imeSetComposition", {"text": text, **ends})
            devtools.send("Input.insertText", {"text": "日本"})
            tab.page.wait_for_function(f"() => !{VIEW}.compositionStarted")
        results.append((keys, text_of(tab), tab.page.evaluate(f"{VIEW}.state.selection.toJSON()")))
    if tab.page.locator(".cm-page").count():
        assert_drawn_as_if_afresh(tab)
    # Which keys make one step depends on the clock, so only the whole way back can be compared.
    tab.page.evaluate(
        f"""() => {{ for (let step = 0; step < 400; step++) {VIEW}.contentDOM.dispatchEvent(
            new KeyboardEvent("keydown", {{key: "z", ctrlKey: true}})) }}"""
    )
    assert text_of(tab) == document
    return results


@pytest.mark.parametrize("case", [(REPORT * 2, KEYS), (TABLES * 2, TABLE_KEYS)], ids=["report", "tables"])
def test_the_same_keys_at_the_same_place_give_the_same_text_in_both_views(new_tab, case):
    tab = new_tab(viewport={"width": 800, "height": 2400})
    for seed in SEEDS:
        tab.press("Control+Alt+1")
        in_source = play(tab, seed, *case)
        show_page(tab)
        for number, (in_page, expected) in enumerate(zip(play(tab, seed, *case), in_source, strict=True)):
            assert in_page == expected, (seed, number)


def test_marks_show_at_the_cursor_and_the_text_holds_still(tab):
    formula = "$$\n\\frac{\\frac{a}{b}}{c}\n$$\n\n"
    text = f"{BOOK}## Title\n\n- Item\n\nSome **bold** and plain words.\n\n---\n\n{formula}Below.\n\n{BOOK}"
    tab.open(text)
    show_page(tab)
    title, item, bold, below = (text.index(word) for word in ["Title", "Item", "bold", "Below"])
    put_cursor(tab, below)
    tab.page.evaluate(f"{VIEW}.scrollDOM.scrollTop += 300")
    expect(tab.content.locator(".katex")).to_be_visible()
    tab.page.wait_for_function(f"() => {VIEW}.coordsAtPos({below}).top < 600")

    def frame():
        tab.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    frame()
    for word, cursor, shown in [(title, title + 2, "## Title"), (item, item - 1, "- Item")]:
        before = place_of(tab, word)
        put_cursor(tab, cursor)
        frame()
        assert shown in lines(tab)
        assert place_of(tab, word) == before

    put_cursor(tab, text.index("---") - 1)
    tab.press("ArrowDown")
    assert "---" in lines(tab)
    tab.press("ArrowDown", "ArrowDown")
    assert "\\frac{\\frac{a}{b}}{c}" in lines(tab)
    frame()
    before = place_of(tab, below)
    tab.page.mouse.click(before[0] + 1, before[1] + 10)
    expect(tab.content.locator(".page-draft")).to_have_count(0)
    frame()
    assert abs(place_of(tab, below)[1] - before[1]) <= 1

    (left, top), (right, _) = place_of(tab, bold + 1), place_of(tab, text.index(" words"))
    tab.page.mouse.move(left, top + 10)
    tab.page.mouse.down()
    tab.page.mouse.move(right, top + 10, steps=3)
    assert "Some bold and plain words." in lines(tab)
    tab.page.mouse.up()
    expect(tab.content).to_contain_text("Some **bold** and")
    tab.type("x")
    assert "Some **bx words." in text_of(tab)

    tab.press("End", "Enter")
    tab.type("Next line.")
    assert "Next line." in lines(tab)
    put_cursor(tab, title)
    assert "Some **bx words. Next line." in lines(tab)


def test_nothing_that_an_agent_changed_or_find_matches_is_hidden(tab, agent):
    tab.open(
        "Intro.\n\n## Plan\n\nWe **leave at dawn** by [boat](https://example.com/ferry),\n"
        "with [rope](https://example.com/hemp).\n\n$$\nspeed = 4\n$$\n"
    )
    show_page(tab)
    for search, replace in [("dawn", "noon"), ("ferry", "yacht"), ("speed = 4", "speed = 9")]:
        agent.call("replace_text", search=search, replace=replace)
    for added in ["noon", "yacht", "9"]:
        expect(tab.content.locator("ins", has_text=added)).to_be_visible()
    expect(tab.content.locator("del")).to_contain_text(["dawn", "ferry", "4"])
    expect(tab.content).not_to_contain_text("**")
    agent.call("request_edit_lock", section="Plan")
    expect(tab.content.locator(".h2")).to_have_attribute("data-lock", "drafter is working here")

    choose(tab.page, "View", "Text as it was")
    expect(tab.page.locator(".as-it-was strong")).to_have_text("leave at dawn")
    choose(tab.page, "View", "Text with marks")
    tab.page.get_by_role("region", name="Review", exact=True).get_by_role("button", name="Keep all").click()
    expect(tab.content).not_to_contain_text("example.com")

    tab.press("Control+f")
    tab.type("example")
    expect(tab.content.locator(".cm-searchMatch")).to_have_text(["example", "example"])


def test_a_long_document_is_drawn_wherever_the_writer_goes_and_follows_distant_edits(tab, agent):
    tab.open(f"See [the end] now.\n\n{BOOK}## Last\n\nThe **end**.\n")
    show_page(tab)
    expect(tab.content.locator("a")).to_have_count(0)
    agent.call("append", text="[the end]: https://example.com")
    expect(tab.content.locator("a")).to_have_text("the end")
    tab.content.evaluate("content => content.parentElement.scrollTop = 1e7")
    expect(tab.content.locator("strong")).to_have_text("end")

    tab.press("Control+Home")
    tab.type("```\n")
    tab.press("Control+End")
    expect(tab.content.locator(".page-code", has_text="The **end**.")).to_be_visible()
    expect(tab.page.locator(".prose", has_text="```")).to_have_count(0)


def test_typing_just_above_an_open_formula_s_drawing_keeps_the_line_break(tab):
    tab.open("$$ y $$\nBelow.\n")
    show_page(tab)
    tab.press("End")
    tab.type("  ")
    assert text_of(tab) == "$$ y $$  \nBelow.\n"


def test_lines_of_code_do_not_change_the_height_that_other_lines_are_taken_to_have(tab):
    tab.open("```\n}\n```\n\n" + BOOK)
    show_page(tab)
    tab.page.wait_for_function(f"() => Math.round({VIEW}.defaultLineHeight) != 26")
    assert round(tab.page.evaluate(f"{VIEW}.defaultLineHeight")) == 28


def test_right_to_left_text_and_a_phone(new_tab):
    tab = new_tab(viewport={"width": 360, "height": 700}, is_mobile=True, has_touch=True)
    shop = "[the shop](https://example.com)"
    tab.open(f"> שלום **עולם**\n> טוב\n\n- [ ] Buy at {shop}\n\n###### Small\n\n$$\n{'x + ' * 40}y\n$$\n")
    tab.page.get_by_role("button", name="Try Page").tap()
    quote = tab.content.locator(".page-quote")
    expect(quote).to_have_css("direction", "rtl")
    tab.content.get_by_role("checkbox").tap()
    expect(tab.content).not_to_be_focused()
    tab.content.focus()
    put_cursor(tab, len("> שלום **עולם**"))
    tab.press("ArrowLeft", "ArrowLeft", "ArrowLeft")
    tab.type("מ")
    assert text_of(tab).startswith("> שלום **עולם**\n> מטוב\n\n- [x] Buy")
    expect(tab.content.locator(".katex")).to_be_visible()
    assert tab.page.evaluate(f"{VIEW}.scrollDOM.scrollWidth <= {VIEW}.scrollDOM.clientWidth")
    tab.content.get_by_text("the shop").tap()
    expect(tab.page.get_by_role("button", name="Open https://example.com")).to_be_in_viewport(ratio=1)
