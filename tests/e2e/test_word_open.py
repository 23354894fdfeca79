"""Opening a Word file. What its content becomes is in the client's test/word/read*.test.ts."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.e2e.test_links import DOT
from tests.support.menus import open_panel
from tests.support.office import saved_by_libreoffice

REVIEWED = """# Tides

The sea [rose]{.deletion author="Reviewer"}[fell]{.insertion author="Reviewer"} at
[Which day?]{.comment-start id="1" author="Second reviewer"}dawn[]{.comment-end id="1"}, [slowly]{.underline}.

See ![a chart](dot.png) here.
"""
DROP = """(target, bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "Dropped.docx"));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def accepted(picture):
    return f"# Tides\n\nThe sea fell at dawn, slowly.\n\nSee ![a chart]({picture}) here.\n"


def word_file(folder, text=REVIEWED):
    (folder / "dot.png").write_bytes(DOT)
    subprocess.run(["pandoc", "--output=Tides.docx"], input=text.encode(), cwd=folder, check=True)
    return folder / "Tides.docx"


def offer(tab, file):
    tab.page.locator("input[type=file]").first.set_input_files(file)


def test_a_word_file_opens_with_its_picture_changes_and_comments(tab, tmp_path):
    file, page = word_file(tmp_path), tab.page
    offer(tab, file)
    report = page.locator(".word-report")
    expect(report.get_by_role("listitem")).to_have_text(["Underlining"])
    assert "Tides.md" in page.title()
    tab.until(lambda: page.locator(".prose img").first.evaluate("image => image.naturalWidth") == 1)
    report.get_by_role("button", name="Got it").click()
    expect(report).to_have_count(0)

    tab.reload()
    expect(open_panel(page, "Changes")).to_contain_text("Reviewer")
    expect(open_panel(page, "Comments")).to_contain_text("Which day?")

    page.locator("body").evaluate(DROP, list(word_file(tmp_path, "Plain *words*").read_bytes()))
    tab.until(lambda: "Dropped.md" in page.title())
    expect(report).to_have_count(0)
    assert tab.save() == b"Plain *words*\n"

    offer(tab, {"name": "Cut.docx", "mimeType": "text/plain", "buffer": file.read_bytes()[:-200]})
    expect(page.get_by_text("“Cut.docx” can't be opened. It is damaged")).to_be_visible()
    assert "Dropped.md" in page.title()


def test_a_word_file_waits_for_a_writer_who_went_on_typing(tab, tmp_path):
    held = []
    tab.page.route("**/open-as-document-*.js", lambda route: held.append(route))
    tab.open("Mine")
    offer(tab, word_file(tmp_path, "Theirs"))
    tab.until(lambda: held)
    tab.go_to_end_of(1)
    tab.type("!")
    held[0].continue_()
    expect(tab.page.get_by_text("“Tides.md” is ready.")).to_be_visible()
    assert tab.shown() == "Mine!"
    tab.page.get_by_role("button", name="Open", exact=True).click()
    tab.until(lambda: tab.shown() == "Theirs\n")


def test_in_a_folder_it_becomes_a_new_file_beside_the_original(serve_folder, tmp_path):
    file = word_file(tmp_path)
    original = file.read_bytes()
    (tmp_path / "tides.md").write_text("Mine\n")
    tab = serve_folder(tmp_path).tab

    def opens_as(made, picture):
        tab.page.get_by_role("treeitem", name="Tides.docx").click()
        tab.page.get_by_role("button", name="Open as Markdown").click()
        tab.until(lambda: made.exists() and made.read_text() == accepted(picture))
        tab.until(lambda: made.name in tab.page.title())
        assert (tmp_path / picture).read_bytes() == DOT

    opens_as(tmp_path / "Tides (2).md", "Tides-2-1.png")
    opens_as(tmp_path / "Tides (3).md", "Tides-3-1.png")
    assert (file.read_bytes(), (tmp_path / "tides.md").read_text()) == (original, "Mine\n")


def test_the_command_line_opens_one(serve_folder, tmp_path):
    served = serve_folder(word_file(tmp_path, "From *Word*"))
    assert served.agent.text() == "From *Word*\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Tides.docx", "dot.png"]


@pytest.mark.slow
def test_a_file_reads_the_same_once_libreoffice_has_saved_it(tab, tmp_path):
    text = (
        "# Tides\n\nSome *words*, `code` and a [link](https://a.example/).[^1]\n\n"
        "1. One\n   - Two\n2. Three\n\n"
        "> Quoted\n\n```\na\n  b\n```\n\n| A   | B   |\n| --- | --: |\n| a   | 1   |\n\n[^1]: A note.\n"
    )
    offer(tab, saved_by_libreoffice(word_file(tmp_path, text), tmp_path / "saved"))
    tab.until(lambda: "Tides.md" in tab.page.title())
    assert tab.save().decode() == text
