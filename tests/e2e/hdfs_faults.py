"""HDFS transfers that a test can hold half-way."""

import random
import subprocess

MEGABYTE = 1 << 20
DATA = random.Random(1).randbytes(24 * MEGABYTE + 5)

IMPATIENT = {
    "ipc.client.connect.max.retries": 1,
    "ipc.client.connect.retry.interval": 100,
    "dfs.client.failover.max.attempts": 1,
    "dfs.client.failover.sleep.base.millis": 100,
}


def one_line(errors):
    [line] = errors.splitlines()
    assert "Exception" not in line
    return line


class Transfer:
    def __init__(self, ladle, *arguments):
        self.process = ladle.start(
            "fs", *arguments, stdin=subprocess.PIPE, encoding=None, errors=None
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


class Upload(Transfer):
    """Of DATA. It has taken more than can be in its queues by the time it is made."""

    HELD_AT = 17 * MEGABYTE

    def __init__(self, ladle, url):
        super().__init__(ladle, "-put", "-", url)
        self.process.stdin.write(DATA[: self.HELD_AT])
        self.process.stdin.flush()

    def finish(self):
        """Returns the exit code and standard error."""
        _, errors = self.process.communicate(DATA[self.HELD_AT :], timeout=200)
        return self.process.returncode, errors.decode()


class Download(Transfer):
    def __init__(self, ladle, url):
        super().__init__(ladle, "-cat", url)
        self.start = self.process.stdout.raw.read(1)

    def finish(self):
        """Returns all of the output, and standard error."""
        rest, errors = self.process.communicate(timeout=200)
        return self.start + rest, errors.decode()
