"""A writer alone: the first visit, files, the preview, pasting and the Page view."""

from playwright.sync_api import expect

from tests.e2e.test_page_tables import HARVEST, cell, open_in_page
from tests.e2e.test_page_view import lines, put_cursor, show_page, text_of
from tests.e2e.test_page_writing import click
from tests.e2e.test_paste import AS_MARKDOWN, COPY, LINK, shows
from tests.support.account import new_address, sign_up
from tests.support.menus import choose


def test_a_new_writer_types_reloads_and_opens_a_second_tab(new_profile, server):
    tab = sign_up(new_profile().new_page(), server.url, new_address())
    tab.type("# Tides\n\n- High\nLow")
    written = "# Tides\n\n- High\n- Low"
    assert tab.shown() == written
    other = tab.another()
    assert other.shown() == ""
    other.type("Second")
    tab.reload()
    other.reload()
    assert (tab.shown(), other.shown()) == (written, "Second")


def test_a_file_is_downloaded_as_it_came_but_for_the_edit(tab, take_download):
    original = "\ufeff# Café  \r\n\r\nOne.\r\nNo final newline".encode()
    name = tab.open(original)
    tab.go_to_end_of(3)
    tab.type(" Two.")
    tab.press("Control+s")
    assert take_download(name).read_bytes() == original.replace(b"One.", b"One. Two.")


def test_the_preview_draws_maths_code_and_a_diagram_and_exports_them(tab, take_download):
    tab.open("So $x^2$.\n\n```js\nconst a = 1\n```\n\n```mermaid\ngraph LR\n  A --> B\n```\n", "Proof.md")
    preview = tab.page.locator(".preview-pane")
    expect(preview.locator(".katex")).to_be_visible()
    expect(preview.locator(".hljs-keyword")).to_have_text("const")
    tab.until(lambda: preview.locator("img.diagram").evaluate("image => image.naturalWidth > 100"))
    choose(tab.page, "Export", "Export as HTML")
    exported = take_download("Proof.html").read_text()
    assert "<math" in exported
    assert "data:image/svg+xml" in exported


def test_formatted_text_is_pasted_as_markdown_and_plain_when_asked(tab):
    tab.content.click()
    tab.page.evaluate(COPY, LINK)
    tab.press("Control+v")
    shows(tab, AS_MARKDOWN)
    tab.press("Space", "Control+Shift+v")
    shows(tab, f"{AS_MARKDOWN} See tides.")


def test_a_copy_from_the_preview_keeps_a_picture_that_is_not_shown(tab):
    text = "A **map**: ![Map](https://a.example/m.png) of it."
    tab.open(text)
    expect(tab.page.locator(".prose .absent-image")).to_be_visible()
    tab.page.locator(".preview-pane").focus()
    tab.page.locator(".prose p").select_text()
    tab.press("Control+c")
    tab.open("")
    tab.content.focus()
    tab.press("Control+v")
    shows(tab, text)


def test_the_page_hides_marks_and_the_caret_still_steps_over_each(tab):
    text = "# Tides\n\nThe **spring** tide, in [tables](https://example.com/t).\n\nLast.\n"
    tab.open(text)
    show_page(tab)
    click(tab, "Last")
    assert lines(tab) == ["Tides", "The spring tide, in tables.", "Last."]
    put_cursor(tab, text.index("e **"))
    for typed in "1234":
        tab.press("ArrowRight")
        tab.type(typed)
    assert "The1 2*3*4spring** tide" in text_of(tab)

    tab.open(text)
    click(tab, "ring")
    tab.type("p")
    tab.press("End", "Backspace", "Enter", "Enter")
    tab.type("- *New* item\nNext")
    click(tab, "Last")
    assert text_of(tab) == text.replace("spring", "sppring").replace(").", ")\n\n- *New* item\n- Next")
    assert lines(tab)[1:4] == ["The sppring tide, in tables", "•New item", "•Next"]


def test_a_table_on_the_page_takes_clicks_tabs_and_arrows(tab):
    open_in_page(tab, HARVEST)
    cell(tab, 2, 1).click()
    tab.type("a|b")
    tab.press("Tab")
    tab.type("7")
    tab.press("Shift+Tab", "End", "ArrowDown")
    tab.type("c")
    typed = HARVEST.replace("|  | 0.4", "| a\\|b | 0.47").replace("Figs |", "Figs |c")
    assert text_of(tab) == typed
    assert len({cell(tab, row, 1).bounding_box()["x"] for row in range(4)}) == 1
