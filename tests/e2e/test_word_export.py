"""Export as Word, with pandoc and LibreOffice as its readers."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from tests.support.image_host import image_host
from tests.support.menus import choose, open_panel
from tests.support.office import pandoc, parts_of, saved_by_libreoffice
from tests.support.standalone import write_files

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="96" height="48"><circle r="9"/></svg>'
DIAGRAM = "```mermaid\ngraph LR\n  A --> B\n```"
PNG_START = b"\x89PNG"
LOG = """# Log

We left at dawn.[^1]

Fish were cheap.

| Port | Days |
|---|---|
| Leith | 3 |

Home.[^2]

[^1]: So they said.
[^2]: At last.
"""


def exported(page: Page, folder: Path, action) -> Path:
    with page.expect_download() as download:
        action()
    file = folder / download.value.suggested_filename
    download.value.save_as(file)
    return file


def exported_as(page: Page, folder: Path, copy: str) -> Path:
    choose(page, "Export", "Export as Word")
    return exported(page, folder, page.get_by_role("button", name=copy).click)


def review(tab, agent, other_agent) -> None:
    tab.open(LOG, "log.md")
    agent.call("replace_text", search="dawn", replace="noon")
    agent.call("replace_text", search="said", replace="swore")
    thread = agent.call("add_comment", quote="Leith", text="Which dock?")["comment_id"]
    other_agent.call("add_comment", reply_to=thread, text="The old one.")
    tab.page.get_by_role("button", name="Agents").first.click()
    tab.page.get_by_role("menu").get_by_text("Suggest").first.click()
    other_agent.call("replace_text", search="cheap", replace="dear")


def test_changes_and_comments_or_a_clean_copy(tab, agent, other_agent, tmp_path):
    review(tab, agent, other_agent)

    file = exported_as(tab.page, tmp_path, "With changes and comments")
    assert file.name == "log.docx"
    assert "at dawn.[^1]\n\nFish were cheap." in pandoc(file, "--track-changes=reject")
    assert "at noon.[^1]\n\nFish were dear." in pandoc(file, "--track-changes=accept")
    marked = pandoc(file, "--track-changes=all", to="markdown")
    assert '[noon]{.insertion author="drafter"}' in marked
    assert '[cheap]{.deletion author="checker"}' in marked
    assert re.findall(r'\[([^[]*)\]\{\.comment-start id="\d+" author="(\w+)"', marked) == [
        ("Which dock?", "drafter"),
        ("The old one.", "checker"),
    ]

    clean = pandoc(exported_as(tab.page, tmp_path, "Clean copy"), "--track-changes=all", to="markdown")
    assert "at noon.[^1]\n\nFish were cheap." in clean
    assert "author=" not in clean
    expect(open_panel(tab.page, "History").get_by_text("Exported as Word")).to_have_count(3)


def test_a_slow_export_says_so_until_it_ends_and_stays_with_its_document(tab, tmp_path):
    held, page = [], tab.page
    page.context.route("**/word-writer-*.js", lambda route: held.append(route))
    tab.open("First")
    choose(page, "Export", "Export as Word")
    notice = page.get_by_text("Making the Word file…")
    expect(notice).to_be_visible()
    tab.open("Second")
    tab.until(lambda: held)
    assert pandoc(exported(page, tmp_path, held[0].continue_)) == "First\n"
    assert not notice.count()


@pytest.mark.slow
def test_libreoffice_keeps_the_changes_comments_and_origin(tab, agent, other_agent, tmp_path):
    review(tab, agent, other_agent)
    file = exported_as(tab.page, tmp_path, "With changes and comments")
    saved = saved_by_libreoffice(file, tmp_path / "saved")

    for verdict in ["accept", "reject"]:
        ours, theirs = (pandoc(each, f"--track-changes={verdict}", to="plain") for each in [file, saved])
        assert re.findall(r"\w+", theirs) == re.findall(r"\w+", ours)
    before, after = parts_of(file), parts_of(saved)
    assert re.findall(rb'w:author="(\w+)"', after["word/comments.xml"]) == [b"drafter", b"checker"]
    assert re.search(rb"<vt:lpwstr>.*?<", before["docProps/custom.xml"])[0] in after["docProps/custom.xml"]
    assert b"_TablaCognita_1" in after["word/document.xml"]


def test_a_folder_is_exported_as_one_with_its_pictures(serve_folder, tmp_path):
    with image_host() as host:
        files = {
            "README.md": f"# Preface\n\n[[two#Storm]] ![Far]({host.url}/far) ![Lost](lost.png)\n",
            "one.md": "# One\n\n![Map](art/map.svg)[^1]\n\n[^1]: First note.\n",
            "two.md": f"# Two\n\n## Storm\n\nWind.[^1]\n\n{DIAGRAM}\n\n[^1]: Second.\n",
            "spare.md": "# Spare\n",
            "art/map.svg": SVG,
        }
        page = serve_folder(write_files(tmp_path / "voyage", files)).tab.page
        choose(page, "Export", "Export several as one Word file…")
        rows = page.get_by_role("list", name="Documents, in order").get_by_role("listitem")
        expect(rows).to_have_text(["one.md", "README.md", "spare.md", "two.md"])
        page.get_by_role("checkbox", name="spare.md").uncheck()
        page.get_by_role("checkbox", name="two.md").focus()
        for _ in range(2):
            page.keyboard.press("Alt+ArrowUp")
        rows.filter(has_text="README.md").drag_to(rows.first)
        expect(rows).to_have_text(["README.md", "one.md", "two.md", "spare.md"])
        file = exported(page, tmp_path, page.get_by_role("button", name="Export 3 documents").click)
        assert not host.requests

    text = pandoc(file)
    assert file.name == "voyage.docx"
    assert re.findall(r"^# (\w+)", text, re.MULTILINE) == ["Preface", "One", "Two"]
    assert "[two › Storm](#storm)" in text
    assert re.findall(r"^\[\^\d\]: .*", text, re.MULTILINE) == ["[^1]: First note.", "[^2]: Second."]
    parts = parts_of(file)
    assert [part[:4] for name, part in parts.items() if "media" in name] == [PNG_START] * 2
    assert b'<wp:extent cx="914400" cy="457200"/>' in parts["word/document.xml"]
    assert str(tmp_path).encode() not in b"".join(parts.values())

    page.get_by_role("button", name="Show", exact=True).click()
    omissions = page.get_by_role("dialog").get_by_role("listitem")
    expect(omissions).to_contain_text(["not on a site whose images you have allowed", "was not found"])
    page.keyboard.press("Escape")

    page.reload()
    choose(page, "Export", "Export several as one Word file…")
    expect(rows).to_have_text(["README.md", "one.md", "two.md", "spare.md"])
    expect(page.get_by_role("checkbox", name="spare.md")).not_to_be_checked()
