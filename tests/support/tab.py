"""The editor as a writer uses it, in Chromium."""

import itertools
import os
import shutil
from pathlib import Path

from .waiting import eventually

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
UNUSED_FEATURES = [
    # Each window would load its address bar's pop-ups as web pages, and start a process to spare.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    # Playwright's own list, which this one replaces.
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync",
    "BlockOriginHeaderModificationOnRedirect,DestroyProfileOnBrowserClose,DialMediaRouteProvider",
    "GlobalMediaControls,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying",
    "OptimizationHints,PaintHolding,ThirdPartyStoragePartitioning,Translate",
]
# Every test opens a window, and these save over a third of the CPU time of a short one.
LIGHT_WINDOWS = ["--disable-gpu", f"--disable-features={','.join(UNUSED_FEATURES)}"]
# As in Firefox and Safari. A native picker cannot be driven from a test.
NO_FILE_PICKERS = "window.showOpenFilePicker = window.showSaveFilePicker = undefined"
DRAWN_TEXT = """content => {
    const copy = content.cloneNode(true);
    for (const trace of copy.querySelectorAll(".review-trace")) trace.remove();
    return [...copy.querySelectorAll(".cm-line")].map(line => line.textContent).join("\\n");
}"""

_names = (f"draft-{number}.md" for number in itertools.count(1))


def chromium_options(flags=()):
    """Launch options: `CHROMIUM`, the one on the PATH, or else Playwright's own."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    return {"executable_path": program, "args": [*CHROMIUM_FLAGS, *flags]}


def sign_in(page, url, account):
    page.goto(f"{url}/accounts/login/")
    page.fill("[name=login]", account.email)
    page.fill("[name=password]", account.password)
    page.press("[name=password]", "Enter")
    page.wait_for_selector(".cm-content")


class Tab:
    def __init__(self, page):
        self.page = page
        self.content = page.locator(".cm-content").first

    def until(self, condition, timeout=30):
        """Waits while letting Playwright handle the page's events."""
        return eventually(condition, timeout, lambda seconds: self.page.wait_for_timeout(seconds * 1000))

    def wait_connected(self):
        self.page.wait_for_selector("html[data-connection=online]", state="attached")
        return self

    def open(self, content, name=None):
        """Opens a file with this content, and gives its name."""
        name = name or next(_names)
        data = content.encode() if isinstance(content, str) else content
        self._choose({"name": name, "mimeType": "text/markdown", "buffer": data}, name)
        return name

    def open_file(self, path):
        self._choose(path, path.name)

    def _choose(self, file, name):
        self.page.locator("input[type=file]").first.set_input_files(file)
        self.until(lambda: name in self.page.title())

    def go_to_end_of(self, line):
        self.content.focus()
        self.press("Control+Home", *["ArrowDown"] * (line - 1), "End")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text, delay=0):
        self.page.keyboard.type(text, delay=delay)

    def shown(self):
        """The lines that the editor has drawn: all of them, in a short document."""
        if self.content.locator(".cm-placeholder").count():
            return ""
        return self.content.evaluate(DRAWN_TEXT)

    def save(self):
        with self.page.expect_download() as download:
            self.press("Control+s")
        return Path(download.value.path()).read_bytes()

    def reload(self):
        self.page.reload()
        self.wait_connected()

    def another(self):
        """A second tab of the same browser."""
        page = self.page.context.new_page()
        page.goto(self.page.url.split("#")[0])
        return Tab(page).wait_connected()
