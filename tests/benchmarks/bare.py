"""Bare CodeMirror, which has no preview, storage or server, put through what applies of a session."""

import subprocess
from statistics import median

from tests.support.server import ROOT
from tests.support.tab import Tab

from .meter import PageMeter
from .session import ROUNDS, Session

CLIENT = ROOT / "editor/client"
BUNDLE = [CLIENT / "node_modules/.bin/esbuild", "test/support/bare-editor.ts", "--bundle", "--minify"]


def open_bare(page, text, seed, cpu_only=False):
    page.add_script_tag(content=subprocess.check_output(BUNDLE, cwd=CLIENT, text=True))
    meter = PageMeter(page.context.new_cdp_session(page), cpu_only)
    session = Session(Tab(page), meter, None, text, seed)
    session.open()
    return session


def measure_bare(page, text, seed):
    session = open_bare(page, text, seed)
    meter = session.meter
    costs = [meter.cost_ms(lambda: page.evaluate("append('A closing thought.')")) for _ in range(ROUNDS)]
    session.figures["append, page busy"] = median(costs)
    session.typing()
    return session.figures
