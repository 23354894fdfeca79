"""Word out and back, where the browser itself draws the diagrams and packs the file."""

import zipfile

from playwright.sync_api import expect

from tests.e2e.test_word_export import DIAGRAM, PNG_START
from tests.support.menus import choose, open_panel


def test_a_reviewed_document_goes_to_word_and_opens_again(tab, agent, take_download):
    tab.open(f"# Log\n\nWe left at dawn, so $x^2$.\n\n{DIAGRAM}\n", "Log.md")
    agent.call("replace_text", search="dawn", replace="noon")
    agent.call("add_comment", quote="We left", text="Who did?")
    choose(tab.page, "Export", "Export as Word")
    tab.page.get_by_role("button", name="With changes and comments").click()
    file = take_download("Log.docx")
    with zipfile.ZipFile(file) as parts:
        assert b"<m:oMath" in parts.read("word/document.xml")
        [picture] = (parts.read(name) for name in parts.namelist() if name.endswith(".png"))
    assert picture.startswith(PNG_START)

    elsewhere = file.rename(file.with_name("Returned.docx"))
    tab.page.locator("input[type=file]").first.set_input_files(elsewhere)
    tab.until(lambda: "Returned" in tab.page.title())
    assert tab.shown().startswith("# Log\n\nWe left at noon, so $")
    expect(tab.content.locator("del")).to_have_text("dawn")
    expect(open_panel(tab.page, "Comments")).to_contain_text("Who did?")
