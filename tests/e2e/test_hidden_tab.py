"""The writer is usually in their AI client's window, where the editor's tab gets no frames."""

from tests.support.plain_tab import PlainTab
from tests.support.texts import BOOK

PREVIEW = "document.querySelector('.preview-pane').textContent"
HEIGHT_OF_LAST_HEADING = """(async () => {
    for (const _ of Array(4)) await new Promise(requestAnimationFrame);
    const lines = [...document.querySelectorAll(".cm-line")];
    const heading = lines.find((line) => line.textContent === "## Part 299");
    return heading ? Math.round(heading.getBoundingClientRect().y) : 0;
})()"""
SCREEN = {"width": 1400, "height": 900, "deviceScaleFactor": 1, "mobile": False}
CONTROL_END = {"type": "rawKeyDown", "key": "End", "windowsVirtualKeyCode": 35, "modifiers": 2}


def test_a_hidden_tab_takes_edits_and_questions_and_shows_them_in_place(browser, server, cookies, agent):
    with PlainTab(browser, server.url, cookies) as tab:
        tab.until("document.documentElement?.dataset.connection === 'online'")
        tab.send("Emulation.setDeviceMetricsOverride", SCREEN)
        agent.call("append", text=BOOK)
        tab.send("Input.dispatchKeyEvent", CONTROL_END)
        tab.until(f"{PREVIEW}.includes('Part 299')")
        place = tab.until(HEIGHT_OF_LAST_HEADING)

        tab.hide()
        for part in [5, 100, 290]:
            agent.call("insert_after", section=f"Part {part}", text="New words. " * 40 + "\n\nAnd more.\n")
        agent.call("append", text="Written unseen.")
        question = agent.begin("write_document", content="Nothing.")
        tab.until("document.title.includes('Answer needed')")
        question.cancel()
        tab.until("!document.title.includes('Answer needed')")
        # The page's timers fire in order, so by now the preview's would have.
        tab.evaluate("new Promise((done) => setTimeout(done, 250))")
        assert "Written unseen." not in tab.evaluate(PREVIEW)

        tab.show()
        tab.until(f"{PREVIEW}.includes('Written unseen.')")
        assert tab.evaluate(HEIGHT_OF_LAST_HEADING) == place
