"""Expected failures of a tool call."""

from enum import Enum
from typing import Any

import orjson


class ErrorCode(Enum):
    """A member's name is what agents receive; its value is what the reference says of it."""

    INVALID_REQUEST = "An argument is missing, unknown or unusable. The message names it."
    PAYLOAD_TOO_LARGE = "The arguments, the result or the document would pass its size limit."
    RATE_LIMITED = "The account made too many calls. Gives `retry_after_ms`."
    AGENT_LIMIT_REACHED = "The plan allows no more agents at once. Names the connected ones."
    NO_EDITOR_CONNECTED = "No tab is open. Gives the address to open."
    AMBIGUOUS_SESSION = "Several tabs are open and `editor_session` names none or several. Gives `sessions`."
    SESSION_NOT_FOUND = "No open tab has that ID or document name."
    TAB_OUTDATED = "The tab or the extension runs another release than the server."
    RELAY_TIMEOUT = "The tab did not answer in time. The outcome is unknown: read before retrying."
    CONNECTION_LOST = (
        "The tab's connection dropped in mid-call. The outcome is unknown: read before retrying."
    )
    RELAY_UNAVAILABLE = "The server cannot reach its database or Redis just now. Nothing changed."
    CALL_CANCELLED = "The call was cancelled or expired before it was applied. Nothing changed."
    AGENTS_PAUSED = "The writer has paused agents on this tab."
    DOCUMENT_SWITCHED = "The call names no document, and the one in view is not the one you last read."
    DOCUMENT_NOT_FOUND = "No document open to agents has that path or name. Gives `suggestions`."
    DOCUMENT_AMBIGUOUS = "Several documents have that name. Gives their paths as `matches`."
    DOCUMENT_EXISTS = "Something is at that path already."
    DOCUMENT_UNAVAILABLE = "Another tab has the document open, or its file can't be read as text."
    SECTION_NOT_FOUND = "No section has that ID or heading. Gives the nearest as `suggestions`."
    SECTION_AMBIGUOUS = "Several sections have that heading. Gives `matches`."
    SECTION_LOCKED = "Another agent holds the section. Gives the owner and the time left."
    LOCK_NOT_HELD = "You hold no lock on that section."
    CONTENT_CHANGED = "The text has changed since you read it, or you read only a part. Says how to retry."
    FUZZY_MATCH_FAILED = "The quote is not in the document. Gives `candidates` to quote instead."
    FUZZY_MATCH_AMBIGUOUS = "The quote fits several places. Gives `matches`."
    CONFIRMATION_DENIED = "The writer said no."
    CONFIRMATION_TIMEOUT = "The writer has not answered yet. Gives `pending` and a `question_id`."
    SOURCE_NOT_FOUND = "Nothing is at that address."
    SOURCE_READ_FAILED = "The address could not be read. Says so when the site forbids it."
    SNAPSHOT_NOT_FOUND = "This document has no such snapshot."
    COMMENT_NOT_FOUND = "This document has no such comment thread."
    LIBRARY_NOT_SHARED = "The writer has not allowed agents to see the library."
    EXTENSION_NOT_CONNECTED = "The companion extension is not connected."
    PAGE_NOT_FOUND = "The library has no page at that address."
    NO_EMBEDDING = "The page has not been indexed by meaning yet."
    STORAGE_FAILED = "The browser or the disk could not store the edit, so it was taken back."
    INTERNAL_ERROR = "A fault in TablaCognita."


class ToolError(Exception):
    """A failure with a message that says what to do next."""

    def __init__(self, code: ErrorCode, message: str, **details: Any) -> None:
        # The message may quote a document, so it stays out of what a traceback prints.
        super().__init__(code.name)
        self.code, self.message, self.details = code, message, details

    def as_result(self) -> dict[str, Any]:
        return {"error": {"code": self.code.name, "message": self.message, **self.details}}

    def as_json(self) -> str:
        return orjson.dumps(self.as_result()).decode()


def outcome_unknown(cause: str, code: ErrorCode = ErrorCode.CONNECTION_LOST) -> ToolError:
    return ToolError(code, f"{cause} The outcome is unknown: read the text before repeating an edit.")
