"""An edited row of atoms, tidied so that its markup still parses, as changes to the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .atoms import Atom, Mark


class Change(NamedTuple):
    start: int
    end: int
    insert: str


@dataclass
class Piece:
    text: str
    origin: int | None = None
    """Where it starts in the text, unless it is new or has moved"""
    mark: Mark | None = None

    def follows(self, other: "Piece") -> bool:
        """Whether the two were neighbours before the edit, so that tidying has no business with them."""
        return other.origin is not None and other.origin + len(other.text) == self.origin


def changes_of(text: list[Atom], region: range, deleted: set[int], inserts: dict[int, str]) -> list[Change]:
    """`inserts` go before the atoms that they are keyed by. `region` splits no mark."""
    tidy: list[Piece] = []
    for piece in _pieces(text, region, deleted, inserts):
        _add(tidy, piece)
    changes, position, insert = [], text[region.start].start, ""
    for piece in [*tidy, Piece("", text[region[-1]].end)]:
        if piece.origin is None:
            insert += piece.text
            continue
        if insert or position < piece.origin:
            changes.append(Change(position, piece.origin, insert))
        position, insert = piece.origin + len(piece.text), ""
    return changes


def _pieces(text: list[Atom], region: range, deleted: set[int], inserts: dict[int, str]) -> Iterator[Piece]:
    """A mark that the edit leaves whole is one piece."""
    j = region.start
    while j <= region.stop:
        if insert := inserts.get(j):
            core = insert.strip()
            parts = insert.partition(core) if core else [insert]
            yield from (Piece(part) for part in parts if part)
        mark = text[j].mark if j in region else None
        if mark and mark.first == j and _is_untouched(mark, deleted, inserts):
            yield Piece(mark.text, text[j].start, mark)
            j = mark.last
        elif j in region and j not in deleted:
            yield Piece(text[j].raw, text[j].start)
        j += 1


def _is_untouched(mark: Mark, deleted: set[int], inserts: dict[int, str]) -> bool:
    inside = range(mark.first + 1, mark.last + 1)
    return mark.first not in deleted and not any(j in deleted or j in inserts for j in inside)


def _add(tidy: list[Piece], piece: Piece) -> None:
    """Drops pairs that the edit emptied, and moves spaces out of pairs, where they would not parse."""
    if not tidy or piece.follows(last := tidy[-1]):
        tidy.append(piece)
    elif last.mark and last.mark.opens and piece.mark and last.mark.partner is piece.mark:
        tidy.pop()
    elif last.mark and last.mark.opens and piece.text.isspace():
        tidy.pop()
        _add(tidy, Piece(piece.text))
        tidy.append(last)
    elif piece.mark and piece.mark.closes and last.text.isspace():
        tidy.pop()
        _add(tidy, piece)
        tidy.append(Piece(last.text))
    else:
        tidy.append(piece)
