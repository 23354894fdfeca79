"""Typing and scrolling in the Page view, beside the source alone and bare CodeMirror, taking turns."""

from collections import defaultdict
from statistics import median

from .bare import open_bare

ROUNDS = 3
LAYOUTS = {"source": "Control+Alt+1", "page": "Control+Alt+4"}
FRAMES, PIXELS_A_FRAME = 300, 50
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


def measure_page(session, bare_page):
    """Columns of medians. Page busy is CPU time."""
    bare = open_bare(bare_page, session.text, seed=1, cpu_only=True)
    runs = defaultdict(lambda: defaultdict(list))
    for number in range(ROUNDS):
        for name, each in [("source", session), ("page", session), ("bare", bare)]:
            each.tab.page.bring_to_front()
            if name in LAYOUTS:
                each.tab.press(LAYOUTS[name])
                each.tab.page.locator(".cm-page").wait_for(state="attached" if name == "page" else "detached")
            each.typing()
            figures = {"keystroke, page busy": each.figures["keystroke, page busy"]}
            if name in LAYOUTS:
                figures |= scrolling(each, number / (ROUNDS + 1))
            for label, figure in figures.items():
                runs[name][label].append(figure)
    return {name: {label: median(all_) for label, all_ in figures.items()} for name, figures in runs.items()}
