"""Quick actions with a real model, of 360 million parameters, that llama.cpp serves."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from huggingface_hub import snapshot_download

from tests.support.assistant import WireAssistant, rewrite
from tests.support.ports import reserved_port
from tests.support.server import Server
from tests.support.services import find_program

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
FIX = "Fix the spelling, grammar and punctuation. Change nothing else."


@pytest.fixture
def llama(tmp_path):
    program, file, port = find_program("llama-server"), tmp_path / "smol.gguf", reserved_port()
    folder = snapshot_download(MODEL, allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"])
    alone = [Path(sys.executable).with_name("uv"), "run", "--no-project", "--isolated", "--with=gguf==0.19.0"]
    subprocess.run([*alone, Path(__file__).with_name("to_gguf.py"), folder, file], check=True)
    # At temperature 0 it gives the same reply each time.
    options = f"--host 127.0.0.1 --port {port} --temp 0 --ctx-size 1024 --threads 1 --api-key right"
    with Server(tmp_path, command=[program, "--model", file, *options.split()], port=port) as server:
        yield {"kind": "own", "provider": "compatible", "url": f"{server.url}/v1", "key": "right"}
    file.unlink()


@pytest.mark.timeout(1800)  # The first run downloads 700 MB.
def test_quick_actions(standalone, llama):
    with start_blocking_portal() as portal:
        assistant = portal.call(partial(WireAssistant.open, standalone.url, key=standalone.key))
        [name] = portal.call(assistant.list_models, llama | {"model": ""})["models"]

        def run(task, **changes):
            end = portal.call(assistant.run, task, llama | {"model": name} | changes)
            return end.get("text") or end["message"]

        fixed = run(rewrite("Teh rain fell on the harbour all nigth.\n", FIX))
        assert fixed == "The rain fell on the harbour all night.\n"
        part = rewrite("recieved the leter", FIX, "Yesterday we ", " from the bank, and read it twice.")
        assert run(part) == "received the letter"
        translated = run(rewrite("The cat is on the table.", "Translate this into French."))
        assert translated == "Le chat est sur la table."
        assert "more text than the model can take" in run(rewrite("The rain fell. " * 500, FIX))
        assert "did not accept the key" in run(rewrite(), key="wrong")
        portal.call(assistant.socket.close)
