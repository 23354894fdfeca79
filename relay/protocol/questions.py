"""What a tab asks the relay in the course of a call, so that matching policy is written once, in Python."""

from typing import ClassVar

from .base import Model


class Question(Model):
    Answer: ClassVar[type[Model]]


class NearNames(Question):
    """Which of these names is the nearest to the one asked for?"""

    wanted: str
    names: list[str]

    class Answer(Model):
        indexes: list[int]
        """Nearest first"""


QUESTIONS: dict[str, type[Question]] = {"near_names": NearNames}
