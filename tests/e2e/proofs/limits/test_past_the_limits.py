"""Input past a limit of docs/limits.md is refused by that limit's name, under a cap on memory."""

import gzip
import io
import json
import zlib

import fastavro
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest
from proofs.limits.capped import run_capped
from thorough import IS_THOROUGH

MEGABYTE = 1 << 20
CASES = []


def case(complaint, long_only=False):
    """Its function takes a folder, writes the input there, and gives the command."""

    def add(make):
        if IS_THOROUGH or not long_only:
            CASES.append(pytest.param(make, complaint, id=make.__name__))

    return add


def written(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def endless_line(path, start=b""):
    return written(path, gzip.compress(start) + gzip.compress(b"x" * MEGABYTE) * 4096)


def copy(path):
    return ["copy", path, "out.jsonl"]


def hiveql(folder, script):
    return ["hive", "-f", written(folder / "script.hql", script)]


def query(path, columns, storage=""):
    table = f"CREATE EXTERNAL TABLE t ({columns}) {storage} LOCATION 'file:{path.parent}'"
    return ["hive", "-e", f"{table}; SELECT * FROM t"]


def sqoop(tool, *flags):
    return [tool, "--connect", "jdbc:sqlite:database.db", "--table", "t", *flags]


def avro_long(number):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, "long", number)
    return out.getvalue()


def avro(folder, type, block=b"", codec="null"):
    """A file of one record, with one field of that type."""
    schema = f'{{"type": "record", "name": "r", "fields": [{{"name": "v", "type": {type}}}]}}'
    out = io.BytesIO()
    notes = {"avro.schema": schema.encode(), "avro.codec": codec.encode()}
    fastavro.schemaless_writer(out, {"type": "map", "values": "bytes"}, notes)
    marker = bytes(range(16))
    blocks = avro_long(1) + avro_long(len(block)) + block + marker
    return written(folder / "in/t.avro", b"Obj\1" + out.getvalue() + marker + blocks)


def columnar(folder, form, columns):
    path = written(folder / f"in/t.{form}", "")
    options = {"store_schema": False, "compression": "zstd"} if form == "parquet" else {}
    getattr(pyarrow, form).write_table(pa.table(columns), path, **options)
    return path


def deep_column(depth):
    column = pa.array([1])
    for _ in range(depth):
        column = pa.StructArray.from_arrays([column], ["a"])
    return {"v": column}


def long_list(items):
    return {"v": pa.ListArray.from_arrays([0, items], pa.nulls(items, pa.bool_()))}


@case("limit of 512 MiB", long_only=True)
def a_line_of_sqoops_text(folder):
    return sqoop("export", "--export-dir", f"file:{endless_line(folder / 'in/t.gz')}")


@case("limit of 512 MiB", long_only=True)
def a_line_of_hives_text(folder):
    return query(endless_line(folder / "in/t.gz"), "v string")


@case("limit of 512 MB", long_only=True)
def a_record_of_csv(folder):
    return copy(endless_line(folder / "t.csv.gz", b"a,b\n1,2\n3,"))


@case("limit of 512 MB", long_only=True)
def a_line_of_json(folder):
    return copy(endless_line(folder / "t.jsonl.gz", b'{"a": "'))


@case("1024 MiB", long_only=True)
def an_unpacked_block_of_avro(folder):
    packer = zlib.compressobj(wbits=-15)
    piece = packer.compress(bytes(MEGABYTE)) + packer.flush(zlib.Z_FULL_FLUSH)
    return copy(avro(folder, '"bytes"', piece * 4096 + packer.flush(), "deflate"))


@case("more than 10000 fields")
def the_columns_of_csv(folder):
    return copy(written(folder / "t.csv", "a," * 1_000_000 + "a\n"))


@case("more than 2000 keys")
def the_keys_of_json(folder):
    return copy(written(folder / "t.jsonl", json.dumps({f"k{i}": i for i in range(100_000)})))


@case("more than 10000 columns")
def the_columns_of_parquet(folder):
    return copy(columnar(folder, "parquet", {f"c{i}": pa.nulls(0, "int8") for i in range(10_001)}))


@case("more than 10000 columns")
def the_columns_of_a_hive_table(folder):
    return hiveql(folder, f"CREATE TABLE t ({', '.join(f'c{i} int' for i in range(100_000))})")


@case("more than 10000 columns")
def the_columns_of_a_query(folder):
    return hiveql(folder, f"SELECT {', '.join(map(str, range(100_000)))}")


@case("deeper than 64 levels")
def the_depth_of_avros_types(folder):
    return copy(avro(folder, '{"type": "array", "items": ' * 100 + '"int"' + "}" * 100))


@case("deeper than 64 levels")
def the_depth_of_parquets_types(folder):
    return copy(columnar(folder, "parquet", deep_column(90)))


@case("deeper than 64 levels")
def the_depth_of_orcs_types(folder):
    return copy(columnar(folder, "orc", deep_column(90)))


@case("deeper than 64 levels")
def the_depth_of_hives_types(folder):
    return hiveql(folder, f"CREATE TABLE t (v {'array<' * 400}int{'>' * 400}) STORED AS ORC")


@case("more than 10000000 items")
def the_items_of_parquet(folder):
    return copy(columnar(folder, "parquet", long_list(11_000_000)))


@case("nested more than 1000 deep")
def the_depth_of_json_lines(folder):
    return copy(written(folder / "t.jsonl", '{"v": ' + "[" * MEGABYTE + "]" * MEGABYTE + "}\n"))


@case("nested")
def the_depth_of_a_tables_json(folder):
    path = written(folder / "in/t.json", '{"w": ' + "[" * MEGABYTE + "]" * MEGABYTE + "}\n")
    return query(path, "v int", "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'")


@case("past a limit of XML")
def the_depth_of_xml(folder):
    return hiveql(
        folder, "SELECT xpath_int(concat(repeat('<a>', 99999), repeat('</a>', 99999)), 'a')"
    )


@case("more than 500 levels")
def the_depth_of_an_expression(folder):
    return hiveql(folder, f"SELECT {'(' * 100_000}1{')' * 100_000}")


@case("more than 500 levels")
def the_length_of_a_sum(folder):
    return hiveql(folder, f"SELECT 1{' + 1' * 100_000}")


@case("more than 10000 queries")
def the_queries_of_a_statement(folder):
    twice = "".join(
        f", t{i + 1} AS (SELECT * FROM t{i} UNION ALL SELECT * FROM t{i})" for i in range(40)
    )
    return hiveql(folder, f"WITH t0 AS (SELECT 1 a){twice} SELECT * FROM t40")


@case("4096")
def the_sets_of_a_cube(folder):
    keys = ", ".join(f"a + {i}" for i in range(40))
    return hiveql(folder, f"SELECT count(*) FROM (SELECT 1 a) t GROUP BY {keys} WITH CUBE")


@case("64 MB")
def the_expansion_of_variables(folder):
    return hiveql(folder, "SET hivevar:a=x;" + "SET hivevar:a=${a}${a}${a}${a};" * 30)


@case("1 GB")
def the_result_of_a_function(folder):
    return hiveql(folder, "SELECT length(repeat(repeat('x', 100000), 100000))")


@case("match limit exceeded")
def the_steps_of_a_regular_expression(folder):
    return hiveql(folder, "SELECT concat(repeat('a', 60), '!b') RLIKE '^(a|aa|a?)+b'")


@case("hive.exec.max.dynamic.partitions")
def the_partitions_of_a_statement(folder):
    rows = "SELECT 1, i FROM (SELECT posexplode(split(space(200000), ' ')) AS (i, x)) t"
    table = "CREATE TABLE p (v int) PARTITIONED BY (k int)"
    return hiveql(
        folder,
        f"SET hive.exec.max.dynamic.partitions=50; {table}; INSERT INTO p PARTITION (k) {rows}",
    )


def sparse(path):
    with path.open("wb") as file:
        file.truncate(8 << 30)
    return path


@case("larger than 64 MB")
def a_script(folder):
    return ["hive", "-f", sparse(folder / "script.hql")]


@case("larger than 64 MB")
def a_script_on_a_file_system(folder):
    return ["hive", "-f", f"file:{sparse(folder / 'script.hql')}"]


@case("larger than 64 MB")
def an_options_file(folder):
    return ["import", "--options-file", sparse(folder / "options")]


@case("32 deep")
def scripts_that_source_scripts(folder):
    return hiveql(folder, "source script.hql;")


@case("at most 1000")
def the_mappers(folder):
    return sqoop("import", "-m", "1000000")


@case("from 1 to 256")
def the_readers_of_a_copy(folder):
    return [*copy(written(folder / "t.csv", "a\n1\n")), "--parallel", "1000000"]


@case("more than 100000 alternatives")
def the_alternatives_of_a_glob(folder):
    return ["fs", "-ls", "/" + "{a,b}" * 60]


@case("more than 100000 partitions", long_only=True)
def the_partitions_of_a_copy(folder):
    rows = written(folder / "t.csv", "k,v\n" + "".join(f"{i},1\n" for i in range(200_000)))
    return ["copy", rows, "out", "--format", "csv", "--partition-by", "k"]


@pytest.mark.parametrize(("make", "complaint"), CASES)
def test_input_past_a_limit_is_refused_by_its_name(ladle, sqlite, make, complaint):
    sqlite.execute("CREATE TABLE t (v TEXT PRIMARY KEY)")
    code, errors = run_capped(ladle, *make(ladle.folder))
    assert code > 0, errors[-300:]
    assert complaint in errors[-3000:]
    assert not list(ladle.folder.glob("out*"))
