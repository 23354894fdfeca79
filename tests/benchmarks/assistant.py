"""What the server adds between a tab's `Start` and the model's request, once it has been told to warm up.

Run as `python -m tests.benchmarks.assistant`. It fails if a median passes the limit.
"""

import asyncio
import statistics
import tempfile
import time

import psutil

from tests.servers.scripted_model import says, scripted_model
from tests.support.assistant import (
    MODELS,
    OPERATORS,
    WireAssistant,
    conversation,
    cookie_of,
    own_model,
    rewrite,
)
from tests.support.rerouted import rerouted_server

from .traffic import cpu_ms

LIMIT_MS = 100
RUNS = 21
PARAGRAPH = "The rain fell on the harbour all night, and the boats stayed in. " * 8


async def warm_up(assistant, provider, process):
    """Gives the CPU time that it took. No frame says when it is done, but the server falls idle."""
    began = last = cpu_ms(process)
    await assistant.send("warm", provider=provider)
    await asyncio.sleep(1)
    while (now := cpu_ms(process)) - last > 20:
        last = now
        await asyncio.sleep(1)
    return now - began


async def wait_ms(assistant, model, task, answerer):
    began = time.perf_counter()
    assert (await assistant.run(task, answerer))["type"] == "done"
    return 1000 * (model.requests[-1].received_at - began)


async def measure(server, model):
    assistant = await WireAssistant.open(server.url, cookie_of(server.url, server.add_account()))
    answerers = {"The operator's": OPERATORS} | {provider: own_model(model, provider) for provider in MODELS}
    tasks = [conversation(*[PARAGRAPH] * 19), rewrite(PARAGRAPH)]
    print(
        "| Model | Warming up, CPU ms | First chat, ms | Chat, ms | Quick action, ms |\n|---|" + "---:|" * 4
    )
    slowest = 0
    for name, answerer in answerers.items():
        warming = await warm_up(assistant, answerer.get("provider"), psutil.Process(server.process.pid))
        waits = [[await wait_ms(assistant, model, task, answerer) for _ in range(RUNS)] for task in tasks]
        medians = list(map(statistics.median, waits))
        print(f"| {name} |", *(f"{figure:.0f} |" for figure in (warming, waits[0][0], *medians)))
        slowest = max(slowest, *medians)
    return slowest


def main():
    with tempfile.TemporaryDirectory() as folder, scripted_model() as model:
        model.otherwise = says("Fine.")
        with rerouted_server(folder, model) as server:
            if asyncio.run(measure(server, model)) > LIMIT_MS:
                raise SystemExit(f"A median is over {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
