"""What the tests against real systems share."""

import os
import socket
import time

import pytest


def require(found, what):
    """Gives `found`. Without it the test skips, or fails if CDCLINT_REQUIRE_SYSTEMS=1."""
    if found:
        return found
    if os.environ.get("CDCLINT_REQUIRE_SYSTEMS") == "1":
        pytest.fail(f"{what} is not installed, and CDCLINT_REQUIRE_SYSTEMS=1 needs it")
    pytest.skip(f"{what} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(found, what, seconds=240):
    """Calls `found` until it gives something true, and gives that."""
    deadline = time.monotonic() + seconds
    while not (result := found()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.25)
    return result
