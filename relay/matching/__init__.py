"""Loose quotes and near names. Pure functions."""

from relay.protocol.base import Model
from relay.protocol.questions import NearNames, Question

from .names import nearest_names

QUICK_NAMES = 100


def answer(question: Question) -> Model:
    assert isinstance(question, NearNames)
    return NearNames.Answer(indexes=nearest_names(question.wanted, question.names))


def is_slow(question: Question) -> bool:
    """Whether answering may take more than a millisecond or two, and so belongs on a thread."""
    assert isinstance(question, NearNames)
    return len(question.names) > QUICK_NAMES
