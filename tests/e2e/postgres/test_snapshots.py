"""What an exported snapshot alone would get wrong."""

import contextlib
import signal

import pytest

ROWS = 2000
EVERY_ROW = sorted(str(n) for n in range(ROWS))
NUMBERS = f"SELECT generate_series(0, {ROWS - 1}) AS n"
PARTITIONED = [
    "CREATE TABLE t (n int) PARTITION BY RANGE (n)",
    "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (100)",
    f"CREATE TABLE high PARTITION OF t FOR VALUES FROM (100) TO ({ROWS}) PARTITION BY RANGE (n)",
    "CREATE TABLE leaf PARTITION OF high FOR VALUES FROM (MINVALUE) TO (MAXVALUE)",
    f"INSERT INTO t {NUMBERS}",
]
SHAPES = {
    "keyless": [f"CREATE TABLE t AS {NUMBERS}"],
    "partitioned": PARTITIONED,
    "inherited": [
        "CREATE TABLE t AS SELECT 0 AS n",
        "CREATE TABLE child (more text) INHERITS (t)",
        f"INSERT INTO child {NUMBERS} OFFSET 1",
    ],
    "materialized": [f"CREATE MATERIALIZED VIEW t AS {NUMBERS}"],
    "view": [f"CREATE TABLE base AS {NUMBERS}", "CREATE VIEW t AS SELECT * FROM base"],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_table_is_read_in_parallel_with_one_grant(pg, user, shape):
    # VACUUM drops the empty pages that a bulk load leaves at the end.
    pg.execute(*SHAPES[shape], "VACUUM t", f"GRANT SELECT ON t TO {user}")
    assert pg.imported("-m3", *(["--split-by", "n"] if shape == "view" else [])) == EVERY_ROW
    if shape == "view" or not pg.database.is_before(postgres=(14,)):
        assert min(pg.part_sizes()) > ROWS / 5


@pytest.mark.parametrize("shape", ["partitioned", "inherited"])
def test_one_grant_is_enough_among_all_tables(pg, user, shape):
    pg.execute(*SHAPES[shape], f"GRANT SELECT ON t TO {user}")
    others = ["--exclude-tables", "low,high,leaf" if shape == "partitioned" else "child"]
    pg.ladle("import-all-tables", *pg.flags, *others, "--warehouse-dir", "all")
    assert sorted(pg.ladle.text("all/t").splitlines()) == EVERY_ROW


def test_instants_in_the_repeated_hour_divide_a_view(pg):
    pg.execute(
        f"CREATE TABLE base AS SELECT n, to_timestamp(1636261200 + n * 4) AS at FROM ({NUMBERS}) n",
        "CREATE VIEW t AS TABLE base",
    )
    flags = ["--columns", "n", "--split-by", "at", "-m8"]
    assert pg.imported(*flags, env={"TZ": "America/New_York"}) == EVERY_ROW
    assert min(pg.part_sizes()) > ROWS / 10


def test_a_grant_on_some_columns_is_enough(pg, user):
    pg.create("n int PRIMARY KEY, secret text")
    pg.execute(f"INSERT INTO t {NUMBERS}", f"GRANT SELECT (n) ON t TO {user}")
    assert pg.imported("-m2", "--columns", "n") == EVERY_ROW
    assert min(pg.part_sizes()) > ROWS / 5
    assert "permission denied for " in pg.import_fails()


def test_row_level_security_is_mentioned(pg, user):
    pg.execute(
        *SHAPES["keyless"],
        f"GRANT SELECT ON t TO {user}",
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY few ON t USING (n < 3)",
    )
    for flags in ([], ["-m1", "--query", "SELECT n FROM t WHERE $CONDITIONS"]):
        assert pg.imported(*flags) == ["0", "1", "2"]
        assert "Table t has row-level security" in pg.log


@pytest.mark.parametrize(
    "query", ["n FROM base LIMIT 5000", "n + (random() / 9)::int AS n FROM base"]
)
def test_a_view_that_may_differ_between_connections_is_read_on_one(pg, query):
    pg.execute(f"CREATE TABLE base AS {NUMBERS}", f"CREATE VIEW inside AS SELECT {query}")
    pg.execute("CREATE VIEW t AS SELECT * FROM inside")
    assert pg.imported("-m2", "--split-by", "n") == EVERY_ROW
    assert "the view inside may give other rows" in pg.log


@pytest.mark.parametrize("limit", [1, 2])
def test_fewer_connections_than_readers_still_fill_every_file(pg, user, limit):
    pg.database.needs("dividing by pages", postgres=(14,))
    pg.execute(*SHAPES["keyless"], "VACUUM t", f"GRANT SELECT ON t TO {user}")
    pg.execute(f"ALTER USER {user} CONNECTION LIMIT {limit}")
    assert pg.imported("-m4") == EVERY_ROW
    assert min(pg.part_sizes()) > 0
    assert ("too many connections" in pg.log) == (limit == 1)


RELOAD = ["TRUNCATE base", "INSERT INTO base VALUES (-1)"]
SWAP = ["ALTER TABLE base RENAME TO old", "CREATE TABLE base AS SELECT -1 AS n"]


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        (["--table", "base"], RELOAD),
        (["--table", "base"], SWAP),
        (["--table", "t"], RELOAD),
        (["--query", "SELECT * FROM base WHERE $CONDITIONS"], RELOAD),
        (["--query", "SELECT * FROM base WHERE $CONDITIONS"], SWAP),
    ],
)
def test_a_table_that_is_reloaded_as_the_job_starts_is_never_empty(pg, flags, change):
    pg.execute(*SHAPES["view"])
    with pg.database.connect() as rival, rival.transaction():
        for statement in change:
            rival.execute(statement)
        process = pg.ladle.start(*pg.import_command("-m1", *flags))
        pg.wait_for_lock(process)
    assert pg.finish(process) == ["-1"]


@contextlib.contextmanager
def paused_import(pg, *flags):
    """Yields an import that has its snapshot and has not begun to read."""
    pg.execute("SELECT pg_advisory_lock(1)")
    pause = f"SELECT 0, {2 * ROWS} FROM pg_advisory_xact_lock_shared(1)"
    command = pg.import_command("-m2", "--split-by", "n", "--boundary-query", pause, *flags)
    process = pg.ladle.start(*command)
    pg.wait_for_lock(process)
    yield process
    pg.execute("SELECT pg_advisory_unlock(1)")


ATTACH = f"ALTER TABLE t ATTACH PARTITION late FOR VALUES FROM ({ROWS}) TO (MAXVALUE)"


@pytest.mark.parametrize(
    ("shape", "attach"),
    [
        ("partitioned", ATTACH),
        ("inherited", "ALTER TABLE late INHERIT t"),
        ("keyless", "ALTER TABLE late INHERIT t"),
    ],
)
def test_a_table_that_is_attached_meanwhile_stays_out(pg, shape, attach):
    if shape == "partitioned":
        pg.database.needs("attaching beside a reader", postgres=(12,))
    pg.execute(*SHAPES[shape], f"CREATE TABLE late AS SELECT {ROWS} AS n")
    with paused_import(pg) as process:
        pg.execute(attach)
    assert pg.finish(process) == EVERY_ROW


def test_a_partition_that_is_attached_beneath_a_view_starts_the_job_over(pg):
    pg.database.needs("attaching beside a reader", postgres=(12,))
    pg.execute(*PARTITIONED, f"CREATE TABLE late AS SELECT {ROWS} AS n", "CREATE VIEW v AS TABLE t")
    with paused_import(pg, "--table", "v") as process:
        pg.execute("DELETE FROM t WHERE n > 0", ATTACH)
    assert pg.finish(process) == ["0", str(ROWS)]
    assert "started over" in pg.log


def test_a_table_that_only_the_where_reads_is_not_seen_empty(pg):
    pg.execute(*SHAPES["keyless"], "CREATE TABLE base AS SELECT 5 AS n")
    with paused_import(pg, "--where", "n IN (SELECT -n FROM base)") as process:
        pg.execute(*RELOAD)
    assert pg.finish(process) == ["1"]


def test_a_reader_that_is_cut_off_loses_no_rows(pg):
    pg.execute(*SHAPES["keyless"])
    with paused_import(pg) as process:
        pg.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND state = 'idle in transaction'"
        )
    assert pg.finish(process) == EVERY_ROW
    assert "was done again" in pg.log or "started over" in pg.log


def test_the_time_limits_of_a_database_do_not_end_a_job_but_those_of_the_url_do(pg):
    pg.execute("CREATE TABLE t AS SELECT 1 AS n")
    newer = [] if pg.database.is_before(postgres=(17,)) else ["transaction_timeout"]
    for limit in ["statement_timeout", "idle_in_transaction_session_timeout", *newer]:
        pg.execute(f"ALTER DATABASE {pg.database.name} SET {limit} = '1h'")
    query = (
        "SELECT max(setting) FROM pg_settings "
        "WHERE name ~ '(tion|ment|sion)_timeout' AND context = 'user'"
    )
    flags = ["-m1", "--query", f"{query} AND $CONDITIONS"]
    assert pg.imported(*flags) == ["0"]
    pg.flags = pg.database.flags("options=-c%20statement_timeout=50000")
    assert pg.imported(*flags) == ["50000"]


def test_ctrl_c_ends_the_wait_for_a_lock_on_both_sides(pg):
    pg.execute(*SHAPES["keyless"])
    with pg.database.connect() as rival, rival.transaction():
        rival.execute("LOCK t")
        process = pg.ladle.start(*pg.import_command())
        pg.wait_for_lock(process)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.communicate(timeout=60)[1]
        sessions = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
        while pg.rows(f"{sessions} AND application_name = 'ladle'"):
            pass


def test_rows_of_every_size_cross_the_ends_of_batches(pg):
    pg.execute("CREATE TABLE t AS SELECT n, repeat('x', n * n) FROM generate_series(1, 900, 7) n")
    assert pg.imported("-m1") == sorted(f"{n},{'x' * n * n}" for n in range(1, 900, 7))
