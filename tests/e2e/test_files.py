"""Opening and saving, and what the page says about where the text is."""

import codecs
from pathlib import Path

from playwright.sync_api import expect

from tests.support.accessibility import serious_violations
from tests.support.menus import choose, open_panel

# A native picker cannot be driven, so these pick a real file in the browser's private folder.
PICKERS = """async () => {
    window.folder = await navigator.storage.getDirectory();
    const pick = () => folder.getFileHandle("on-disk.md", { create: true });
    window.showSaveFilePicker = pick;
    window.showOpenFilePicker = async () => [await pick()];
    window.read = async () => (await (await pick()).getFile()).text();
    window.write = async (text) => {
        await new Blob([text]).stream().pipeTo(await (await pick()).createWritable());
    };
}"""
DROP = """(target, names) => {
    const dataTransfer = new DataTransfer();
    for (const name of names) dataTransfer.items.add(new File([`# ${name}`], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def whereabouts(tab):
    return tab.page.locator(".document-title button")


def test_open_and_save_without_file_access(tab):
    # Playwright starts to intercept choosers some time after it is first asked to.
    tab.page.on("filechooser", lambda _: None)
    tab.page.evaluate("() => { navigator.storage.persist = async () => (window.askedToPersist = true) }")
    tab.type("draft")
    expect(whereabouts(tab)).to_have_text("Only in this browser")
    assert tab.page.evaluate("askedToPersist")
    tab.press("Control+Shift+S")
    expect(tab.page.get_by_label("File name")).to_be_focused()
    with tab.page.expect_download() as download:
        tab.type("essay\n")
    assert (download.value.suggested_filename, Path(download.value.path()).read_text()) == (
        "essay.md",
        "draft",
    )
    expect(whereabouts(tab)).to_have_text("Also in a file")
    tab.type("!")
    expect(whereabouts(tab)).to_have_text("Changes only in this browser")

    with tab.page.expect_file_chooser() as chooser:
        tab.press("Control+o")
    chooser.value.set_files({"name": "chosen.md", "mimeType": "text/plain", "buffer": b"chosen"})
    expect(tab.content).to_have_text("chosen")
    tab.content.evaluate(DROP, ["a.md", "b.md"])
    expect(tab.content).to_have_text("# b.md")
    tab.press("Control+Alt+n")
    tab.until(lambda: "Untitled" in tab.page.title())
    tab.type("# A heading for a name")
    documents = open_panel(tab.page, "Documents")
    expect(documents).to_contain_text("A heading for a name")
    names = documents.locator(".list-title")
    expect(names).to_have_count(5)
    assert set(names.all_text_contents()) == {"Untitled.md", "b.md", "a.md", "chosen.md", "essay.md"}


def test_unicode_files_are_saved_as_they_came(tab):
    text = "# Café 😀\r\n\r\nmixed\nendings"
    marks = {"utf-8": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
    for data in [text.encode(), *(mark + text.encode(encoding) for encoding, mark in marks.items())]:
        tab.open(data)
        assert tab.shown() == "# Café 😀\n\nmixed\nendings"
        assert tab.save() == data


def test_other_bytes_are_never_shown_garbled(tab, tmp_path):
    def offer(name, data):
        (tmp_path / name).write_bytes(data)
        tab.page.locator("input[type=file]").first.set_input_files(tmp_path / name)

    tab.type("kept")
    dialog = tab.page.get_by_role("dialog")
    offer("huge.md", b"a" * (10 * 2**20 + 1))
    expect(tab.page.get_by_role("alert")).to_contain_text("“huge.md” is 10.1 MB")
    offer("picture.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0")
    expect(dialog).to_contain_text("NUL bytes")
    tab.press("Escape")
    assert tab.shown() == "kept"

    offer("old.md", "Привет, мир".encode("cp1251"))
    dialog.get_by_label("Encoding").select_option("windows-1251")
    expect(dialog.get_by_label("Sample")).to_have_text("Привет, мир")
    assert not serious_violations(tab.page)
    dialog.get_by_role("button", name="Open").click()
    expect(tab.content).to_have_text("Привет, мир")
    assert tab.save() == "Привет, мир".encode()


def test_saving_in_place_notices_other_programs(tab):
    page = tab.page
    page.evaluate(PICKERS)

    def expect_on_disk(text):
        expect(whereabouts(tab)).to_have_text("Also in a file")
        # A read fails while a second save swaps the file.
        tab.until(lambda: page.evaluate("read().catch(() => null)") == text)

    tab.type("one\n")
    tab.press("Control+s")
    expect_on_disk("one\n")
    tab.reload()
    page.evaluate(PICKERS)
    tab.type("two\n")
    tab.press("Control+s", "Control+s")
    expect_on_disk("one\ntwo\n")

    page.evaluate("write('theirs')")
    tab.type("three\n")
    tab.press("Control+s")
    expect(page.get_by_role("dialog").locator("ins")).to_have_text("theirs")
    page.get_by_role("button", name="Overwrite the file").click()
    expect_on_disk("one\ntwo\nthree\n")
    expect(open_panel(page, "History")).to_contain_text("The file, before it was overwritten")

    page.evaluate("write('newer').then(() => dispatchEvent(new Event('focus')))")
    page.get_by_role("button", name="Compare").click()
    page.get_by_role("button", name="Load the file").click()
    expect(tab.content).to_have_text("newer")
    expect(page.get_by_role("button", name="Compare")).to_be_hidden()
    expect_on_disk("newer")

    choose(page, "File", "New")
    expect(whereabouts(tab)).to_have_text("Only in this browser")
    tab.press("Control+o")
    expect(open_panel(page, "Documents").locator(".list-title")).to_have_text(["on-disk.md"])

    page.evaluate("folder.removeEntry('on-disk.md').then(() => dispatchEvent(new Event('focus')))")
    expect(page.get_by_text("was moved or deleted")).to_be_visible()


def test_a_failure_to_store_cannot_be_missed(tab):
    tab.page.evaluate("""() => {
        const { put } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = () => { throw new DOMException("The disk is full.") };
        window.mend = () => { IDBObjectStore.prototype.put = put };
    }""")
    tab.type("precious")
    alert = tab.page.get_by_role("alert")
    expect(alert).to_contain_text("The disk is full.")
    assert "Not stored" in tab.page.title()
    assert not tab.page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    assert not serious_violations(tab.page)
    with tab.page.expect_download() as download:
        alert.get_by_role("button", name="Download a copy").click()
    assert Path(download.value.path()).read_text() == "precious"
    tab.page.evaluate("mend()")
    tab.content.press("!")
    expect(alert).to_be_hidden()
