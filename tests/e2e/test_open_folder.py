"""A folder on a hosted server: picked where the browser can write one, and imported where it can't."""

import zipfile

from playwright.sync_api import expect

from tests.support.account import Panel, new_address, sign_up
from tests.support.menus import choose
from tests.support.picked import PICKER, PrivateFolder


def test_a_picked_folder_is_saved_watched_remembered_and_forgotten(tab):
    page, folder = tab.page, PrivateFolder(tab.page)
    page.context.add_init_script(PICKER)
    page.evaluate(f"() => {{ {PICKER} }}")
    folder.put("README.md", b"# Book\r\n\r\nOne.\r\n\r\nTwo.\r\n")
    choose(page, "File", "Open folder…")
    expect(page.get_by_text("Your agents can read and edit its documents")).to_be_visible()
    tab.until(lambda: "README.md" in page.title())
    tab.go_to_end_of(3)
    tab.type(" Mine.")
    tab.until(lambda: folder.get("README.md") == b"# Book\r\n\r\nOne. Mine.\r\n\r\nTwo.\r\n")
    folder.put("README.md", b"# Book\r\n\r\nOne. Mine.\r\n\r\nTwo. Theirs.\r\n")
    tab.until(lambda: "Theirs." in tab.shown())

    # As after a restart: a new tab, and no permission.
    page.evaluate("localStorage.withdrawn = true; sessionStorage.clear()")
    tab.reload()
    expect(page.locator(".banner")).to_have_count(1)
    tab.go_to_end_of(1)
    tab.type(" title")
    choose(page, "File", "Recent folders…")
    page.get_by_role("button", name="Forget Book").click()
    expect(page.get_by_role("dialog")).to_contain_text("“README.md” may be only in this browser")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Allow").click()
    saved = b"# Book title\r\n\r\nOne. Mine.\r\n\r\nTwo. Theirs.\r\n"
    tab.until(lambda: folder.get("README.md") == saved)
    expect(page.locator(".banner")).to_have_count(0)

    # Completion's timer after a keystroke, which here ends only once a loose document is in view.
    page.evaluate("""() => {
        const real = setTimeout;
        window.held = [];
        window.setTimeout = (action, delay) => (delay === 100 ? (held.push(action), 0) : real(action, delay));
        window.release = () => ((window.setTimeout = real), held.map((action) => void action()).length);
    }""")
    tab.go_to_end_of(3)
    tab.type("!")
    saved = saved.replace(b"Mine.", b"Mine.!")
    choose(page, "File", "Close folder")
    tab.until(lambda: "README.md" not in page.title())
    assert page.evaluate("release()")
    choose(page, "File", "Open folder…")
    tab.until(lambda: "README.md" in page.title())
    choose(page, "File", "Recent folders…")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_count(1)
    page.get_by_role("button", name="Forget Book").click()
    expect(page.get_by_role("dialog")).not_to_contain_text("only in this browser")
    page.get_by_role("button", name="Forget", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Folders that you open or import are listed here")
    assert folder.get("README.md") == saved


def test_an_imported_folder_is_exported_as_it_came_and_opens_again(tab, tmp_path):
    page = tab.page
    files = {
        "index.md": b"\xef\xbb\xbf# Notes\r\n\r\nA word.  \n",
        "caf\u00e9/old.md": b"caf\xe9",
        "caf\u00e9/map.png": bytes(range(256)) * 100,
        ".obsidian/app.json": b"{}",
    }
    for path, content in files.items():
        (tmp_path / "Notes" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "Notes" / path).write_bytes(content)
    page.evaluate("window.showDirectoryPicker = undefined")
    with page.expect_file_chooser() as chooser:
        choose(page, "File", "Open folder…")
    chooser.value.set_files(tmp_path / "Notes")
    expect(page.get_by_text("Copied 4 files into this browser")).to_be_visible()
    tab.go_to_end_of(1)
    tab.type("!")
    expect(page.get_by_role("button", name="Only in this browser")).to_be_visible()
    with page.expect_download() as download:
        choose(page, "Export", "Export folder as zip")
    download.value.save_as(exported := tmp_path / download.value.suggested_filename)
    with zipfile.ZipFile(exported) as archive:
        found = {name: archive.read(name) for name in archive.namelist() if ".tablacognita/" not in name}
    assert found == files | {"index.md": files["index.md"].replace(b"Notes", b"Notes!")}

    tab.go_to_end_of(3)
    tab.type("Later")
    page.locator("input[type=file]").first.set_input_files(exported)
    expect(page.get_by_text("Opened “Notes (2)”")).to_be_visible()
    tab.until(lambda: tab.shown().startswith("# Notes!"))


def test_signing_out_first_gives_the_files_the_last_words_and_comments(new_profile, server):
    profile = new_profile()
    profile.add_init_script(PICKER)
    tab = sign_up(profile.new_page(), server.url, new_address())
    page, folder = tab.page, PrivateFolder(tab.page)
    folder.put("README.md", b"One.\n")
    choose(page, "File", "Open folder…")
    tab.until(lambda: "README.md" in page.title())
    # As if the writer were quicker than the pause after which a file is saved.
    page.evaluate("""() => {
        const real = setTimeout;
        window.setTimeout = (action, delay) => real(action, delay >= 400 && delay <= 2000 ? 1e6 : delay);
    }""")
    tab.go_to_end_of(1)
    tab.type(" Last.")
    tab.press("Control+j")
    tab.type("Why?")
    tab.press("Enter")
    panel = Panel(page)
    panel.press("Sign out")
    panel.root.get_by_label("Erase them").check()
    panel.press("Sign out now")
    page.wait_for_url("**/login/**")
    assert folder.get("README.md") == b"One. Last.\n"
    notes = "directoryAt(['Book', '.tablacognita', 'notes', 'README.md'])"
    assert len(page.evaluate(f"async () => Array.fromAsync((await {notes}).keys())")) == 1


def test_erasing_first_names_the_text_that_its_file_lacks(new_profile, server):
    profile = new_profile()
    profile.add_init_script(PICKER)
    tab = sign_up(profile.new_page(), server.url, new_address())
    page = tab.page
    PrivateFolder(page).put("README.md", b"One.\n")
    choose(page, "File", "Open folder…")
    tab.until(lambda: "README.md" in page.title())
    page.evaluate("localStorage.withdrawn = true")
    tab.go_to_end_of(1)
    tab.type(" Last.")
    choose(page, "File", "Close folder")
    tab.until(lambda: "README.md" not in page.title())
    panel = Panel(page)
    panel.press("Sign out")
    panel.root.get_by_label("Erase them").check()
    for _ in range(2):
        panel.press("Sign out now")
        expect(panel.root.get_by_role("alert")).to_contain_text("“Book/README.md” could not be saved")
    panel.root.get_by_label("Erase the unsaved changes too").check()
    panel.press("Sign out now")
    page.wait_for_url("**/login/**")
