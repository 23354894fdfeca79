"""No keystroke is lost or displaced, whatever an agent and the page do meanwhile."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.menus import open_panel
from tests.support.texts import BOOK

# Letters that are not on the keyboard arrive with no key event, as from an input method.
SENTENCE = "The *quick* fox, шустраялисица, 日本の素早い狐が跳ぶ, jumps over `lazy` dogs."
KEEP_SCROLLING = """() => {
    let turn = 0;
    const panes = document.querySelectorAll(".cm-scroller, .preview-pane");
    setInterval(() => panes[turn % 2].scrollBy(0, [90, -2500, -90, 2500][turn++ % 4]), 37);
}"""


class Place:
    """A paragraph for the writer, with words for the agent above, below and either side of the cursor."""

    def __init__(self, number):
        self.words = [f"{side}{number}x" for side in ("above", "left", "right", "below")]
        self.cursor = f"cursor{number}x"
        above, left, right, below = self.words
        self.text = f"{above} ends.\n\n{left} then {self.cursor}, {right} ends.\n\n{below} ends.\n\n"


def edit_until(stop, agent, words):
    edits = []
    for count, word in enumerate(itertools.cycle(words)):
        if stop.is_set() and count >= len(words):
            return edits
        grown = f"New {count}.\n\n{word}" if word.startswith("above") else f"{word} more{count}"
        agent.call("replace_text", search=word, replace=grown)
        edits.append((word, grown))


def beside_agent(tab, agent, text, cursor, words, write):
    """Runs `write` after `cursor` while the agent edits `words`, and gives what `text` should have become."""
    tab.press("Control+f")
    tab.type(cursor)
    tab.press("Enter", "Escape", "ArrowRight")
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        edits = pool.submit(edit_until, stop, agent, words)
        try:
            written = write(tab)
        finally:
            stop.set()
    for word, grown in edits.result():
        text = text.replace(word, grown)
    return text.replace(cursor, cursor + written)


def type_fast(tab):
    tab.type(f" {SENTENCE}zz", delay=5)
    tab.press("Backspace", "ArrowLeft", "Delete", "Enter")
    tab.type("on")
    return f" {SENTENCE}\non"


def compose(tab):
    devtools = tab.page.context.new_cdp_session(tab.page)
    for _ in range(12):
        for end, text in enumerate(["に", "にほ", "にほん"], 1):
            devtools.send(
                "Input.imeSetComposition", {"text": text, "selectionStart": end, "selectionEnd": end}
            )
        devtools.send("Input.insertText", {"text": "日本"})
    return "日本" * 12


def test_fast_typing_beside_a_busy_agent_gives_exactly_both_texts(tab, agent):
    places = {"## Part 2\n": Place(1), "## Part 150\n": Place(2), "## Part 299\n": Place(3)}
    text = BOOK
    for heading, place in places.items():
        text = text.replace(heading, place.text + heading)
    tab.open(text)
    before = [
        lambda: None,
        lambda: open_panel(tab.page, "Changes"),
        lambda: tab.page.evaluate(KEEP_SCROLLING),
    ]
    for prepare, place in zip(before, places.values(), strict=True):
        prepare()
        text = beside_agent(tab, agent, text, place.cursor, place.words, type_fast)
        # An edit of the cursor's own line would wait for the composition, and hold up the others.
        text = beside_agent(tab, agent, text, place.cursor, place.words[::3], compose)
        assert agent.text() == text
    tab.reload()
    assert tab.save().decode() == text
