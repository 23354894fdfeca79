"""Recognising, in new text, phrases that were taken from elsewhere in the quote."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from .atoms import Atom, atoms_of, spelled
from .hunks import Hunk
from .spelling import caseless, is_slip

# Fewer could be in the new text by chance.
MIN_CLAUSE_ATOMS = 3


class Phrase(NamedTuple):
    quoted: str
    written: str
    atoms: range
    """What leaves the text if the phrase moves"""


def respellings(pairs: Iterable[tuple[Atom, Atom]]) -> Iterator[Phrase]:
    """The words that slipped, in any case that the agent may give them."""
    for quoted, written in pairs:
        if quoted.kind == "word" and is_slip(caseless(quoted.standard), caseless(written.standard)):
            for cased in (str.lower, str.upper, str.capitalize, str):
                yield Phrase(cased(quoted.raw), cased(written.raw), range(0))


def clauses(
    quote: list[Atom], text: list[Atom], spans: dict[int, range], hunks: list[Hunk]
) -> Iterator[Phrase]:
    """What the hunks remove, cut at stops and line breaks, with and without the signs at its ends."""

    def is_inner(i: int) -> bool:
        is_stop = quote[i].kind == "space" and quote[i - 1].raw in ".!?"
        return not (is_stop or "\n" in quote[i].raw or (i in spans and "\n" in text[spans[i].start].raw))

    for hunk in hunks:
        for _, group in filter(lambda each: each[0], groupby(range(hunk.start, hunk.end), is_inner)):
            solid = [i for i in group if i in spans and quote[i].kind != "space"]
            words = [i for i in solid if quote[i].kind == "word"]
            for first in {*solid[:1], *words[:1]}:
                for last in {*solid[-2:], *words[-1:]}:
                    if last + 1 - first >= MIN_CLAUSE_ATOMS:
                        yield from _clause(
                            quote[first : last + 1], text, range(spans[first].start, spans[last].stop)
                        )


def _clause(quoted: list[Atom], text: list[Atom], span: range) -> Iterator[Phrase]:
    """Nothing unless the span, with the marks that cling to it, stands alone."""
    start, stop = span.start, span.stop
    while start and (mark := text[start - 1].mark) and mark.partner and mark.partner.first in span:
        start = mark.first
    while stop < len(text) and (mark := text[stop].mark) and mark.partner and mark.partner.first in span:
        stop = mark.last + 1
    whole, written = range(start, stop), spelled(text[start:stop])
    marks = {atom.mark for atom in text[start:stop] if atom.mark}
    if "\n" not in written and all(
        mark.partner and mark.partner.first in whole and mark.partner.last in whole for mark in marks
    ):
        yield Phrase(spelled(quoted), written, whole)


def with_phrases(inserts: list[str], phrases: list[Phrase]) -> tuple[list[str], list[Phrase]]:
    """The inserts with each phrase, at most once, as the text writes it; and the phrases that were used."""
    waiting = {phrase.quoted: phrase for phrase in sorted(phrases, key=lambda phrase: len(phrase.written))}
    sizes: dict[str, set[int]] = {}
    for quoted in waiting:
        atoms = atoms_of(quoted)
        sizes.setdefault(atoms[0].raw, set()).add(len(atoms))
    used: list[Phrase] = []

    def rewritten(insert: str) -> str:
        atoms, parts, index = atoms_of(insert), [], 0
        while index < len(atoms):
            part, end = atoms[index].raw, index + 1
            for size in sorted(sizes.get(part, ()), reverse=True):
                if phrase := waiting.pop(spelled(atoms[index : index + size]), None):
                    used.append(phrase)
                    part, end = phrase.written, index + size
                    break
            parts.append(part)
            index = end
        return "".join(parts)

    return [rewritten(insert) if waiting else insert for insert in inserts], used
