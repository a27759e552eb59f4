"""Ladle's own server on a free port of loopback, and plain calls to it."""

import dataclasses
import http.client
import json
import time
from urllib.parse import urlsplit


def wait_for(condition, seconds=120):
    """Returns the first true answer of `condition`."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return answer


@dataclasses.dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    def json(self):
        return json.loads(self.text)


class Server:
    def __init__(self, ladle, *flags, env=None):
        self.ladle = ladle
        self.log = ladle.folder / "server-run.log"
        # For a server with TLS: a context that trusts its certificate.
        self.tls = None
        with self.log.open("a") as log:
            self.process = ladle.start("server", "run", "--port", 0, *flags, env=env, stderr=log)
        line = next((line for line in self.process.stdout if "console is at" in line), None)
        assert line, self.log.read_text()
        self.url = line.split()[-1]  # With a final slash.
        self.port = urlsplit(self.url).port

    def connect(self):
        host = urlsplit(self.url).hostname
        if self.tls:
            return http.client.HTTPSConnection(host, self.port, timeout=120, context=self.tls)
        return http.client.HTTPConnection(host, self.port, timeout=120)

    def call(self, method, path, body=None, token=None, headers=None):
        """A body that is a dict goes as JSON."""
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        connection = self.connect()
        try:
            body = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read().decode())
        finally:
            connection.close()

    def __call__(self, method, path, body=None, **options):
        """A call that must succeed. Returns its JSON."""
        reply = self.call(method, path, body, **options)
        assert reply.status == 200, reply.text
        return reply.json()

    def token(self, name="guest"):
        return self.ladle("server", "token", "create", name).stdout.strip()

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=120)
