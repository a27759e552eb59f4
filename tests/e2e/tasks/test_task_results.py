"""Tasks give what threads give. Every task is started twice, as a speculating cluster does."""

import json
import os
import time

import cluster
import pytest
from real_hive import SharedDatabase, server_url
from sqoop2_jobs import Jobs, reading, table, writing

from devtools.cluster import hive, minio


@pytest.fixture
def spark(tasks):
    tasks.copies = 2
    return tasks.flags


def rows_of(database, name):
    return database.rows(f"SELECT * FROM {name} ORDER BY 1")


def is_back(database, name="back"):
    """Whether the table has the rows of orders. Empties it."""
    same = rows_of(database, name) == rows_of(database, "orders")
    database.execute(f"TRUNCATE {name}")
    return same


def contents(folder, directory):
    return {name: folder.read(f"{directory}/{name}") for name in folder.files(directory)}


def has_no_staging(folder):
    return not [name for name in folder.files() if ".ladle-" in name]


def test_an_import_has_the_bytes_of_a_local_one(ladle, tasks, spark, orders, remote):
    command = ["import", *orders.flags(), "--table", "orders", "-m3", "--target-dir"]
    zone = {"TZ": "Asia/Shanghai"}
    ladle(*command, remote / "here", env=zone)
    assert "Retrieved 6000 records" in ladle(*command, remote / "there", *spark, env=zone).stderr
    assert contents(remote, "there") == contents(remote, "here")
    assert tasks.counts() == [3]
    assert has_no_staging(remote)


def test_a_zone_that_has_only_an_offset_reaches_the_tasks(ladle, spark, orders, hdfs):
    flags = [
        "--table",
        "orders",
        "--where",
        "id = 1",
        "--columns",
        "at",
        "--target-dir",
        hdfs / "t",
    ]
    ladle("import", *orders.flags(), *flags, *spark, env={"TZ": "CST-8"})
    assert hdfs.text("t") == "2020-01-01 09:00:00.0\n"


@pytest.mark.parametrize(
    "layout",
    [
        "--as-parquetfile",
        "--as-avrodatafile --compression-codec snappy",
        "--as-sequencefile -z",
        "--compression-codec bzip2",
        "--direct --direct-split-size 50000",
    ],
)
def test_each_format_goes_out_and_comes_back(ladle, tasks, spark, orders, hdfs, layout):
    layout = layout.split()
    command = ["import", *orders.flags(), "--table", "orders", "-m2", *layout, "--target-dir"]
    ladle(*command, hdfs / "here")
    ladle(*command, hdfs / "there", *spark)
    assert hdfs.files("there") == hdfs.files("here")
    export = ["export", *orders.flags(), "--table", "back", "--export-dir"]
    ladle(*export, hdfs / "here")
    expected = rows_of(orders, "back")
    orders.execute("TRUNCATE back")
    ladle(*export, hdfs / "there", *spark)
    assert rows_of(orders, "back") == expected
    assert len(expected) == 6000
    assert tasks.counts() == [1 if "--direct" in layout else 2, 1]


def test_large_objects_go_to_side_files(ladle, spark, database_on, shared):
    mysql = database_on("mysql")
    mysql.execute("CREATE TABLE t (id int PRIMARY KEY, b longblob)", "CREATE TABLE back LIKE t")
    mysql.insert("t", [(i, bytes([i]) * 300) for i in range(9)])
    flags = ["--table", "t", "--inline-lob-limit", 100, "--target-dir", shared / "t", *spark]
    ladle("import", *mysql.flags(), *flags, "--as-avrodatafile")
    assert any(name.startswith("_lob/") for name in shared.files("t"))
    ladle("export", *mysql.flags(), "--table", "back", "--export-dir", shared / "t", *spark)
    assert rows_of(mysql, "back") == rows_of(mysql, "t")


def test_a_saved_job_moves_its_watermark_with_its_rows(ladle, tasks, spark, orders, shared):
    flags = ["--table", "orders", "--columns", "id", "-m2", "--target-dir", shared / "t", *spark]
    flags += ["--incremental", "append", "--check-column", "id"]
    ladle("job", "--create", "j", "--", "import", *orders.flags(), *flags)
    ladle("job", "--exec", "j")
    orders.execute("INSERT INTO orders (id) VALUES (6001)")
    ladle("job", "--exec", "j")
    ladle("job", "--exec", "j")
    assert sorted(map(int, shared.text("t").split())) == list(range(1, 6002))
    assert tasks.counts() == [2, 2]


@pytest.mark.parametrize("target", ["directory", "hive"])
def test_a_merge_is_one_task(ladle, tasks, spark, postgres, hdfs, target):
    postgres.execute(
        "CREATE TABLE t (id int PRIMARY KEY, name text, at timestamp)",
        "INSERT INTO t VALUES (1, 'old', '2020-01-01'), (2, 'kept', '2020-01-01')",
    )
    command = ["import", *postgres.flags(), "--table", "t", "--merge-key", "id", *spark]
    command += ["--incremental", "lastmodified", "--check-column", "at"]
    if target == "hive":
        ladle("hive", "-e", f"create database d location '{hdfs.url}'")
        command += ["--hive-import", "--hive-database", "d"]
    else:
        command += ["--target-dir", hdfs / "t", "--fields-terminated-by", "\\001"]
    ladle(*command)
    postgres.execute("UPDATE t SET name = 'new', at = '2021-01-01' WHERE id = 1")
    assert "Retrieved 1 records" in ladle(*command, "--last-value", "2020-06-01 00:00:00").stderr
    assert [line.split("\001")[1] for line in hdfs.text("t").splitlines()] == ["new", "kept"]
    assert tasks.counts() == [1, 1]


def test_a_key_that_comes_twice_is_refused_before_the_first_merge(ladle, spark, orders, hdfs):
    flags = ["--table", "orders", "--merge-key", "part", "--target-dir", hdfs / "t", *spark]
    flags += ["--incremental", "lastmodified", "--check-column", "at"]
    assert "part = 0" in ladle.fails("import", *orders.flags(), *flags)
    assert hdfs.files() == []


def test_all_tables_share_one_snapshot(ladle, tasks, spark, orders, hdfs):
    ladle("import-all-tables", *orders.flags(), "-m2", "--warehouse-dir", hdfs.url, *spark)
    assert (len(hdfs.text("orders").splitlines()), hdfs.text("back")) == (6000, "")
    assert tasks.counts() == [2, 2]


def test_mysql_and_a_query_are_read_by_one_task(ladle, tasks, spark, database_on, orders, hdfs):
    mysql = database_on("mysql")
    mysql.execute("CREATE TABLE t (id int PRIMARY KEY)")
    mysql.insert("t", [(i,) for i in range(3000)])
    flags = ["--table", "t", "-m3", "--validate", "--target-dir", hdfs / "t", *spark]
    ladle("import", *mysql.flags(), *flags)
    assert hdfs.text("t").split() == [str(i) for i in range(3000)]
    assert len(hdfs.files("t")) == 4
    query = "SELECT id FROM orders WHERE $CONDITIONS ORDER BY id DESC LIMIT 2"
    flags = ["--query", query, "--split-by", "id", "--target-dir", hdfs / "q", *spark]
    ladle("import", *orders.flags(), *flags)
    assert hdfs.text("q") == "6000\n5999\n"
    assert tasks.counts() == [1, 1]


@pytest.mark.parametrize(
    ("name", "flags", "count"),
    [
        ("d/", ["--format", "parquet"], 3),
        ("d/", ["--format", "csv"], 3),
        ("d/", ["--format", "orc", "--partition-by", "part"], 1),
        ("one.jsonl.gz", [], 1),
    ],
)
def test_copy_writes_and_reads_datasets(ladle, tasks, spark, orders, shared, name, flags, count):
    command = ["copy", orders.side, "--table", "orders", "--parallel=3", *flags]
    ladle(*command, shared / f"here/{name}")
    ladle(*command, shared / f"there/{name}", *spark)
    assert shared.files("there") == shared.files("here")
    ladle("copy", shared / f"there/{name}", orders.side, "--to-table", "back", *spark)
    assert is_back(orders)
    assert tasks.counts() == [count, 1]
    assert has_no_staging(shared)


def test_the_order_of_dates_is_found_in_all_the_files(ladle, spark, postgres, hdfs):
    hdfs.write("d/a.csv", "day\n01/02/2020\n")
    hdfs.write("d/b.csv", "day\n13/02/2020\n")
    postgres.execute("CREATE TABLE t (day date)")
    ladle("copy", hdfs / "d", postgres.side, "--to-table", "t", *spark)
    assert [str(day) for (day,) in rows_of(postgres, "t")] == ["2020-02-01", "2020-02-13"]


def test_only_a_new_table_is_loaded_by_several(ladle, tasks, spark, orders, database_on):
    for kind in ("postgres", "mysql"):
        target = database_on(kind)
        command = ["copy", orders.side, target.side, "--table", "orders", "--parallel=3", *spark]
        ladle(*command)
        ladle(*command, "--mode", "upsert")
        ladle(*command, "--mode", "replace")
        ladle("verify", orders.side, target.side, "--table", "orders")
        assert tasks.counts() == [3, 1, 1]


def test_hive_tables_are_written_and_read(ladle, tasks, spark, orders, hdfs):
    columns = "id int, name string, total decimal(9,2), `at` timestamp"
    ladle(
        "hive",
        "-e",
        f"create database d location '{hdfs.url}'; "
        f"create table d.p ({columns}) partitioned by (part int); "
        "alter table d.p add partition (part=1); alter table d.p set fileformat orc",
    )
    login = [*orders.flags(), "-m2", *spark]
    ladle("import", *login, "--table", "orders", "--hive-import", "--hive-database", "d")
    catalog = ["--hcatalog-database", "d", "--hcatalog-table", "p"]
    ladle("import", *login, "--table", "orders", *catalog)
    starts = [hdfs.read(f"p/part={part}/part-m-00000")[:3] for part in (0, 1)]
    assert starts == [b"ORC", b"1\001\xe5"]
    assert ladle("hive", "-S", "-e", "select sum(id) from d.orders").stdout == "18003000\n"
    ladle("export", *login, "--table", "back", *catalog)
    assert is_back(orders)
    assert tasks.counts() == [2, 2, 1]


def test_hiveserver2_loads_only_the_chosen_attempts(ladle, tasks, spark, orders, hdfs):
    warehouse = SharedDatabase(ladle, cluster.service(hive.hive))
    try:
        command = ["import", *orders.flags(), "--table", "orders", "--columns", "id,name", "-m2"]
        command += ["--hive-import", "--hs2-url", server_url(warehouse.server, warehouse.name)]
        command += ["--target-dir", hdfs / "t", *spark]
        ladle(*command)
        warehouse("create table b (id int, name string) clustered by (id) into 2 buckets")
        ladle(*command, "--hive-table", "b")
        for name in ("orders", "b"):
            assert warehouse(f"select count(*), sum(id) from {name}") == ["6000\t18003000"]
        assert tasks.counts() == [2, 2]
    finally:
        warehouse.drop()


def test_hbase_is_written_and_read(ladle, tasks, spark, orders, hbase, hdfs):
    ladle("copy", orders.side, hbase.side(), "--table", "orders", "--where", "id < 50", *spark)
    assert len(hbase.rows()) == 49
    for name, flags in {"found.csv": [], "named.csv": ["--family", "cf=total"]}.items():
        ladle("copy", hbase.side(), hdfs / f"here/{name}", *flags)
        ladle("copy", hbase.side(), hdfs / f"there/{name}", *flags, *spark)
    assert contents(hdfs, "there") == contents(hdfs, "here")
    assert "0.25" in hdfs.read("there/named.csv").decode()
    assert tasks.counts() == [1, 1, 1]


def test_a_servers_jobs_write_and_read_sqoop_2s_files(ladle, tasks, orders, hdfs, server_with):
    with (ladle.home / "settings.toml").open("a") as settings:
        settings.write('master = "local"\n')
    tasks.copies = 2
    jobs = Jobs(server_with())
    link = jobs.database(orders)
    # Sqoop 2's Parquet cannot hold this, so the job starts over with other types.
    orders.execute("UPDATE orders SET at = at + interval '1 us' WHERE id = 5999")
    out = writing(f"{hdfs.path}/t", outputFormat="PARQUET_FILE")
    jobs(table(link, "orders"), out, numExtractors=2).run()
    assert len(hdfs.files()) == 2
    jobs(reading(f"{hdfs.path}/t"), table(link, "back")).run()
    assert is_back(orders)
    assert tasks.counts() == [2, 2, 1]


def test_messages_counts_and_checksums_are_those_of_threads(ladle, tasks, spark, orders, hdfs):
    orders.execute("UPDATE orders SET name = 'a,b' WHERE id IN (5000, 5001)")
    command = ["import", *orders.flags(), "--table", "orders", "-m3", "--target-dir", hdfs / "t"]
    here, there = (ladle.fails(*command, *flags).splitlines()[-1] for flags in ([], spark))
    assert "id = 5000" in here
    assert there.partition("ERROR")[2] == here.partition("ERROR")[2]
    assert tasks.counts() == [3]
    assert hdfs.files() == []

    orders.execute("UPDATE orders SET name = 'a,b' WHERE id = 1")
    command += ["--allow", "delimiters", "--delete-target-dir", "--report", "report.json"]
    seen = []
    for flags in ([], spark):
        log = ladle(*command, *flags).stderr
        lines = [line.partition("Summary")[2] for line in log.splitlines() if "Column" in line]
        report = (ladle.folder / "report.json").read_text()
        sums = [
            line
            for line in json.dumps(json.loads(report), indent=1).splitlines()
            if "checksum" in line
        ]
        seen.append((lines, sums))
    assert seen[0] == seen[1]
    assert seen[0][0][0].endswith(": 3")
    assert seen[0][1]


def test_the_rate_is_for_all_tasks_together(ladle, tasks, orders, hdfs):
    flags = ["--table", "orders", "-m3", "--max-rate", 2000, "--target-dir", hdfs / "t"]
    start = time.monotonic()
    ladle("import", *orders.flags(), *flags, *tasks.flags)
    # No load on the machine can make it quicker.
    assert time.monotonic() - start >= 3
    assert len(hdfs.text("t").splitlines()) == 6000


def test_bad_rows_are_set_aside_once(ladle, spark, orders, hdfs):
    orders.execute("UPDATE orders SET name = 'a,b' WHERE id IN (1, 5000)")
    command = ["import", *orders.flags(), "--table", "orders", "-m3", "--target-dir", hdfs / "t"]
    command += ["--bad-rows-file", "bad.jsonl", *spark, "--max-bad-rows"]
    ladle.fails(*command, 1)
    ladle(*command, 2)
    assert len(hdfs.text("t").splitlines()) == 5998
    assert (ladle.folder / "bad.jsonl").read_text().count("a,b") >= 2


def test_tasks_get_the_secrets_that_only_the_coordinator_has(ladle, spark, orders, folder_on):
    s3 = folder_on("s3a")
    (ladle.folder / "hadoop-conf/core-site.xml").write_text("<configuration/>")
    (ladle.folder / ".aws").mkdir()
    (ladle.folder / ".aws/credentials").write_text(
        f"[default]\naws_access_key_id={minio.ACCESS_KEY}\naws_secret_access_key={minio.SECRET_KEY}"
    )
    (ladle.folder / ".pgpass").write_text("*:*:*:ladle:ladle\n")
    (ladle.folder / ".pgpass").chmod(0o600)
    (ladle.folder / ".postgresql").mkdir()
    (ladle.folder / ".postgresql/root.crt").symlink_to(os.environ["LADLE_TEST_CA"])
    ladle.environment["AWS_ENDPOINT_URL"] = cluster.service(minio.minio).endpoint
    login = [*orders.flags("sslmode=verify-ca")[:4], *spark]
    ladle("import", *login, "--table", "orders", "--target-dir", s3 / "t")
    ladle("export", *login, "--table", "back", "--export-dir", s3 / "t")
    assert is_back(orders)


def test_a_task_checks_mysqls_certificate(ladle, spark, database_on, hdfs):
    mysql = database_on("mysql")
    mysql.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (7)")
    (ladle.folder / "ca.pem").symlink_to(os.environ["LADLE_TEST_CA"])
    login = mysql.flags("sslMode=VERIFY_CA&trustCertificateKeyStoreUrl=file:ca.pem")
    ladle("import", *login, "--table", "t", "--target-dir", hdfs / "t", *spark)
    assert hdfs.text("t") == "7\n"
