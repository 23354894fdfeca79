"""Line breaks, where the quote and the text indent or wrap differently."""

import re

LINE_START = re.compile(r"\n([ \t>]*)(?=(\n|[-+*] |\d+[.)] |))")


def reindented(insert: str, quoted: str, written: str) -> str:
    """New lines, prefixed as the text's are, going by one line break as quoted and as written."""
    theirs = written.rpartition("\n")[2]
    ours = quoted.rpartition("\n")[2] if "\n" in quoted else None

    def line_start(found: re.Match[str]) -> str:
        own, opening = found[1], found[2]
        if ours is not None:
            prefix = theirs + own[len(ours) :] if own.startswith(ours) else _outdented(theirs, ours, own)
        elif own or (">" not in theirs and (opening or "\n\n" in insert)):
            # The quote was unwrapped, so the agent's own prefix, item or paragraph is meant as written.
            prefix = own
        else:
            prefix = theirs
        return "\n" + (prefix.rstrip() if opening == "\n" else prefix)

    return insert if ours == theirs else LINE_START.sub(line_start, insert)


def _outdented(theirs: str, ours: str, own: str) -> str:
    return theirs[: max(0, len(theirs) - len(ours) + len(own))] if ours.startswith(own) else own


def beyond_start(quoted: str, written: str) -> str:
    """The part of the text's space that lies before the space with which a quote starts."""
    lines, breaks = written.split("\n"), quoted.count("\n")
    return "\n".join(lines[:-breaks]) if breaks else written[: written.rfind("\n") + 1]


def beyond_end(quoted: str, written: str) -> str:
    """The part of the text's space that lies after the space with which a quote ends."""
    if "\n" not in quoted:
        return written if "\n" in written else ""
    return "\n".join(written.split("\n")[quoted.count("\n") :]).removeprefix(quoted.rpartition("\n")[2])
