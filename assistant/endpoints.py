"""Where a model is. The settings import this, so it needs only the standard library."""

import shlex
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

Provider = Literal["anthropic", "openai", "gemini", "openrouter", "compatible"]

ADDRESSES: dict[Provider, str] = {
    "anthropic": "https://api.anthropic.com",
    "openai": "https://api.openai.com/v1",
    "gemini": "https://generativelanguage.googleapis.com",
    "openrouter": "https://openrouter.ai/api/v1",
}
COMPANIES: dict[Provider, str] = {
    "anthropic": "Anthropic",
    "openai": "OpenAI",
    "gemini": "Google",
    "openrouter": "OpenRouter",
}
PROVIDER_HOSTS = [urlsplit(address).netloc for address in ADDRESSES.values()]
# A local model may first have to be loaded, and a reasoning model thinks in silence.
TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    url: str = field(repr=False)
    model: str
    key: str = field(default="", repr=False)
    is_operators: bool = False
    """The writer may learn neither its address nor anything that it says in an error."""
    timeout_seconds: float = TIMEOUT_SECONDS
    """The longest that the model may be silent."""
    max_characters: int | None = None
    """The most that one run may send, over all its steps."""

    @property
    def name(self) -> str:
        """What its changes and replies are signed with. A model's own name may be a whole path."""
        return self.model.rstrip("/").rpartition("/")[2][:60] or "Assistant"


def check_address(url: str) -> str:
    """The base address of an API, which may be given with its chat route. Raises ValueError."""
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    # Parsers disagree on where the host is in an address with these.
    if not (is_usable and url.isascii() and url.isprintable()) or set(url) & set(" \\@?#"):
        raise ValueError("give an address such as http://localhost:11434/v1, with no password or query")
    return url


def check_key(key: str) -> str:
    """Raises ValueError for what no header can carry."""
    if not ((key := key.strip()).isascii() and key.isprintable()):
        raise ValueError("the key has a character that no key has, so copy it again")
    return key


def check_command(command: str) -> str:
    """An agent's, with its arguments. Raises ValueError."""
    try:
        shlex.split(command)
    except ValueError:
        raise ValueError("give a command as you would type it in a shell, with its quotes closed") from None
    return command


def host_of(url: str) -> str:
    """As a list of hosts names it: with its port, unless that is HTTPS's own."""
    parts = urlsplit(url)
    host = f"[{parts.hostname}]" if ":" in (parts.hostname or "") else parts.hostname or ""
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return host if (parts.scheme, port) == ("https", 443) else f"{host}:{port}"


def listed_host(name: str) -> str:
    """An entry of the operator's list, as `host_of` would write it. Raises ValueError."""
    try:
        if not set(name) & set("/*"):
            return host_of(check_address(f"https://{name}"))
    except ValueError:
        pass
    raise ValueError("give hosts such as api.example.com,10.0.0.5:11434, or none")
