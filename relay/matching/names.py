"""The names nearest to one that was not found."""

import heapq

from rapidfuzz import fuzz, utils

SUGGESTIONS = 5
COMPARED_CHARACTERS = 200


def _likeness(wanted: str, name: str) -> tuple[float, float]:
    """A name that contains the wanted one scores high; among those, the one with least else in it."""
    return fuzz.WRatio(wanted, name), fuzz.ratio(wanted, name)


def _plain(name: str) -> str:
    return utils.default_process(name[:COMPARED_CHARACTERS])


def nearest_names(wanted: str, names: list[str]) -> list[int]:
    """Indexes into `names`, nearest first."""
    wanted = _plain(wanted)
    # One short call for each name, because `process.extract` would hold the GIL for the whole list.
    scores = [_likeness(wanted, _plain(name)) for name in names]
    return heapq.nlargest(SUGGESTIONS, range(len(names)), key=scores.__getitem__)
