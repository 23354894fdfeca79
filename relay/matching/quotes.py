"""Levels 2 to 4 of `replace_text`: which places a quote means, and what changes there."""

from collections.abc import Iterator
from dataclasses import dataclass

from relay.protocol.limits import MAX_SHORTLIST_PLACES, MIN_SLIPPED_QUOTE_CHARACTERS
from relay.protocol.questions import LooseMatch, LooseQuote, PassageChange

from .alignment import CASE, MARKUP, Aligner, Alignment, Leniency, TooAlikeError
from .atoms import Atom, atoms_of
from .carry import Carrier, HiddenStructureError
from .hunks import Hunk, hunks_between
from .offsets import Offsets

ERRORS_PER_HUNDRED = 15
# Carrying a change into several matches repeats work on the whole quote and its replacement.
MAX_CARRIED_CHARACTERS = 200_000


@dataclass
class Hit:
    passage: int
    text: list[Atom]
    offsets: Offsets
    alignment: Alignment

    def __post_init__(self) -> None:
        spans = self.alignment.spans
        self.first, self.last = spans[min(spans)][0], spans[max(spans)][-1]

    @property
    def level(self) -> int:
        return 4 if self.alignment.cost >= CASE else 3 if self.alignment.cost >= MARKUP else 2

    def is_whole(self) -> bool:
        """False for a match that is part of a number, or that stops before the "'t" of a negation."""
        before, after = self.text[self.first - 1 : self.first], self.text[self.last + 1 : self.last + 3]
        if self.text[self.first].kind == "word" and before and before[0].is_in_number:
            return False
        if self.text[self.last].kind != "word" or not after:
            return True
        return not after[0].is_in_number and [atom.standard for atom in after] != ["'", "t"]


def match_quote(question: LooseQuote) -> LooseQuote.Answer:
    search = question.search
    quote = atoms_of(search.text, search.markup, entities=question.markdown_aware)
    try:
        hits = list(_hits(question, quote))
    except TooAlikeError:
        return LooseQuote.Answer(matches=[], overflow=True)
    level = min((hit.level for hit in hits), default=None)
    hits = [hit for hit in hits if hit.level == level]
    carried = len(hits) * (len(search.text) + len(question.replace))
    if len(hits) > MAX_SHORTLIST_PLACES or carried > MAX_CARRIED_CHARACTERS:
        return LooseQuote.Answer(matches=[], overflow=True)
    hunks = hunks_between(quote, atoms_of(question.replace, entities=question.markdown_aware)) if hits else []
    return LooseQuote.Answer(matches=[_match(hit, quote, hunks) for hit in hits], overflow=False)


def _leniency(question: LooseQuote) -> Leniency:
    length = len(question.search.text)
    may_slip = question.fuzzy and length >= MIN_SLIPPED_QUOTE_CHARACTERS
    errors = length * ERRORS_PER_HUNDRED // 100 if may_slip else 0
    return Leniency(style=question.fuzzy, markup=question.markdown_aware, errors=errors)


def _hits(question: LooseQuote, quote: list[Atom]) -> Iterator[Hit]:
    aligner = Aligner(quote, _leniency(question))
    needed = sum(atom.kind == "word" for atom in quote) - len(question.search.markup)
    for index, passage in enumerate(question.passages if aligner.words else []):
        text = atoms_of(passage.text, passage.markup, entities=question.markdown_aware)
        words = [j for j, atom in enumerate(text) if atom.kind == "word"]
        offsets = Offsets(passage.text)
        for j in words[: max(0, len(words) + 1 - needed)]:
            if (alignment := aligner.align(text, j)) and (
                hit := Hit(index, text, offsets, alignment)
            ).is_whole():
                yield hit


def _match(hit: Hit, quote: list[Atom], hunks: list[Hunk]) -> LooseMatch:
    units = hit.offsets.to_units
    try:
        carried = Carrier(quote, hit.text, hit.alignment.spans).changes(hunks)
        changes = [
            PassageChange(start=units(start), end=units(end), insert=new) for start, end, new in carried
        ]
    except HiddenStructureError:
        changes = None
    return LooseMatch(
        passage=hit.passage,
        start=units(hit.text[hit.first].start),
        end=units(hit.text[hit.last].end),
        markup_skipped=hit.alignment.cost % CASE >= MARKUP,
        changes=changes,
    )
