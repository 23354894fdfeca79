"""The one way out to a model. The libraries are given this client, and never the key."""

import logging
import ssl
import warnings
from functools import cache

import httpx2

from relay.stdio.upstream import LOOPBACK

from ..endpoints import Endpoint

# What the libraries hold in place of the key, so that they look for none in the environment.
NO_KEY = "unset"
CONNECT_SECONDS = 10
# The libraries add others from the server's environment, such as OPENAI_CUSTOM_HEADERS and OPENAI_ORG_ID.
KEPT_HEADERS = (
    "host",
    "accept",
    "content-",
    "user-agent",
    "anthropic-version",
    "anthropic-beta",
    "x-stainless-",
)
KEY_HEADERS = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}
LIBRARIES = ("anthropic", "google_genai", "openai", "pydantic_ai")


class Redirected(httpx2.TransportError):
    """The key and the text would go to an address that nobody chose."""


@cache
def tls_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def client_for(endpoint: Endpoint, transport: httpx2.AsyncBaseTransport | None = None) -> httpx2.AsyncClient:
    """It reaches the endpoint's origin and no other, whatever a library or a redirect asks for."""
    origin = _origin(httpx2.URL(endpoint.url))

    async def prepare(request: httpx2.Request) -> None:
        if _origin(request.url) != origin:
            raise httpx2.ConnectError("This is not the model's address.")
        for name in [name for name in request.headers if not name.startswith(KEPT_HEADERS)]:
            del request.headers[name]
        if header := KEY_HEADERS.get(endpoint.provider):
            request.headers[header] = endpoint.key
        elif endpoint.key:
            request.headers["authorization"] = f"Bearer {endpoint.key}"
        # The session limits every other wait.
        request.extensions["timeout"] = httpx2.Timeout(None, connect=CONNECT_SECONDS).as_dict()

    return httpx2.AsyncClient(
        verify=tls_context(),
        event_hooks={"request": [prepare], "response": [_refuse_redirect]},
        transport=transport,
        # The page says that the text stays on this computer, so no proxy may get it.
        trust_env=httpx2.URL(endpoint.url).host not in LOOPBACK,
    )


def silence_libraries() -> None:
    """Their logs and warnings quote requests and replies, and variables such as OPENAI_LOG turn them on."""
    for name in LIBRARIES:
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    warnings.filterwarnings("ignore", module=r"(anthropic|google\.genai|openai|pydantic_ai|assistant\.llm)\b")
    warnings.filterwarnings("ignore", "Pydantic serializer warnings")


async def _refuse_redirect(response: httpx2.Response) -> None:
    if response.is_redirect:
        raise Redirected("It is not followed.")


def _origin(url: httpx2.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port
