from typing import Annotated

from pydantic import Field

from ..base import Listing, Model, NonEmpty, Offset, TabTool, Tool

Named = Annotated[str, Field(min_length=1, description="Path or name")]


class ListedDocument(Model):
    path: str
    title: str
    words: int | None
    """Null for a file that can't be read as text"""
    pending_changes: int
    open_comments: int


class ListDocuments(TabTool):
    """The documents of the writer's project. Pass a path as document to other tools; without it they work
    on the one in view."""

    title = "List the documents"

    document: str | None = None
    """A glob"""
    limit: int = Field(100, ge=1, le=1000)
    offset: Offset = 0

    class Result(Listing):
        documents: list[ListedDocument]
        total: int
        folder: str | None
        """Null if none is open. The list is then of the browser's own documents"""
        in_view: str
        hint: str | None = None


class CreateDocument(TabTool):
    """Add a document to the project. Never overwrites."""

    title = "Create a document"
    effect = "additive"

    path: NonEmpty
    content: str = ""
    note: str | None = None

    class Result(Model):
        document: str
        total_lines: int
        sections: int
        content_hash: str
        warnings: list[str] | None = None


class MoveDocument(TabTool):
    """Move or rename a document. Links to it and from it follow."""

    title = "Move a document"
    effect = "destructive"

    document: Named
    to: NonEmpty
    """The new path"""
    note: str | None = None

    class Result(Model):
        document: str
        moved_from: str
        links_updated_in: list[str]
        warnings: list[str] | None = None


class DeleteDocument(TabTool):
    """Delete a document, once the writer accepts. They can undo it."""

    title = "Delete a document"
    effect = "destructive"

    document: Named
    note: str | None = None

    class Result(Model):
        document: str
        deleted: bool


TOOLS: list[type[Tool]] = [ListDocuments, CreateDocument, MoveDocument, DeleteDocument]
