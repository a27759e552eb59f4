"""Connections that stay open and say nothing, under default settings.

A stall takes twenty seconds to tell, so the cases of a test wait side by side.
"""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import cluster
import databases
import pytest
from program import Ladle
from proofs.crashes.places import without_tls
from tcp_proxy import TcpProxy, after_answer, cut, freeze, stall
from thorough import IS_THOROUGH, scale

from devtools.cluster import hive

KINDS = scale(["postgres", "mysql"], ["postgres", "mysql", "mariadb"])
ROWS = 2000
long_only = pytest.mark.skipif(not IS_THOROUGH, reason="it waits for minutes")


def finish(process):
    try:
        log = process.communicate(timeout=1500)[1]
    finally:
        process.kill()
    return process.returncode, log


class Bench:
    """A home, and a database behind a proxy, where t is to be loaded from `in`."""

    def __init__(self, folder, kind, cleanup):
        folder.mkdir()
        self.ladle, self.database = Ladle(folder), databases.create(kind, folder)
        cleanup.callback(self.database.drop)
        self.proxy = cleanup.enter_context(TcpProxy(self.database.port))
        self.far = without_tls(self.database, self.proxy.port)
        self.database.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(50))")
        self.rows = [(number, "x" * 50) for number in range(ROWS)]
        self.ladle.write("in/part", "".join(f"{number},{text}\n" for number, text in self.rows))

    def start(self, tool, *flags):
        return self.ladle.start(tool, *self.far.flags(), *flags)

    def export(self):
        return self.start("export", "--table", "t", "--export-dir", "in")

    def count(self):
        return self.database.rows("SELECT count(*) FROM t")[0][0]

    def check_load(self, process, fault):
        code, log = finish(process)
        assert fault.struck.is_set()
        if code == 0:
            assert self.count() == ROWS
        elif "is unknown" not in log:
            assert "answer" in log
            assert self.count() == 0
        return code


def side_by_side(folder, cases):
    """Each is a kind of database, and a function of a Bench."""

    def run(number, kind, case):
        with contextlib.ExitStack() as cleanup:
            case(Bench(folder / str(number), kind, cleanup))

    with ThreadPoolExecutor(16) as pool:
        for result in [pool.submit(run, number, *case) for number, case in enumerate(cases)]:
            result.result()


def a_read_starts_over(bench):
    bench.database.insert("t", bench.rows)
    fault = bench.proxy.once(stall, answers=True, byte=50_000)
    assert finish(bench.start("import", "--table", "t", "-m", 1))[0] == 0
    assert fault.struck.is_set()
    assert len(bench.ladle.text("t").splitlines()) == ROWS


def a_load_frees_its_locks_and_starts_over(bench):
    fault = bench.proxy.once(stall, pattern=b"txid_current" if is_postgres(bench) else b"COMMIT")
    code = bench.check_load(bench.export(), fault)
    assert code == 0 or finish(bench.export())[0] == 0


def a_commit_that_is_not_answered_is_not_repeated(bench):
    fault = bench.proxy.once(after_answer(stall), pattern=b"COMMIT\0"[: 6 + is_postgres(bench)])
    assert (bench.check_load(bench.export(), fault) == 0) == is_postgres(bench)
    assert bench.count() == ROWS


def a_slow_query_is_left_alone(bench):
    sleep = "pg_sleep" if is_postgres(bench) else "sleep"
    code, log = finish(bench.start("eval", "-e", f"SELECT {sleep}(23)"))
    assert code == 0, log
    assert len(bench.proxy.links) > 1, "it never asked what the session was doing"


def ctrl_c_ends_the_wait(bench, pattern=b"xxxxx"):
    fault = bench.proxy.once(freeze, pattern=pattern)
    process = bench.export()
    assert fault.struck.wait(120)
    process.send_signal(signal.SIGINT)
    code, log = finish(process)
    assert code == 130 or "is unknown" in log
    assert bench.count() == 0


def is_postgres(bench):
    return bench.database.kind == "postgres"


def test_a_stalled_database_is_told_from_a_slow_one(tmp_path):
    cases = [
        a_read_starts_over,
        a_load_frees_its_locks_and_starts_over,
        a_commit_that_is_not_answered_is_not_repeated,
        a_slow_query_is_left_alone,
        ctrl_c_ends_the_wait,
    ]
    side_by_side(tmp_path, [(kind, case) for kind in KINDS for case in cases])


@long_only
def test_a_load_ends_whichever_request_stalls(tmp_path, record_property):
    def stall_at(**where):
        def case(bench):
            fault = bench.proxy.once(stall, **where)
            bench.check_load(bench.export(), fault)

        return case

    def a_frozen_server_is_given_up(bench):
        fault = bench.proxy.once(freeze, pattern=b"xxxxx")
        assert bench.check_load(bench.export(), fault) == 1

    def ctrl_c_ends_a_frozen_commit(bench):
        ctrl_c_ends_the_wait(bench, b"COMMIT\0"[: 6 + is_postgres(bench)])

    cases = []
    for kind in KINDS:
        with contextlib.ExitStack() as cleanup:
            bench = Bench(tmp_path / kind, kind, cleanup)
            # The first login to MySQL takes more requests.
            assert finish(bench.start("list-tables"))[0] == 0
            before = len(bench.proxy.requests)
            assert finish(bench.export())[0] == 0
            requests = range(1, len(bench.proxy.requests) - before)  # The last says goodbye.
        cases += [(kind, a_frozen_server_is_given_up), (kind, ctrl_c_ends_a_frozen_commit)]
        cases += [(kind, stall_at(byte=50_000))]
        cases += [(kind, stall_at(request=number)) for number in requests]
    side_by_side(tmp_path, cases)
    record_property("crashes", {"stall": len(cases)})


@pytest.mark.parametrize("kind", KINDS)
def test_a_read_that_is_cut_at_any_byte_gives_every_row_once(tmp_path, kind, record_property):
    cuts = range(30_011, 110_000, scale(50_000, 4001))
    with contextlib.ExitStack() as cleanup:
        bench = Bench(tmp_path / kind, kind, cleanup)
        bench.database.insert("t", bench.rows)
        for byte in cuts:
            fault = bench.proxy.once(cut, answers=True, byte=byte)
            code, log = finish(bench.start("import", "--table", "t", "-m1", "--delete-target-dir"))
            assert (code, fault.struck.is_set()) == (0, True), log
            assert bench.ladle.text("t") == bench.ladle.text("in")
    record_property("crashes", {"cut": len(cuts)})


@pytest.fixture(params=["hdfs", "s3a", "metastore", "hbase"])
def stalled(request, ladle, folder_on, sqlite):
    """A command, and the fault that stalls a request of it."""
    sqlite.execute("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a')")
    copy = ["copy", sqlite.side, "--table", "t"]
    if request.param == "hdfs":
        folder = folder_on("hdfs")
        proxy, pattern = TcpProxy(folder.server.name_nodes[0].ports[0]), b"create"
        command = [*copy, f"hdfs://{proxy.address}{folder.path}/t.csv"]
    elif request.param == "s3a":
        folder = folder_on("s3a")
        proxy, pattern = TcpProxy(urlsplit(folder.server.endpoint).port), b"PUT /"
        cluster.configure(ladle, {"fs.s3a.endpoint": f"http://{proxy.address}"})
        command = [*copy, folder / "t.csv"]
    elif request.param == "metastore":
        proxy, pattern = TcpProxy(cluster.service(hive.hive).metastore_port), b"get_"
        uris = f"hive.metastore.uris=thrift://{proxy.address}"
        command = ["hive", "--hiveconf", uris, "-e", "SHOW DATABASES"]
    else:
        tables = request.getfixturevalue("hbase")
        tables.create("f")
        proxy, pattern = TcpProxy(tables.server.ports["unframed"]), b"mutateRows"
        command = [*copy, f"hbase://{proxy.address}/{tables.name}"]
    with proxy:
        yield command, proxy.once(stall, pattern=pattern)


def test_ctrl_c_ends_a_stall_in_the_cluster(ladle, stalled):
    command, fault = stalled
    process = ladle.start(*command)
    assert fault.struck.wait(120)
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == 130


@long_only
def test_a_stall_in_the_cluster_ends_by_itself(ladle, stalled):
    command, fault = stalled
    code, log = finish(ladle.start(*command))
    assert fault.struck.is_set()
    assert code == 0 or "no answer" in log or "no NameNode answers" in log
