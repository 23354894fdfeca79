"""What the sessionless protocol wants repeated from a message in its HTTP headers."""

from base64 import b64encode
from typing import Any

Message = dict[str, Any]

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
NAME_PARAMETERS = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}


def member(value: Any, *path: str) -> Any:
    """A nested member of JSON that may have any shape, or None."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def routing_headers(message: Message) -> dict[str, str]:
    """Empty for the revisions that begin with `initialize`."""
    version = member(message, "params", "_meta", VERSION_KEY)
    if version is None:
        return {}
    method = str(message.get("method"))
    name = member(message, "params", NAME_PARAMETERS.get(method, ""))
    headers = {"MCP-Protocol-Version": version, "Mcp-Method": method, "Mcp-Name": name}
    return {header: _encoded(str(value)) for header, value in headers.items() if value is not None}


def _encoded(value: str) -> str:
    if value.isascii() and value.isprintable() and value == value.strip() and not value.startswith("=?"):
        return value
    return f"=?base64?{b64encode(value.encode(errors='replace')).decode()}?="
