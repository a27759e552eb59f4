"""Passes HTTP requests on to a real server, and lets a test see them or spoil some."""

import http.client
import http.server
import threading
from dataclasses import dataclass


@dataclass
class Answer:
    status: int
    headers: dict
    body: bytes = b""
    sent_bytes: int | None = None  # The connection breaks after so much of the body.


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def read_body(self):
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def forward(self):
        server = http.client.HTTPConnection("127.0.0.1", self.server.target_port)
        body = iter([self.body]) if "Transfer-Encoding" in self.headers else self.body
        server.request(self.command, self.path, body, dict(self.headers), encode_chunked=True)
        answer = server.getresponse()
        headers = {name.lower(): value for name, value in answer.getheaders()}
        return Answer(answer.status, headers, answer.read())

    def serve(self):
        self.body = self.read_body()
        self.line = f"{self.command} {self.path}"
        self.server.requests.append((self.line, self.headers))
        answer = self.server.answer(self)
        self.close_connection = answer is None or answer.sent_bytes is not None
        if answer is None:
            return
        answer.headers.pop("transfer-encoding", None)
        answer.headers.pop("connection", None)
        if self.command != "HEAD":
            answer.headers["content-length"] = len(answer.body)
        self.send_response_only(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body[: answer.sent_bytes])

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve


class HttpRelay(http.server.ThreadingHTTPServer):
    """Set `answer` to a function of the Handler. If that returns nothing, the relay hangs up."""

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target_port, self.requests, self.answer = target_port, [], Handler.forward
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def spoil_once(self, text, spoil):
        """Of the requests whose first line has the text, `spoil` answers the first."""
        unspoilt = threading.Lock()

        def answer(request):
            is_first = text in request.line and unspoilt.acquire(blocking=False)
            return spoil(request) if is_first else request.forward()

        self.answer, self.has_spoilt = answer, unspoilt.locked

    def headers_of(self, text):
        return [headers for line, headers in self.requests if text in line]


def lose_answer(request):
    request.forward()


def break_off(request):
    answer = request.forward()
    answer.sent_bytes = len(answer.body) // 2
    return answer


def be_busy(_):
    return Answer(503, {})
