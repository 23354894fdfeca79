import pytest

from assistant.protocol import Rewrite
from assistant.unwrapping import new_text
from tests.support.assistant import rewrite


def found(reply, *arguments, **fields):
    return new_text(reply, Rewrite(**rewrite(*arguments, **fields)))


@pytest.mark.parametrize(
    "reply",
    [
        "\n The rain.\n",
        '"The rain."',
        "“The rain.”",
        "```\nThe rain.\n```",
        "```markdown\nThe rain.\n```",
        "<passage>\nThe rain.\n</passage>",
        "<p>The rain.</p>",
        "Here is the corrected passage:\n\nThe rain.",
        'Sure! Here\'s a shorter version:\n\n"The rain."',
        "**Corrected text:**\nThe rain.",
        'The corrected sentence is: "The rain."',
        "Here you go:\n```md\nThe rain.\n```\n\nI fixed one typo.",
        "<think>\nA typo.\n</think>\n\nThe rain.",
        "A typo.\n</think>\n\nThe rain.",
    ],
)
def test_wrappers_come_off_and_the_passages_white_space_stays(reply):
    assert found(reply, "  Teh rain.\n") == "  The rain.\n"


@pytest.mark.parametrize(
    ("passage", "reply"),
    [
        ('"Teh rain."', '"The rain."'),
        ('"Teh rain."', "«La pluie.»"),
        ("»Der Regen.«", '"The rain."'),
        ('*"Teh rain."*', '"The rain."'),
        ('He said "go" and "stay"', '"Go" and "stay"'),
        ("```py\npirnt(1)\n```", "```py\nprint(1)\n```"),
        ("Run:\n```\nls\n```\nor\n```\ndri\n```", "```\nls\n```\nor\n```\ndir\n```"),
        ("Run this:\n\n```sh\nls -a -l\n```", "```sh\nls -al\n```"),
        ("Hier ist die Liste:\n\n- eins", "Here is the list:\n\n- one"),
        ("Here is teh list\n\n- one", "Here is the list:\n\n- one"),
        ("Here is teh rule: wait.", "Here is the rule: wait."),
        ("We need eggs and milk.", "Shopping list:\n\n- eggs\n- milk"),
        ("<think>Teh tag</think> stays", "<think>The tag</think> stays"),
        ("Close it wiht </think>.", "Close it with </think>."),
        ("<p>Teh rain.</p>", "<p>The rain.</p>"),
        ("<svg><text>Teh</text></svg>", "<svg><text>The</text></svg>"),
    ],
)
def test_what_the_passage_really_has_stays(passage, reply):
    assert found(reply, passage) == reply


def test_a_wrapper_comes_off_a_passage_that_has_its_own():
    assert found("````markdown\n```py\nprint(1)\n```\n````", "```py\npirnt(1)\n```") == "```py\nprint(1)\n```"
    assert found("<think>Hm.</think>Write <think>.", "Wirte <think>.") == "Write <think>."


def test_a_wrapper_that_the_writer_asked_for_stays():
    assert found("“Rain.”", "Rain.", "Put it in quotes") == "“Rain.”"
    assert found("```\nls\n```", "ls", "Make this a code block") == "```\nls\n```"


@pytest.mark.parametrize(
    ("before", "passage", "after", "reply", "new"),
    [
        ("Then we ", "got teh mail", " from the bank.", "Then we got the mail.", "got the mail"),
        ("Then we ", "got teh mail", " from the bank.", "we got the mail from the bank.", "got the mail"),
        ("It rained. ", "We lfet.", " It was late.", "It rained. We left. It was late.", "We left."),
        ("We ", "lfet", ". It was late.", "left.", "left"),
        ("It was very ", "very lnog", "", "very long.", "very long."),
        ("It is a ", "lot", "", "amount", "amount"),
        ("", "Ask Dr.", " who knows.", "See Dr.", "See Dr."),
    ],
)
def test_the_text_around_the_passage_is_not_doubled(before, passage, after, reply, new):
    assert found(reply, passage, before=before, after=after) == new


@pytest.mark.parametrize("reply", [" \n", '""', "```\n```", "<think>It never ends", "Here is the new text:"])
def test_a_reply_with_only_wrappers_is_empty(reply):
    assert found(reply, " Rain ") == ""


@pytest.mark.parametrize(
    ("before", "passage", "reply", "added"),
    [
        ("", "It rained.", "We left.", " We left."),
        ("It rained. ", "", " We left.", "We left."),
        ("It rained", "", ", so we left.", ", so we left."),
        ("", "It rained.", "It rained. We left.", " We left."),
        ("# Day\n\nIt rained.", "", "It rained.\n\nWe left.", "\n\nWe left."),
        ("# Day", "", "We left.", "\n\nWe left."),
        ("It rained. She said,", "", "“Go home.”", " “Go home.”"),
        ("I", "", "Imagine so.", " Imagine so."),
        ("下雨了。", "", "我们走了。", "我们走了。"),
        ("", "It rained.", "It rained.", ""),
    ],
)
def test_a_continuation_joins_what_is_written(before, passage, reply, added):
    assert found(reply, passage, before=before, continues=True) == added
