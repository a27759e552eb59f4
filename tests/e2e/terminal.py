"""Runs the program on a terminal of its own."""

import contextlib
import os
import select
import subprocess

from program import PROGRAM


class Terminal:
    def __init__(self, ladle, *arguments, env=None, program=PROGRAM):
        self.screen = b""
        self.keyboard, self.device = os.openpty()
        # The first terminal that the leader of a new session opens becomes its own.
        shell = ["sh", "-c", 'exec "$@" <>"$0" >&0 2>&0', os.ttyname(self.device)]
        self.process = subprocess.Popen(
            [*shell, program, *arguments],
            cwd=ladle.folder,
            env=ladle.environment | (env or {}),
            start_new_session=True,
        )

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def wait_for(self, text):
        while text.encode() not in self.screen:
            ended = self.process.poll() is not None
            if select.select([self.keyboard], [], [], 0.1)[0]:
                self.screen += os.read(self.keyboard, 4096)
            else:
                assert not ended, self.screen

    def finish(self):
        """The exit code, and all that was shown. Call it only after wait_for()."""
        os.close(self.device)
        with contextlib.suppress(OSError):  # How Linux says that the other side is closed.
            while shown := os.read(self.keyboard, 4096):
                self.screen += shown
        os.close(self.keyboard)
        return self.process.wait(), self.screen.decode()
