"""Finds a quick action's new text in a reply, without what models put around it.

A wrapper is taken off only if the passage has none like it, and the writer asked for none.
"""

import re

from .prompts import surroundings
from .protocol import Passage, Rewrite

THINKING = re.compile(r"\A\s*<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL)
# Some servers write the opening tag into the prompt.
UNOPENED_THINKING = re.compile(r"\A.*?</think>", re.DOTALL)
TAGS = re.compile(r"</?(?:passage|text)>")
PARAGRAPH = re.compile(r"<p>([^<]*)</p>")
FENCE = re.compile(r"`{3,}|~{3,}")
# What follows the closing fence is the model's comment.
FENCED = re.compile(
    r"(`{3,}|~{3,})(?:markdown|md|text|plaintext)?[ \t]*\n(.*?)^\1$", re.DOTALL | re.MULTILINE
)
PREAMBLE = re.compile(
    r"\**(?:(?:sure|certainly|of course|okay|ok|absolutely)\b[^\n:]{0,40}?[,.!]\s*)?"
    r"(?:here(?:['’]s| is| are| you go)\b[^\n:]{0,120}"
    r"|(?:the |a )?(?:\w+ ){0,2}(?:passage|text|version|translation|sentence|paragraph)(?: is| reads)?)"
    r":\**[ \t]*(?:\n|\Z|(?=[\"“]))",
    re.IGNORECASE,
)
QUOTES = ['""', "“”", "„“", "«»", "»«", "''", "‘’", "「」"]
OPENING_QUOTES = tuple(pair[0] for pair in QUOTES)
# Scripts that put no spaces between words or sentences.
UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
HEADING = re.compile(r"#{1,6} ")


def new_text(reply: str, task: Rewrite) -> str:
    """With the white space that it needs in the document. Empty if the reply has no text."""
    passage, original = task.passage, task.passage.text.strip()
    text = reply if original.startswith("<think") else THINKING.sub("", reply)
    if "</think>" not in original:
        text = UNOPENED_THINKING.sub("", text)
    asked = task.instruction.lower()
    text = _without_preamble(text.strip(), original).strip()
    if not re.search("code|fence|html", asked):
        text = _without_paragraph(_without_fence(text, original).strip(), original)
    text = _without_tags(text, original).strip()
    if task.continues:  # Its quotation marks may be speech.
        return _following(text, passage, starts_paragraph=reply.startswith("\n\n"))
    if not re.search("quot|dialog|speech", asked):
        text = _without_quotes(text, original).strip()
    if not (text := _without_surroundings(text, passage)):
        return ""
    before, _, after = passage.text.partition(original) if original else ("", "", "")
    return before + text + after


def _without_preamble(text: str, original: str) -> str:
    first_line = original.partition("\n")[0].lower()
    found = PREAMBLE.match(text)
    if not found or re.search("[:：]", first_line) or first_line.split()[:2] == text.lower().split()[:2]:
        return text
    return text[found.end() :]


def _without_fence(text: str, original: str) -> str:
    found = FENCED.match(text)
    return found[2] if found and found[1] not in FENCE.findall(original) else text


def _without_paragraph(text: str, original: str) -> str:
    found = PARAGRAPH.fullmatch(text)
    return found[1] if found and "<" not in original else text


def _without_tags(text: str, original: str) -> str:
    """The prompt's own, which models copy."""
    return text if TAGS.search(original) else TAGS.sub("", text)


def _without_quotes(text: str, original: str) -> str:
    is_one_quotation = len(text) > 1 and text[0] + text[-1] in QUOTES and text[-1] not in text[1:-1]
    return text[1:-1] if is_one_quotation and not original.lstrip("*_> ").startswith(OPENING_QUOTES) else text


def _without_surroundings(text: str, passage: Passage) -> str:
    """Given part of a sentence, models tend to give back a whole one."""
    original = passage.text.strip()
    before, after = surroundings(passage)
    text = _without_echo(text, before, original)
    # Read backwards, an echo of what follows is the same thing.
    text = _without_echo(text[::-1], after[::-1], original[::-1])[::-1]
    goes_on = after.lstrip()[:1].islower() or after.startswith(tuple(",.;:!?"))
    return text.removesuffix(".") if goes_on and not original.endswith(".") else text


def _without_echo(text: str, before: str, original: str) -> str:
    """Takes from its start the words that `before` ends with."""
    for word in re.finditer(r"\S+", before):
        echo = before[word.start() :].rstrip()
        is_new = any(map(str.isalnum, echo)) and not original.lower().startswith(echo.lower())
        if is_new and text.startswith(f"{echo} "):
            return text.removeprefix(echo).lstrip()
    return text


def _following(text: str, passage: Passage, starts_paragraph: bool) -> str:
    written = passage.before + passage.text
    last_line = written.strip().rpartition("\n")[2]
    # Models often begin by repeating what they are to continue.
    for repeated in filter(None, (written.strip(), passage.text.strip(), last_line)):
        rest = text.removeprefix(repeated)
        if rest != text and not rest[:1].isalnum():
            starts_paragraph, text = rest.lstrip(" ").startswith("\n"), rest.lstrip()
            break
    if not (text and written) or written[-1].isspace():
        return text
    if starts_paragraph or HEADING.match(last_line) or HEADING.match(text):
        return f"\n\n{text}"
    return text if text[0] in ",.;:!?)" or UNSPACED.match(written[-1]) else f" {text}"
