"""Says what went wrong with a model, and what the writer can do."""

import math
import re
from urllib.parse import urlsplit

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.messages import ModelResponse

from ..endpoints import COMPANIES, Endpoint
from .http import Redirected

CUT = "The model's reply broke off before its end. Try again."
EMPTY = "The model's reply was empty. Try again, or choose another model."
ENDLESS = "The model went on writing without an end, so it was stopped. Try again, or choose another model."
FILTERED = "The model declined to answer this. Reword the request, or choose another model."
TOO_COSTLY = "This needs more of the server's model than one request may use. Ask for less at a time."
TOO_MUCH_IN = "This is more text than the model can take. Select less, or start a new chat."
TOO_MUCH_OUT = "The model reached its length limit before it had finished. Ask for less at a time."
MAX_QUOTED_CHARACTERS = 300
# What some servers that speak OpenAI's protocol say in place of "stop".
OTHER_ENDINGS = ("eos", "eos_token", "end_turn", "stop_sequence")

# No status or code tells these apart from other refusals, on local servers above all.
SAYS_NO_TOOLS = re.compile(r"\btools?\b|tool.(use|choice|call)|function.?call", re.IGNORECASE)
SAYS_TOO_LONG = re.compile(
    r"context.(size|length|window)|prompt is too long|input token count", re.IGNORECASE
)
SAYS_WRONG_KEY = re.compile(r"API.key.(not valid|invalid|expired)", re.IGNORECASE)


def unfinished(response: ModelResponse) -> str | None:
    own_reason = (response.provider_details or {}).get("finish_reason")
    has_ended = response.finish_reason in ("stop", "tool_call") or own_reason in OTHER_ENDINGS
    if has_ended and response.state == "complete":
        return None
    return {"length": TOO_MUCH_OUT, "content_filter": FILTERED}.get(response.finish_reason or "", CUT)


def status_of(error: Exception) -> int | None:
    """Listing models raises each library's own errors, and Google's call it `code`."""
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None


def refuses_tools(error: Exception) -> bool:
    is_refusal = status_of(error) in (400, 404, 422, 500, 501) and not _is_too_long(error)
    return is_refusal and bool(SAYS_NO_TOOLS.search(_said(error)))


def explain(error: Exception, endpoint: Endpoint, has_answered: bool) -> tuple[str, bool]:
    """The message, and whether the set-up has to change."""
    who, status = _who(endpoint), status_of(error)
    if _is_too_long(error):
        return TOO_MUCH_IN, False
    if isinstance(error, exceptions.ContentFilterError):
        return FILTERED, False
    if isinstance(error, TimeoutError) or status in (408, 504):
        return f"{who} {'stopped answering' if has_answered else 'did not answer in time'}. Try again.", False
    if fault := _fault_of_setup(error, endpoint):
        cause, remedy = fault
        return f"{who} {cause}. {'Tell whoever runs this server' if endpoint.is_operators else remedy}.", True
    if status == 429:
        seconds = getattr(error, "retry_after", None)
        wait = f"{math.ceil(seconds)} seconds" if seconds and 1 < seconds < 3600 else "a moment"
        return f"{who} is limiting requests. Try again in {wait}.", False
    if status and status >= 500:
        return f"{who} is overloaded or has a fault{_quoted(error, endpoint)}. Try again in a moment.", False
    if status and status >= 400:
        return f"{who} refused the request{_quoted(error, endpoint)}.", False
    if _is_caused_by(error, httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        is_own_server = endpoint.provider == "compatible" and not endpoint.is_operators
        advice = "Check the address, and that its program is running" if is_own_server else "Try again"
        return f"{who} can't be reached. {advice}.", False
    if has_answered or _is_caused_by(error, httpx2.TransportError):
        return CUT, False
    return f"{who} sent something other than a model's reply. Try again, or check the set-up.", False


def _fault_of_setup(error: Exception, endpoint: Endpoint) -> tuple[str, str] | None:
    status = status_of(error)
    if isinstance(error, exceptions.ModelQuotaExceededError) or status == 402:
        return "says that the key's credit or quota is used up", "Add credit there, or use another key"
    if status == 401 or (status == 400 and SAYS_WRONG_KEY.search(_said(error))):
        return "did not accept the key", "Check it, or make a new one"
    if status == 403:
        return f"does not let this key in{_quoted(error, endpoint)}", "Check the key and the model"
    if isinstance(error, exceptions.ModelNotFoundError):
        name = endpoint.name if endpoint.is_operators else endpoint.model
        also = ", and the address, which usually ends in /v1" if endpoint.provider == "compatible" else ""
        return f"has no model called “{name}”", f"Check the name{also}"
    if status in (404, 405):
        return "has no models at that address", "Check the address, which usually ends in /v1"
    if _is_caused_by(error, Redirected):
        return "redirects to another address, which is not followed", "Give that address instead"
    return None


def _who(endpoint: Endpoint) -> str:
    if endpoint.is_operators:
        return "This server's model provider"
    return COMPANIES.get(endpoint.provider) or f"The server at {urlsplit(endpoint.url).netloc}"


def _is_too_long(error: Exception) -> bool:
    return (
        isinstance(error, exceptions.ModelContextWindowExceededError)
        or status_of(error) == 413
        or (status_of(error) in (400, 500) and bool(SAYS_TOO_LONG.search(_said(error))))
    )


def _is_caused_by(error: BaseException | None, *kinds: type[Exception]) -> bool:
    return error is not None and (isinstance(error, kinds) or _is_caused_by(error.__cause__, *kinds))


def _said(error: Exception) -> str:
    """The provider's own message, which each nests in its own way."""
    said = getattr(error, "body", None) or getattr(error, "details", None)
    while isinstance(said, dict):
        said = said.get("message") or said.get("error")
    return said if isinstance(said, str) else ""


def _quoted(error: Exception, endpoint: Endpoint) -> str:
    said = " ".join(_said(error).split())
    if endpoint.is_operators or not said or said.startswith("<"):
        return f" (status {status_of(error)})"
    # The tab may store a failure in a thread, and that in a shared folder.
    said = said.replace(endpoint.key, "…") if endpoint.key else said
    return f" (“{said[:MAX_QUOTED_CHARACTERS].rstrip('.')}”)"
