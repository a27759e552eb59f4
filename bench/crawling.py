"""A crawl of the quotes example's site, which this process serves from memory."""

import socketserver
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial

from bench import peers
from bench.measure import Case, Contender, Role, Target
from bench.programs import Programs
from devtools.environment import ROOT

PAGES = 2000
EACH = '//div[@class="quote"]'
FIELDS = {"text": "span[1]/text()", "author": ".//small/text()", "tags": ".//a/text()"}
NEXT = '//li[@class="next"]/a/@href'


def _serve(pages: dict[bytes, bytes]) -> int:
    """Python's own HTTP server would take longer than the crawl."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            while request := self.rfile.readline():
                while self.rfile.readline().strip():
                    pass
                page = pages.get(request.split()[1], b"")
                head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
                self.wfile.write(head % len(page) + page)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[1]


def _crawl(programs: Programs) -> Case:
    site, file = programs.scratch / "site", programs.scratch / "quotes.jsonl"
    generator = ROOT / "examples" / "quotes" / "generate.py"
    programs.run([sys.executable, generator, site, f"--pages={PAGES}"])
    port = _serve({f"/{page.name}".encode(): page.read_bytes() for page in site.iterdir()})
    url = f"http://127.0.0.1:{port}/1.html"
    flags = ["--each", EACH, "--next", NEXT, "--join", "tags=/", "--rate", "unlimited"]
    flags += [f"--field={name}={xpath}" for name, xpath in FIELDS.items()]
    scrapy = {"url": url, "each": EACH, "fields": FIELDS, "link": NEXT, "file": file}
    return Case(
        [
            Contender("Ladle", Role.LADLE, [[programs.ladle, "crawl", url, file, *flags]]),
            peers.contender("Scrapy", "run_scrapy", **scrapy),
        ],
        [Target("wall", Role.PEER, 0.1)],
        partial(file.unlink, missing_ok=True),
        lambda *_: file.read_bytes().count(b"\n") == PAGES * 10,
    )


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    yield "crawl", partial(_crawl, programs)
