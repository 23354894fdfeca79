"""Pictures and links, in a folder and in a loose document."""

import base64
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.support.menus import choose, open_panel
from tests.support.standalone import served_folder, write_files

DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="9"><script>top.ran = 1</script></svg>'
SEND = """(target, [type, name, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
    const { x, y } = target.querySelector(".cm-line").getBoundingClientRect();
    const common = { bubbles: true, cancelable: true };
    target.dispatchEvent(type === "paste"
        ? new ClipboardEvent(type, { ...common, clipboardData: data })
        : new DragEvent(type, { ...common, dataTransfer: data, clientX: x + 1, clientY: y + 5 }));
}"""
FILES = {
    "README.md": "![Map](art/the%20map.svg) ![[dot.png]] ![Out](../dot.png)\n\n"
    "[[Voyage#The storm|Storm]], [later](later.md) and [[Crew]]. `[[Code]]`\n\n",
    "art/the map.svg": SVG.format(30),
    "art/dot.png": DOT,
    "book/Voyage.md": "# Voyage\n\n"
    + "Calm.\n\n" * 200
    + "## The storm\n\n[Back][home]\n\n[home]: /README\n",
}


def widths(page, where=".preview-pane"):
    return page.locator(f"{where} img").evaluate_all("all => all.map(image => image.naturalWidth)")


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return Path(download.value.path())


def test_pictures_and_links_in_a_folder(new_profile, tmp_path):
    folder = write_files(tmp_path / "book", FILES)
    (tmp_path / "dot.png").write_bytes(DOT)
    with served_folder(folder, new_profile(), tmp_path / "data") as served:
        tab, page = served.tab, served.tab.page
        preview, broken = page.locator(".preview-pane"), page.locator(".md-broken")
        tab.until(lambda: widths(page) == [30, 1])
        expect(broken).to_have_text(["later.md", "Crew"])
        expect(preview.locator("[data-target=broken]")).to_have_text(["later", "Crew"])

        write_files(folder, {"art/the map.svg": SVG.format(60), "later.md": ""})
        tab.until(lambda: widths(page) == [60, 1])
        expect(broken).to_have_text(["Crew"])
        expect(preview.locator("[data-target=broken]")).to_have_text(["Crew"])
        assert not page.evaluate("window.ran")

        preview.get_by_role("link", name="Storm").click()
        expect(preview.get_by_role("heading", name="The storm")).to_be_in_viewport()
        expect(tab.content.get_by_text("The storm")).to_be_in_viewport()
        tab.content.get_by_text("Back").click(modifiers=["Control"])
        tab.until(lambda: "README.md" in page.title())

        tab.press("Control+End")
        tab.type("[[voy")
        page.get_by_role("option", name="Voyage").click()
        tab.content.evaluate(SEND, ["paste", "image.png", list(DOT)])
        tab.until(lambda: (folder / "README.md").read_text().endswith("[[Voyage]]![](README-1.png)"))
        assert (folder / "README-1.png").read_bytes() == DOT

        broken.click()
        tab.press("Alt+Enter")
        page.get_by_role("dialog").get_by_role("button", name="Create").click()
        tab.until(lambda: "Crew.md" in page.title())
        assert (folder / "Crew.md").read_text() == ""

        tab.press("Control+Alt+4")
        page.keyboard.insert_text("[Here][a], [gone][b] ![](art/dot.png)\n\n[a]: later.md\n[b]: gone.md\n")
        expect(page.locator(".md-broken a")).to_have_text(["gone"])
        tab.until(lambda: 1 in widths(page, ".source"))
        served.server.stop()
        label = page.get_by_role("button", name="Not saved to its file")
        expect(label.locator(".lucide-triangle-alert")).to_be_visible()
        assert 1 in widths(page, ".source")


def test_a_loose_document_keeps_its_pictures(tab):
    page = tab.page
    name = tab.open("Text")
    tab.content.evaluate(SEND, ["drop", "My cat.png", list(DOT)])
    tab.until(lambda: widths(page) == [1])
    path = tab.shown().removeprefix("![My cat](").removesuffix(")Text")
    tab.reload()
    tab.until(lambda: widths(page) == [1])

    exported = downloaded(page, lambda: choose(page, "Export", "Export as HTML")).read_text()
    assert f"data:image/png;base64,{base64.b64encode(DOT).decode()}" in exported
    page.evaluate("() => { print = () => {} }")
    tab.press("Control+p")
    tab.until(lambda: widths(page, ".paper") == [1])

    text = tab.save()
    with zipfile.ZipFile(
        downloaded(page, page.get_by_role("button", name="Download with pictures").click)
    ) as both:
        assert {each: both.read(each) for each in both.namelist()} == {name: text, path: DOT}
    export_all = open_panel(page, "Documents").get_by_role("button", name="Export all")
    with zipfile.ZipFile(downloaded(page, export_all.click)) as everything:
        assert everything.read(path) == DOT
