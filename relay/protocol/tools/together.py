from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ..base import DocumentTool, Listing, Model, NonEmpty, Offset, Ordinal, SectionRef, TabTool, Tool
from ..events import DiscussedChange
from ..limits import DEFAULT_LOCK_SECONDS, MAX_LOCK_SECONDS, MAX_WAIT_SECONDS


class RequestEditLock(DocumentTool):
    """Keep other agents out of a section while you work on it. Never stops the writer."""

    title = "Lock a section"
    effect = "additive"

    section: SectionRef
    ttl: float = Field(DEFAULT_LOCK_SECONDS, gt=0, le=MAX_LOCK_SECONDS)
    """Seconds"""

    class Result(Model):
        id: str
        heading: str | None
        locked: bool
        ttl: float
        locked_by: str
        user_cursor_in_section: bool


class ReleaseLock(DocumentTool):
    """Release your lock on a section, or every lock of yours with "all"."""

    title = "Release a lock"
    effect = "additive"
    idempotent = True

    section: SectionRef

    class Result(Model):
        released: list[str]


class GetCursorContext(DocumentTool):
    """Where the writer's cursor is, the text around it, and what is selected."""

    title = "Read at the cursor"

    class Result(Model):
        section_id: str
        section_heading: str | None
        line: int
        column: int
        nearby_text: str
        selection: str | None
        idle_seconds: float


class QueuedEvent(Model):
    event: str
    data: dict[str, Any]
    event_id: str
    timestamp: str


class CursorSummary(Model):
    section_id: str
    line: int
    idle_seconds: float


class PollContext(TabTool):
    """Get what happened since your last poll, the writer's requests (user_selection) included. With
    wait_seconds it returns as soon as the writer asks or answers something."""

    title = "Check for requests"

    wait_seconds: float = Field(0, ge=0, le=MAX_WAIT_SECONDS)
    """At most 50 without a progressToken"""
    last_poll_id: Ordinal | None = None
    """The poll_id of your last poll"""

    class Result(Model):
        events: list[QueuedEvent]
        events_dropped: int
        cursor: CursorSummary
        dirty_count: int
        poll_id: int


class AddComment(DocumentTool):
    """Comment beside the text without changing it. Give quote, section or both, or reply_to. Answer each of
    the writer's requests with reply_to."""

    title = "Add a comment"
    effect = "additive"

    text: NonEmpty
    quote: NonEmpty | None = None
    section: SectionRef | None = None
    occurrence: Ordinal | None = None
    reply_to: NonEmpty | None = None
    """A comment_id"""
    resolve: bool = False
    """Close the thread"""

    @model_validator(mode="after")
    def _has_one_anchor(self) -> Self:
        if (self.reply_to is None) == (self.quote is None and self.section is None):
            raise ValueError("give a quote, a section or both, or else reply_to alone")
        if self.occurrence and self.quote is None:
            raise ValueError("occurrence counts the matches of a quote, so give one")
        return self

    class Result(Model):
        comment_id: str
        already_resolved: bool | None = None
        """The thread stays resolved, but the writer can read your reply"""


class CommentMessage(Model):
    author: str
    from_writer: bool
    text: str
    timestamp: str


class CommentThread(Model):
    comment_id: str
    quote: str
    section_id: str
    line: int
    status: Literal["note", "open", "queued", "seen", "answered", "resolved"]
    change: DiscussedChange | None = None
    messages: list[CommentMessage]


class ListComments(DocumentTool):
    """The comment threads, each with its passage, place, messages and status. A "note" is the writer's
    own, and asks nothing of you."""

    title = "List comments"

    include_resolved: bool = False
    offset: Offset = 0

    class Result(Listing):
        threads: list[CommentThread]


TOOLS: list[type[Tool]] = [
    RequestEditLock,
    ReleaseLock,
    GetCursorContext,
    PollContext,
    AddComment,
    ListComments,
]
