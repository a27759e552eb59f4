"""The console's calls, with no browser."""

import gzip
import random
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from urllib.parse import urlencode

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from ladle_server import wait_for
from sample_tables import make_people


def files(path, call="", **query):
    return f"/api/files{call}?{urlencode({'path': path} | query)}"


def preview(server, path):
    return server("GET", files(path, "/preview"))


def query(server, text, **options):
    return server("POST", "/api/hive/query?id=mine", {"text": text}, **options)


def refusal(server, method, path, body=None, **options):
    reply = server.call(method, path, body, **options)
    assert 400 <= reply.status < 500, reply.text
    return reply.json()["error"]


def test_every_format_is_previewed(server, ladle, sqlite):
    flags = ["import", *make_people(sqlite).flags(), "--table", "people", "-m", 1, "--target-dir"]
    rows = [["1", "Ann"], ["2", "张伟"]]
    for suffix, name in {"parquet": "Parquet", "orc": "ORC", "avro": "Avro"}.items():
        ladle("copy", sqlite.side, "--table", "people", f"ladle:/people.{suffix}")
        shown = preview(server, f"/people.{suffix}")
        assert (shown["format"], shown["rows"], shown["more"]) == (name, rows, False)
    for i, how in enumerate([["--as-sequencefile"], ["-z"], ["-z", "--compression-codec", "lz4"]]):
        ladle(*flags, f"/{i}", *how)
        lines = preview(server, f"/{i}/{ladle.data_files(f'/{i}')[0].name}")["lines"]
        assert [line.split("\t")[-1] for line in lines] == ["1,Ann", "2,张伟"]
    ladle("hive", "-e", "CREATE TABLE rc STORED AS RCFILE AS SELECT 1 AS id, 'Ann' AS name")
    (file,) = ladle.data_files("/user/hive/warehouse/rc")
    assert preview(server, f"/user/hive/warehouse/rc/{file.name}")["rows"] == rows[:1]
    pq.write_table(pa.table({"tags": [["a", "b"]]}), ladle.path("/nested.parquet"))
    assert r"[\"a\",\"b\"]" in server.call("GET", files("/nested.parquet", "/preview")).text
    ladle.write("/bytes", b"\0\xff")
    assert preview(server, "/bytes")["lines"] == ["000000  00 ff"]
    ladle.write("/empty.parquet", "")
    assert preview(server, "/empty.parquet")["lines"] == []
    ladle.write("/cut.parquet", ladle.path("/people.parquet").read_bytes()[:-20])
    assert "cut.parquet" in refusal(server, "GET", files("/cut.parquet", "/preview"))


def test_a_preview_keeps_every_digit(server, ladle):
    draw = random.Random(7)
    integers = [draw.randrange(-(2**63), 2**63) for _ in range(100)]
    decimals = [
        f"{draw.randrange(10**27, 10**28)}.{draw.randrange(10**10):010}" for _ in range(100)
    ]
    exact = pa.array(map(Decimal, decimals), pa.decimal128(38, 10))
    ladle.write("/n.parquet", "")
    pq.write_table(pa.table({"i": integers, "d": exact}), ladle.path("/n.parquet"))
    shown = preview(server, "/n.parquet")
    assert shown["rows"] == [[str(i), d] for i, d in zip(integers, decimals, strict=True)]
    assert not shown["more"]


def test_a_preview_reads_only_the_start(server, ladle):
    # What follows the first ten megabytes is not gzip.
    ladle.write("/long.gz", gzip.compress(b"line\n" * 2_000_000)[:-8] + b"damage" * 9)
    assert preview(server, "/long.gz") == {"format": "text", "lines": ["line"] * 100, "more": True}
    ladle.write("/wide", "x" + "é" * 1_000_000)
    assert preview(server, "/wide")["lines"] == ["x" + "é" * 1999 + "…"]


def test_a_directory_is_paged_and_filtered(server, ladle):
    for n in range(250):
        ladle.write(f"/many/f{n:03}", "x" * n)
    ladle.write("/many/z/inner", "")
    first, second = (server("GET", files("/many", **{"from": start})) for start in (0, 200))
    names = [entry["name"] for entry in first["entries"] + second["entries"]]
    assert names == ["z", *(f"f{n:03}" for n in range(250))]
    (found,) = server("GET", files("/many", filter="F123"))["entries"]
    assert found["size"] == 123
    assert "entry" not in server("GET", files("/nowhere"))


def test_a_remote_file_system_is_browsed(folder_on, server_with):
    folder = folder_on("hdfs")
    folder.write("dir/a.txt", "one\ntwo\n")
    server = server_with()
    assert [one["name"] for one in server("GET", files(folder.url))["entries"]] == ["dir"]
    assert preview(server, f"{folder.url}/dir/a.txt")["lines"] == ["one", "two"]


def test_files_are_confined(server_with, ladle):
    (root := ladle.folder / "root").mkdir()
    (root / "inside").write_text("in")
    (ladle.folder / "outside").write_text("out")
    server = server_with("--root", root)
    token = server.token()
    inside, outside = (
        files(f"file:{p}", "/preview") for p in (root / "inside", root / "../outside")
    )
    assert server("GET", inside, token=token)["lines"] == ["in"]
    assert "root" in refusal(server, "GET", outside, token=token)
    assert server("GET", outside)["lines"] == ["out"]
    assert refusal(server, "GET", files(f"file:{ladle.home}/ladle.db", "/preview"))
    load = (
        f"CREATE TABLE t (a string); LOAD DATA LOCAL INPATH '{ladle.folder}/outside' INTO TABLE t"
    )
    assert "root" in query(server, load, token=token)["failure"]


@pytest.mark.parametrize(
    "text",
    [
        "!touch made",
        "source script.hql",
        "dfs -ls /",
        "SELECT '${env:HOME}'",
        "SELECT TRANSFORM (1) USING 'touch made'",
    ],
)
def test_the_query_box_gives_no_shell(server, ladle, text):
    (ladle.folder / "script.hql").write_text("SELECT 1")
    answer = query(server, text)
    assert str(ladle.folder) not in str(answer)
    assert not (ladle.folder / "made").exists()
    assert answer["failure"]


def test_transform_is_refused_for_being_confined(server):
    failure = str(query(server, "SELECT TRANSFORM (1) USING 'cat'")["failure"])
    assert "refuses" in failure
    assert "TRANSFORM" in failure


def test_a_script_ends_at_its_first_failure(server):
    answer = query(server, "SET hivevar:x=7; SELECT ${x}, 'a\\tb', NULL, 'NULL';\nSELEC; SELECT 2")
    assert answer["statements"][1]["result"]["rows"] == [["7", "a\tb", None, "NULL"]]
    assert len(answer["statements"]) == 2
    assert answer["failure"].startswith("line 2:")


def test_a_cancelled_statement_changes_nothing(server):
    script = (
        "CREATE TABLE big AS SELECT n FROM (SELECT 1) t "
        "LATERAL VIEW posexplode(split(space(20000), ' ')) v AS n, s;"
        "CREATE TABLE never AS SELECT count(*) FROM big a, big b, big c WHERE a.n + b.n + c.n = -1"
    )
    tables = "/api/hive/tables?database=default"
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(query, server, script)
        try:
            wait_for(lambda: answer.done() or server("GET", tables))
            assert not server("POST", "/api/hive/cancel?id=mine", token=server.token())["found"]
        finally:
            assert server("POST", "/api/hive/cancel?id=mine")["found"]
        assert answer.result()["cancelled"]
    assert server("GET", tables) == ["big"]


def test_a_saved_jobs_password_is_not_shown(server, ladle, postgres):
    url = f"{postgres.url}?password=hush1"
    ladle(
        "job",
        "--create",
        "j",
        "--",
        "import",
        "--connect",
        url,
        "--password",
        "hush2",
        "--table",
        "t",
    )
    for path in ("/api/jobs", "/api/job?kind=saved&name=j"):
        text = server.call("GET", path).text
        assert postgres.name in text
        assert "hush" not in text


def test_bad_calls_are_explained(server, ladle, sqlite):
    ladle("job", "--create", "j", "--", "import", *sqlite.flags(), "--table", "t")
    schedule = "/api/job/schedule?kind=saved&name=j"
    nightly = {"cron": "0 2 * * *", "zone": "UTC"}
    for method, path, body, words in [
        ("GET", "/api/runs?before=x", None, "not the number of a run"),
        ("GET", "/api/runs?outcome=fine", None, "one of queued"),
        ("GET", "/api/runs/7", None, "no run 7"),
        ("POST", "/api/runs/7/stop", None, "not going on"),
        ("GET", "/api/job?kind=other&name=j", None, "no kind of job"),
        ("POST", "/api/job/start?kind=saved&name=k", None, "no job"),
        ("PUT", schedule, {"cron": 1}, "wrong type"),
        ("PUT", schedule, nightly | {"retries": 2**32}, "whole number"),
        ("PUT", schedule, nightly | {"zone": "Mars"}, "Mars"),
        ("GET", "/api/files?from=-1", None, "whole number"),
        ("GET", "/api/files?link=none", None, "none"),
        ("GET", "/api/files/preview?path=/", None, "not a regular file"),
        ("GET", "/api/hive/table?database=default&table=t", None, "not found"),
        ("POST", "/api/hive/query", {"text": " -- "}, "nothing to run"),
        ("POST", "/api/hive/query", {}, "lacks a key"),
        ("POST", "/api/link/test", {"links": []}, "exactly one"),
    ]:
        assert words in refusal(server, method, path, body)
    assert "schedule" not in server("GET", "/api/jobs")[0]
