"""A conversation's reply, as it streams."""

from .run import Run

MAX_REPLY_CHARACTERS = 200_000
# Stands in for the reply of one that edits and says nothing.
EDITED = "I have edited the text."


class Reply:
    """What the model says over all its turns, a paragraph for each."""

    def __init__(self, run: Run) -> None:
        self._run, self._pieces = run, list[str]()
        self._is_in_paragraph = False

    @property
    def text(self) -> str:
        return "".join(self._pieces).strip()

    def add(self, text: str) -> None:
        if not self._is_in_paragraph:
            if not (text := text.lstrip()):
                return
            text, self._is_in_paragraph = f"\n\n{text}" if self._pieces else text, True
        self._pieces.append(text)
        self._run.stream(text)

    def end_paragraph(self) -> None:
        self._is_in_paragraph = False
