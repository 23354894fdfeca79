"""Times the editor in Chromium, driven over MCP, alone or beside a running peer. Medians in milliseconds."""

import argparse
import json
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.command import command_server
from tests.support.plain_tab import PlainTab
from tests.support.tab import NO_FILE_PICKERS, Tab, chromium_options, sign_in
from tests.support.waiting import eventually

from .bare import measure_bare
from .clients import HttpClient, StdioClient
from .documents import SHAPES, generate
from .folder import measure_folders
from .meter import PageMeter
from .page import measure_page
from .review import measure_review
from .session import Session
from .word import measure_word

VIEWPORT = {"width": 1400, "height": 900}
PEER_LOOSE_LIMIT = 150_000
# A first visit's own work, such as filling the offline cache, is no part of opening a file.
START_UP_SECONDS = 3


def parse_options():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    add = parser.add_argument
    add("--file", type=Path, help="Markdown to use instead of a generated document")
    add("--shape", choices=SHAPES, default="book", help="of the generated document")
    add("--sizes", type=int, nargs="+", default=[20, 100, 1000], help="in thousands of characters")
    add("--peer", metavar="URL", help="a running editor with the same tools that needs no sign-in")
    add("--bare", action="store_true", help="also measure CodeMirror with nothing added")
    add("--all-tools", action="store_true", help="also time the rest of the tools")
    add("--stdio", action="store_true", help="call through `tablacognita stdio`")
    add("--hidden", action="store_true", help="hide the tab")
    add("--review", type=int, metavar="N", help="only compare N undecided changes with none, in CPU time")
    add("--page", action="store_true", help="only compare the source, split and Page with bare CodeMirror")
    add("--word", action="store_true", help="only compare exporting and opening a Word file with pandoc")
    add("--soak", type=int, metavar="N", help="only watch the page's memory over N edits")
    add("--folder", type=Path, help="only measure a copy of this folder, and a generated larger one")
    add("--scales", type=int, nargs="+", default=[1, 10], help="with --folder, in times its size")
    add("--seed", type=int, default=1)
    return parser.parse_args()


def document(options, thousands):
    if not options.file:
        return generate(options.shape, thousands * 1000, options.seed)
    return options.file.read_text(encoding="utf-8")[: thousands * 1000].rpartition("\n\n")[0] + "\n"


class HiddenTab(PlainTab):
    def open_file(self, path):
        found = self.send("Runtime.evaluate", {"expression": "document.querySelector('input[type=file]')"})
        self.send("DOM.setFileInputFiles", {"objectId": found["result"]["objectId"], "files": [str(path)]})
        self.until(f"document.title.includes({json.dumps(path.name)})")
        self.hide()


def open_tab(browser, url, account, hidden):
    """The tab, and a DevTools session with it."""
    page = browser.new_page(viewport=VIEWPORT)
    page.add_init_script(NO_FILE_PICKERS)
    page.on("dialog", lambda dialog: dialog.accept())
    sign_in(page, url, account) if account else page.goto(url)
    if not hidden:
        return Tab(page), page.context.new_cdp_session(page)
    cookies = page.context.cookies()
    page.close()
    tab = HiddenTab(browser, "about:blank", cookies)
    tab.send("Page.enable")
    tab.send("Page.addScriptToEvaluateOnNewDocument", {"source": NO_FILE_PICKERS})
    tab.send("Page.navigate", {"url": url})
    tab.until("Boolean(document.querySelector('.cm-content'))")
    return tab, tab


def measure(tab, devtools, agent, text, options, is_peer):
    """Columns of figures, by what follows the size in their titles."""
    eventually(lambda: agent.call("get_cursor_context"))
    time.sleep(START_UP_SECONDS)
    meter = PageMeter(devtools, cpu_only=bool(options.review) or options.page or options.word)
    if options.word and not is_peer:
        return measure_word(tab, meter, text)
    session = Session(tab, meter, agent, text, options.seed)
    session.open()
    if options.page and not is_peer:
        return measure_page(session, tab.page.context.browser.new_page(viewport=VIEWPORT))
    session.read_outline()
    if options.review and not is_peer:
        return measure_review(session, options.review)
    if options.soak:
        session.soak(options.soak)
        return {"": session.figures}
    session.reading()
    # A peer that compares a quote with every position would freeze for minutes.
    session.editing(loose=not is_peer or len(text) < PEER_LOOSE_LIMIT)
    if options.all_tools:
        session.other_tools()
    if not options.hidden:
        session.typing()
        if options.all_tools and not is_peer:
            session.requests()
    session.rewriting()
    if options.all_tools and not (is_peer or options.hidden):
        session.whole_document()
    return {"": session.figures}


def print_table(columns):
    rows = dict.fromkeys(label for figures in columns.values() for label in figures)
    print(f"| {'':32} |", *(f"{title:>11} |" for title in columns))
    print("|---|" + "---:|" * len(columns))
    for row in rows:
        cells = (f"{figures[row]:.1f}" if row in figures else "" for figures in columns.values())
        print(f"| {row:32} |", *(f"{cell:>11} |" for cell in cells))


def main():
    options, columns = parse_options(), {}
    if options.folder:
        return print_table(measure_folders(options.folder, options.scales))
    with ExitStack() as stack:
        server = stack.enter_context(
            command_server(stack.enter_context(tempfile.TemporaryDirectory()), "serve")
        )
        account = server.add_account()
        chromium = stack.enter_context(sync_playwright()).chromium

        def connect(is_peer):
            if is_peer or not options.stdio:
                return HttpClient(options.peer) if is_peer else HttpClient(server.url, account.key)
            command = [sys.executable, "-m", "tablacognita", "stdio", "--url", server.url]
            return StdioClient(command, server.env | {"TABLACOGNITA_KEY": account.key})

        for size in options.sizes:
            text = document(options, size)
            for is_peer in [False, True] if options.peer else [False]:
                with chromium.launch(**chromium_options()) as browser, closing(connect(is_peer)) as agent:
                    url, owner = (options.peer, None) if is_peer else (server.url, account)
                    tab, devtools = open_tab(browser, url, owner, options.hidden)
                    for name, figures in measure(tab, devtools, agent, text, options, is_peer).items():
                        columns[f"{'peer ' * is_peer}{size} K {name}".strip()] = figures
            if options.bare:
                with chromium.launch(**chromium_options()) as browser:
                    page = browser.new_page(viewport=VIEWPORT)
                    columns[f"bare {size} K"] = measure_bare(page, text, options.seed)
    print_table(columns)


main()
