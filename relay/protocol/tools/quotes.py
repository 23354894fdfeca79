from pydantic import Field

from ..base import Edited, EditedDocument, EditTool, Model, NonEmpty, Ordinal, SectionRef


class QuoteOptions(Model):
    fuzzy: bool = True
    """Allow other spacing, typography and typos"""
    markdown_aware: bool = True
    """Allow missing inline markup"""
    section: SectionRef | None = None
    occurrence: Ordinal | None = None
    """Which of several matches, from 1"""
    all: bool = False
    """Replace every match"""
    keep_case: bool = False
    """Match any capitals, and give them to the replacement"""
    inside_words: bool = False
    """Also match parts of words"""


class MatchPlace(Model):
    document: str | None = None
    """With a glob"""
    section_id: str | None = None
    line: int
    context: str


class LeftOut(Model):
    total: int
    samples: list[MatchPlace]
    message: str


class ReplaceText(EditTool):
    """Replace a quoted passage: the cheapest edit. Quote whole words, enough to be unique. Wrapping, quote
    style, inline markup and small typos may differ, and the document keeps its own. A wrong word or number
    is refused with candidates to quote. With options.all, document may be a glob."""

    title = "Replace a passage"

    search: NonEmpty
    replace: str
    options: QuoteOptions = Field(default_factory=QuoteOptions)

    class Result(Edited):
        matched: str
        section_id: str
        line: int
        replacements: int
        fuzzy_applied: bool
        markdown_stripped: bool
        now_reads: str | None = None
        """The passage after the edit, unless that is exactly the replacement"""
        places: list[MatchPlace] | None = None
        """With `all`, the first 20 replacements"""
        left_out: LeftOut | None = None
        """Matches that were skipped: inside longer words or, with `all`, in other capitals"""
        documents: list[EditedDocument] | None = None
        """With a glob, each document that changed"""
