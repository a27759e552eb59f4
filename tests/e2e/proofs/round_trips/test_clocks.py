"""A time stays the same time on every route, where clocks change and where they differ."""

import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import fastavro
import pyarrow as pa
import pyarrow.parquet
import pytest

NEW_YORK = {"TZ": "America/New_York"}
SHANGHAI = {"TZ": "Asia/Shanghai"}


@pytest.mark.parametrize("flag", ["--as-textfile", "--as-orcfile", "--hive-import"])
def test_the_repeated_hour_is_refused_where_no_offset_is_kept(ladle, postgres, flag):
    postgres.execute("CREATE TABLE t AS SELECT timestamptz '2021-11-07 06:30+00' seen")
    command = ["import", *postgres.flags(), "--table", "t", "-m", "1", flag]
    assert "--allow repeated-hour" in ladle.fails(*command, env=NEW_YORK)
    allowed = ladle(*command, "--allow", "repeated-hour", env=NEW_YORK)
    assert "read back as the earlier one (TZ=UTC keeps them): 1" in allowed.stderr


def test_a_query_shows_the_repeated_hour_of_a_file_of_instants(ladle):
    ladle("copy", "-", "t", "--format", "avro", stdin="seen\n2021-11-07 06:30:00Z\n")
    table = (
        f"CREATE EXTERNAL TABLE t (seen timestamp) STORED AS AVRO LOCATION 'file:{ladle.folder}/t'"
    )
    assert ladle("hive", "-e", f"{table}; SELECT * FROM t", env=NEW_YORK).stdout == (
        "2021-11-07 01:30:00\n"
    )


@pytest.mark.parametrize(
    ("type", "value", "complaint"),
    [
        ("timestamptz", "2021-03-14 02:30:00", "the clocks of America/New_York skip"),
        ("timestamp", "2021-11-07T01:30:00-05:00", "the clocks of America/New_York repeat"),
    ],
)
def test_a_time_that_the_zone_would_move_is_refused(ladle, postgres, type, value, complaint):
    postgres.execute(f"CREATE TABLE t (seen {type})")
    command = ["copy", "-", postgres.side, "--to-table", "t"]
    assert complaint in ladle.fails(*command, stdin=f"seen\n{value}\n", env=NEW_YORK)


@pytest.mark.parametrize("value", ["2021-07-01 20:00:00", "2021-07-01T12:00:00Z"])
def test_mysqls_timestamp_takes_a_time_on_the_clock_of_the_job(ladle, mysql, value):
    mysql.execute("CREATE TABLE t (seen timestamp NULL)")
    ladle("copy", "-", mysql.side, "--to-table", "t", stdin=f"seen\n{value}\n", env=SHANGHAI)
    noon = datetime(2021, 7, 1, 12, tzinfo=UTC)
    assert mysql.rows("SELECT UNIX_TIMESTAMP(seen) FROM t") == [(noon.timestamp(),)]


def test_a_float_equals_its_copy_and_no_other_double(ladle, mysql, sqlite):
    mysql.execute("CREATE TABLE t (x float)", "INSERT INTO t VALUES (0.1), (1e23), (1.4e-45)")
    sides = [mysql.side, sqlite.side, "--table", "t"]
    ladle("copy", *sides)
    ladle("verify", *sides)
    sqlite.execute("UPDATE t SET x = 0.100000001 WHERE x = 0.1")
    ladle.fails("verify", *sides)


def millis_of(day):
    return int(datetime(2021, 7, day, tzinfo=ZoneInfo(SHANGHAI["TZ"])).timestamp()) * 1000


def write_as_sqoop(path):
    """One row, as real Sqoop writes it in Shanghai."""
    fields = [
        {"name": "id", "type": ["null", "int"], "sqlType": "4"},
        {"name": "seen", "type": ["null", "long"], "sqlType": "93"},
    ]
    schema, row = {"type": "record", "name": "t", "fields": fields}, {"id": 1, "seen": millis_of(1)}
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".avro":
        with path.open("wb") as file:
            fastavro.writer(file, schema, [row])
    else:
        notes = {"parquet.avro.schema": json.dumps(schema, separators=(",", ":"))}
        types = pa.schema({"id": pa.int32(), "seen": pa.int64()}, notes)
        pyarrow.parquet.write_table(pa.Table.from_pylist([row], types), path)


@pytest.fixture
def days(postgres):
    postgres.execute(
        "CREATE TABLE t (id int PRIMARY KEY, seen timestamp)",
        "INSERT INTO t VALUES (1, '2021-07-01'), (2, '2021-07-02'), (3, '2021-07-03')",
        "CREATE TABLE back (LIKE t)",
    )
    return postgres


@pytest.mark.parametrize(("form", "flag"), [("parquet", "parquet"), ("avro", "avrodata")])
def test_files_that_are_appended_to_sqoops_keep_its_clock(ladle, days, form, flag):
    write_as_sqoop(ladle.path(f"t/part-m-00000.{form}"))
    command = ["import", *days.flags(), "--table", "t", "-m", "1", "--append", f"--as-{flag}file"]
    ladle(*command, "--where", "id = 2", env=SHANGHAI)
    # The new file says which clock that is.
    ladle(*command, "--where", "id = 3")
    table = f"CREATE EXTERNAL TABLE t (id int, seen bigint) STORED AS {form} LOCATION '/user/etl/t'"
    shown = ladle("hive", "-e", f"{table}; SELECT seen FROM t ORDER BY id").stdout
    assert shown.split() == [str(millis_of(day)) for day in (1, 2, 3)]

    ladle("export", *days.flags(), "--table", "back", "--export-dir", "t", env=SHANGHAI)
    assert days.rows("SELECT * FROM back ORDER BY id") == days.rows("SELECT * FROM t ORDER BY id")


def test_every_reader_takes_sqoops_milliseconds_on_its_clock(ladle, days):
    write_as_sqoop(ladle.path("t/old.parquet"))
    ladle("copy", ladle.path("t"), days.side, "--to-table", "back", env=SHANGHAI)
    assert days.rows("SELECT * FROM back") == [(1, datetime(2021, 7, 1))]
    table = "CREATE EXTERNAL TABLE t (seen date) STORED AS PARQUET LOCATION '/user/etl/t'"
    assert ladle("hive", "-e", f"{table}; SELECT * FROM t", env=SHANGHAI).stdout == "2021-07-01\n"


def test_a_hive_table_of_sqoops_files_refuses_another_clock(ladle, days):
    write_as_sqoop(ladle.path("/user/hive/warehouse/t/old.parquet"))
    ladle("hive", "-e", "CREATE TABLE t (id int, seen bigint) STORED AS PARQUET")
    command = ["import", *days.flags(), "--table", "t", "--hive-import", "--as-parquetfile"]
    assert "are on the clock of Asia/Shanghai" in ladle.fails(*command, env=SHANGHAI)
    ladle(*command, "--hive-overwrite", env=SHANGHAI)
