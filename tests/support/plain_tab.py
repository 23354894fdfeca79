"""A tab that can really be hidden. Playwright keeps its own pages visible and focused."""

import itertools
import json

from .waiting import eventually


class PlainTab:
    """Opens `url` in a profile that Playwright knows nothing of, and speaks the DevTools protocol to it."""

    def __init__(self, browser, url, cookies=()):
        self._browser = browser.new_browser_cdp_session()
        self._ids, self._replies = itertools.count(1), {}
        self._profile = self._browser.send("Target.createBrowserContext")
        self._browser.send("Storage.setCookies", {"cookies": list(cookies), **self._profile})
        self._target = self._browser.send("Target.createTarget", {"url": "about:blank", **self._profile})
        self._session = self._browser.send("Target.attachToTarget", self._target)
        self._browser.on("Target.receivedMessageFromTarget", self._receive)
        self.send("Page.navigate", {"url": url})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._browser.send("Target.disposeBrowserContext", self._profile)

    def send(self, method, parameters=None):
        id = next(self._ids)
        message = json.dumps({"id": id, "method": method, "params": parameters or {}})
        self._browser.send("Target.sendMessageToTarget", {"message": message, **self._session})
        # Playwright delivers events only during a call.
        eventually(lambda: self._browser.send("Browser.getVersion") and id in self._replies)
        return self._replies.pop(id)["result"]

    def evaluate(self, expression):
        options = {"expression": expression, "returnByValue": True, "awaitPromise": True}
        outcome = self.send("Runtime.evaluate", options)
        assert "exceptionDetails" not in outcome, outcome
        return outcome["result"].get("value")

    def until(self, expression):
        return eventually(lambda: self.evaluate(expression))

    def hide(self):
        """Frames stop and timers crawl, behind another tab."""
        self._browser.send("Target.createTarget", {"url": "about:blank", **self._profile})
        self.until("document.hidden")

    def show(self):
        self._browser.send("Target.activateTarget", self._target)
        self.until("!document.hidden")

    def _receive(self, event):
        reply = json.loads(event["message"])
        if "id" in reply:
            self._replies[reply["id"]] = reply
