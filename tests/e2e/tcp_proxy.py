"""Passes connections on to a real server on loopback, and cuts, stalls or delays some.

    with TcpProxy(database.port) as proxy:
        fault = proxy.once(lose_answer, pattern=b"COMMIT")
        ...  # Run a command against proxy.port.
    assert fault.struck.is_set()

An action is any function of a Piece. To see patterns and requests, turn the client's TLS off.
"""

import contextlib
import select
import socket
import threading
import time
from dataclasses import dataclass, field


@dataclass
class Piece:
    """What one read brought. An action may change `data` before it is passed on."""

    link: "Link"
    data: bytes
    is_answer: bool
    request: int  # Counted from 1 over all connections. An answer has its request's.
    offset: int  # So many bytes went this way on this connection before.


class Link:
    """One connection."""

    def __init__(self, proxy, client):
        self.proxy, self.client = proxy, client
        self.is_cut = self.is_stalled = False
        self.on_answer = None  # An action for the server's next piece.
        self.request = 0
        self.sent = {False: 0, True: 0}
        self.answer_was_last = True

    def serve(self):
        target = ("127.0.0.1", self.proxy.target_port)
        with contextlib.suppress(OSError), self.client, socket.create_connection(target) as server:
            self.server = server
            for end in (self.client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._carry()

    def _carry(self):
        poll = select.poll()
        poll.register(self.client, select.POLLIN)
        poll.register(self.server, select.POLLIN)
        while not self.is_cut:
            is_answer = poll.poll()[0][0] == self.server.fileno()
            if self.is_stalled:
                self.proxy.closed.wait()
            data = (self.server if is_answer else self.client).recv(1 << 16)
            if not data or self.is_cut:
                return
            self._pass_on(data, is_answer)

    def _pass_on(self, data, is_answer):
        if self.answer_was_last and not is_answer:
            self.request = self.proxy.count_request(data)
        self.answer_was_last = is_answer
        piece = Piece(self, data, is_answer, self.request, self.sent[is_answer])
        self.sent[is_answer] += len(data)
        if is_answer and self.on_answer:
            action, self.on_answer = self.on_answer, None
            action(piece)
        for fault in list(self.proxy.faults):
            fault.consider(piece)
        if not self.is_cut and not self.is_stalled:
            self.send(piece.data, is_answer)

    def send(self, data, is_answer):
        (self.client if is_answer else self.server).sendall(data)

    def cut(self):
        self.is_cut = True
        with contextlib.suppress(OSError):
            self.client.shutdown(socket.SHUT_RDWR)


@dataclass
class Fault:
    action: object
    answers: bool = False  # It looks at what the server sends, and not the client.
    pattern: bytes = b""
    request: int | None = None
    byte: int | None = None  # Of one connection. The bytes before it are passed on.
    skip: int = 0  # So many matching pieces go by first.
    times: float = 1
    struck: threading.Event = field(default_factory=threading.Event)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def consider(self, piece):
        if piece.is_answer != self.answers or self.pattern not in piece.data:
            return
        if self.request not in (None, piece.request):
            return
        before = 0 if self.byte is None else self.byte - piece.offset
        if not 0 <= before < len(piece.data):
            return
        with self.lock:
            self.skip -= 1
            if self.skip >= 0 or self.times == 0:
                return
            self.times -= 1
        piece.link.send(piece.data[:before], piece.is_answer)
        piece.data = piece.data[before:]
        self.struck.set()
        self.action(piece)


class TcpProxy:
    def __init__(self, target_port):
        self.target_port = target_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self.faults, self.links = [], []
        self.requests = []  # The first piece of each: all that a client sends between answers.
        self.refuses = False  # New connections are closed at once, as by a server that is down.
        self.closed = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.cut_all()
        self.closed.set()

    def once(self, action, **where):
        """`where` has the fields of Fault."""
        self.faults.append(fault := Fault(action, **where))
        return fault

    def always(self, action, **where):
        return self.once(action, times=float("inf"), **where)

    def cut_all(self):
        for link in list(self.links):
            link.cut()

    def count_request(self, data):
        with self._lock:
            self.requests.append(data)
            return len(self.requests)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                if self.refuses:
                    client.close()
                    continue
                self.links.append(link := Link(self, client))
                threading.Thread(target=link.serve, daemon=True).start()


def cut(piece):
    """Closes the connection at both ends, without passing the piece on."""
    piece.link.cut()


def stall(piece):
    """Passes on nothing more, either way, and keeps both ends open as long as the proxy."""
    piece.link.is_stalled = True


def freeze(piece):
    """Stalls every connection from now on, as a server does that hangs."""
    stall(piece)
    piece.link.proxy.always(stall)
    piece.link.proxy.always(stall, answers=True)


def delay(seconds):
    return lambda _: time.sleep(seconds)


def after_answer(action):
    """Lets the server do what was asked, and acts when it starts to answer."""

    def act(piece):
        piece.link.on_answer = action

    return act


lose_answer = after_answer(cut)
