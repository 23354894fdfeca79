from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from ..base import Edited, EditedDocument, EditTool, NonEmpty, SectionRef, Tool
from ..limits import MAX_BATCH_EDITS
from .quotes import ReplaceText


class Inserted(Edited):
    inserted_at_line: int
    new_section_ids: list[str]


class ReplaceSection(EditTool):
    """Rewrite one section; its subsections stay. Pass the section_hash that you read as expected_hash.
    Without it, what the writer typed since is merged in, or the edit is refused with the current text."""

    title = "Rewrite a section"

    section: SectionRef
    content: str
    keep_heading: bool = False
    """Replace the body alone"""

    class Result(Edited):
        id: str
        heading: str | None
        lines_before: int
        lines_after: int
        new_section_ids: list[str]
        lock_held_ms: int
        merged: bool
        section_hash: str
        current_content: str | None = None
        """The text after a merge"""


class InsertAfter(EditTool):
    """Add text at the end of a section. Text that opens with a heading of the same or a higher level goes
    after the subsections."""

    title = "Add to a section"
    effect = "additive"

    section: SectionRef
    text: NonEmpty

    class Result(Inserted):
        pass


class Append(EditTool):
    """Add text at the end of the document."""

    title = "Add to the end"
    effect = "additive"

    text: NonEmpty

    class Result(Inserted):
        pass


class MoveSection(EditTool):
    """Move a section with its subsections, keeping their IDs. Give either after or before."""

    title = "Move a section"
    idempotent = True

    section: SectionRef
    after: SectionRef | None = None
    before: SectionRef | None = None
    level: int | None = Field(None, ge=1, le=6)
    """New heading level; subsections follow"""

    @model_validator(mode="after")
    def _has_one_destination(self) -> Self:
        if (self.after is None) == (self.before is None):
            raise ValueError("give exactly one of after and before")
        return self

    class Result(Edited):
        moved_section_ids: list[str]


class DeleteSection(EditTool):
    """Delete a section. One with subsections needs include_subsections."""

    title = "Delete a section"

    section: SectionRef
    include_subsections: bool = False

    class Result(Edited):
        deleted_section_ids: list[str]


class ReplaceTextStep(ReplaceText):
    op: Literal["replace_text"]


class ReplaceSectionStep(ReplaceSection):
    op: Literal["replace_section"]


class InsertAfterStep(InsertAfter):
    op: Literal["insert_after"]


class AppendStep(Append):
    op: Literal["append"]


class MoveSectionStep(MoveSection):
    op: Literal["move_section"]


class DeleteSectionStep(DeleteSection):
    op: Literal["delete_section"]


Step = Annotated[
    ReplaceTextStep | ReplaceSectionStep | InsertAfterStep | AppendStep | MoveSectionStep | DeleteSectionStep,
    Field(discriminator="op"),
]


STEPS: dict[str, type[EditTool]] = {
    get_args(step.model_fields["op"].annotation)[0]: step for step in get_args(get_args(Step)[0])
}


class ApplyEdits(EditTool):
    """Several edits in order, all or none, as one undo step. Each is {op, ...that tool's arguments}, and may
    have its own document."""

    title = "Make several edits"

    edits: list[Step] = Field(min_length=1, max_length=MAX_BATCH_EDITS)
    dry_run: bool = False
    """Report the results and change nothing"""

    @model_validator(mode="after")
    def _stays_in_one_tab(self) -> Self:
        if any(step.editor_session not in (None, self.editor_session) for step in self.edits):
            raise ValueError("give editor_session to apply_edits itself: all its edits go to one tab")
        return self

    class Result(Edited):
        results: list[dict[str, Any]]
        applied: bool
        documents: list[EditedDocument] | None = None
        """Each document that changed, if there are several"""


class WriteDocument(EditTool):
    """Replace the whole document, once the writer accepts a diff. Prefer the smaller edits, which need no
    confirmation."""

    title = "Replace the whole document"
    idempotent = True

    content: str

    class Result(Edited):
        accepted: bool
        lines_before: int
        lines_after: int
        diff_summary: str


TOOLS: list[type[Tool]] = [
    ReplaceText,
    ReplaceSection,
    InsertAfter,
    Append,
    MoveSection,
    DeleteSection,
    ApplyEdits,
    WriteDocument,
]
