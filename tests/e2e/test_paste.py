"""Pasting formatted text. What each program's HTML becomes is in the client's paste.test.ts."""

import base64

from playwright.sync_api import expect

from tests.e2e.test_links import DOT

COPY = """(kinds) => navigator.clipboard.write([new ClipboardItem(Object.fromEntries(
    Object.entries(kinds).map(([kind, text]) => [`text/${kind}`, new Blob([text], { type: `text/${kind}` })])
))])"""
LINK = {"html": '<p>See <a href="https://a.example/t">tides</a>.</p>', "plain": "See tides."}
AS_MARKDOWN = "See [tides](https://a.example/t)."
CONVERTER = "**/convert-*.js"


def copy(tab, kinds):
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.page.evaluate(COPY, kinds)


def shows(tab, text):
    tab.until(lambda: tab.shown() == text)


def test_a_paste_keeps_its_place_and_its_document_while_the_converter_loads(tab):
    held = []
    tab.page.route(CONVERTER, lambda route: held.append(route))
    name = tab.open("old")
    copy(tab, LINK)
    tab.content.focus()
    tab.press("Control+a", "Control+v", "Backspace")
    tab.type(", then ")
    tab.press("Control+v", "Control+z", "Control+v")
    tab.type("!")
    tab.until(lambda: held)
    tab.open("other")
    held[0].continue_()
    expect(tab.page.get_by_text(f"The pasted text was added to “{name}”.")).to_be_visible()
    assert tab.shown() == "other"
    tab.press("Control+Shift+O")
    tab.page.get_by_role("option", name=name).click()
    shows(tab, f"{AS_MARKDOWN[:-1]}, then {AS_MARKDOWN}!")


def test_what_is_converted_and_what_stays_as_it_is(tab):
    requested = []
    tab.page.on("request", lambda request: requested.append(request.url))
    tab.open("```\n\n```\n\n")
    copy(tab, LINK)
    tab.go_to_end_of(2)
    tab.press("Control+v", "Control+End", "Control+Shift+v", "Space", "Control+v")
    before = "```\nSee tides.\n```\n\nSee tides. "
    shows(tab, before + AS_MARKDOWN)
    tab.press("Control+z")
    assert tab.shown() == before

    code = '<div style="font-family: Consolas; white-space: pre"><div><i># a_b *c*</i></div></div>'
    copy(tab, {"html": code, "plain": "# a_b *c*"})
    tab.press("Control+a", "Control+v")
    shows(tab, "# a_b *c*")

    sources = [f"data:image/png;base64,{base64.b64encode(DOT).decode()}", "https://a.example/b.png", "cid:c"]
    pictures = "".join(f'<p><img alt="Map" src="{source}"></p>' for source in sources)
    copy(tab, {"html": pictures, "plain": "Map"})
    tab.press("Control+a", "Control+v")
    expect(tab.page.get_by_text("The paste lacks 1 picture.")).to_be_visible()
    expect(tab.page.locator(".prose img[alt=Map]")).to_have_js_property("naturalWidth", 1)
    stored, *others = tab.shown().split("\n\n")
    assert stored.startswith("![Map](pictures-")
    assert others == ["![Map](https://a.example/b.png)", "Map"]
    assert not [url for url in requested if "a.example" in url]


def test_a_copy_from_the_preview_comes_back_as_it_was_written(tab):
    passage = "So $x^2$ and [this](other.md).\n\n- [x] Done\n\n![Map](https://a.example/m.png) ![Us](us.png)"
    source = f"Before[^1]\n\n{passage}\n\nAfter\n\n[^1]: Note"
    copy(tab, {"plain": ""})
    tab.open(source)
    expect(tab.page.locator(".prose .katex")).to_be_visible()
    tab.page.get_by_role("button", name="Export", exact=True).click()
    tab.page.get_by_role("menuitem", name="Copy as rich text").click()
    expect(tab.page.get_by_text("Copied the document as rich text.")).to_be_visible()
    tab.press("Control+End", "Enter", "Enter", "Control+v")
    shows(tab, f"{source}\n\n{source}")

    tab.page.locator(".preview-pane").focus()
    tab.page.evaluate("""() => {
        const paragraphs = document.querySelectorAll(".prose > p, .prose > :not(ul) > p");
        getSelection().setBaseAndExtent(paragraphs[1], 0, paragraphs[3].firstChild, 5);
    }""")
    tab.press("Control+c")
    tab.open("")
    tab.content.focus()
    tab.press("Control+v")
    tab.until(tab.shown)
    assert tab.shown() == f"{passage}\n\nAfter"


def test_without_the_converter_the_words_still_arrive(tab):
    tab.page.route(CONVERTER, lambda route: route.abort())
    tab.open("")
    copy(tab, LINK)
    tab.content.focus()
    tab.press("Control+v")
    expect(tab.page.get_by_text("That was pasted without its formatting.")).to_be_visible()
    shows(tab, "See tides.")


def test_html_past_the_limit_arrives_as_its_words_and_says_so(tab):
    tab.open("")
    words = "word " * 620_000
    copy(tab, {"html": f"<p><b>Long</b> {words}</p>", "plain": "Long words"})
    tab.content.focus()
    tab.press("Control+v")
    expect(tab.page.get_by_text("It is too long to convert.")).to_be_visible()
    shows(tab, "Long words")
