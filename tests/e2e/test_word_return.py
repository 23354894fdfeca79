"""File > Bring back edits, with files that have been through another program."""

import io
import os
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.test_word_export import DIAGRAM, SVG, exported
from tests.support.colleague import edit_in_libreoffice
from tests.support.menus import choose, open_panel
from tests.support.office import parts_of
from tests.support.standalone import write_files

REPORT = """\
---
status: draft
---

Harbour report
==============

The _boats_ left at dawn, and the [harbour master][hm] watched them go from the
end of the pier. <!-- check this --> By noon the caf&eacute; was __full__ of people
who had nothing to do but wait.[^wait]

## Stores

* nets
* ropes

| Boat   | Crew |
|--------|-----:|
| Petrel | 4    |

The tide rises by $h = \\frac{a}{2} \\sin t$ metres. See [the chart](maps/chart.html).

[^wait]: For hours.

[hm]: https://example.org
"""


FORMULAS = r"""$$
\sum_{i=1}^n \sqrt{x_i^2 + \alpha} \le \int_0^\infty f(t)\,dt
$$

With $\vec{v} \cdot \mathbf{n} = \lim_{x \to 0} g(x)$
and $\left(\frac{1}{2}\right)^k \text{ if } k \in \mathbb{N}$.
"""


def picture_of(tab):
    """Draws the page when `SCREENSHOTS` names a folder."""
    if folder := os.environ.get("SCREENSHOTS"):
        tab.page.wait_for_timeout(500)
        tab.page.screenshot(path=f"{folder}/{len(list(Path(folder).iterdir()))}.png")


def export(tab, path, answer=None):
    with tab.page.expect_download() as download:
        choose(tab.page, "Export", "Export as Word")
        if answer:
            tab.page.get_by_role("dialog").get_by_role("button", name=answer).click()
    download.value.save_as(path)
    return path


def bring_back(tab, path):
    with tab.page.expect_file_chooser() as chooser:
        choose(tab.page, "File", "Bring back edits…")
    chooser.value.set_files(path)


def told(tab, words):
    expect(tab.page.get_by_text(words).first).to_be_visible(timeout=60_000)
    picture_of(tab)


def retyped(source, target, old, new, without=""):
    """A copy of a Word file with other words, and without one of its parts."""
    parts = parts_of(source)
    assert old.encode() in parts["word/document.xml"]
    parts["word/document.xml"] = parts["word/document.xml"].replace(old.encode(), new.encode())
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in parts.keys() - {without}:
            archive.writestr(name, parts[name])
    target.write_bytes(content.getvalue())
    return target


def test_edits_go_back_to_their_own_document_and_only_once(tab, tmp_path):
    tab.open(REPORT, "report.md")
    sent = export(tab, tmp_path / "sent.docx")
    bring_back(tab, sent)
    told(tab, "“sent.docx” has no edits, so nothing changed.")
    tab.content.get_by_text("who had nothing").click()
    tab.press("End")
    tab.type(" Mine.")
    mine = REPORT.replace("wait.[^wait]", "wait.[^wait] Mine.")

    tab.open("# Shopping\n\nBread at dawn.\n", "shopping.md")
    bring_back(tab, retyped(sent, tmp_path / "back.docx", "dawn", "dusk"))
    told(tab, "“back.docx” was exported from “report.md”.")
    tab.page.get_by_role("button", name="Bring them back there").click()
    told(tab, "“back.docx” brought 1 change.")
    tab.until(lambda: "report.md" in tab.page.title())
    assert tab.save().decode() == mine.replace("dawn", "dusk")

    bring_back(tab, retyped(sent, tmp_path / "bare.docx", "dawn", "dusk", without="docProps/custom.xml"))
    told(tab, "“bare.docx” has nothing new")
    tab.content.press("Control+z")
    assert tab.save().decode() == mine

    other = tmp_path / "other.md"
    other.write_bytes(
        mine.replace("the\nend", "the end").replace("nets", "floats").replace("\n", "\r\n").encode("utf-16")
    )
    bring_back(tab, other)
    told(tab, "“other.md” brought 1 change.")
    assert tab.save().decode() == mine.replace("nets", "floats")


def test_what_the_writer_deleted_or_reverted_comes_back_only_if_asked_for(serve_folder, tmp_path):
    def saved(text):
        return f"\ufeff{text}\n![](map.svg)\n".replace("\n", "\r\n").encode()

    folder = write_files(tmp_path / "voyage", {"map.svg": SVG})
    file = folder / "report.md"
    file.write_bytes(saved(REPORT))
    served = serve_folder(folder)
    tab, page = served.tab, served.tab.page
    served.agent.call("add_comment", quote="Petrel", text="Is she still afloat?")
    back = export(tab, tmp_path / "back.docx", "With changes and comments")
    retyped(retyped(back, back, "dawn", "dusk"), back, "ropes", "lines")
    (folder / "map.svg").unlink()
    comments = open_panel(page, "Comments")
    for name in ("Resolve", "Show 1 resolved", "Delete"):
        comments.get_by_role("button", name=name).click()

    bring_back(tab, back)
    told(tab, "“back.docx” brought 2 changes.")
    open_panel(page, "Changes").get_by_role("button", name="Revert", exact=True).first.click()
    tab.until(lambda: file.read_bytes() == saved(REPORT.replace("ropes", "lines")))
    bring_back(tab, back)
    told(tab, "Some of its edits are no longer in the text.")
    page.get_by_role("button", name="Bring them back again").click()
    tab.until(lambda: file.read_bytes() == saved(REPORT.replace("ropes", "lines").replace("dawn", "dusk")))


def test_a_file_from_another_computer_is_compared_only_after_asking(tab, new_tab, tmp_path):
    tab.open(REPORT)
    back = retyped(export(tab, tmp_path / "sent.docx"), tmp_path / "back.docx", "dawn", "dusk")
    elsewhere = new_tab()
    elsewhere.open("# Shopping\n\nBread at dawn.\n")
    bring_back(elsewhere, back)
    told(elsewhere, "but from a document that is not in this browser")
    elsewhere.open(REPORT.replace("ropes", "lines"))
    bring_back(elsewhere, back)
    told(elsewhere, "Compare with the present text?")
    elsewhere.page.get_by_role("button", name="Compare", exact=True).click()
    told(elsewhere, "brought 2 changes")
    assert elsewhere.save().decode() == REPORT.replace("dawn", "dusk")


@pytest.mark.slow
def test_a_folder_s_export_goes_back_to_each_document(serve_folder, tmp_path):
    files = {
        "one.md": "# One\n\nSee [[two#Storm]] at dawn. ![Map](map.svg) ![Lost](lost.png)\n",
        "two.md": f"# Two\n\n## Storm\n\nWind from the west.\n\n{DIAGRAM}\n\n- [ ] Reef\n\n{FORMULAS}",
        "map.svg": SVG,
    }
    folder = write_files(tmp_path / "voyage", files)
    tab = serve_folder(folder).tab
    choose(tab.page, "Export", "Export several as one Word file…")
    sent = exported(tab.page, tmp_path, tab.page.get_by_role("button", name="Export 2 documents").click)
    back, edits = tmp_path / "back.docx", [("replace", "dawn", "dusk"), ("replace", "west", "east")]
    edit_in_libreoffice(
        tmp_path / "profile",
        {"source": sent, "target": back, "author": "Reviewer", "tracked": True, "edits": edits},
    )
    bring_back(tab, back)
    told(tab, "in 2 documents.")
    tab.until(lambda: "east" in (folder / "two.md").read_text() and "dusk" in (folder / "one.md").read_text())
    assert (folder / "one.md").read_text() == files["one.md"].replace("dawn", "dusk")
    assert (folder / "two.md").read_text() == files["two.md"].replace("west", "east")


@pytest.mark.slow
@pytest.mark.parametrize("tracked", [True, False])
def test_just_the_edits_made_in_libreoffice_come_back(tab, agent, tmp_path, tracked):
    tab.open(REPORT)
    agent.call("replace_text", search="nets", replace="new nets")
    agent.call("add_comment", quote="Petrel", text="Is she still afloat?")
    sent = export(tab, tmp_path / "sent.docx", "With changes and comments")
    agent.call("replace_text", search="By noon", replace="By ten")
    ours = REPORT.replace("nets", "new nets").replace("noon", "ten")

    picture = tmp_path / "gull.png"
    tab.page.screenshot(path=picture, clip={"x": 0, "y": 0, "width": 120, "height": 40})
    first = [
        ("replace", "dawn", "first light"),
        ("replace", "noon", "midday"),
        ("format", "watched", "CharWeight", 150),
        ("add_paragraph", "ropes", "floats"),
        ("replace", "4", "5"),
        ("add_footnote", "metres.", "At springs."),
        ("comment", "harbour master", "Give her name."),
    ]
    second = [
        ("add_to_footnote", 0, " Or days."),
        ("format", "Stores", "ParaStyleName", "Heading 3"),
        ("add_picture", "Stores", picture),
    ]
    files = {name: tmp_path / f"{name}.docx" for name in ("opened", "first", "second")}
    edit_in_libreoffice(
        tmp_path / "profile",
        {"source": sent, "target": files["opened"], "author": "Reviewer", "tracked": tracked, "edits": []},
        {"source": sent, "target": files["first"], "author": "Reviewer", "tracked": tracked, "edits": first},
        {
            "source": sent,
            "target": files["second"],
            "author": "Second reviewer",
            "tracked": tracked,
            "edits": second,
        },
    )

    bring_back(tab, files["opened"])
    told(tab, "“opened.docx” has no edits, so nothing changed.")
    bring_back(tab, files["first"])
    told(tab, "by Reviewer and 1 comment. 1 edit met words that have changed since the export")
    theirs = (
        ours.replace("dawn", "first light")
        .replace("watched", "__watched__")
        .replace("ropes\n", "ropes\n* floats\n")
        .replace("| 4 ", "| 5 ")
        .replace("metres.", "metres.[^1]")
        .replace("hours.\n", "hours.\n\n[^1]: At springs.\n")
    )
    assert agent.text() == theirs
    comments = open_panel(tab.page, "Comments")
    for words in ("Is she still afloat?", "Give her name.", "By midday"):
        expect(comments.get_by_text(words)).to_have_count(1)
    picture_of(tab)

    bring_back(tab, files["second"])
    told(tab, "by Second reviewer.")
    open_panel(tab.page, "Changes")
    picture_of(tab)
    heading = next(line for line in agent.text().splitlines() if "Stores" in line)
    assert heading.startswith("### Stores![](")
    assert agent.text() == theirs.replace("hours.", "hours. Or days.").replace("## Stores", heading)
    tab.content.press("Control+z")
    assert agent.text() == theirs
    tab.content.press("Control+z")
    assert agent.text() == ours
