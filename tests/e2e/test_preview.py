"""What the preview shows, and what a document cannot make it do."""

import re

from playwright.sync_api import expect

from tests.support.image_host import image_host
from tests.support.menus import choose

HEAVY = re.compile(r"/(code|maths|diagram)-\w{8}\.js")
COUNT_SENT = """() => {
    const { postMessage } = Worker.prototype;
    window.sent = 0;
    Worker.prototype.postMessage = function (message, ...rest) {
        if (message.path?.[0] === "update") sent += JSON.stringify(message).length;
        postMessage.call(this, message, ...rest);
    };
}"""
SAMPLE = """\
---
title: Lighthouse
---
# Title

It cost $5 and $10, but $E = mc^2$ was ~~free~~.[^note] See [the site][site].

- [x] Trim the wick
- [ ] Wind the clock

> [!WARNING]
> Rocks

| Port | Miles |
|---|--:|
| Brest | 120 |

```python
def light(): ...
```

```mermaid
flowchart LR
  accTitle: Evening
  Dusk --> Lamp
```

```mermaid
flowchart LR
  Dusk -->
```

مرحبا بالعالم

<details><summary>More</summary>

Hidden **words**

</details>

[^note]: A *note*.

[site]: https://example.com/
"""


def prose_of(tab):
    return tab.page.locator(".preview-pane .prose")


def test_it_renders_markdown_and_loads_heavy_renderers_on_first_need(tab):
    loaded = set()
    tab.page.context.on("request", lambda request: loaded.update(HEAVY.findall(request.url)))
    prose = prose_of(tab)
    tab.type("Some *plain* words")
    expect(prose.locator("em")).to_have_text("plain")
    assert not loaded

    tab.open(SAMPLE)
    expect(prose.locator(".front-matter dd")).to_have_text("Lighthouse")
    assert loaded == {"code", "maths", "diagram"}
    expect(prose.get_by_role("heading", name="Title", exact=True)).to_have_id("user-content-title")
    expect(prose.locator("p").first).to_contain_text("It cost $5 and $10, but")
    expect(prose.locator(".katex annotation")).to_have_text("E = mc^2")
    expect(prose.locator("s")).to_have_text("free")
    expect(prose.locator(".citation")).to_have_text("1")
    expect(prose.locator(".note em")).to_have_text("note")
    assert [box.is_checked() for box in prose.get_by_role("checkbox").all()] == [True, False]
    expect(prose.locator(".alert-warning")).to_have_text("Warning Rocks")
    expect(prose.get_by_role("cell", name="120")).to_have_css("text-align", re.compile("right"))
    expect(prose.locator(".hljs-keyword")).to_have_text("def")
    expect(prose.get_by_role("img", name="Evening")).not_to_have_js_property("naturalWidth", 0)
    expect(prose.locator(".failure")).to_contain_text("line 2")
    expect(prose.get_by_text("مرحبا")).to_have_css("direction", "rtl")
    expect(prose.locator("details strong")).to_be_hidden()
    prose.get_by_text("More").click()
    expect(prose.locator("details strong")).to_be_visible()

    light = prose.evaluate("prose => getComputedStyle(prose).color")
    tab.page.emulate_media(color_scheme="dark")
    expect(prose).not_to_have_css("color", light)


def hostile(other, own):
    return f"""\
<script>window.acted = true</script><img src="x" onerror="window.acted = true">
<a href="javascript:window.acted = true">script link</a> <a href="{other}/link" ping="{other}/ping">link</a>
<form action="{other}/form"><input name="password" autofocus><button>Send</button></form>
<div class="button paper" style="position: fixed; inset: 0; background: url({other}/style)">cover</div>
<img name="getElementById"><a id="config"></a><a id="user-content-app"></a>
<style>@import "{other}/import"; body {{ display: none }}</style><link rel="stylesheet" href="{other}/css">
<link rel="prefetch" href="{other}/prefetch"><meta http-equiv="refresh" content="0; url={other}/refresh">
<base href="{other}/"><iframe src="{other}/frame"></iframe><object data="{other}/object"></object>
<img src="data:image/gif," srcset="{other}/srcset"><picture><source srcset="{other}/source"><img></picture>
<video src="{other}/video" poster="{other}/poster"></video><audio src="{other}/audio"></audio>
<svg><image href="{other}/svg"/></svg><table background="{other}/table"><tr><td>cell</table>
<input type="image" src="{other}/input"><image src="{other}/image">
<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><image href='{other}/nested'/></svg>">

![relative](secret-words.png) ![rooted](/secret-words) ![own]({own}/secret-words) [page](secret-words.md)
![same scheme]({own.removeprefix("http:")}/secret-words) [own page]({own}/secret-words)

$\\includegraphics{{{other}/katex}} \\href{{{other}/href}}{{x}} \\htmlStyle{{position: fixed}}{{y}}$

```mermaid
%%{{init: {{"securityLevel": "loose", "themeCSS": "* {{ background: url({other}/theme) }}"}}}}%%
flowchart LR
  A@{{ img: "{other}/mermaid" }} --> B["<img src='{other}/label' onerror='window.acted = true'>"]
```

The end
"""


def test_a_document_cannot_act(new_tab, server):
    tab = new_tab(viewport={"width": 1400, "height": 2000})
    prose = prose_of(tab)
    asked = []
    tab.page.context.on("request", lambda request: asked.append(request.url))
    with image_host() as other:
        tab.open(hostile(other.url, server.url))
        expect(prose.get_by_text("The end")).to_be_visible()
        expect(prose.locator("img.diagram")).to_be_visible()
        prose.get_by_text("script link").click()
        prose.get_by_text("own page").click()
        tab.page.pdf()
        with tab.page.expect_download():
            choose(tab.page, "Export", "Export as HTML")
        assert not other.requests
    assert [url for url in asked if "secret" in url or other.name in url] == []
    assert tab.page.evaluate("window.acted") is None
    assert tab.page.evaluate("document.getElementById('config').tagName") == "SCRIPT"
    acting = "script, style, form, input, iframe, svg, video, .button, .paper, [srcset], [ping], [onerror]"
    expect(prose.locator(f"{acting}, [style]:not(.katex *), [id]:not([id^=user-content-])")).to_have_count(0)
    assert prose.locator("a[href]").evaluate_all("links => links.map(link => link.text)") == ["link"]


def test_the_policy_stops_inline_script_too(tab):
    add = "document.head.append(Object.assign(document.createElement('script'), {text: 'window.acted = 1'}))"
    assert tab.page.evaluate(f"{add}, window.acted") is None


def test_images_wait_for_consent_to_their_host_which_can_be_withdrawn(tab):
    prose = prose_of(tab)
    with image_host() as first, image_host() as second:
        tab.open(f"[![Map]({first.url}/map)]({first.url}/page)\n\n![Chart]({second.url}/chart)\n")
        allow = prose.get_by_role("button", name=f"Show images from {first.name}")
        expect(allow).to_be_visible()
        assert not first.requests
        allow.click()
        expect(prose.get_by_role("img", name="Map")).to_have_js_property("naturalWidth", 40)
        [(path, headers)] = first.requests
        assert (path, headers["Referer"]) == ("/map", None)

        tab.reload()
        with tab.page.context.expect_page() as opened:
            prose.get_by_role("img", name="Map").click()
        opened.value.wait_for_url(f"{first.url}/page")
        assert opened.value.evaluate("window.opener") is None

        choose(tab.page, "View", "Allowed sites…")
        tab.page.get_by_role("button", name=f"Remove {first.name}").click()
        tab.press("Escape")
        expect(allow).to_be_visible()
        assert not second.requests


def test_an_embedded_image_is_shown_whole_and_never_sent_to_the_worker(tab):
    address = "data:image/png;base64," + "Ab+/" * 50_000
    tab.page.evaluate(COUNT_SENT)
    tab.open(f"![inline]({address})\n\n![defined][it] words\n\n[it]: {address}\n\n## End\n\nlast")
    preview = tab.page.locator(".preview-pane")
    tab.content.press("Control+End")
    tab.type(" line")
    expect(preview).to_contain_text("last line")
    sources = preview.locator("img").evaluate_all("(images) => images.map(({ src }) => src)")
    assert sources == [address, address]
    assert 0 < tab.page.evaluate("sent") < len(address) / 10
    preview.get_by_text("End").click(position={"x": 1, "y": 10})
    tab.type("The ")
    expect(preview.get_by_role("heading")).to_have_text("The End")


def test_plain_typing_shows_with_its_key_and_ends_as_it_would_be_rendered(tab):
    tab.open("the *tide* and the tide and the ti")
    paragraph = prose_of(tab).locator("p")
    tab.go_to_end_of(1)
    tab.type("m")
    expect(paragraph).to_have_text("the tide and the tide and the tim")
    show_with_key = """paragraph => {
        document.execCommand("insertText", false, "e");
        return Promise.resolve().then(() => paragraph.textContent);
    }"""
    assert paragraph.evaluate(show_with_key) == "the tide and the tide and the time"
    tab.press("Backspace", "Backspace")
    tab.type("de is at www.example.org, *then* out", delay=20)
    expect(paragraph).to_have_text("the tide and the tide and the tide is at www.example.org, then out")
    expect(paragraph.locator("em")).to_have_text(["tide", "then"])
    expect(paragraph.locator("a")).to_have_text("www.example.org")
