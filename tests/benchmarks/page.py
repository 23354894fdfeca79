"""Typing and scrolling in each layout, beside bare CodeMirror, taking turns.

Each figure is the median of five turns, in CPU time. Runs differ by about a tenth.
"""

from collections import defaultdict
from statistics import median

from .bare import open_bare

ROUNDS = 5
LAYOUTS = {"source": "Control+Alt+1", "split": "Control+Alt+2", "page": "Control+Alt+4"}
FRAMES, PIXELS_A_FRAME = 300, 50
TABLE_ROWS = 2000
VIEW = "document.querySelector('.cm-content').cmTile.view"
# Puts a long table at the top, and the cursor in a cell half way down it.
ADD_TABLE = f"""([insert, anchor]) => {VIEW}.dispatch(
    {{changes: {{from: 0, insert}}, selection: {{anchor}}, scrollIntoView: true}})"""
# Gives how many frames at 60 a second were missed.
SCROLL = """async ([frames, pixels]) => {
    const scroller = document.querySelector(".cm-scroller");
    const frame = () => new Promise(requestAnimationFrame);
    let [dropped, last] = [0, await frame()];
    for (let count = 0; count < frames; count++) {
        scroller.scrollTop += pixels;
        const now = await frame();
        dropped += Math.max(0, Math.round((now - last) * 0.06) - 1);
        last = now;
    }
    return dropped;
}"""


def scrolling(session, share):
    """From this far through the document."""
    page, dropped = session.tab.page, []
    page.locator(".cm-scroller").evaluate(
        "(pane, share) => pane.scrollTop = pane.scrollHeight * share", share
    )
    busy = session.meter.cost_ms(lambda: dropped.append(page.evaluate(SCROLL, [FRAMES, PIXELS_A_FRAME])))
    return {
        f"scrolling, dropped of {FRAMES} frames": dropped[0],
        "scrolling, page busy a frame": busy / FRAMES,
    }


def typing_in_table(session):
    rows = "".join(
        f"| {number} | Figs | **ripe** by then | north side | 12.5 |\n" for number in range(TABLE_ROWS)
    )
    table = f"| a | b | c | d | e |\n|---|---|---|---|---|\n{rows}\n"
    page = session.tab.page
    length = page.evaluate(f"{VIEW}.state.doc.length")
    page.evaluate(ADD_TABLE, [table, table.index(" | 12.5", len(table) // 2)])
    cost = session.keystroke_ms()
    page.evaluate(f"{VIEW}.dispatch({{changes: {{from: 0, to: {VIEW}.state.doc.length - {length}}}}})")
    return cost


def measure_page(session, bare_page):
    """Columns of medians. Page busy is CPU time."""
    bare = open_bare(bare_page, session.text, seed=1, cpu_only=True)
    runs = defaultdict(lambda: defaultdict(list))
    for number in range(ROUNDS):
        for name, each in (dict.fromkeys(LAYOUTS, session) | {"bare": bare}).items():
            each.tab.page.bring_to_front()
            if name in LAYOUTS:
                each.tab.press(LAYOUTS[name])
                each.tab.page.locator(".cm-page").wait_for(state="attached" if name == "page" else "detached")
            each.typing()
            figures = {"keystroke, page busy": each.figures["keystroke, page busy"]}
            figures["keystroke in a table, page busy"] = typing_in_table(each)
            if name in LAYOUTS:
                figures |= scrolling(each, number / (ROUNDS + 1))
            for label, figure in figures.items():
                runs[name][label].append(figure)
    return {name: {label: median(all_) for label, all_ in figures.items()} for name, figures in runs.items()}
