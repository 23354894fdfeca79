"""Firefox as people install it, which Playwright drives over WebDriver BiDi."""

import os
import shutil

from .ports import reserved_port

FINE_AND_HOVERING = 2 | 4


def firefox_options():
    """Launch options: `FIREFOX`, or the one on the PATH. It can reach loopback and nothing else."""
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Firefox is not installed, and these tests need it"
    # Playwright turns off telemetry and updates. Anything else meets a proxy that is not there.
    nowhere = reserved_port()
    preferences = {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": nowhere,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": nowhere,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "dom.push.connection.enabled": False,
        # Without a screen it takes itself to have no mouse.
        "ui.primaryPointerCapabilities": FINE_AND_HOVERING,
        "ui.allPointerCapabilities": FINE_AND_HOVERING,
        # It would take the keyboard from the page.
        "browser.download.alwaysOpenPanel": False,
    }
    return {"channel": "moz-firefox", "executable_path": program, "firefox_user_prefs": preferences}
