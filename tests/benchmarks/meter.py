"""What a page's main thread and memory are doing, through the DevTools protocol."""

QUIET_MS = 200
QUIET_BELOW_MS = 6


class PageMeter:
    def __init__(self, page):
        self.page = page
        self.devtools = page.context.new_cdp_session(page)
        self.devtools.send("Performance.enable")

    def _metric(self, name):
        return {
            each["name"]: each["value"] for each in self.devtools.send("Performance.getMetrics")["metrics"]
        }[name]

    def busy_ms(self):
        """The main thread's time so far, read once it has gone quiet."""
        total = self._metric("TaskDuration") * 1000
        for _ in range(100):
            self.page.wait_for_timeout(QUIET_MS)
            earlier, total = total, self._metric("TaskDuration") * 1000
            if total - earlier < QUIET_BELOW_MS:
                break
        return total

    def heap_mb(self):
        self.devtools.send("HeapProfiler.collectGarbage")
        return self._metric("JSHeapUsedSize") / 2**20

    def hide(self):
        """Frames stop and timers crawl, as when the writer is in another window."""
        self.devtools.send("Emulation.setFocusEmulationEnabled", {"enabled": False})
        window = self.devtools.send("Browser.getWindowForTarget")["windowId"]
        self.devtools.send(
            "Browser.setWindowBounds", {"windowId": window, "bounds": {"windowState": "minimized"}}
        )
        self.page.wait_for_timeout(500)
        assert self.page.evaluate("document.hidden"), "Chromium did not hide the tab"
