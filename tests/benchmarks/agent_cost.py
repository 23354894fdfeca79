"""What an agent pays in a folder: tokens of results to fix a sentence, and waits over HTTP and stdio.

Run as `python -m tests.benchmarks.agent_cost FOLDER`, which works on a copy. A fix is a search for five words
of a random sentence, and then `replace_text`. Tokens are counted with GPT-2's tokenizer, which it downloads.
"""

import json
import random
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median

import tiktoken
from playwright.sync_api import sync_playwright
from tiktoken.load import data_gym_to_mergeable_bpe_ranks
from tiktoken_ext.openai_public import r50k_pat_str

from tablacognita.folders.opened import OpenedFolders
from tests.support.command import COMMAND, command_server
from tests.support.tab import Tab, chromium_options

from .clients import HttpClient, StdioClient

FIXES = 50
ROUNDS = 7
GPT_2 = "https://huggingface.co/openai-community/gpt2/resolve/main"
PHRASE = re.compile(r"(?<= )(?:[a-z]+ ){7}[a-z]+(?= )")


def gpt_2():
    ranks = data_gym_to_mergeable_bpe_ranks(f"{GPT_2}/merges.txt", f"{GPT_2}/vocab.json")
    return tiktoken.Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})


def phrases_in(folder, seed):
    """Paths, each with eight words that the document has once."""
    found = []
    for path in sorted(folder.rglob("*.md")):
        text, name = path.read_text(encoding="utf-8"), path.relative_to(folder).as_posix()
        found += [(name, text, phrase) for phrase in PHRASE.findall(text) if "/." not in f"/{name}"]
    random.Random(seed).shuffle(found)
    return ((name, phrase) for name, text, phrase in found if text.count(phrase) == 1)


def measure(agent, phrases, tokenizer):
    waits, fixes = defaultdict(list), []

    def call(tool, **arguments):
        wait, result = agent.timed(tool, **arguments)
        assert result, (tool, arguments)
        waits[tool].append(wait)
        return len(tokenizer.encode(json.dumps(result, ensure_ascii=False, separators=(",", ":"))))

    for _, (document, phrase) in zip(range(FIXES), phrases, strict=False):
        finding = call("search_document", document="**", query=" ".join(phrase.split()[:5]))
        fixes.append(
            finding + call("replace_text", document=document, search=phrase, replace=f"{phrase} anew")
        )
    for number in range(ROUNDS):
        name = f"{type(agent).__name__}-{number}.md"
        call("list_documents")
        call("list_changes", document=document)
        call("create_document", path=name, content="# New\n")
        call("move_document", document=name, to=f"moved/{name}")
    tokens = {
        "Tokens for a fix, median": median(fixes),
        "Tokens for a fix, most": max(fixes),
        f"Fixes of {FIXES} that took over 1,000": sum(cost > 1000 for cost in fixes),
    }
    return tokens | {f"`{tool}`, ms": median(times) for tool, times in waits.items()}


def main(given):
    tokenizer = gpt_2()
    with (
        tempfile.TemporaryDirectory() as scratch,
        command_server(Path(scratch, "data"), "standalone") as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(**chromium_options()) as browser,
    ):
        folder = Path(shutil.copytree(given, Path(scratch, "copy"), ignore=shutil.ignore_patterns(".git")))
        phrases, page = phrases_in(folder, seed=1), browser.new_page()
        page.goto(server.link(OpenedFolders(server.folder).open(folder)))
        Tab(page).wait_connected()
        with closing(HttpClient(server.url, server.key)) as agent:
            over_http = measure(agent, phrases, tokenizer)
        with closing(StdioClient([COMMAND, "stdio", f"--port={server.port}"], server.env)) as agent:
            over_stdio = measure(agent, phrases, tokenizer)
    print("| | HTTP | stdio |\n|---|---:|---:|")
    print("\n".join(f"| {row} | {over_http[row]:.0f} | {over_stdio[row]:.0f} |" for row in over_http))


if __name__ == "__main__":
    main(*sys.argv[1:])
