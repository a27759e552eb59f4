"""--report, and `ladle runs`."""

import ctypes
import datetime
import json
import os
import struct

import pytest
from sample_tables import eventually, make_many, make_people
from terminal import Terminal


def report_of(ladle):
    return json.loads((ladle.folder / "report.json").read_text())


def checksums(ladle, *command):
    ladle(*command, "--report", "report.json")
    (transfer,) = report_of(ladle)["transfers"]
    return [transfer["checksum"], *(column["checksum"] for column in transfer["columns"])]


def test_a_report_tells_what_a_run_did(ladle, sqlite):
    make_people(sqlite)
    flags = ["--table", "people", "--incremental", "append", "--check-column", "id"]
    flags += ["--last-value", "0", "--report", "report.json"]
    ladle("job", "--create", "nightly", "--", "import", *sqlite.flags(), *flags)
    ladle("job", "--exec", "nightly")
    report = report_of(ladle)
    size = len(ladle.text("people").encode())
    wanted = {"id": 1, "job": "nightly", "outcome": "succeeded", "error": None, "rows": 2}
    assert report | wanted | {"bytes": size} == report
    start, end = (
        datetime.datetime.fromisoformat(report[key]) for key in ("started_at", "ended_at")
    )
    assert (end - start).total_seconds() == report["seconds"]
    (transfer,) = report["transfers"]
    assert transfer["directory"] == "ladle:/user/etl/people"
    assert transfer["watermark"] == {"column": "id", "before": "0", "after": "2"}
    assert list(transfer["seconds"]) == ["planning", "moving", "publishing"]
    assert json.loads(ladle("runs", "1", "--json").stdout) == report

    ladle("job", "--exec", "nightly")
    (transfer,) = report_of(ladle)["transfers"]
    assert (transfer["rows"], transfer["watermark"]["after"]) == (0, "2")


@pytest.mark.parametrize("name", ["people.csv", "people.parquet"])
def test_the_bytes_of_a_single_file_are_counted(ladle, sqlite, name):
    ladle("copy", make_people(sqlite).side, name, "--table", "people", "--report", "report.json")
    assert report_of(ladle)["bytes"] == (ladle.folder / name).stat().st_size


def test_checksums_are_made_as_the_manual_says(ladle, sqlite):
    library = ctypes.CDLL(f"{os.environ['LADLE_TOOLCHAIN']}/lib/libxxhash.so")
    xxh3 = library.XXH3_64bits_withSeed
    xxh3.argtypes, xxh3.restype = (
        [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64],
        ctypes.c_uint64,
    )
    rows = [(1, "张伟", "1.5", "2020-02-29"), (2, "", "-3", None), (3, None, None, "1999-12-31")]
    sqlite.execute("CREATE TABLE t (id INTEGER, name TEXT, price DECIMAL(9,2), day DATE)")
    sqlite.insert("t", rows)
    sums = [0] * 5
    for row in rows:
        row_hash = 0
        for column, value in enumerate(row, start=1):
            text = str(value).encode()
            value_hash = 0 if value is None else xxh3(text, len(text), 0)
            sums[column] += value_hash
            row_hash = xxh3(struct.pack("<Q", value_hash), 8, row_hash)
        sums[0] += row_hash
    found = checksums(ladle, "import", *sqlite.flags(), "--table", "t")
    assert found == [f"{each % 2**64:016x}" for each in sums]


def test_the_same_rows_have_the_same_checksums_on_every_route(ladle, postgres, database_on):
    make_many(postgres, 5000)
    other, mysql = database_on("postgres"), database_on("mysql")
    other.execute("CREATE TABLE back (id BIGINT, name TEXT)")
    many = ["--table", "many"]
    first = checksums(ladle, "import", *postgres.flags(), *many, "-m", 3)
    for command in (
        ["export", *other.flags(), "--table", "back", "--export-dir", "many"],
        ["copy", postgres.side, other.side, *many],
        ["copy", postgres.side, "many.parquet", *many],
        ["copy", "many.parquet", mysql.side],
        ["copy", mysql.side, "hive:default", *many],
    ):
        assert checksums(ladle, *command) == first, command
    postgres.execute(
        "UPDATE many SET id = -id WHERE id < 3", "UPDATE many SET id = 3 + id WHERE id < 0"
    )
    swapped = checksums(ladle, "copy", postgres.side, "swapped.csv", *many)
    assert swapped[0] != first[0]
    assert swapped[1:] == first[1:]


def test_a_failure_is_reported_table_by_table(ladle, sqlite):
    make_people(sqlite)
    sqlite.execute("CREATE TABLE notes AS SELECT CAST(x'612cff' AS TEXT) AS note")
    for command in (
        ["import-all-tables", *sqlite.flags()],
        ["copy", sqlite.side, "sqlite:to.db", "--table", "*"],
    ):
        ladle.fails(*command, "--report", "report.json")
        report = report_of(ladle)
        assert (report["outcome"], report["rows"]) == ("failed", 2)
        outcomes = {transfer["table"]: transfer["outcome"] for transfer in report["transfers"]}
        assert outcomes == {"notes": "failed", "people": "succeeded"}


def test_a_killed_run_leaves_no_report_of_success(ladle, sqlite):
    command = ["copy", make_people(sqlite).side, "-", "--table", "people", "--format", "csv"]
    ladle(*command, "--report", "report.json")
    sqlite.execute("BEGIN EXCLUSIVE")
    with ladle.start(*command, "--report", "report.json") as run:
        eventually(lambda: report_of(ladle)["id"] == 2)
        run.kill()
    assert report_of(ladle)["outcome"] == "running"
    assert json.loads(ladle("runs", "last", "--json").stdout)["outcome"] == "killed"


@pytest.mark.parametrize("file", ["database.db", ".", "missing/report.json", "/dev/null"])
def test_a_report_that_cannot_be_written_is_refused_first(ladle, sqlite, file):
    error = ladle.fails(
        "import", *make_people(sqlite).flags(), "--table", "people", "--report", file
    )
    assert "--report" in error
    assert not ladle.path("people").exists()
    assert sqlite.rows("SELECT count(*) FROM people") == [(2,)]


def test_runs_are_listed_chosen_and_shown(ladle, sqlite):
    command = ["import", *make_people(sqlite).flags(), "--table", "people"]
    assert "no such run" in ladle.fails("runs", "last")
    ladle(*command)
    ladle.fails(*command)
    listed = [line.split("\t") for line in ladle("runs").stdout.splitlines()]
    assert [line[3] for line in listed] == ["outcome", "succeeded", "failed"]
    lines = ladle("runs", "--outcome", "failed", "--json").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == [2]
    assert "already exists" in ladle("runs", "show", "2").stdout
    shown = ladle("runs", "last", "--outcome", "succeeded").stdout
    assert "\ndirectory      ladle:/user/etl/people\n" in shown
    assert "is one of" in ladle.fails("runs", "--outcome", "good")
    assert "usage" in ladle.fails("runs", "1", "2")
    terminal = Terminal(ladle, "runs")
    terminal.wait_for("failed")
    heading, first, _ = terminal.finish()[1].splitlines()
    assert heading.index("outcome") == first.index("succeeded")


def test_a_report_never_replaces_rows_or_lies_among_them(ladle, sqlite):
    (ladle.folder / "in").mkdir()
    (ladle.folder / "in/a.csv").write_text("id\n1\n")
    ladle("copy", "in", "out/", "--format", "csv", "--report", "in/_report.json")
    export = ["export", *sqlite.flags(), "--table", "t", "--export-dir", f"file:{ladle.folder}/in"]
    for command, file in [
        (["copy", "in", "new.json", "--mode", "replace"], "new.json"),
        (["copy", "in", "new.json"], "in/report.json"),
        (["copy", "in", "out/", "--format", "csv", "--mode", "append"], "out/report.json"),
        (export, "in/report.json"),
    ]:
        assert "would be among the rows" in ladle.fails(*command, "--report", file)
        assert not (ladle.folder / file).exists()
    assert "name a file" in ladle.fails("copy", "in", "new.json", "--report", "-")
