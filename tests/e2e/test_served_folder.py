"""A folder that the command line opened, in a real tab."""

import subprocess

from playwright.sync_api import expect

from tests.support.standalone import write_files

BOOK = {
    "README.md": "\ufeff# The book  \r\n\r\n* a *plain* start\r\n\r\nNo final newline",
    "chapters/one.md": "One\n===\n\n\tTabbed,  and   spaced. \n\n\n",
    "chapters/two.md": "# Two\r\nMixed\nendings\r\n",
    ".gitignore": "build/\n",
    "build/out.md": "Generated\n",
}


def test_editing_one_word_in_a_repository_changes_just_that_word(serve_folder, tmp_path):
    def git(*arguments):
        who = ["-c", "user.name=Writer", "-c", "user.email=writer@example.com", "-c", "core.autocrlf=false"]
        return subprocess.check_output(["git", *who, *arguments], cwd=tmp_path, text=True)

    write_files(tmp_path, BOOK)
    (tmp_path / "README.md").chmod(0o755)
    for command in [["init", "-q"], ["add", "."], ["commit", "-qm", "First"]]:
        git(*command)
    served = serve_folder(tmp_path)
    tab = served.tab
    expect(tab.page.get_by_text("Your agents can read and edit its documents")).to_be_visible()
    assert tab.page.url == f"{served.server.url}/"
    assert "The book" in served.agent.text()
    tab.page.get_by_role("treeitem", name="chapters", exact=True).click()
    for name in ["one.md", "two.md", "README.md"]:
        tab.page.get_by_role("treeitem", name=name, exact=True).click()
        expect(tab.page).to_have_title(f"{name} · TablaCognita")
    assert not git("status", "--porcelain")

    tab.go_to_end_of(3)
    tab.press("Control+Backspace")
    tab.type("opening")
    tab.until(lambda: b"opening" in (tmp_path / "README.md").read_bytes())
    assert git("status", "--porcelain", "--ignored") == " M README.md\n!! build/\n"
    assert "* a *plain* [-start-]{+opening+}" in git("diff", "--word-diff")
    assert "mode" not in git("diff", "--summary")
    assert (tmp_path / "README.md").read_bytes() == BOOK["README.md"].replace("start", "opening").encode()

    # What happens on either side while the server is away meets when it is back.
    served.server.stop()
    tab.type(" line")
    readme = tmp_path / "README.md"
    readme.write_bytes(readme.read_bytes().replace(b"The book", b"A novel"))
    served.server.command.remove(str(tmp_path))
    served.server.start()
    tab.until(lambda: "A novel" in tab.shown() and b"opening line" in readme.read_bytes())
    readme.write_bytes(readme.read_bytes().replace(b"No final", b"Still no"))
    tab.until(lambda: "Still no newline" in tab.shown())


def test_the_first_words_in_an_empty_folder_go_into_a_file(serve_folder, tmp_path):
    tab = serve_folder(tmp_path).tab
    expect(tab.page.get_by_role("dialog").get_by_label("Name")).to_be_focused()
    tab.type("Tides\n")
    expect(tab.page).to_have_title("Tides.md · TablaCognita")
    expect(tab.content).to_be_focused()
    tab.type("Twice a day.")
    tab.until(lambda: (tmp_path / "Tides.md").read_text() == "Twice a day.")
