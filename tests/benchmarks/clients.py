"""MCP clients with nothing in them but the wire, so that a timing is the server's and the tab's."""

import itertools
import json
import subprocess
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

REVISION = "2025-06-18"


class BareClient:
    def open(self):
        self.ids = itertools.count(1)
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion=REVISION, capabilities={}, clientInfo=client)
        self.exchange({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def request(self, method, **params):
        return json.loads(
            self.exchange({"jsonrpc": "2.0", "id": next(self.ids), "method": method, "params": params})
        )

    def timed(self, tool, **arguments):
        """Milliseconds, and the result or None if the call failed."""
        start = time.perf_counter()
        result = self.request("tools/call", name=tool, arguments=arguments).get("result", {"isError": True})
        data = None if result.get("isError") else json.loads(result["content"][0]["text"])
        return (time.perf_counter() - start) * 1000, data

    def call(self, tool, **arguments):
        return self.timed(tool, **arguments)[1]


class HttpClient(BareClient):
    def __init__(self, url, key=None):
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=120)
        self.headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
        self.headers |= {"Authorization": f"Bearer {key}"} if key else {}
        self.idle_since = time.monotonic()
        self.open()

    def exchange(self, message):
        if time.monotonic() - self.idle_since > 3:
            self.connection.close()  # Servers drop a connection that has been idle for five seconds.
        self.connection.request("POST", "/mcp", json.dumps(message), self.headers)
        with self.connection.getresponse() as response:
            body = response.read()
            if session := response.getheader("Mcp-Session-Id"):
                self.headers |= {"Mcp-Session-Id": session, "MCP-Protocol-Version": REVISION}
        self.idle_since = time.monotonic()
        return body if body.startswith(b"{") else body.rpartition(b"\ndata:")[2].removeprefix(b"data:")

    def close(self):
        self.connection.close()


class StdioClient(BareClient):
    def __init__(self, command, env):
        self.process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.open()

    def exchange(self, message):
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        lines = self.process.stdout if "id" in message else []
        return next((line for line in lines if b'"method":"notifications/' not in line[:80]), b"")

    def close(self):
        self.process.communicate()
