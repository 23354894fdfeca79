"""Carrying the agent's change into the text, around all that its quote left out or spelled otherwise."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, groupby

from .atoms import Atom, Mark, is_marker, spelled
from .balance import Change, changes_of
from .hunks import Hunk
from .moves import Phrase, clauses, respellings, with_phrases
from .seams import Seams
from .wrapping import beyond_end, beyond_start, reindented

TIDIED_NEIGHBOURS = 8
# Added right after a code span, this continues the code and not the sentence.
MORE_CODE = re.compile(r"[.:_/<]+\w|[(\[]")
BULLET = re.compile(r"(\n[ \t>]*)([-+*])(?= |$)")
LEADING_WORDS = re.compile(r"[\w*`\[\"«“].* ", re.DOTALL)
HEADING = re.compile(r"#+ ")


class HiddenStructureError(Exception):
    """The change would break a heading, item, cell, link or footnote that the quote did not show."""


class Carrier:
    """Edits one match. Throughout, `i` indexes the quote's atoms and `j` the text's."""

    def __init__(self, quote: list[Atom], text: list[Atom], spans: dict[int, range]) -> None:
        self.quote, self.text, self.spans = quote, text, spans
        self.aligned = sorted(spans)
        self.breaks = [i for i in self.aligned if "\n" in text[spans[i].start].raw and i < len(quote) - 1]
        self.shown = {j for i, span in spans.items() if len(span) == 1 or quote[i].mark for j in span}
        markers = ((quote[i].raw, text[spans[i].start].raw) for i in self.aligned if is_marker(quote[i]))
        self.bullets = dict(pair for pair in markers if set(pair) <= set("-+*"))
        self.deleted: set[int] = set()
        self.inserts: dict[int, str] = {}

    def changes(self, hunks: list[Hunk]) -> list[Change]:
        seams = Seams(self.quote, self.text, self.spans)
        hunks = seams.fitted(hunks)
        covered = [self._covered(hunk) for hunk in hunks]
        for j in chain(*covered):
            if not (mark := self._unseen(j)) or mark.kind == "escape":
                self.deleted.add(j)
        inserts = self._as_written([self._indented(self._bulleted(hunk)) for hunk in hunks], hunks)
        for hunk, span, insert in zip(hunks, covered, inserts, strict=True):
            self.deleted.update(seams.leftovers(hunk, self._apply(hunk, span, insert)))
        if seams.splits_a_pair(self.deleted) or self._renames_reference() or self._wraps_heading(hunks):
            raise HiddenStructureError
        return changes_of(self.text, self._region(), self.deleted, self.inserts)

    def _apply(self, hunk: Hunk, span: range, insert: str) -> range:
        """Gives the atoms that were replaced: none, at the place of an insertion."""
        if span:
            self._replace(span, self._with_edges(hunk, span, insert))
            return span
        if any(map(is_marker, self.quote[hunk.start : hunk.end])):
            # The marker that is to change is not in the text, as with an underlined heading.
            raise HiddenStructureError
        if not self._repeats_markup(gap := self._gap(hunk.start, insert), insert):
            self._insert(gap, insert)
        return range(gap, gap)

    def _renames_reference(self) -> bool:
        """Whether a link's text changes that is also its label, as in `[text]` and `[text][]`."""
        for mark in filter(None, map(self._unseen, self._region())):
            if mark.kind == "link" and mark.text in ("]", "][]") and mark.partner:
                inside = range(mark.partner.last + 1, mark.first)
                is_added_to = any(self.inserts.get(j) for j in range(inside.start, inside.stop + 1))
                is_cut = not self.deleted.isdisjoint(inside) and not self._is_emptied(inside[0], inside[-1])
                if is_added_to or is_cut:
                    return True
        return False

    def _wraps_heading(self, hunks: list[Hunk]) -> bool:
        """Whether words become a heading that are one line in the quote and several in the text."""
        is_heading, position = False, 0
        for hunk in [*hunks, Hunk(len(self.quote), len(self.quote), "")]:
            for i in range(position, hunk.start):
                is_heading = is_heading and "\n" not in self.quote[i].raw
                if is_heading and i in self.spans and "\n" in self.text[self.spans[i].start].raw:
                    return True
            _, line_break, line = (self._line_start(hunk) + hunk.insert).rpartition("\n")
            is_heading, position = bool(HEADING.match(line)) if line_break else is_heading, hunk.end
        return False

    def _line_start(self, hunk: Hunk) -> str:
        """A line break if the hunk starts a line of the quote."""
        return "\n" if hunk.start == 0 or "\n" in self.quote[hunk.start - 1].raw else ""

    def _unseen(self, j: int) -> Mark | None:
        """The mark at `j`, if the quote left it out."""
        return self.text[j].mark if 0 <= j < len(self.text) and j not in self.shown else None

    def _covered(self, hunk: Hunk) -> range:
        spans = [self.spans[i] for i in range(hunk.start, hunk.end) if i in self.spans]
        if not spans:
            return range(0)
        before = self._unseen(spans[0].start - 1)
        return range(spans[0].start - bool(before and before.kind == "escape"), spans[-1].stop)

    def _replace(self, span: range, insert: str) -> None:
        is_cut = any((mark := self._unseen(j)) and mark.kind in ("block", "aside") for j in span)
        if is_cut or self._joins_blocks(span, insert):
            raise HiddenStructureError
        self._insert(self._host(span), insert)

    def _joins_blocks(self, span: range, insert: str) -> bool:
        """Whether a line break goes that sets apart a heading, item or row that the quote did not mark."""
        if not any("\n" in self.text[j].raw for j in span):
            return False
        lead = (self.text[span.start - 1].raw if span.start else "\n") + insert
        before = None if "\n" in lead else self._unseen(span.start - 2)
        after = None if lead.rstrip(" \t>").endswith("\n") else self._unseen(span.stop)
        is_followed = insert or (span.stop < len(self.text) and "\n" not in self.text[span.stop].raw)
        ending = self._unseen(span.start - 1) if is_followed and not insert.startswith("\n") else None
        return any(mark and mark.kind == "block" for mark in (before, ending, after))

    def _insert(self, j: int, insert: str) -> None:
        self.inserts[j] = self.inserts.get(j, "") + insert

    def _host(self, span: range) -> int:
        """New text takes the markup of most of what it replaces, or else as little as it can."""
        runs, depth = [], 0
        for mark, group in groupby(span, self._unseen):
            atoms = list(group)
            if not mark:
                runs.append((sum(len(self.text[j].raw) for j in atoms), depth, atoms[0]))
            elif mark.kind != "escape":
                depth += mark.opens - mark.closes
        longest = max(runs, key=lambda run: (run[0], -run[1]))
        is_most = 2 * longest[0] > sum(run[0] for run in runs)
        return (longest if is_most else min(runs, key=lambda run: run[1]))[2]

    def _gap(self, i: int, insert: str) -> int:
        """Where text goes that is added before the quote's atom `i`: outside the markup on either side."""
        index = bisect_left(self.aligned, i)
        # Inside a code span, other marks would show.
        is_code = insert == "`"
        leads = self.quote[i - 1].kind == "space" or LEADING_WORDS.fullmatch(insert)
        if index == 0 or (index < len(self.aligned) and leads):
            j = self.spans[self.aligned[index]].start
            while (mark := self._unseen(j - 1)) and mark.opens and not is_code:
                j = mark.first
        else:
            j = self.spans[self.aligned[index - 1]].stop
            while (mark := self._unseen(j)) and mark.closes and not is_code:
                if mark.kind == "code" and MORE_CODE.match(insert):
                    break
                j = mark.last + 1
        return j

    def _repeats_markup(self, gap: int, insert: str) -> bool:
        return any((mark := self._unseen(j)) and mark.text == insert for j in (gap - 1, gap))

    def _bulleted(self, hunk: Hunk) -> Hunk:
        """New items take the text's bullet, since another would start another list."""
        lead = self._line_start(hunk)
        insert = BULLET.sub(lambda new: new[1] + self.bullets.get(new[2], new[2]), lead + hunk.insert)
        return hunk._replace(insert=insert[len(lead) :])

    def _indented(self, hunk: Hunk) -> str:
        if "\n" not in hunk.insert or not self.breaks:
            return hunk.insert
        i = self.breaks[max(0, bisect_left(self.breaks, max(hunk.end, hunk.start + 1)) - 1)]
        quoted = "\n" + self.quote[i].raw if i == 0 else self.quote[i].raw
        return reindented(hunk.insert, quoted, self.text[self.spans[i].start].raw)

    def _with_edges(self, hunk: Hunk, span: range, insert: str) -> str:
        """A space at either end of the quote stands for no more line breaks than it has."""
        first, last = self.text[span.start], self.text[span[-1]]
        if hunk.start == 0 and 0 in self.spans and first.kind == "space":
            insert = beyond_start(self.quote[0].raw, first.raw) + insert
        if hunk.end == len(self.quote) and hunk.end - 1 in self.spans and last.kind == "space":
            insert += beyond_end(self.quote[-1].raw, last.raw)
        return insert

    def _as_written(self, inserts: list[str], hunks: list[Hunk]) -> list[str]:
        """Words that the agent only moved take their markup and their spelling along."""
        removed = [i for hunk in hunks for i in range(hunk.start, hunk.end) if i in self.spans]
        phrases = [
            *self._marked_phrases(removed),
            *clauses(self.quote, self.text, self.spans, hunks),
            *respellings((self.quote[i], self.text[self.spans[i].start]) for i in removed),
        ]
        inserts, moved = with_phrases(inserts, phrases)
        self.deleted.update(j for phrase in moved for j in phrase.atoms)
        return inserts

    def _marked_phrases(self, removed: list[int]) -> Iterator[Phrase]:
        """The links, code spans and emphases whose markup the quote left out and whose words it removes."""
        starts = [self.spans[i].start for i in removed]
        for j in starts:
            outer = self._unseen(j - 1)
            while (
                outer and outer.opens and outer.partner and self._is_emptied(outer.first, outer.partner.last)
            ):
                whole = range(outer.first, outer.partner.last + 1)
                quoted = removed[bisect_left(starts, j) : bisect_left(starts, whole.stop)]
                written = spelled(self.text[whole.start : whole.stop])
                yield Phrase(spelled(self.quote[quoted[0] : quoted[-1] + 1]), written, whole)
                outer = self._unseen(outer.first - 1)

    def _is_emptied(self, first: int, last: int) -> bool:
        return all(j in self.deleted or self._unseen(j) for j in range(first, last + 1))

    def _region(self) -> range:
        """The match, with the marks and spaces around it that tidying may touch."""
        first, last = self.spans[self.aligned[0]][0], self.spans[self.aligned[-1]][-1]
        for _ in range(TIDIED_NEIGHBOURS):
            if first > 0:
                first = mark.first if (mark := self.text[first - 1].mark) else first - 1
            if last + 1 < len(self.text):
                last = mark.last if (mark := self.text[last + 1].mark) else last + 1
        return range(first, last + 1)
