import contextlib
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        answer = self.server.pages.get(self.path, (404, {}, ""))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            answer = answer()
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        usual = {"Content-Type": "text/html", "Content-Length": len(body)}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """A page is a body, (status, headers, body), None to hang up, or a list of those in turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"

    def handle_error(self, *_):
        pass

    def asked(self):
        return [path for path, _ in self.requests]


@pytest.fixture
def new_site():
    with contextlib.ExitStack() as cleanup:

        def create():
            site = cleanup.enter_context(Site())
            threading.Thread(target=site.serve_forever, args=[0.01]).start()
            cleanup.callback(site.shutdown)
            return site

        yield create


@pytest.fixture
def site(new_site):
    return new_site()


class Crawl:
    """Unless told otherwise, each p is a record with one field."""

    def __init__(self, ladle, site):
        self.ladle, self.site = ladle, site
        self.file = ladle.folder / "crawled.db"
        self.file.touch()

    def arguments(self, *flags, url=None):
        usual = {"--each": "//p", "--field": "text=.", "--rate": "unlimited", "--mode": "replace"}
        rest = [word for pair in usual.items() if pair[0] not in flags for word in pair]
        return ["crawl", url or self.site.url, f"sqlite:{self.file}", "--table", "t", *rest, *flags]

    def rows(self):
        with contextlib.closing(sqlite3.connect(self.file)) as database:
            exists = database.execute("SELECT 1 FROM sqlite_master WHERE name = 't'").fetchall()
            return database.execute("SELECT * FROM t ORDER BY rowid").fetchall() if exists else None

    def __call__(self, *flags, url=None, **options):
        self.log = self.ladle(*self.arguments(*flags, url=url), **options).stderr
        return [row[0] if len(row) == 1 else row for row in self.rows()]

    def fails(self, *flags, url=None):
        before = self.rows()
        error = self.ladle.fails(*self.arguments(*flags, url=url))
        assert self.rows() == before
        assert error.count("\n") == 1
        return error


@pytest.fixture
def crawl(ladle, site):
    return Crawl(ladle, site)
