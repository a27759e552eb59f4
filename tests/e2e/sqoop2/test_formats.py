"""Sqoop 2's text, SequenceFiles and Parquet.

Sqoop 1.99.7 wrote the files in recorded/, in UTC, from the table of create_things().
"""

import gzip
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sqoop2_jobs import as_text, create_things, reading, table, writing

RECORDED = Path(__file__).with_name("recorded")
UUID = r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"


@pytest.fixture
def db(jobs, postgres):
    create_things(postgres)
    return jobs.database(postgres)


def import_things(jobs, db, directory="/out", **values):
    jobs(table(db, "the things"), writing(directory, **values), numExtractors=1).run()
    [file] = jobs.ladle.path(directory).iterdir()
    return file


def test_text_and_sequence_files_have_sqoops_bytes(jobs, db):
    text = import_things(jobs, db)
    assert re.fullmatch(UUID + r"\.txt", text.name)
    assert text.read_bytes() == (RECORDED / "things.txt").read_bytes()

    ours = import_things(jobs, db, "/seq", outputFormat="SEQUENCE_FILE").read_bytes()
    sqoops = (RECORDED / "things.seq").read_bytes()
    marker = sqoops.index(b"NullWritable") + 18  # Where its 16 random bytes start.
    assert (ours[:marker], ours[marker + 16 :]) == (sqoops[:marker], sqoops[marker + 16 :])


def test_parquet_has_sqoops_schema_and_the_values_themselves(jobs, db):
    ours = pq.ParquetFile(import_things(jobs, db, outputFormat="PARQUET_FILE"))
    sqoops = pq.ParquetFile(RECORDED / "things.parquet")
    assert ours.schema.equals(sqoops.schema)
    assert ours.metadata.metadata == sqoops.metadata.metadata

    expected = sqoops.read().to_pydict()
    expected["oddname"][0] = 'O\'Neil, "Jr"\\ \n\r\t\x1a张é'
    expected["tiny"] = ["0.0000001230", None, "0.0000000000"]
    expected["at"] = [at and at % 86_400_000 for at in expected["at"]]
    assert repr(ours.read().to_pydict()) == repr(expected)


@pytest.mark.parametrize("file", sorted(RECORDED.iterdir()), ids=lambda file: file.name)
def test_sqoops_files_are_read(ladle, jobs, db, postgres, file):
    ladle.write("/in/_any name", file.read_bytes())
    jobs(reading("/in"), table(db, "back")).run()
    if file.suffix == ".parquet":
        assert postgres.rows('SELECT left("odd name", 7) FROM back WHERE id = 1') == [("O\\'Neil",)]
        postgres.execute(
            'UPDATE back SET "odd name" = NULL', 'UPDATE "the things" SET "odd name" = NULL'
        )
    assert as_text(postgres, "back") == as_text(postgres, "the things")


def test_every_codec_has_its_name_and_reads_back_in_one_directory(ladle, jobs, db, postgres):
    suffixes = {"DEFAULT": ".deflate", "DEFLATE": ".deflate", "GZIP": ".gz", "BZIP2": ".bz2"}
    suffixes |= {"LZO": ".lzo_deflate", "LZ4": ".lz4", "SNAPPY": ".snappy", "CUSTOM": ".zst"}
    count = 0
    for form, suffix in ("TEXT_FILE", ""), ("SEQUENCE_FILE", ".seq"), ("PARQUET_FILE", ".parquet"):
        for codec in suffixes.keys() - ({"BZIP2", "LZO"} if suffix == ".parquet" else set()):
            custom = "org.apache.hadoop.io.compress.ZStandardCodec" if codec == "CUSTOM" else None
            values = {"outputFormat": form, "compression": codec, "customCompression": custom}
            file = import_things(jobs, db, **values)
            assert file.suffix == (suffix or suffixes[codec])
            if file.suffix == ".gz":
                assert gzip.decompress(file.read_bytes()) == (RECORDED / "things.txt").read_bytes()
            ladle.write(f"/all/{file.name}", file.read_bytes())
            file.unlink()
            count += 1
    postgres.execute("ALTER TABLE back DROP CONSTRAINT back_pkey")
    jobs(reading("/all"), table(db, "back")).run()
    assert as_text(postgres, "back") == sorted(as_text(postgres, "the things") * count)


@pytest.mark.parametrize("form", ["TEXT_FILE", "SEQUENCE_FILE", "PARQUET_FILE"])
def test_digits_and_microseconds_are_kept(jobs, postgres, form):
    columns = "(id int, n numeric, stamp timestamp, instant timestamptz, at time, u uuid, j jsonb)"
    postgres.execute(
        f"CREATE TABLE t {columns}",
        f"CREATE TABLE back {columns}",
        "INSERT INTO t SELECT i, 9.99 * i / 7, "
        "'2020-03-29 02:30'::timestamp + i * interval '1.000001s', "
        "'2020-07-01 Z'::timestamptz + i * interval '0.00001s', '23:59:59.999999', "
        "gen_random_uuid(), '{\"a\": \"b''c\"}' FROM generate_series(1, 20000) i",
    )
    db, zone = jobs.database(postgres), {"env": {"TZ": "Europe/Berlin"}}
    jobs(table(db, "t"), writing("/out", outputFormat=form)).run(**zone)
    jobs(reading("/out"), table(db, "back")).run(**zone)
    assert as_text(postgres, "back") == as_text(postgres, "t")


def test_an_append_to_parquet_keeps_the_types_of_the_directory(ladle, jobs, postgres):
    postgres.execute("CREATE TABLE t (stamp timestamp)", "INSERT INTO t VALUES ('2020-01-01')")
    source = table(jobs.database(postgres), "t")
    coarse, fine = (
        jobs(source, writing(name, outputFormat="PARQUET_FILE", appendMode=True))
        for name in ("/coarse", "/fine")
    )
    coarse.run()
    postgres.execute("UPDATE t SET stamp = '2020-01-01 00:00:00.000001'")
    assert "is finer than the milliseconds" in coarse.fails()
    assert "Parquet's own types" in fine.run()
    postgres.execute("UPDATE t SET stamp = '2020-01-01'")
    fine.run()

    def stamps(directory):
        return sorted(str(pq.read_table(file)["stamp"][0]) for file in ladle.data_files(directory))

    assert stamps("/coarse") == ["1577836800000"]
    assert stamps("/fine") == ["2020-01-01 00:00:00", "2020-01-01 00:00:00.000001"]


def test_parquet_is_matched_by_name_and_else_by_position(ladle, jobs, sqlite):
    sqlite.execute("CREATE TABLE t (a INTEGER, b INTEGER)")
    job = jobs(reading("/in"), table(jobs.database(sqlite), "t"))
    ladle.path("/in").mkdir()
    for fields in {"B": [2], "more": [0], "a": [1]}, {"x": [3], "y": [4]}:
        pq.write_table(pa.table(fields), ladle.path("/in/f"))
        job.run()
    pq.write_table(pa.table({"b": [5], "x": [6]}), ladle.path("/in/f"))
    assert "no field for the column a, only b, x" in job.fails()
    assert sqlite.rows("SELECT * FROM t") == [(1, 2), (3, 4)]


def test_the_null_value_can_be_chosen(ladle, jobs, db, postgres):
    for marker, written in (r"\N", r"\N"), (None, "null"), ("", ""):
        override = {"overrideNullValue": True, "nullValue": marker}
        file = import_things(jobs, db, f"/out{written}", **override)
        assert file.read_text().split("\n")[1] == ",".join(["2"] + [written] * 12)
        postgres.execute("TRUNCATE back")
        jobs(reading(f"/out{written}", **override), table(db, "back")).run()
        assert as_text(postgres, "back") == as_text(postgres, "the things")

    zero = writing("/zero", overrideNullValue=True, nullValue="0")
    assert '"0" would read back as NULL' in jobs(table(db, "the things"), zero).fails()
    assert not ladle.path("/zero").exists()


def test_a_bad_line_is_named_and_nothing_is_loaded(ladle, jobs, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER, name TEXT)")
    job = jobs(reading("/in"), table(jobs.database(sqlite), "t"))
    for line, complaint in {
        "2,'a',3": "has 3 fields for 2 columns; write commas between fields",
        "2,'a": "is never closed",
        "2,'a'b'": "write a quote inside a field as \\'",
        "x,'a'": 'column id: "x" is not a number',
        ",'a'": 'column id: "" is not a number',
        "2, 'a'": "has a space before its quote",
        "2,\\N": "set Override null value",
    }.items():
        ladle.write("/in/f.txt", f"1,'fine'\n{line}\n")
        error = job.fails()
        assert "/in/f.txt line 2: " in error
        assert complaint in error
        assert "--" not in error
    assert sqlite.rows("SELECT * FROM t") == []
