"""Finds a quick action's new text in a reply, without what models put around it.

A wrapper is taken off only if the passage has none like it.
"""

import re

from .protocol import Passage, Rewrite

THINKING = re.compile(r"\A(?:.*</(think|thinking)>|\s*<(think|thinking)>.*)", re.DOTALL)
TAGS = re.compile(r"</?(?:passage|text)>")
FENCED = re.compile(r"(`{3,}|~{3,})[\w-]*[ \t]*\n(.*?)\n?\1", re.DOTALL)
PREAMBLE = re.compile(
    r"(?:(?:sure|certainly|of course|okay|ok|absolutely)\b[^\n:]{0,40}?[,.!]\s*)?"
    r"(?:here(?:['’]s| is| are)\b[^\n:]{0,120}"
    r"|(?:the |a )?(?:\w+ ){0,2}(?:passage|text|version|translation|sentence|paragraph)(?: is| reads)?)"
    r":\**[ \t]*\n+",
    re.IGNORECASE,
)
QUOTES = ['""', "“”", "„“", "«»", "''", "‘’", "「」"]
OPENING_QUOTES = tuple(pair[0] for pair in QUOTES)
# Scripts that put no spaces between words or sentences.
UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def new_text(reply: str, task: Rewrite) -> str:
    """With the white space that it needs in the document. Empty if the reply has no text."""
    passage = task.passage
    original = passage.text.strip()
    text = reply
    if not THINKING.match(original) and "<think" not in original:
        text = THINKING.sub("", text)
    starts_paragraph = text.startswith("\n\n") and text == reply
    text = text.strip()
    for unwrap in (_without_preamble, _without_fence, _without_tags, _without_quotes):
        text = unwrap(text, original).strip()
    if task.continues:
        return _following(text, passage, starts_paragraph)
    if not text:
        return ""
    before, _, after = passage.text.partition(original) if original else ("", "", "")
    return before + text + after


def _without_preamble(text: str, original: str) -> str:
    found = PREAMBLE.match(text.lstrip("*"))
    if not found or original.partition("\n")[0].rstrip("* \r").endswith((":", "：")):
        return text
    return found.string[found.end() :]


def _without_fence(text: str, original: str) -> str:
    found = FENCED.fullmatch(text)
    if not found or original.startswith(("```", "~~~")):
        return text
    return found[2]


def _without_tags(text: str, original: str) -> str:
    """The prompt's own, which models copy."""
    return text if TAGS.search(original) else TAGS.sub("", text)


def _without_quotes(text: str, original: str) -> str:
    if original.startswith(OPENING_QUOTES):
        return text
    for opening, closing in QUOTES:
        inner = text[1:-1]
        if len(text) > 1 and text[0] == opening and text[-1] == closing and closing not in inner:
            return inner
    return text


def _following(text: str, passage: Passage, starts_paragraph: bool) -> str:
    """Models often begin by repeating what they are to continue."""
    written = passage.before + passage.text
    for repeated in (written.strip(), passage.text.strip(), written.strip().rpartition("\n")[2]):
        if repeated and text.startswith(repeated):
            text = text.removeprefix(repeated)
            starts_paragraph, text = text.lstrip(" ").startswith("\n"), text.lstrip()
            break
    if not (text and written) or written[-1].isspace():
        return text
    if starts_paragraph:
        return f"\n\n{text}"
    return text if text[0] in ",.;:!?)" or UNSPACED.match(written[-1]) else f" {text}"
