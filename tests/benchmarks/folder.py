"""A folder as the writer and an agent meet it: a copy of a given one, and a larger, generated one.

Standalone serves it. Searches take turns with ripgrep, which must be installed. Keystrokes take turns with
those in a lone file in another tab, and include the save that follows. "Page busy" is CPU time.
"""

import itertools
import shutil
import statistics
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from tablacognita.folders.opened import OpenedFolders
from tests.support.command import command_server
from tests.support.tab import Tab, chromium_options

from .clients import HttpClient
from .meter import PageMeter
from .served import RUNS, first_document, generate, timed

RENAMED = 100
NAMES = ["Quillwort", "Bladderfern"]
TYPED = " the writer goes on typing here"
TURNS = 7
UNTIL_SAVED_MS = 600


def plant_name(folder):
    """Puts a name into files spread over the folder."""
    files = sorted(path for path in folder.rglob("*.md") if "/." not in path.as_posix())
    for path in files[:: max(1, len(files) // RENAMED)][:RENAMED]:
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n\n{NAMES[0]} came by.\n")
    return len(files)


def keystroke(tab, meter):
    """With the pause after the words, in which a folder's document is saved."""
    tab.go_to_end_of(3)
    cost = meter.cost_ms(lambda: (tab.type(TYPED, delay=80), tab.page.wait_for_timeout(UNTIL_SAVED_MS)))
    return cost / len(TYPED)


def keystrokes_in_turns(in_folder, alone):
    """Each is a tab and its meter. The first turn, which compiles the code for typing, is left out."""
    turns = [(keystroke(*in_folder), keystroke(*alone)) for _ in range(TURNS + 1)][1:]
    return {
        "keystroke, page busy": statistics.median(ours for ours, _ in turns),
        "keystroke in a lone file": statistics.median(lone for _, lone in turns),
        "keystroke, % of a lone file's": 100 * statistics.median(ours / lone for ours, lone in turns),
    }


def search_beside_ripgrep(agent, folder, query):
    """In turns, so that both meet the same load."""
    command = ["rg", "-inF", "--type=md", query, folder]
    pairs = [
        (
            timed(agent.call, "search_document", document="**", query=query),
            timed(subprocess.run, command, capture_output=True),
        )
        for _ in range(RUNS)
    ]
    return [statistics.median(times) for times in zip(*pairs, strict=True)]


def measure(browser, server, folder):
    folder_id = OpenedFolders(server.folder).open(folder)
    figures = {
        "first document editable": statistics.median(
            first_document(browser, server.link(folder_id)) for _ in range(3)
        )
    }
    with browser.new_context() as context, closing(HttpClient(server.url, server.key)) as agent:
        page = context.new_page()
        page.goto(server.link(folder_id))
        tab, meter = Tab(page).wait_connected(), PageMeter(context.new_cdp_session(page), cpu_only=True)
        meter.busy_ms()
        figures["heap after opening, MB"] = meter.heap_mb()
        figures["first search"] = timed(agent.call, "search_document", document="**", query=NAMES[0])
        for label, query in [("no file", NAMES[1]), (f"{RENAMED} files", NAMES[0]), ("most files", "the")]:
            ours, theirs = search_beside_ripgrep(agent, folder, query)
            figures |= {f"search, a word in {label}": ours, f"ripgrep, a word in {label}": theirs}

        renames = itertools.cycle([NAMES, NAMES[::-1]])

        def rename():
            search, replace = next(renames)
            result = agent.call("replace_text", document="**", search=search, replace=replace, all=True)
            assert len(result["documents"]) == RENAMED, result

        for label in ["first", "again"]:
            before = meter.busy_ms()
            figures[f"rename in {RENAMED} files, {label}"] = timed(rename)
            figures[f"rename, {label}, page busy"] = meter.busy_ms() - before
        figures["heap after those, MB"] = meter.heap_mb()

        text = agent.call("read_document", max_lines=10**6)["content"]
        in_folder = tab, meter
        with browser.new_context() as lone:
            page = lone.new_page()
            page.goto(server.link(None))
            tab, meter = Tab(page).wait_connected(), PageMeter(lone.new_cdp_session(page), cpu_only=True)
            tab.open(text)
            figures |= keystrokes_in_turns(in_folder, (tab, meter))
            figures["heap with a lone file, MB"] = meter.heap_mb()
    return figures


def measure_folders(given, scales):
    """Columns of figures. Scale 1 is the given folder, which is copied, and any other is generated."""
    if not shutil.which("rg"):
        raise SystemExit("This benchmark compares searching with ripgrep, which is not installed.")
    columns = {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        copy = Path(shutil.copytree(given, Path(scratch, "given"), ignore=shutil.ignore_patterns(".git")))
        count = plant_name(copy)
        for scale in scales:
            folder = copy if scale == 1 else generate(Path(scratch, str(scale)), count * scale)
            size = count if scale == 1 else plant_name(folder)
            with (
                command_server(Path(scratch, f"data-{scale}"), "standalone") as server,
                playwright.chromium.launch(**chromium_options()) as browser,
            ):
                columns[f"{size:,} files"] = measure(browser, server, folder)
    return columns
