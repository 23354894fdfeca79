from pydantic import Field

from ..base import DocumentTool, Listing, Model, NonEmpty, Offset, Ordinal, SectionRef, Tool


class SectionPlace(Model):
    id: str
    heading: str | None
    line_start: int
    line_end: int


class SectionSummary(SectionPlace):
    level: int


class SectionStatus(SectionSummary):
    dirty: bool | None = None
    locked: bool | None = None
    locked_by: str | None = None


class GetStructure(DocumentTool):
    """The outline: each section's stable ID, heading and lines, and whether it changed since you read it
    (dirty). Start here on a long document, then read only the sections you need."""

    title = "Read the outline"

    max_level: int | None = Field(None, ge=1, le=6)
    """Leave out deeper headings"""
    offset: Offset = 0

    class Result(Listing):
        sections: list[SectionStatus]
        content_hash: str
        total: int | None = None
        max_level: int | None = None
        """The depth to which a large outline was cut"""
        hint: str | None = None


class TextTool(DocumentTool):
    """A tool whose result is text, in pages if it is long."""

    start_line: Ordinal | None = None
    start_column: Ordinal | None = None
    max_lines: Ordinal | None = None


class TextPage(Model):
    next_line: int | None = None
    next_column: int | None = None
    """Pass it as `start_column` to get the rest of a very long line"""
    hint: str | None = None


class GetSection(TextTool):
    """Read one section: its heading and the text up to the next heading."""

    title = "Read a section"

    section: SectionRef
    include_subsections: bool = False

    class Result(TextPage, SectionSummary):
        content: str
        dirty: bool
        subsections: list[SectionSummary]
        content_hash: str
        section_hash: str | None = None
        """Given once you have read the whole section"""
        subsections_omitted: int | None = None


class SearchMatch(Model):
    document: str | None = None
    """With a glob"""
    heading: str | None = None
    """With a glob: that of the section"""
    section_id: str | None = None
    """With a glob, only in a document that is open"""
    line: int
    text: str
    context: str


class SearchDocument(DocumentTool):
    """Find plain text. Far cheaper than reading. document may be a glob: ** is the whole project."""

    title = "Search the document"

    query: NonEmpty
    section: SectionRef | None = None
    case_sensitive: bool = False
    limit: int = Field(20, ge=1, le=1000)

    class Result(Model):
        matches: list[SearchMatch]
        total: int
        documents_not_searched: int | None = None
        """How many were skipped because far more than `limit` had matched"""
        warnings: list[str] | None = None


class ReadDocument(TextTool):
    """Read the document. A long one comes in pages: prefer get_structure, get_section and
    search_document."""

    title = "Read the document"

    class Result(TextPage):
        content: str
        total_lines: int
        sections: int
        has_unsaved_changes: bool
        content_hash: str


class GetDirtyRegions(DocumentTool):
    """The sections that someone else changed since you last read them. Read only those again."""

    title = "List changed sections"

    offset: Offset = 0

    class Result(Listing):
        dirty_sections: list[SectionPlace]
        clean_sections: int
        has_unsaved_changes: bool


TOOLS: list[type[Tool]] = [GetStructure, GetSection, SearchDocument, ReadDocument, GetDirtyRegions]
