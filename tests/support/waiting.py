import time


def eventually(condition, timeout=30, pause=time.sleep):
    """The first truthy value of `condition`. The limit is there to end a failing test, not to time it."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still {value!r} after {timeout} s"
        pause(0.05)
    return value
