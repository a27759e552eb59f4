"""A database that crashes in the middle of a load, and comes back."""

import threading

import databases
import pytest
from proofs.crashes.places import Tables, without_tls
from tcp_proxy import TcpProxy, after_answer, cut
from thorough import scale

from devtools import servers

ROWS = [(1, "new", 1), (2, "new", 0), (3, "new", 1), (4, "new", 0)]
# The request at which it crashes, and whether the table is new.
MOMENTS = {
    "postgres": [(b"COMMIT\0", False), (b"COPY ", False), (b"COPY ", True), (b"RENAME", True)],
    "mysql": [(b"COMMIT", False), (b"COMMIT", True), (b"RENAME", True)],
}


@pytest.mark.parametrize("kind", scale(["postgres"], MOMENTS))
def test_the_rows_come_once_or_the_failure_is_honest(
    ladle, source, monkeypatch, kind, record_property
):
    def restart(piece):
        server.crash()
        server.start()
        database.connection = database.connect()
        # Other clients take the ids of transactions that the crash has wiped out.
        for _ in range(20 * (kind == "postgres")):
            database.execute("SELECT txid_current()")
        cut(piece)
        restarted.set()

    moments = [
        (action, *moment)
        for moment in scale(MOMENTS[kind][:1], MOMENTS[kind])
        for action in (restart, after_answer(restart))
    ]
    with servers.private(kind) as server:
        monkeypatch.setenv(servers.port_variable(kind), str(server.port))
        for action, pattern, is_new in moments:
            database, restarted = databases.create(kind, None), threading.Event()
            tables = Tables(database, [] if is_new else ["CREATE TABLE t (id int, v text, k int)"])
            with TcpProxy(server.port) as proxy:
                proxy.once(action, pattern=pattern)
                far = without_tls(database, proxy.port)
                copy = ["copy", source.side, far.side, "--table", "t", "--mode", "append"]
                result = ladle.run(*copy)
                assert restarted.wait(300)
                has_rows = bool(tables.content().get("t"))
                assert has_rows == (result.returncode == 0) or "is unknown" in result.stderr
                assert has_rows or result.returncode != 0
                if not has_rows:
                    ladle(*copy)
            assert (tables.content(), tables.litter()) == ({"t": ROWS}, []), pattern
    record_property("crashes", {"restart": len(moments)})
