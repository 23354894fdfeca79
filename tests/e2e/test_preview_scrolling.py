"""The preview of a long document: what it keeps on the page, and where it scrolls."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.image_host import image_host
from tests.support.menus import open_panel

WORDS = "The keeper climbed the stairs and wound the clock again. " * 4
PARTS = "".join(f"## Part {number}\n\nText {number}. {WORDS}\n\n" for number in range(1, 5001))
BOOK = f"[Skip](#part-4000) and a note[^far] and a [link]\n\n{PARTS}[^far]: Far away\n\n[link]: https://a.test/\n"
FIRST_IN_VIEW = """([scroller, blocks]) => {
  const { top } = document.querySelector(scroller).getBoundingClientRect()
  const seen = [...document.querySelectorAll(`${scroller} :is(${blocks})`)]
    .find(block => block.getBoundingClientRect().top >= top && /[ r]\\d/.test(block.textContent))
  return seen ? [seen.textContent, seen.getBoundingClientRect().top] : ["0", 0]
}"""
WATCH = """pane => {
  window.mutations = 0
  // The marks that are drawn into one block count once.
  const blockOf = record => record.target.closest?.(".prose > *") ?? record
  const count = all => (mutations += new Set(all.map(blockOf)).size)
  new MutationObserver(count).observe(pane, { childList: true, subtree: true })
  window.messages = 0
  const post = Worker.prototype.postMessage
  Worker.prototype.postMessage = function (...values) { messages++; post.apply(this, values) }
}"""


class Panes:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.preview = tab.page.locator(".preview-pane")
        self.source = tab.page.locator(".cm-scroller").first

    def shows(self, text):
        expect(self.preview.get_by_text(text, exact=True).first).to_be_in_viewport()

    def first_in_preview(self):
        return self.page.evaluate(FIRST_IN_VIEW, [".preview-pane", "h2, p, td"])

    def numbers(self):
        """The part at the top of the source, and of the preview."""
        source = self.page.evaluate(FIRST_IN_VIEW, [".cm-scroller", ".cm-line"])
        return [int(re.search(r"\d+", text)[0]) for text, _ in (source, self.first_in_preview())]

    def agree_near(self, part, within=0):
        def agreed():
            source, preview = self.numbers()
            return abs(source - preview) <= 1 and abs(preview - part) <= within + 1

        self.tab.until(agreed)

    def wheel(self, pane, pixels):
        pane.hover()
        self.page.mouse.wheel(0, pixels)


@pytest.fixture
def panes(tab):
    tab.open(BOOK)
    panes = Panes(tab)
    panes.shows("Part 1")
    return panes


def test_links_notes_and_scrolling_span_the_whole_document(panes, tab):
    preview = panes.preview
    expect(preview.get_by_role("link", name="link")).to_have_attribute("href", "https://a.test/")
    preview.locator(".citation").click()
    panes.shows("Far away")
    preview.locator(".note-label").click()
    preview.get_by_text("Skip").click()
    panes.shows("Part 4000")
    panes.agree_near(4000)
    assert preview.locator("*").count() < 300
    assert "#" not in tab.page.url

    panes.wheel(preview, -4000)
    panes.agree_near(3978, within=8)
    panes.wheel(panes.source, -panes.source.evaluate("source => source.scrollTop") / 2)
    panes.agree_near(2000, within=300)
    panes.wheel(panes.source, 10**7)
    panes.shows("Far away")
    panes.wheel(preview, -(10**7))
    panes.shows("Part 1")
    panes.agree_near(1)

    tab.content.focus()
    tab.press("Control+End")
    tab.type("\n" + "line\n\n" * 20 + "Last words")
    panes.shows("Last words")


def test_a_click_puts_the_cursor_on_that_word_and_layouts_keep_the_place(panes, tab):
    panes.preview.get_by_text("Skip").click()
    panes.agree_near(4000)
    before = panes.first_in_preview()
    heading = panes.preview.get_by_text("Part 4002", exact=True)
    heading.click(position={"x": 1, "y": 10})
    tab.type("New ")
    panes.shows("New Part 4002")
    assert "## New Part 4002" in tab.shown()
    assert panes.first_in_preview() == before

    tab.press("Control+Alt+3")
    panes.wheel(panes.preview, -(10**5))
    tab.until(lambda: 0 < panes.numbers()[1] < 3900)
    part = panes.numbers()[1]
    tab.press("Control+Alt+2")
    panes.agree_near(part, within=1)
    tab.press("Control+Alt+1")
    panes.wheel(panes.source, 20_000)
    tab.until(lambda: panes.numbers()[0] > part + 20)
    tab.press("Control+Alt+2")
    panes.agree_near(panes.numbers()[0], within=1)


def test_edits_out_of_sight_cost_nothing_and_move_nothing(panes, tab, agent):
    def replace(search, text):
        agent.call("replace_text", search=search, replace=text)

    panes.preview.get_by_text("Skip").click()
    panes.agree_near(4000)
    panes.wheel(panes.source, 30)
    tab.until(lambda: panes.first_in_preview()[0] != "Part 4000")
    panes.preview.evaluate(WATCH)
    before = panes.first_in_preview()

    replace("Text 10.", "Text 10.\n\n" + "More\n\n" * 50)
    replace("Text 4002.", "Seen.")
    expect(panes.preview).to_contain_text("Seen.")
    assert tab.page.evaluate("mutations") <= 8
    replace("Text 3998.", "Just above\n\n# the\n\nview.")
    expect(panes.preview).to_contain_text("Just above")
    assert panes.first_in_preview() == pytest.approx(before, abs=1)

    panes.wheel(panes.preview, 400)
    tab.until(lambda: panes.numbers()[1] > 4001)
    before = panes.first_in_preview()
    replace("Text 4000.", "Filler\n\n" * 300 + "Pushed down.")
    expect(panes.preview).to_contain_text("Pushed down.")
    assert panes.first_in_preview() == pytest.approx(before, abs=1)

    tab.press("Control+Alt+1")
    tab.page.evaluate("mutations = messages = 0")
    replace("Seen.", "Seen again.")
    # The page's timers fire in order, so by now the preview's would have.
    tab.page.evaluate("new Promise(done => setTimeout(done, 250))")
    assert tab.page.evaluate("mutations + messages") == 0
    tab.press("Control+Alt+2")
    expect(panes.preview).to_contain_text("Seen again.")


def test_a_huge_table_is_drawn_a_few_slices_at_a_time(tab, agent):
    panes = Panes(tab)
    tab.open("| Row | Note |\n|---|---|\n" + "".join(f"| r{row} | the keeper |\n" for row in range(20_000)))
    panes.shows("r0")
    panes.wheel(panes.preview, 100_000)
    tab.until(lambda: panes.numbers()[1] > 5000)
    row = panes.numbers()[1]
    panes.agree_near(row)
    assert panes.preview.locator("tr").count() < 400
    lefts = panes.preview.locator("td + td").evaluate_all("cells => cells.map(cell => cell.offsetLeft)")
    assert len(set(lefts)) == 1

    before = panes.first_in_preview()
    agent.call("replace_text", search=f"| r{row - 3} |", replace=f"| added | row |\n| r{row - 3} |")
    expect(panes.preview).to_contain_text("added")
    assert panes.first_in_preview() == pytest.approx(before, abs=1)


def test_the_outline_moves_a_preview_that_is_shown_alone(tab):
    tab.open(f"# First\n\n{PARTS[:20_000].replace('## ', '')}\n\n# Last\n")
    tab.press("Control+Alt+3")
    open_panel(tab.page, "Outline").get_by_text("Last").click()
    Panes(tab).shows("Last")


def test_a_scroll_just_after_a_keystroke_does_not_lose_it(tab):
    """Chromium can send a scroll event before the editor has heard of the letter that was typed."""
    type_and_scroll = """async scroller => {
      document.execCommand("insertText", false, "a")
      await null
      document.execCommand("insertText", false, "b")
      scroller.scrollTop += 3000
      scroller.dispatchEvent(new Event("scroll"))
    }"""
    rest = "\n\nline" * 1000
    tab.open(f"start {rest}")
    panes = Panes(tab)
    panes.shows("start")
    tab.go_to_end_of(1)
    for scroller in (panes.source, panes.preview):
        scroller.evaluate(type_and_scroll)
    assert tab.save().decode() == f"start abab{rest}"


def test_an_image_that_arrives_above_the_view_moves_nothing(tab):
    panes = Panes(tab)
    with image_host() as host:
        tab.open(f"![Map]({host.url}/map)\n\n{PARTS[:20_000]}")
        panes.shows("Part 1")
        panes.wheel(panes.preview, 400)
        tab.until(lambda: panes.numbers()[1] > 1)
        before = panes.first_in_preview()
        panes.preview.get_by_role("button").dispatch_event("click")
        expect(panes.preview.get_by_role("img")).to_have_js_property("naturalHeight", 300)
        tab.until(lambda: panes.first_in_preview() == pytest.approx(before, abs=1))


def test_home_and_end_reach_the_ends_and_a_reload_keeps_the_place(panes, tab):
    panes.preview.focus()
    tab.press("End")
    panes.shows("Far away")
    panes.agree_near(4997, within=3)
    tab.press("Home")
    panes.shows("Part 1")
    panes.agree_near(1)

    panes.preview.get_by_text("Skip").click()
    panes.preview.get_by_text("Part 4002", exact=True).click(position={"x": 1, "y": 10})
    panes.agree_near(4000)
    tab.reload()
    panes.agree_near(4000)
    tab.type("New ")
    panes.shows("New Part 4002")

    tab.press("Control+Alt+3")
    panes.wheel(panes.preview, -(10**5))
    tab.until(lambda: 0 < panes.numbers()[1] < 3900)
    part = panes.numbers()[1]
    tab.reload()
    tab.until(lambda: abs(panes.numbers()[1] - part) <= 1)
    tab.press("Control+Alt+2")
    panes.agree_near(part, within=1)


def test_coming_back_to_a_document_shows_the_passage_that_was_being_read(tab):
    panes, name = Panes(tab), tab.open(PARTS[:30_000])
    panes.shows("Part 1")
    panes.wheel(panes.source, 4000)
    tab.until(lambda: panes.numbers()[1] > 10)
    part = panes.numbers()[0]
    tab.open("Another")
    open_panel(tab.page, "Documents").get_by_text(name, exact=True).click()
    panes.agree_near(part, within=2)
