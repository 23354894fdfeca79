"""The writer's ways around a folder on a real disk."""

import base64

from playwright.sync_api import expect

from tests.support.accessibility import serious_violations
from tests.support.menus import choose, choose_item, open_panel
from tests.support.standalone import write_files

DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def answer(page, name):
    page.get_by_role("dialog").get_by_label("Name").fill(name)
    page.keyboard.press("Enter")


def test_files_are_made_renamed_moved_and_deleted_in_the_tree(serve_folder, tmp_path):
    files = {
        "README.md": "See [one](Part/One.md).\n",
        "part/one.md": "![Map](../map.png)\n",
        "part/.order": "one",
        "map.png": DOT,
        "old.txt": "Déjà vu, très élégant".encode("cp1252"),
    }
    book = write_files(tmp_path / "Book", files)
    tab = serve_folder(book).tab
    page = tab.page
    panel, dialog = page.get_by_role("complementary", name="Files"), page.get_by_role("dialog")

    def row(name):
        return panel.get_by_role("treeitem", name=name, exact=True)

    def on_disk():
        return sorted(str(path.relative_to(book)) for path in book.rglob("*.md"))

    expect(panel.get_by_role("heading")).to_have_text("Book")
    expect(row("README.md")).to_have_attribute("aria-current", "true")
    row("map.png").click()
    expect(dialog).to_contain_text("1 \N{MULTIPLICATION SIGN} 1")
    tab.press("Escape")

    row("part").click(button="right")
    choose_item(page, "Rename…")
    answer(page, "piece")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(row("part")).to_be_visible()
    tab.until(lambda: (book / "README.md").read_text() == files["README.md"])
    row("README.md").click()
    panel.get_by_role("button", name="New subfolder").click()
    answer(page, "drafts")
    row("part").drag_to(row("drafts"))
    tab.until(lambda: (book / "README.md").read_text() == "See [one](drafts/part/one.md).\n")
    expect(row("part")).to_have_attribute("aria-level", "2")
    assert (book / "drafts/part/.order").exists()
    assert not (book / "part").exists()

    tab.press("Control+Shift+O")
    dialog.get_by_role("combobox").fill("dpone")
    assert not serious_violations(page)
    tab.press("Enter")
    expect(row("one.md")).to_have_attribute("aria-current", "true")
    assert tab.shown() == "![Map](../../map.png)\n"
    choose(page, "File", "New")
    answer(page, "One")
    expect(dialog).to_contain_text("There is already a “drafts/part/one.md”.")
    answer(page, "two")
    expect(row("two.md")).to_have_attribute("aria-current", "true")
    choose(page, "File", "Rename…")
    answer(page, "second")
    row("second.md").click(button="right")
    choose_item(page, "Move to…")
    dialog.get_by_role("option", name="Book").click()
    expect(row("second.md")).to_have_attribute("aria-level", "1")
    assert on_disk() == ["README.md", "drafts/part/one.md", "second.md"]
    assert not serious_violations(page)

    panel.get_by_role("tree").focus()
    tab.press("Home", "ArrowRight", "Delete")
    dialog.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Deleted “drafts/part”.")).to_be_visible()
    assert on_disk() == ["README.md", "second.md"]
    tab.press("Control+z")
    expect(row("one.md")).to_be_visible()
    assert (book / "drafts/part/one.md").read_text() == "![Map](../../map.png)\n"

    restored = on_disk()
    row("part").click(button="right")
    choose_item(page, "Delete")
    dialog.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Deleted “drafts/part”.")).to_be_visible()
    tab.reload()
    choose(page, "File", "Recently deleted…")
    expect(dialog.get_by_role("listitem")).to_have_count(1)
    assert not serious_violations(page)
    dialog.get_by_role("button", name="Restore drafts/part").click()
    expect(page.get_by_text("Restored “drafts/part”.")).to_be_visible()
    assert on_disk() == restored

    row("old.txt").click()
    dialog.get_by_role("button", name="Open").click()
    expect(tab.content).to_have_text("Déjà vu, très élégant")
    choose(page, "File", "Close folder")
    expect(page.get_by_role("button", name="Files", exact=True)).to_have_count(0)


def test_a_name_is_replaced_and_changes_are_reviewed_across_documents(serve_folder, tmp_path):
    files = {
        "README.md": "Anna woke.\n",
        "two.md": "Rain fell.\n\nAnna left.\n",
        "three.md": "Annabel met Anna.\n",
    }
    book = write_files(tmp_path / "Book", files)
    served = serve_folder(book)
    tab, page = served.tab, served.tab.page

    def on_disk():
        return {name: (book / name).read_text() for name in files}

    tab.press("Control+Shift+F")
    search = page.get_by_role("complementary", name="Search")
    expect(search.get_by_label("Find in the folder")).to_be_focused()
    tab.type("anna")
    search.get_by_role("button", name="Whole words").click()
    expect(search.get_by_role("status")).to_have_text("3 matches in 3 documents")
    search.get_by_role("button", name="Anna left.").click()
    tab.until(lambda: "two.md" in page.title() and page.evaluate("getSelection().toString()") == "Anna")
    search.get_by_role("button", name="Show replace").click()
    search.get_by_placeholder("Replace with").fill("Mira")
    assert not serious_violations(page)
    search.get_by_role("button", name="Replace all").click()
    tab.until(lambda: on_disk()["three.md"] == "Annabel met Mira.\n" and "Mira" in on_disk()["two.md"])
    expect(search.get_by_role("status")).to_have_text("No matches")
    search.get_by_role("button", name="Undo").click()
    expect(search.get_by_role("status")).to_have_text("3 matches in 3 documents")
    tab.until(lambda: on_disk() == files)

    changes = open_panel(page, "Changes")
    served.agent.call("replace_text", document="**", search="Anna", replace="Nora", all=True)
    expect(changes).to_contain_text("One edit: 3 changes in 3 documents")
    assert not serious_violations(page)
    changes.get_by_role("region", name="three.md").get_by_role("button", name="Revert").click()
    tab.until(lambda: on_disk()["three.md"] == files["three.md"])
    expect(changes).to_contain_text("One edit: 2 changes in 2 documents")
    assert "two.md" in page.title()
    tab.press("F8", "F8")
    tab.until(lambda: "README.md" in page.title())
    changes.get_by_role("button", name="Keep this edit").click()
    expect(changes).to_contain_text("Nothing to review")
    assert on_disk()["two.md"] == "Rain fell.\n\nNora left.\n"
