"""What a tab tells agents between calls. Each class is the `data` of the event that it names."""

from typing import Literal

from .base import Model


class Event(Model):
    document: str | None = None
    """Left out for a loose document in view"""


class CursorMoved(Event):
    """The writer's cursor went into another section."""

    section_id: str
    line: int


class SectionDeleted(Event):
    """A section is gone."""

    section_id: str
    heading: str | None


class SectionRenamed(Event):
    """A heading changed."""

    section_id: str
    old_heading: str | None
    new_heading: str | None


class DocumentChanged(Event):
    """The text changed, or the tab shows another document."""

    change_type: Literal["user_edit", "agent_edit", "document_opened"]
    sections_affected: list[str]


class DiscussedChange(Model):
    id: str
    agent: str
    before: str
    after: str
    note: str | None


class UserSelection(Event):
    """The writer sent a passage with Send to AI. Answer with `add_comment` and `reply_to`."""

    section_id: str
    line: int
    selected_text: str
    nearby_text: str
    instruction: str
    comment_id: str
    change: DiscussedChange | None = None
    """The change under review that the writer is replying to"""
    editor_session: str | None = None
    """It was made in another tab. Pass this to every call about it"""
    document_name: str | None = None
    """That tab's document"""
    answered_by: str | None = None
    """Another agent that has replied already"""
    repeated: bool | None = None
    """It was delivered before, and nobody has replied"""


class CommentAdded(Event):
    """The writer added to a comment thread."""

    comment_id: str
    text: str
    editor_session: str | None = None
    document_name: str | None = None
    answered_by: str | None = None
    repeated: bool | None = None


class ChangeReverted(Event):
    """The writer reverted or undid an agent's change. It may cover several places."""

    section_id: str
    rejected_text: str
    restored_text: str
    agent: str


class QuestionAnswered(Event):
    """The writer answered a question after its call had ended with `CONFIRMATION_TIMEOUT`."""

    question_id: str
    tool: str
    agent: str
    outcome: Literal["applied", "rejected", "failed"]
    message: str | None = None
    """Why it failed"""


EVENTS: dict[str, type[Model]] = {
    "cursor_moved": CursorMoved,
    "section_deleted": SectionDeleted,
    "section_renamed": SectionRenamed,
    "document_changed": DocumentChanged,
    "user_selection": UserSelection,
    "comment_added": CommentAdded,
    "change_reverted": ChangeReverted,
    "question_answered": QuestionAnswered,
}
