"""Levels 2 to 4 of `replace_text`: which places a quote means, and what changes there.

The quote and each place are cut into atoms, aligned, and fitted together. `change` finds what the agent
changed, `pairs` places the links and emphasis that it left out, and `carry` writes the new text or refuses.
The levels are listed in editor/client/src/tools/quotes/find.ts.
"""

from collections.abc import Iterator

from rapidfuzz.distance import Postfix, Prefix

from relay.protocol.limits import MAX_SHORTLIST_PLACES, MIN_SLIPPED_QUOTE_CHARACTERS
from relay.protocol.questions import LooseMatch, LooseQuote, PassageChange

from .alignment import CASE, MARKUP, Aligner, Leniency, TooAlikeError
from .atoms import Atom, atoms_of, spelled, word_indexes
from .carry import Carrier
from .fit import Fit, UnclearChangeError
from .offsets import Offsets

ERRORS_PER_HUNDRED = 15
# Carrying a change into several matches repeats work on the whole quote and its replacement.
MAX_CARRIED_CHARACTERS = 200_000


def match_quote(question: LooseQuote) -> LooseQuote.Answer:
    search = question.search
    quote = atoms_of(search.text, search.markup, entities=question.markdown_aware)
    replacement = atoms_of(question.replace, entities=question.markdown_aware)
    most = min(MAX_SHORTLIST_PLACES, MAX_CARRIED_CHARACTERS // (len(search.text) + len(question.replace)))
    matches: list[LooseMatch] = []
    try:
        for passage, offsets, fit in _fits(question, quote):
            if len(matches) >= most:
                raise TooAlikeError
            matches.append(_match(passage, offsets, fit, replacement))
    except TooAlikeError:
        return LooseQuote.Answer(matches=[], overflow=True)
    return LooseQuote.Answer(matches=matches, overflow=False)


def _leniency(question: LooseQuote) -> Leniency:
    length = len(question.search.text)
    may_slip = question.fuzzy and not question.all and length >= MIN_SLIPPED_QUOTE_CHARACTERS
    errors = length * ERRORS_PER_HUNDRED // 100 if may_slip else 0
    return Leniency(style=question.fuzzy, markup=question.markdown_aware, errors=errors)


def _fits(question: LooseQuote, quote: list[Atom]) -> Iterator[tuple[int, Offsets, Fit]]:
    aligner = Aligner(quote, _leniency(question))
    needed = len(aligner.words) - len(question.search.markup)
    for index, passage in enumerate(question.passages if aligner.words else []):
        text = atoms_of(passage.text, passage.markup, entities=question.markdown_aware)
        words, offsets = word_indexes(text), Offsets(passage.text)
        for j in words[: max(0, len(words) + 1 - needed)]:
            if (fit := aligner.align(text, j)) and (not question.all or fit.is_same_phrase()):
                yield index, offsets, fit


def _change(fit: Fit, replacement: list[Atom], offsets: Offsets) -> PassageChange | None:
    """Without the spaces around the match that stay, which may be another match's too."""
    try:
        new = Carrier(fit, replacement).rewritten()
    except UnclearChangeError:
        return None
    head = Prefix.similarity(spelled(fit.gaps[0].written), new)
    tail = Postfix.similarity(spelled(fit.gaps[-1].written), new[head:])
    start, end = fit.text[fit.start].start + head, fit.text[fit.stop - 1].end - tail
    return PassageChange(
        start=offsets.to_units(start), end=offsets.to_units(end), insert=new[head : len(new) - tail]
    )


def _match(passage: int, offsets: Offsets, fit: Fit, replacement: list[Atom]) -> LooseMatch:
    return LooseMatch(
        passage=passage,
        start=offsets.to_units(fit.text[fit.spans[0].start].start),
        end=offsets.to_units(fit.text[fit.spans[-1].stop - 1].end),
        level=4 if fit.cost >= CASE else 3 if fit.cost >= MARKUP else 2,
        markup_skipped=fit.cost % CASE >= MARKUP,
        change=_change(fit, replacement, offsets),
    )
