from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ..base import Listing, Model, NonEmpty, Offset, Ordinal, TabTool, Target, Tool

# Chromium derives this from the public key in the extension's manifest.
EXTENSION_ID = "cnhfnkmkkhppjbjhopaalcjadmjblkag"

Limit = Annotated[int, Field(ge=1, le=1000)]


class LibraryTool(TabTool):
    """A tool that reads the library, in an editor tab or in the companion extension."""

    target: ClassVar[Target] = "library"

    source: Literal["documents", "tabs"] | None = None


class ListingTool(LibraryTool):
    """A library tool whose result is a list, which the relay cuts to size."""

    offset: Offset = 0


class Page(Model):
    url: str
    originalUrl: str
    title: str
    visible: Literal["open", "closed"]
    humanTags: list[str]
    autoTags: list[str]
    lastActiveAt: int
    """Epoch milliseconds"""
    embeddingStatus: Literal["embedded", "pending", "off"]


class FoundPage(Page):
    excerpt: str | None
    """The text around the best match in a document"""
    line: int | None


class SimilarPage(Page):
    similarity: float


class TagCount(Model):
    tag: str
    count: int


class SearchPages(ListingTool):
    """Search the writer's library by title, URL, tags and text. In every library tool, source is
    "documents" (stored in their browser) or "tabs" (web pages they visited)."""

    title = "Search the library"

    query: Annotated[str, Field(min_length=1, max_length=1000)]
    limit: Limit = 20

    class Result(Listing):
        pages: list[FoundPage]
        total: int


class GetPage(LibraryTool):
    """One library page, with a document's text. Continue from next_line."""

    title = "Read a library page"

    url: NonEmpty
    start_line: Ordinal = 1
    max_lines: Ordinal | None = None

    class Result(Page):
        content: str | None = None
        total_lines: int | None = None
        next_line: int | None = None
        note: str | None = None
        """How to get the rest of a line that was cut"""


class ListTags(ListingTool):
    """The library's tags with page counts, most used first."""

    title = "List library tags"

    class Result(Listing):
        tags: list[TagCount]


class GetPagesByTag(ListingTool):
    """Library pages that have a tag."""

    title = "List pages with a tag"

    tag: NonEmpty
    limit: Limit = 100

    class Result(Listing):
        pages: list[Page]
        total: int


class FindSimilar(ListingTool):
    """Library pages nearest in meaning to one page."""

    title = "Find similar pages"

    url: NonEmpty
    limit: Limit = 10

    class Result(Listing):
        pages: list[SimilarPage]


class RecentPages(ListingTool):
    """Library pages, last active first."""

    title = "List recent pages"

    limit: Limit = 20

    class Result(Listing):
        pages: list[Page]
        total: int


class GetStats(LibraryTool):
    """Counts of the library's pages, tags and pages indexed by meaning."""

    title = "Count the library"

    class Result(Model):
        pageCount: int
        tagCount: int
        embeddedCount: int


TOOLS: list[type[Tool]] = [SearchPages, GetPage, ListTags, GetPagesByTag, FindSimilar, RecentPages, GetStats]
