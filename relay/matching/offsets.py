"""A tab counts UTF-16 units, and Python code points."""

import re
from bisect import bisect_left

ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Offsets:
    def __init__(self, text: str) -> None:
        self._points = [found.start() for found in ASTRAL.finditer(text)]
        self._units = [point + earlier for earlier, point in enumerate(self._points)]

    def to_points(self, units: int) -> int:
        return units - bisect_left(self._units, units)

    def to_units(self, points: int) -> int:
        return points + bisect_left(self._points, points)
