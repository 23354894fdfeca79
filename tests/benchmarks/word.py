"""Exporting a book as Word and opening that file, through the page and with pandoc, taking turns."""

import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.support.menus import choose_item
from tests.support.tab import Tab

from .meter import PageMeter

ROUNDS = 5
WATCH_TASKS = """() => {
    window.stalls = [];
    const note = list => stalls.push(...list.getEntries().map(it => it.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
}"""
LONGEST = "longest task over 50 ms"


def elapsed_ms(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def pandoc_ms(*arguments: str | Path) -> float:
    return elapsed_ms(lambda: subprocess.run(["pandoc", *arguments], check=True, capture_output=True))


def in_page(tab: Tab, meter: PageMeter, name: str, action: Callable[[], object]) -> dict[str, float]:
    before = meter.busy_ms()
    tab.page.evaluate("stalls.length = 0")
    figures = {name: elapsed_ms(action), f"{name}, page busy": meter.busy_ms() - before}
    return figures | {f"{name}, {LONGEST}": tab.page.evaluate("Math.max(0, ...stalls)")}


def export(tab: Tab, meter: PageMeter, file: Path) -> dict[str, float]:
    """From the click on the menu's item until the download is complete."""

    def click() -> None:
        with tab.page.expect_download() as download:
            choose_item(tab.page, "Export as Word")
        download.value.save_as(file)

    tab.page.get_by_role("navigation", name="Menus").get_by_role("button", name="Export").click()
    return in_page(tab, meter, "export", click)


def open_exported(tab: Tab, meter: PageMeter, file: Path) -> dict[str, float]:
    """Until the page shows it."""

    def choose() -> None:
        tab.page.locator("input[type=file]").first.set_input_files(file)
        tab.page.wait_for_function("name => document.title.includes(name)", arg=file.stem)

    return in_page(tab, meter, "import", choose)


def measure_word(tab: Tab, meter: PageMeter, text: str) -> dict[str, dict[str, float]]:
    """Columns of medians."""
    runs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    tab.page.evaluate(WATCH_TASKS)
    with TemporaryDirectory() as folder:
        for number in range(ROUNDS):
            source, exported = Path(folder, f"book-{number}.md"), Path(folder, f"exported-{number}.docx")
            source.write_text(text, encoding="utf-8", newline="")
            tab.open_file(source)
            ours = export(tab, meter, exported) | open_exported(tab, meter, exported)
            tab.press("Escape")
            theirs = {
                "export": pandoc_ms("--from=gfm", source, "--output", Path(folder, "pandoc.docx")),
                "import": pandoc_ms(exported, "--to=gfm"),
            }
            for name, figures in [("page", ours), ("pandoc", theirs)]:
                for label, figure in figures.items():
                    runs[name][label].append(figure)
    return {name: {label: median(all_) for label, all_ in figures.items()} for name, figures in runs.items()}
