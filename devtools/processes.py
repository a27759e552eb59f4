"""Runs programs, and waits for servers."""

import contextlib
import itertools
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from devtools.environment import CACHE, locked

START_SECONDS = 300
# Below those that the kernel gives to any connection that asks.
PORTS = range(20_000, 32_000)


def run(
    command: Sequence[str | Path],
    folder: Path | None = None,
    user: str | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Returns the standard output of a command that must succeed."""
    result = subprocess.run(
        command, cwd=folder, user=user, env=env, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise RuntimeError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def succeeds(command: Sequence[str | Path]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _is_free(port: int) -> bool:
    with socket.socket() as probe, contextlib.suppress(OSError):
        probe.bind(("127.0.0.1", port))
        return True
    return False


def free_ports(count: int) -> list[int]:
    """They are handed out in turn, since a server may take a while to listen on its own."""
    with locked("ports"):
        last = CACHE / "last-port"
        start = int(last.read_text() or 0) if last.exists() else 0
        ports = (PORTS[(start + step) % len(PORTS)] for step in range(1, len(PORTS)))
        chosen = list(itertools.islice(filter(_is_free, ports), count))
        last.write_text(str(PORTS.index(chosen[-1])))
    return chosen


def answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for_start(
    server: subprocess.Popen[bytes], log: Path, is_ready: Callable[[], bool]
) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not is_ready():
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"the server of {log} did not start:\n{log.read_text()[-20_000:]}")
        time.sleep(0.2)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {START_SECONDS} s for a server")
        time.sleep(0.1)


def web_page(url: str) -> bytes | None:
    """Nothing unless the answer is a success."""
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
            return bytes(page.read())
    except OSError:
        return None
