"""A script that ends an agent and all that it started, and removes its folder, when standard input closes.

The system closes that pipe however our own process ends, so no agent outlives even a killed server.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

GRACE_SECONDS = 2


def end_group(leader: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(leader)], capture_output=True)
        return
    deadline = time.monotonic() + GRACE_SECONDS
    # These are raised once the group has no living member.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGTERM)
        while time.monotonic() < deadline:
            time.sleep(0.02)
            os.killpg(leader, 0)
        os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    if leader := sys.stdin.read():
        end_group(int(leader))
    shutil.rmtree(sys.argv[1], ignore_errors=True)
