from typing import Literal, Self

from pydantic import model_validator

from ..base import DocumentTool, EditTool, Listing, Model, NonEmpty, Offset, Tool


class OpenDocument(DocumentTool):
    """Switch the writer's view to a document of the project, a web address, a library page or, given
    nothing, a blank document. Editing does not need this."""

    title = "Open a document"
    effect = "additive"
    reaches_the_web = True

    source: str | None = None
    """A path, or an http(s) or library URL"""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if self.source and self.document and self.source != self.document:
            raise ValueError("give source or document, not both")
        return self

    class Result(Model):
        total_lines: int
        sections: int
        source_type: Literal["blank", "url", "library", "project"]
        source_ref: str | None
        document_name: str


class Snapshot(DocumentTool):
    """Save a labelled copy of the document in the writer's browser, before a large change."""

    title = "Save a snapshot"
    effect = "additive"

    label: NonEmpty

    class Result(Model):
        storage: Literal["local"]
        snapshot_id: str
        timestamp: str
        lines: int


class Revision(Model):
    id: str
    label: str
    source: Literal["writer", "agent", "automatic"]
    timestamp: str
    lines: int


class GetRevisionHistory(DocumentTool):
    """This document's snapshots, newest first."""

    title = "List snapshots"

    offset: Offset = 0

    class Result(Listing):
        revisions: list[Revision]


class RestoreSnapshot(EditTool):
    """Return the document to a snapshot, once the writer accepts a diff."""

    title = "Restore a snapshot"
    idempotent = True

    snapshot_id: NonEmpty

    class Result(Model):
        accepted: bool
        lines_restored: int
        label: str
        snapshot_timestamp: str
        content_hash: str


TOOLS: list[type[Tool]] = [OpenDocument, Snapshot, GetRevisionHistory, RestoreSnapshot]
