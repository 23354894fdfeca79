from typing import Literal

from ..base import DocumentTool, Listing, Model, Offset, Tool


class UndecidedChange(Model):
    change_id: str
    kind: Literal["added", "removed", "replaced", "moved"]
    before: str
    after: str
    section_id: str
    line: int
    agents: list[str]
    note: str | None
    suggested: bool


class ListChanges(DocumentTool):
    """The edits and suggestions that the writer has not yet kept or reverted."""

    title = "List undecided changes"

    offset: Offset = 0

    class Result(Listing):
        changes: list[UndecidedChange]
        total: int
        mode: Literal["edit", "suggest"]


TOOLS: list[type[Tool]] = [ListChanges]
