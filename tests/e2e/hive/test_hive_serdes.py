"""Tables with other SerDes than Hive's default, RCFile, and nested types in every format."""

import gzip
import json
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SERDE2 = "org.apache.hadoop.hive.serde2"
JSON = "row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'"
OPENX = "row format serde 'org.openx.data.jsonserde.JsonSerDe'"
CSV = f"row format serde '{SERDE2}.OpenCSVSerde'"
REGEX = f"row format serde '{SERDE2}.RegexSerDe' with serdeproperties "
COLUMNAR = f"row format serde '{SERDE2}.columnar.ColumnarSerDe' stored as rcfile"
LZO = (
    "stored as inputformat 'com.hadoop.mapred.DeprecatedLzoTextInputFormat' "
    "outputformat 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'"
)
NESTED = (
    "id int, a array<struct<n:bigint,tags:array<string>,m:map<string,array<int>>>>, "
    "s struct<x:struct<y:string,z:double>,b:boolean>"
)


def nested_rows(count):
    chance = random.Random(1)

    def maybe(value):
        return None if chance.random() < 0.2 else value

    # In text, an array of one NULL would be a NULL.
    def items(make):
        return maybe([maybe(make()) for _ in range(chance.choice([0, 2, 3]))])

    def word():
        return chance.choice(["a", "é b", 'q"', "x,y"])

    def element():
        entries = {key: items(lambda: chance.randrange(9)) for key in "pq"[: chance.randrange(3)]}
        return {"n": maybe(chance.getrandbits(62)), "tags": items(word), "m": maybe(entries)}

    def pair():
        return {"x": maybe({"y": maybe(word()), "z": maybe(0.5)}), "b": maybe(True)}

    return [{"id": n, "a": items(element), "s": maybe(pair())} for n in range(count)]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "storage",
    [
        *(
            f"stored as {form}"
            for form in ["textfile", "sequencefile", "parquet", "orc", "avro", "rcfile"]
        ),
        "stored as jsonfile",
        COLUMNAR,
        OPENX,
        f"{JSON} {LZO}",
    ],
)
def test_nested_values_keep_their_nulls_in_every_format(ladle, hive, tmp_path, storage):
    rows = nested_rows(2500)
    hive(f"create table source ({NESTED}) {JSON}; create table t ({NESTED}) {storage}")
    hive.write("source/rows", as_lines(rows))
    lines = hive("insert into t select * from source; select * from t order by id")
    values = [[None if v == "NULL" else json.loads(v) for v in line.split("\t")] for line in lines]
    assert values == [list(row.values()) for row in rows]
    ladle("verify", "hive:default.source", "hive:default.t")
    if storage.split()[-1] in ("parquet", "orc", "avro"):
        ladle("copy", hive.root / "t", tmp_path / "t.jsonl")
        copied = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
        assert sorted(copied, key=lambda row: row["id"]) == rows
        ladle("copy", hive.root / "t", "hive:default.copied")
        ladle("verify", "hive:default.source", "hive:default.copied")


def test_a_parquet_structs_fields_go_by_name_and_columns_by_position_if_asked(ladle, hive):
    hive(
        "create table t (s struct<b:string,gone:int,a:bigint>) stored as parquet "
        "tblproperties ('parquet.column.index.access'='true')"
    )
    pq.write_table(pa.table({"other": [{"A": 1, "extra": 2, "b": "x"}, None]}), hive.root / "t/f")
    assert hive("select * from t") == ['{"b":"x","gone":null,"a":1}', "NULL"]
    copied = ladle("copy", "hive:default.t", "-", "--format", "jsonl").stdout.splitlines()
    assert copied == ['{"s":{"b":"x","gone":null,"a":1}}', '{"s":null}']


def test_old_forms_of_parquets_lists_are_read(ladle, hive):
    """parquet-mr 1.10 wrote a list of each form that Parquet's rules of compatibility name."""
    file = Path(__file__).parents[1] / "parquet/recorded/old_lists.parquet"
    hive(
        "create table t (plain array<int>, pairs array<struct<a:int,b:string>>, "
        "singles array<struct<a:int>>, tuples array<struct<a:int>>, bags array<int>, "
        "deep array<array<int>>, bare array<int>, counts map<string,int>, added array<int>) "
        f"stored as parquet; load data local inpath '{file}' into table t"
    )
    assert hive("select * from t") == [
        '[1,2]\t[{"a":3,"b":"x"}]\t[{"a":4}]\t[{"a":5}]\t[6,null]\t[[7,8],[]]\t[9]\t{"k":10}\tNULL',
        "[]\t" * 7 + "{}\tNULL",
        "NULL\t" * 6 + "[]\tNULL\tNULL",
    ]
    hive("create table u stored as orc as select * from t")
    ladle("verify", "hive:default.t", "hive:default.u")


def test_copy_fits_the_parts_of_nested_columns_to_a_table(ladle, hive, tmp_path):
    rows = [[{"N": 1, "m": [("k", 2)]}], None, [{"N": 300, "m": None}]]
    part = pa.struct({"N": pa.int32(), "m": pa.map_(pa.string(), pa.uint64())})
    pq.write_table(pa.table({"a": pa.array(rows, pa.list_(part))}), tmp_path / "f.parquet")
    ladle("copy", tmp_path / "f.parquet", "hive:default.made")
    assert "array<struct<n:int,m:map<string,decimal(20,0)>>>" in hive("describe made")[0]
    assert hive("select a[0].n, a[0].m['k'] from made") == ["1\t2", "NULL\tNULL", "300\tNULL"]
    hive("create table narrow (a array<struct<m:map<string,string>,n:tinyint>>) stored as orc")
    copy = ["copy", tmp_path / "f.parquet", "hive:default.narrow", "--mode", "append"]
    assert 'row 3: column a: "300"' in ladle.fails(*copy)


def test_a_bad_line_of_compressed_json_is_named_or_else_null(hive):
    hive(
        f"create table t (a int) {JSON}; create external table u (n int) {OPENX} with "
        "serdeproperties ('ignore.malformed.json'='true', 'mapping.n'='A') "
        "location '/user/hive/warehouse/t'"
    )
    hive.write("t/log.gz", gzip.compress(b'{"a":1}\n{"a":2\n'))
    assert "log.gz line 2" in hive.fails("select a from t")
    assert hive("select n from u") == ["1", "NULL"]
    assert "not JSON" in hive.log


def test_csv_has_only_strings_and_a_header(hive):
    hive(
        f"create table t (n int, note string) {CSV} with serdeproperties ('separatorChar'=';') "
        """tblproperties ('skip.header.line.count'='1'); insert into t values (1, 'a;"b\\\\')"""
    )
    assert [line.split()[1] for line in hive("describe t")] == ["string", "string"]
    assert hive.files("t") == {"000000_0": b'n;note\n"1";"a;""b\\\\"\n'}
    assert hive("select * from t") == ['1\ta;"b\\']
    insert = "insert into t values (2, null)"
    assert "--allow null-marker" in hive.fails(insert, code=2)
    hive(insert, "--allow", "null-marker")
    assert hive("select length(note) from t where n = 2") == ["0"]


def test_the_default_serdes_rarer_properties_apply(hive):
    hive(
        "create table t (b boolean, `at` timestamp, rest string) row format delimited fields "
        "terminated by ',' tblproperties ('serialization.encoding'='gbk', "
        "'timestamp.formats'='EEE\\\\, yyyy,yyyy/MM/dd', 'skip.footer.line.count'='1', "
        "'hive.lazysimple.extended_boolean_literal'='true', "
        "'serialization.last.column.takes.rest'='true')"
    )
    hive.write("t/rows", "1,2020/01/02,张,伟\n合计\n".encode("gbk"))
    assert hive("select * from t") == ["true\t2020-01-02 00:00:00\t张,伟"]


@pytest.mark.parametrize(
    ("clauses", "words"),
    [
        (f"row format serde '{SERDE2}.RegexSerDe'", "needs the property input.regex"),
        (f"{REGEX} ('input.regex'='(a')", "input.regex: the regular expression"),
        (REGEX.replace("hive.", "hive.contrib.") + "('input.regex'='(a)')", "only strings"),
        (f"row format serde '{SERDE2}.MultiDelimitSerDe'", "field.delim"),
        (f"row format serde '{SERDE2}.OpenCSVSerDe'", f"use {SERDE2}.OpenCSVSerde"),
        (f"{CSV} with serdeproperties ('quoteChar'=',')", "three different characters"),
        ("tblproperties ('serialization.encoding'='UTF-16')", "does not extend ASCII"),
        ("tblproperties ('serialization.encoding'='nonsense')", "is unknown"),
        ("tblproperties ('timestamp.formats'='yyyy-MM-ddTHH')", "the letter T"),
    ],
)
def test_a_definition_that_cannot_work_is_refused(hive, clauses, words):
    assert words in hive.fails(f"create table t (a int) {clauses}")


@pytest.mark.parametrize(
    ("storage", "by_directory"),
    [(JSON, False), (CSV, True), ("stored as rcfile", False), (COLUMNAR, False)],
)
def test_such_tables_are_imported_into_and_exported(mover, hive, storage, by_directory):
    rows = [(1, 'a,"b\\'), (2, "")]
    mover.create("id INTEGER PRIMARY KEY, note TEXT", rows)
    hive(f"create table h (id int, note string) {storage}")
    mover("--hcatalog-table", "h")
    ways = [["--hcatalog-table", "h"], ["--export-dir", "/user/hive/warehouse/h"]]
    if not by_directory:
        assert "--hcatalog-table" in mover.fails(*ways.pop(), tool="export")
    for flags in ways:
        mover.database.execute("DELETE FROM t")
        mover(*flags, tool="export")
        assert mover.database.rows("SELECT * FROM t ORDER BY id") == rows


def test_a_regex_table_is_loaded_and_exported_but_not_inserted_into(mover, hive):
    hive(f"create table r (id int, note string) {REGEX} ('input.regex'='(\\\\d+) (.*)')")
    hive.ladle.write("/log", "1 a b\n--\n")
    assert hive("load data inpath '/log' into table r; select * from r") == ["1\ta b", "NULL\tNULL"]
    assert "output.format.string" in hive.fails("insert into r values (2, 'c')", code=2)
    mover.create("id INT, note TEXT", [])
    assert "log line 2: input.regex" in mover.fails("--hcatalog-table", "r", tool="export")


def test_a_regex_table_gains_a_column_in_two_steps(hive):
    hive(f"create table r (a int) {REGEX} ('input.regex'='(.).*')")
    hive.write("r/log", "12\n")
    hive("alter table r add columns (b int)")
    assert "1 groups for 2 columns" in hive.fails("select a from r")
    hive("alter table r set tblproperties ('input.regex'='(.)(.)')")
    hive("create external table s like r location '/user/hive/warehouse/r'")
    assert hive("select * from s") == ["1\t2"]


def test_load_data_tells_rcfiles_from_text(hive):
    hive("create table rc stored as rcfile as select 1 a; create table t (a int)")
    hive.ladle.write("/text", "1\n")
    load = "load data inpath '{}' into table {}".format
    assert "is RCFile, but" in hive.fails(load("/user/hive/warehouse/rc", "t"), code=64)
    assert "is stored as RCFile" in hive.fails(load("/text", "rc"), code=64)
    hive(f"create table more like rc; {load('/user/hive/warehouse/rc', 'more')}")
    assert hive("select * from more") == ["1"]
