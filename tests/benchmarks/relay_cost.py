"""Server CPU for each relayed call, with a real tab answering. Ours is signed in, on `tablacognita serve`.

python -m tests.benchmarks.relay_cost [--url ADDRESS_OF_A_PEER_ON_THIS_MACHINE]
"""

import argparse
import asyncio
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from playwright.sync_api import sync_playwright

from tests.support.command import command_server
from tests.support.tab import chromium_options, sign_in
from tests.support.wire import LEGACY, MODERN

from .traffic import Traffic, server_process

# The limiter runs, and never refuses.
LIMITED = {"TABLACOGNITA_RATE_LIMIT": "1000000"}


async def measure(url, key, version, options):
    process = server_process(url)
    async with Traffic(url, key, version, options.clients) as traffic:
        await traffic.agent.until_code("OK", "get_cursor_context")
        await traffic.run(options.calls // 2)
        costs = [await traffic.cpu_for_each(process, options.calls) for _ in range(options.rounds)]
    spread = f"{min(costs):.3f} to {max(costs):.3f}"
    print(f"{url} {version}: {statistics.median(costs):.3f} ms a call ({spread}), {traffic.errors} errors")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="a running server that needs no sign-in")
    parser.add_argument("--calls", type=int, default=5000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with ExitStack() as stack:
        page = stack.enter_context(sync_playwright()).chromium.launch(**chromium_options()).new_page()
        if options.url:
            url, key, versions = options.url, None, [LEGACY]
            page.goto(url)
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            server = stack.enter_context(command_server(folder, "serve", env=LIMITED))
            account = server.add_account()
            url, key, versions = server.url, account.key, [LEGACY, MODERN]
            sign_in(page, url, account)
        # Playwright has this thread's event loop.
        thread = stack.enter_context(ThreadPoolExecutor(1))
        for version in versions:
            thread.submit(asyncio.run, measure(url, key, version, options)).result()


if __name__ == "__main__":
    main()
