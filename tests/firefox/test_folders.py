"""Firefox cannot write to a folder itself, so a folder is either served or copied in."""

import shutil
import zipfile

from playwright.sync_api import expect

from tests.support.menus import choose
from tests.support.standalone import write_files

BOOK = {"README.md": b"# Book\r\n\r\nOne.\r\n\r\nTwo.\r\n", "parts/caf\u00e9.md": b"# Part\n"}


def test_a_served_folder_saves_as_the_writer_types_and_follows_outside_edits(serve_folder, tmp_path):
    readme = write_files(tmp_path, BOOK) / "README.md"
    served = serve_folder(tmp_path)
    tab = served.tab
    expect(tab.content).to_contain_text("One.")
    tab.go_to_end_of(3)
    tab.type(" Mine.")
    tab.until(lambda: b"One. Mine.\r\n" in readme.read_bytes())
    readme.write_bytes(readme.read_bytes().replace(b"Two.", b"Theirs."))
    tab.until(lambda: tab.shown() == "# Book\n\nOne. Mine.\n\nTheirs.\n")
    served.agent.call("append", document="parts/café.md", text="More.")
    assert (tmp_path / "parts/café.md").read_text() == "# Part\n\nMore.\n"


def test_a_zip_is_imported_edited_and_exported(tab, tmp_path, take_download):
    archive = shutil.make_archive(tmp_path / "in/Book", "zip", write_files(tmp_path / "Book", BOOK))
    tab.page.locator("input[type=file]").first.set_input_files(archive)
    expect(tab.page.get_by_text("Copied 2 files into this browser")).to_be_visible()
    tab.go_to_end_of(1)
    tab.type("!")
    tab.reload()
    choose(tab.page, "Export", "Export folder as zip")
    with zipfile.ZipFile(take_download("Book.zip")) as exported:
        found = {path: exported.read(path) for path in BOOK}
    assert found == BOOK | {"README.md": BOOK["README.md"].replace(b"Book", b"Book!")}
