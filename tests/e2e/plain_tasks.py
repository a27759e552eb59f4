"""Runs Ladle's real tasks as plain processes, which a test can kill, freeze and start twice.

It takes the place of spark-submit and the driver. Those are tested in spark/.
"""

import contextlib
import json
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from program import PROGRAM, open_files

MOST_ATTEMPTS = 4
RELAY = """#!{python} -IS
import os, socket, threading
link = socket.create_connection(("127.0.0.1", {port}))
def pass_on():
    while data := link.recv(65536):
        os.write(1, data)
threading.Thread(target=pass_on, daemon=True).start()
while data := os.read(0, 65536):
    link.sendall(data)
"""


class PlainTasks:
    """`attempts` has each process that was started, with its `run` and its `task`."""

    flags = ("--spark-master", "local")

    def __init__(self, ladle, packed):
        self.attempts, self.runs = [], []
        self.copies = 1  # Of each task, at once.
        self.folder = ladle.folder / "worker"
        self.folder.mkdir()
        self.listener = socket.create_server(("127.0.0.1", 0))
        submit = ladle.folder / "spark-submit"
        submit.write_text(RELAY.format(python=sys.executable, port=self.listener.getsockname()[1]))
        submit.chmod(0o755)
        ladle.home.mkdir(exist_ok=True)
        (ladle.home / "settings.toml").write_text(f'[spark]\nsubmit = "{submit}"\n')
        (ladle.home / "spark").symlink_to(packed)
        # A task ends with the thread that started it, so all start on one that stays.
        self.starter = ThreadPoolExecutor(1)
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        for attempt in self.attempts:
            attempt.kill()
        self.starter.shutdown()

    def run(self, run, task):
        """Starts attempts at a task, one after the other, until one succeeds."""
        threading.Thread(target=self._try, args=(run, task), daemon=True).start()

    def speculate(self, attempt):
        self.run(attempt.run, attempt.task)

    def holder_of(self, port):
        """The attempt that has the client's end of a connection from that port."""
        with open("/proc/net/tcp") as table:
            rows = [line.split() for line in table]
        sockets = {f"socket:[{row[9]}]" for row in rows if row[1].endswith(f":{port:04X}")}
        for attempt in self.attempts:
            if attempt.poll() is None and sockets & set(map(str, open_files(attempt))):
                return attempt
        return None

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                link, _ = self.listener.accept()
                threading.Thread(target=self._drive, args=(link,), daemon=True).start()

    def _drive(self, link):
        def say(**words):
            with contextlib.suppress(OSError):
                link.sendall(f"ladle-driver {json.dumps(words)}\n".encode())

        runs = {}
        with link, link.makefile() as lines, contextlib.suppress(OSError):
            for order in map(json.loads, lines):
                if "files" in order:
                    say(host="127.0.0.1", bind="127.0.0.1")
                elif "cancel" in order:
                    runs[order["cancel"]]["undone"].clear()
                else:
                    run = runs[order["run"]] = order | {"say": say}
                    run["undone"] = set(range(run["tasks"]))
                    self.runs.append(run)
                    for task in list(run["undone"]) * self.copies:
                        self.run(run, task)
        for run in runs.values():
            run["undone"].clear()

    def _start(self, run, task):
        attempt = subprocess.Popen(
            [PROGRAM, "spark-task"],
            cwd=self.folder,
            env={"AWS_EC2_METADATA_DISABLED": "true", "TZ": "America/Caracas"},
            stdin=subprocess.PIPE,
            text=True,
        )
        attempt.run, attempt.task = run, task
        self.attempts.append(attempt)
        with contextlib.suppress(OSError):
            attempt.stdin.write(json.dumps(run["ticket"] | {"task": task}) + "\n")
            attempt.stdin.close()
        return attempt

    def _try(self, run, task):
        for _ in range(MOST_ATTEMPTS):
            if task not in run["undone"]:
                return
            if self.starter.submit(self._start, run, task).result().wait() == 0:
                run["undone"].discard(task)
                if not run["undone"]:
                    run["say"](run=run["run"])
                return
        if task in run["undone"]:
            run["say"](run=run["run"], failure=f"Job aborted: task {task} failed 4 times")

    def counts(self):
        """The number of tasks of each run since the last call."""
        counts = [run["tasks"] for run in self.runs]
        self.runs.clear()
        return counts


def freeze(attempt):
    attempt.send_signal(signal.SIGSTOP)


def thaw(attempt):
    attempt.send_signal(signal.SIGCONT)
