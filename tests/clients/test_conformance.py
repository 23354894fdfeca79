"""The official scenarios that need no test tools of the suite's own, and no capability that we lack."""

import json
import socket
import socketserver
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest

CONFORMANCE = Path(__file__).parent / "node_modules/.bin/conformance"
EVERY_REVISION = [
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
]
SCENARIOS = {
    "2025-11-25": [
        *EVERY_REVISION,
        "server-initialize",
        "server-session-lifecycle",
        "ping",
        "resources-subscribe",
        "resources-unsubscribe",
    ],
    "2026-07-28": [
        *EVERY_REVISION,
        "server-stateless",
        "http-header-validation",
        "sep-2164-resource-not-found",
        "caching",
    ],
}
END_OF_REQUEST_LINE = b" HTTP/1.1\r\n"


def pass_on(source, target, change=bytes):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(change(data))
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


@pytest.fixture(scope="module")
def url(standalone):
    """Standalone's, through a proxy that adds the key and changes nothing else. The suite cannot send one."""
    with_key = END_OF_REQUEST_LINE + f"Authorization: Bearer {standalone.key}\r\n".encode()

    class AddKey(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", standalone.port)) as upstream:
                threading.Thread(target=pass_on, args=(upstream, self.request), daemon=True).start()
                pass_on(self.request, upstream, lambda data: data.replace(END_OF_REQUEST_LINE, with_key))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), AddKey) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_address[1]}/mcp"
        proxy.shutdown()


@pytest.mark.parametrize(
    ("revision", "scenario"), [(revision, name) for revision, names in SCENARIOS.items() for name in names]
)
def test_scenario(url, tmp_path, revision, scenario):
    options = [f"--url={url}", f"--spec-version={revision}", f"--scenario={scenario}"]
    done = subprocess.run([CONFORMANCE, "server", *options, "-o", tmp_path], capture_output=True, text=True)
    reports = list(tmp_path.glob("*/checks.json"))
    assert reports, done.stderr
    checks = json.loads(reports[0].read_text())
    failures = [check["errorMessage"] for check in checks if check["status"] == "FAILURE"]
    # A few checks of server-stateless fail this way on any server without the suite's diagnostic tools.
    assert [failure for failure in failures if not failure.startswith("Not testable")] == []
    assert any(check["status"] == "SUCCESS" for check in checks)
