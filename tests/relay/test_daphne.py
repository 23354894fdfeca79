import subprocess
import sys

from tests.support.server import ROOT

# Importing Daphne installs Twisted's reactor, so it happens in a process of its own.
RECEIVE_A_LARGE_BODY = """
import daphne.server
from unittest.mock import Mock
from daphne.http_protocol import WebRequest
import tablacognita.asgi

request = WebRequest(Mock(), False)
request.gotLength(2**26)
for _ in range(64):
    request.handleContentChunk(bytes(2**20))
print(request.content.getbuffer().nbytes // 2**20)
"""


def test_daphne_keeps_a_request_body_in_memory_and_bounded():
    done = subprocess.run(
        [sys.executable, "-c", RECEIVE_A_LARGE_BODY], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout == "17\n", done.stderr
