"""What a model or an agent is told. Django is not imported."""

from relay.mcp import guidance

from .protocol import Conversation, Passage, Rewrite, Start

# Small models lose the passage in more than this, or rewrite its surroundings too.
SURROUNDING_CHARACTERS = 300

REPLYING = """\
You are the assistant in the writer's editor. When they ask for a change, make it with the tools, and change \
no more than they asked for. When they only ask a question, change nothing. Your last message is your reply \
to them: keep it short, in their language, and don't repeat text that you wrote into the document. Don't \
announce your steps, which they can see."""

WITHOUT_TOOLS = f"""\
You are the assistant in a writer's Markdown editor. Answer briefly, in their language, from the text that \
you are given. You can't change the document, so never say that you did: give any new wording in your reply. \
{guidance.MATERIAL}"""

REWRITING = """\
You edit passages of Markdown. Reply with the new passage only: no introduction, no explanation, and no \
quotation marks around it. Keep its Markdown, and its language unless you are told to translate."""

CONTINUING = """\
You continue a writer's text in their language and voice. Reply only with the words that come next: no \
introduction, no explanation, and nothing that is already written."""


def conversation_instructions(start: Start, task: Conversation) -> str:
    where = f"The writer has “{start.document}” open, and a call that names no document goes to it."
    if task.about == "project":
        where += " They are asking about their whole project."
    parts = [guidance.SHARING, guidance.READING, guidance.EDITING, guidance.FOLDERS, guidance.ERRORS]
    return with_style_notes("\n\n".join([REPLYING, *parts, guidance.MATERIAL, where]), start)


def rewrite_instructions(start: Start, task: Rewrite) -> str:
    return with_style_notes(CONTINUING if task.continues else REWRITING, start)


def with_style_notes(instructions: str, start: Start) -> str:
    if not (notes := (start.style_notes or "").strip()):
        return instructions
    return f"{instructions}\n\nFollow the writer's style notes in what you write:\n{tagged('style', notes)}"


def last_request(task: Conversation) -> str:
    """The turn to answer, with its passage as that now reads."""
    if not (passage := task.passage):
        return task.turns[-1].text
    place = tagged("document", f"{passage.before}<passage>{passage.text}</passage>{passage.after}")
    about = "This is about the marked passage. The marks are not in the document."
    return f"{about}\n{place}\n\n{task.turns[-1].text}"


def rewrite_request(task: Rewrite) -> str:
    passage = task.passage
    if task.continues:
        return f"{tagged('text', passage.before + passage.text)}\n\n{task.instruction}"
    return f"{_gap(passage)}{task.instruction}\n\n{tagged('passage', passage.text.strip())}"


def tagged(name: str, text: str) -> str:
    return f"<{name}>\n{text}\n</{name}>"


def surroundings(passage: Passage) -> tuple[str, str]:
    """The rest of its first and last lines, which the new words have to fit."""
    before = "" if passage.text.startswith("\n") else passage.before.rpartition("\n")[2]
    after = "" if passage.text.endswith("\n") else passage.after.partition("\n")[0]
    return before[-SURROUNDING_CHARACTERS:], after[:SURROUNDING_CHARACTERS]


def _gap(passage: Passage) -> str:
    before, after = surroundings(passage)
    if not any(character.isalpha() for character in before + after):
        return ""
    return f"The passage fills the gap in this text, which stays as it is: {before}[…]{after}\n\n"
