"""Stand-ins for a NameNode that misbehaves, and transfers that a test can hold half-way."""

import contextlib
import random
import select
import socket
import subprocess
import threading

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


class Relay:
    """Passes calls on to a NameNode, but hangs up in place of answering the `nth` `call`.

    One that `freezes` instead says nothing more from that call on.
    """

    def __init__(self, port, call, nth, freezes=False):
        self.freezes = freezes
        self.port, self.call, self.calls_left = port, call.encode(), nth
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        server = socket.create_connection(("127.0.0.1", self.port))
        with client, server, contextlib.suppress(OSError):
            while True:
                [source, *_], _, _ = select.select([client, server], [], [])
                if not (piece := source.recv(65536)):
                    return
                is_the_call = source is client and self.call in piece
                self.calls_left -= is_the_call
                if self.freezes and self.calls_left <= 0:
                    continue
                (server if source is client else client).sendall(piece)
                if is_the_call and self.calls_left == 0:
                    server.recv(1)
                    return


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
