"""One document's worth of measurements: what an agent waits for, and what each action costs the page.

A tool's figure is the median of seven calls, a keystroke's the mean of a typed phrase, and opening is timed
once. "Page busy" is the main thread's time until it is quiet again. The browser's storage is in memory: a
profile on disk adds about 1 ms to an edit.
"""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROUNDS = 7
TIME_LIMIT_MS = 12_000
# The peer has no pages, so both are asked for everything.
WHOLE_OUTLINE, WHOLE_TEXT = {"max_level": 6}, {"max_lines": 10**7}
PLAIN_RUN = re.compile(r"(?<= )[a-z][a-z ,]{50,70}[a-z](?= )|[\u3040-\u9fff]{40}")
SLIPPABLE = re.compile(r"(?<=[a-z]{3})[a-z](?=[a-z]{3})|(?<=[\u3040-\u9fff]{20}).")

# Accepts each question as soon as it is drawn, and notes the tasks that would hold up a keystroke.
ACCEPT_ALL = """() => {
    const buttons = () => [...document.querySelectorAll("dialog[open] button")];
    const accept = () => buttons().find(it => it.textContent === "Accept")?.click();
    new MutationObserver(() => setTimeout(accept)).observe(document.body, { childList: true, subtree: true });
    window.stalls = [];
    const note = list => stalls.push(...list.getEntries().map(it => it.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
}"""


class Session:
    def __init__(self, tab, meter, agent, text, seed):
        self.tab, self.meter, self.agent, self.text = tab, meter, agent, text
        self.random = random.Random(seed)
        self.figures = {}
        self.quote_from(text)

    def quote_from(self, text):
        runs = PLAIN_RUN.findall(text)
        self.random.shuffle(runs)
        self.quotes = (run for run in runs if SLIPPABLE.search(run) and text.count(run) == 1)

    def open(self):
        # From disk: handing the page a buffer would cost it a tenth of a second for each megabyte.
        with TemporaryDirectory() as folder:
            file = Path(folder, "benchmark.md")
            file.write_text(self.text, encoding="utf-8", newline="")
            self.figures["open, page busy"] = self.meter.cost_ms(lambda: self.tab.open_file(file))

    def read_outline(self):
        sections = self.agent.call("get_structure", **WHOLE_OUTLINE)["sections"]
        self.sections = [section["id"] for section in sections if section["heading"]]

    def measure(self, label, tool, arguments=dict, *, edits=False, succeeds=True):
        """Leaves out a tool that the server lacks, or that does not end as it should."""
        before = self.meter.busy_ms()
        waits, costs = [], []
        while len(waits) < ROUNDS and sum(waits) < TIME_LIMIT_MS:
            wait, result = self.agent.timed(tool, **arguments())
            if (result is not None) != succeeds:
                return
            waits.append(wait)
            if edits:
                before, earlier = self.meter.busy_ms(), before
                costs.append(before - earlier)
        self.figures[label] = median(waits)
        if edits:
            self.figures[f"{label}, page busy"] = median(costs)

    def read_in_pages(self, tool, **arguments):
        page = self.agent.call(tool, **arguments)
        while page and "next_line" in page:
            place = {"start_line": page["next_line"], "start_column": page.get("next_column")}
            page = self.agent.call(tool, **arguments, **place)
        return page

    def section(self):
        return {"section": self.random.choice(self.sections)}

    def rewording(self, slip=False):
        quote = next(self.quotes)
        quote = SLIPPABLE.sub(r"\g<0>z", quote, count=1) if slip else quote
        return {"search": quote, "replace": f"{quote} anew"}

    def reading(self):
        self.measure("get_structure", "get_structure", lambda: WHOLE_OUTLINE)
        self.measure("get_section", "get_section", self.section)
        self.measure("read_document", "read_document", lambda: WHOLE_TEXT)

    def editing(self, loose):
        self.measure("replace_text", "replace_text", self.rewording, edits=True)
        if loose:
            slipped = partial(self.rewording, slip=True)
            self.measure("replace_text with a typo", "replace_text", slipped, edits=True)
            absent = {"search": "No lighthouse keeper ever counted the stairs twice.", "replace": "x"}
            self.measure("replace_text that misses", "replace_text", lambda: absent, succeeds=False)
        self.measure("append", "append", lambda: {"text": "A closing thought."}, edits=True)

    def other_tools(self):
        self.measure("search_document", "search_document", lambda: {"query": next(self.quotes)[:20]})
        self.measure(
            "read_document, 100 lines", "read_document", lambda: {"start_line": 20, "max_lines": 100}
        )
        for tool in ["get_structure", "read_document"]:
            self.measure(f"{tool}, first page", tool)
        for tool in ["get_cursor_context", "get_dirty_regions", "poll_context", "list_sessions"]:
            self.measure(tool, tool)
        self.measure("request_edit_lock", "request_edit_lock", self.section)
        self.measure("release_lock", "release_lock", lambda: {"section": "all"})
        self.measure("insert_after", "insert_after", lambda: self.section() | {"text": "An aside."})
        steps = lambda: {"edits": [{"op": "replace_text", **self.rewording()} for _ in range(5)]}  # noqa: E731
        self.measure("apply_edits, 5 edits", "apply_edits", steps)
        self.measure("add_comment", "add_comment", lambda: {"quote": next(self.quotes), "text": "Why?"})
        self.measure("list_comments", "list_comments")
        self.measure("snapshot", "snapshot", lambda: {"label": "Benchmark"})
        self.measure("get_revision_history", "get_revision_history")
        added = [self.agent.call("append", text=f"###### Extra {n}\n\nText.") for n in range(ROUNDS)]
        extra = [id for result in added for id in result.get("new_section_ids", [])]
        if extra:
            moved, deleted = iter(extra), iter(extra)
            self.measure(
                "move_section", "move_section", lambda: {"section": next(moved), "before": self.sections[0]}
            )
            self.measure("delete_section", "delete_section", lambda: {"section": next(deleted)})

    def rewriting(self):
        """Last among the edits, since in a document of one section it leaves little."""

        def rewrite():
            target = self.section()
            if seen := self.read_in_pages("get_section", **target).get("section_hash"):
                target["expected_hash"] = seen
            return target | {"content": f"Rewritten {self.random.random()}.\n", "keep_heading": True}

        self.measure("replace_section", "replace_section", rewrite, edits=True)

    def whole_document(self):
        """Each changes a word in a hundred places, and includes drawing the diff that the writer accepts."""
        self.tab.page.evaluate(ACCEPT_ALL)
        self.read_in_pages("read_document")
        snapshot = {"snapshot_id": self.agent.call("snapshot", label="Before")["snapshot_id"]}

        def reworded():
            lines = self.text.split("\n")
            for number in self.random.sample(range(len(lines)), min(100, len(lines))):
                lines[number] = lines[number].replace(", ", "; ", 1).replace(".", " anew.", 1)
            return {"content": "\n".join(lines)}

        def undone():
            self.agent.call("write_document", **reworded())
            return snapshot

        self.measure("write_document", "write_document", reworded)
        if "write_document" in self.figures:
            self.measure("restore_snapshot", "restore_snapshot", undone)
            self.figures["longest task over 50 ms in those"] = self.tab.page.evaluate(
                "Math.max(0, ...stalls)"
            )
        self.measure("open_document", "open_document")

    def typing(self):
        self.tab.go_to_end_of(3)
        self.figures["keystroke, page busy"] = self.keystroke_ms()

    def keystroke_ms(self):
        words = [" the", " writer", " goes", " on", " typing", " here"]
        before = self.meter.busy_ms()
        for word in words:
            self.tab.type(word, delay=80)
            self.tab.page.wait_for_timeout(250)
        return (self.meter.busy_ms() - before) / len("".join(words))

    def requests(self):
        """From the writer's Enter in Send to AI until the waiting agent has the request."""

        def wait():
            events = self.agent.call("poll_context", wait_seconds=20)["events"]
            received = time.perf_counter()
            for event in events:
                if event["event"] == "user_selection":
                    self.agent.call("add_comment", reply_to=event["data"]["comment_id"], text="Done.")
            return received

        delays = []
        with ThreadPoolExecutor() as pool:
            for _ in range(ROUNDS):
                waiting = pool.submit(wait)
                self.tab.press("Control+j")
                self.tab.type("Shorter")
                self.meter.busy_ms()
                pressed = time.perf_counter()
                self.tab.press("Enter")
                delays.append((waiting.result() - pressed) * 1000)
        self.figures["Send to AI, until received"] = median(delays)

    def soak(self, edits):
        """The heap after each fifth of many edits, which go back and forth so that the text does not grow."""
        pairs = [self.rewording() for _ in range(20)]
        for number in range(edits):
            search, replace = pairs[number % len(pairs)].values()
            if number // len(pairs) % 2:
                search, replace = replace, search
            assert self.agent.call("replace_text", search=search, replace=replace)
            if (number + 1) % (edits // 5) == 0:
                self.figures[f"heap in MB after {number + 1} edits"] = self.meter.heap_mb()
