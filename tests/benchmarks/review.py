"""What many undecided changes cost, in the page's CPU time.

Keystrokes in a marked paragraph take turns with the same text with every change kept. The aim is at most 1.2
times that cost.
"""

import re
from functools import partial
from statistics import median

from tests.support.menus import choose

from .documents import VOCABULARY
from .session import ACCEPT_ALL, WHOLE_TEXT

TURNS = 5
TYPED = " goes on here"
MODES = {"none": "Agents edit", "edits": "Agents edit", "suggestions": "Agents suggest"}
# Each of the words before this one is in the text too often for one call.
FIRST_WORD = 60


def leave_changes(agent, count):
    """Replaces one common word after another, throughout. Gives the number of changes."""
    for word in VOCABULARY[FIRST_WORD:]:
        if (total := agent.call("list_changes")["total"]) >= count:
            return total
        agent.call("replace_text", search=word, replace="afresh", options={"all": True})
    raise SystemExit(f"This document has room for only {total} changes. Choose a larger size.")


def keystroke_ms(tab, meter):
    """Types a few words and deletes them, twice: at first the decision before is still being stored."""
    for _ in range(2):
        cost = meter.cost_ms(lambda: (tab.type(TYPED, delay=80), tab.page.wait_for_timeout(400)))
        for _ in TYPED:
            tab.press("Backspace")
    return cost / len(TYPED)


def typing(tab, meter):
    """In turns with the same text and every change kept, since other work may share the machine."""
    tab.go_to_end_of(3)
    turns = []
    for _ in range(TURNS):
        marked = keystroke_ms(tab, meter)
        choose(tab.page, "Agents", "Keep all changes")
        turns.append((marked, keystroke_ms(tab, meter)))
        while not tab.page.locator(".review-position").count():
            tab.press("Control+z")
            meter.busy_ms()
    return {
        "keystroke, page busy": median(marked for marked, _ in turns),
        "keystroke, all kept": median(kept for _, kept in turns),
        "keystroke, % of all kept": 100 * median(marked / kept for marked, kept in turns),
    }


def column(session, count):
    tab, meter, agent = session.tab, session.meter, session.agent
    figures = session.figures = {"undecided changes": leave_changes(agent, count)}
    session.quote_from(agent.call("read_document", **WHOLE_TEXT)["content"])
    figures["reload, page busy"] = meter.load_ms(tab.reload)
    session.measure("replace_text", "replace_text", session.rewording, edits=True)
    for label, key in [("Keep", "F9"), ("Revert", "Shift+F9")]:
        figures[f"{label}, page busy"] = median(meter.cost_ms(partial(tab.press, key)) for _ in range(3))
    if count:
        figures |= typing(tab, meter)
    revert_all = tab.page.locator(".review-bar button", has_text="Revert all")
    figures["Revert all, page busy"] = meter.cost_ms(revert_all.element_handle().click)
    return figures


def rewrite(session):
    """A new word in every paragraph of the document, with the question that the writer accepts."""
    session.read_in_pages("read_document")
    text = session.agent.call("read_document", **WHOLE_TEXT)["content"]
    content = re.sub(r"^([A-Z][a-z]*) [a-z]+", r"\1 anew", text, flags=re.MULTILINE)
    session.tab.page.evaluate(ACCEPT_ALL)
    busy = session.meter.cost_ms(lambda: session.agent.call("write_document", content=content))
    changes = session.agent.call("list_changes")["total"]
    return {"write_document, page busy": busy, "the changes that it leaves": changes}


def measure_review(session, count):
    """A column of figures for each condition."""
    columns = {}
    for name, mode in MODES.items():
        choose(session.tab.page, "Agents", mode)
        columns[name] = column(session, 0 if name == "none" else count)
    choose(session.tab.page, "Agents", MODES["none"])
    columns["none"] |= rewrite(session)
    return columns
