"""Servers that outlive the process that first needs them, until `./dev` stops them all."""

import contextlib
import fcntl
import functools
import os
import pickle
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from devtools.processes import answers, wait_for_start

FOLDER_VARIABLE = "LADLE_TEST_FOLDER"


def servers_folder() -> Path:
    """Holds each server's folder, and ca.pem with its server.pem and server.key for localhost."""
    return Path(os.environ[FOLDER_VARIABLE])


@contextlib.contextmanager
def alone_with(name: str) -> Iterator[None]:
    """Keeps the other processes of the run out of the block."""
    with (servers_folder() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _kill(pid_file: Path) -> None:
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        os.killpg(int(pid_file.read_text()), signal.SIGKILL)
    pid_file.unlink(missing_ok=True)


def stop_daemons(folder: Path) -> None:
    for pid_file in [*folder.glob("*.pid"), *folder.glob("*/*.pid")]:
        _kill(pid_file)


@dataclass
class Daemon:
    folder: Path
    name: str
    command: Sequence[str | Path]
    ports: Sequence[int]
    env: Mapping[str, str] = field(default_factory=dict)

    def is_up(self) -> bool:
        return all(map(answers, self.ports))

    def start(self) -> None:
        """Returns once its ports answer. It may be running."""
        if self.is_up():
            return
        log = self.folder / f"{self.name}.log"
        with log.open("a") as output:
            server = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env={"PATH": os.defpath, "LC_ALL": "C.UTF-8", "TZ": "UTC", **self.env},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        (self.folder / f"{self.name}.pid").write_text(str(server.pid))
        wait_for_start(server, log, self.is_up)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Its ports accept, and nothing answers."""
        pid = int((self.folder / f"{self.name}.pid").read_text())
        os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)

    def kill(self) -> None:
        _kill(self.folder / f"{self.name}.pid")
        while any(map(answers, self.ports)):
            time.sleep(0.05)


def shared[Service](start: Callable[[Path], Service]) -> Callable[[], Service]:
    """Has the first process that asks call `start` with an empty folder, for all of them."""

    @functools.cache
    def find() -> Service:
        folder = servers_folder() / start.__name__
        description = folder / "service.pickle"
        with alone_with(f"starting-{start.__name__}"):
            if not description.exists():
                stop_daemons(folder)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                description.write_bytes(pickle.dumps(start(folder)))
        service: Service = pickle.loads(description.read_bytes())
        return service

    return find
