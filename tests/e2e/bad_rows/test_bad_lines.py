"""Lines of text, CSV and JSON that do not parse, on their way into a table."""

import gzip
import json
import random

import pytest
from bad_rows_file import BadRows

TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(12), day DATE)"
QUOTED = ["--input-optionally-enclosed-by", '"']


def export(database, *flags):
    return ["export", *database.flags(), "--table", "t", "--export-dir", "in", *flags]


def names(database):
    return database.rows("SELECT id, name FROM t ORDER BY id")


def test_each_kind_of_bad_line_is_set_aside_mended_and_loaded(ladle, database):
    database.execute(TABLE)
    lines = [
        b"1,one,2024-01-01",
        b"2,two,2024-02-30",
        b"3,Smith, John,null",
        b"4,short",
        b'5,"5" disk",2024-01-05',
        b"6,caf\xe9,2024-01-06",
        b'7,"a,\nb",null',
        b"x8,eight,never",
    ]
    ladle.write("in/part-m-00000", b"\n".join(lines) + b"\n")
    command = export(database, *QUOTED, "--max-bad-rows", 6)

    log = ladle(*command).stderr

    assert "Set 6 bad rows aside" in log
    assert "Exported 2 records" in log
    assert names(database) == [(1, "one"), (7, "a,\nb")]
    bad = BadRows(log)
    assert bad.lines == [2, 3, 4, 5, 6, 9]
    date, long, short, quotes, text, two = bad.entries
    assert "is not on the calendar" in date["reason"]
    assert date["row"] == {"id": "2", "name": "two", "day": "2024-02-30"}
    assert long["fields"] == ["3", "Smith", " John", None]
    assert short["fields"] == ["4", "short"]
    assert quotes["line"] == lines[4].decode()
    assert text["row"]["name"].encode(errors="surrogateescape") == b"caf\xe9"
    assert two["row"] == {"id": "x8", "name": "eight", "day": "never"}

    again = BadRows(ladle(*command, *bad.flags).stderr)
    assert again.path != bad.path
    assert len(names(database)) == 2
    assert [e | {"place": 0, "reason": 0} for e in again.entries] == [
        e | {"place": 0, "reason": 0} for e in bad.entries
    ]

    date["row"]["day"] = "2024-02-29"
    long["fields"][1:3] = ["Smith, John"]
    short["fields"].append(None)
    del quotes["line"]
    quotes["fields"] = [5, '5" disk', ""]
    text["row"]["name"] = "café 📀"
    two["row"] |= {"id": 8, "day": None}
    assert "aside" not in ladle(*command, *bad.save()).stderr
    mended = ["one", "two", "Smith, John", "short", '5" disk', "café 📀", "a,\nb", "eight"]
    assert names(database) == list(enumerate(mended, 1))


def test_one_bad_row_too_many_publishes_nothing(ladle, sqlite):
    sqlite.execute(TABLE)
    for part in range(3):
        ladle.write(f"in/part-m-0000{part}", f"{part},a,null\nx,b,null\n")

    error = ladle.fails(*export(sqlite, "--max-bad-rows", 2))

    assert "more than 2 rows are bad" in error
    assert "part-m-00002 line 2: column id" in error
    assert names(sqlite) == []
    assert not (ladle.home / "bad-rows").exists()
    check = ladle.run(*export(sqlite, "--max-bad-rows", 2, "--check"))
    assert check.returncode == 1
    assert "more than --max-bad-rows" in check.stderr
    assert "3 would be set aside" in ladle(*export(sqlite, "--max-bad-rows", 3, "--check")).stdout
    assert not (ladle.home / "bad-rows").exists()


@pytest.mark.parametrize("rest", ['"open,null\n3,"c",null\n', '"cut'])
def test_a_quote_that_stays_open_still_fails(ladle, sqlite, rest):
    sqlite.execute(TABLE)
    ladle.write("in/part-m-00000", f"1,a,null\n2,{rest}")
    (ladle.folder / "in.csv").write_text(f"id,name,day\n1,a,\n2,{rest}")
    assert "line 2" in ladle.fails(*export(sqlite, *QUOTED, "--max-bad-rows", 9))
    assert "line 3" in ladle.fails("copy", "in.csv", sqlite.side, "--table=t", "--max-bad-rows=9")
    assert names(sqlite) == []


def test_what_only_the_server_refuses_fails_and_says_so(ladle, database):
    database.execute(TABLE)
    ladle.write("in/part-m-00000", "1,a,null\nx,b,null\n1,c,null\n")

    error = ladle.fails(*export(database, "--max-bad-rows", 9))

    assert "cannot set aside what only the server refuses" in error
    assert names(database) == []
    assert list(ladle.home.glob("bad-rows/*")) == []


def test_a_widened_column_takes_the_rows_as_they_are(ladle, postgres):
    postgres.execute(TABLE)
    ladle.write("in/part-m-00000", "1,a,null\n2,much too long a name,null\n")
    bad = BadRows(ladle(*export(postgres, "--max-bad-rows", 1, "--validate")).stderr)
    assert "line 2: column name" in ladle.fails(*export(postgres, *bad.flags))

    postgres.execute("ALTER TABLE t ALTER name TYPE text")
    ladle(*export(postgres, *bad.flags))

    assert names(postgres) == [(1, "a"), (2, "much too long a name")]


def test_csv_under_partitions_keeps_their_values_and_its_own_names(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER, first_name TEXT, shop INTEGER)")
    folder = ladle.folder / "in" / "shop=7"
    folder.mkdir(parents=True)
    lines = [b"First Name,ID,", b"a,1,", b"b,c,2,", b'"d"d,3,', b"\xff,4,", b"e,5,stray", b"f,6,"]
    (folder / "a.csv").write_bytes(b"\r\n".join(lines))
    command = ["copy", "in", sqlite.side, "--table=t", "--mode=replace", "--max-bad-rows=4"]

    bad = BadRows(ladle(*command).stderr)

    assert bad.lines == [3, 4, 5, 6]
    ragged, quotes, text, stray = bad.entries
    assert ragged["fields"] == ["b", "c", "2", None]
    assert ragged["row"] == {"shop": "7"}
    assert quotes["line"] == '"d"d,3,'
    assert stray["fields"] == ["e", "5", "stray"]
    del ragged["fields"][1]
    quotes["line"] = {"First Name": "d", "id": 3}
    text["row"]["first_name"] = "ÿ"
    stray["fields"][2] = None
    ladle(*command, *bad.save())
    expected = [(id, name, 7) for id, name in enumerate("abdÿef", 1)]
    assert sqlite.rows("SELECT * FROM t ORDER BY id") == expected


def test_json_lines_that_do_not_parse_bring_no_column_to_a_new_table(ladle, sqlite):
    lines = [b'{"id": 1}', b'{"id": 2, "junk": "x"', b'{"id": 3, "id": 3}', b'{"id": "\xff"}']
    (ladle.folder / "in.jsonl.gz").write_bytes(gzip.compress(b"\n".join([*lines, b'{"id": 5}'])))
    command = ["copy", "in.jsonl.gz", sqlite.side, "--table=t", "--max-bad-rows=3"]

    bad = BadRows(ladle(*command).stderr)

    assert sqlite.rows("SELECT * FROM t") == [(1,), (5,)]
    assert [e["line"].encode(errors="surrogateescape") for e in bad.entries] == lines[1:]
    for id, entry in enumerate(bad.entries, 2):
        entry["line"] = json.dumps({"id": id})
    ladle(*command, *bad.save())
    assert sqlite.rows("SELECT * FROM t ORDER BY id") == [(id,) for id in range(1, 6)]


@pytest.mark.parametrize(
    ("serde", "lines"),
    [
        ("delimited fields terminated by ','", "1,a\nx,b\n3,c,d\n"),
        ("serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'", "1,a\nx,b\n3,c,d\n"),
        (
            "serde 'org.apache.hive.hcatalog.data.JsonSerDe'",
            '{"id":1,"name":"a"}\n{"id":"x","name":"b"}\n{"id":3\n',
        ),
    ],
)
def test_a_hive_tables_bad_lines_keep_their_partition(ladle, sqlite, serde, lines):
    sqlite.execute("CREATE TABLE t (id INTEGER, name TEXT, p TEXT)")
    table = f"create table h (id int, name string) partitioned by (p string) row format {serde}"
    ladle("hive", "-e", f"{table}; alter table h add partition (p='z')")
    ladle.write("/user/hive/warehouse/h/p=z/rows", lines)
    command = ["export", *sqlite.flags(), "--table", "t", "--hcatalog-table", "h"]

    bad = BadRows(ladle(*command, "--max-bad-rows", 2).stderr)

    assert bad.rows == [{"id": "x", "name": "b", "p": "z"}, {"p": "z"}]
    bad.rows[0]["id"] = "2"
    bad.entries[1] = {"row": {"p": "z"}, "line": '{"id": 3, "name": "c"}'}
    ladle(*command, *bad.save())
    assert sqlite.rows("SELECT * FROM t ORDER BY id") == [
        (1, "a", "z"),
        (2, "b", "z"),
        (3, "c", "z"),
    ]


def test_a_bad_row_among_large_objects_is_the_one_that_is_left_out(ladle, sqlite):
    sqlite.execute("CREATE TABLE s (id INTEGER PRIMARY KEY, n TEXT, body CLOB)")
    sqlite.execute("CREATE TABLE t (id INTEGER, n INTEGER, body TEXT)")
    rows = [(id, "x" if id == 7 else str(id), str(id) * 200_000) for id in range(9)]
    sqlite.insert("s", rows)
    lobs = ["--inline-lob-limit", 9, "-m", 1, "--target-dir", "in", "--escaped-by", r"\\"]
    ladle("import", *sqlite.flags(), "--table", "s", *lobs)

    bad = BadRows(ladle(*export(sqlite, *lobs[-2:], "--max-bad-rows", 1)).stderr)
    ladle(*export(sqlite, *bad.mend(n=7)))

    assert sqlite.rows("SELECT * FROM t ORDER BY id") == [(id, id, body) for id, _, body in rows]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["text", "csv", "jsonl"])
def test_every_line_is_either_loaded_once_or_set_aside_at_its_place(ladle, sqlite, kind, seed):
    draw = random.Random(seed)
    sqlite.execute("CREATE TABLE t (id INTEGER, name TEXT, n INTEGER)")
    # With the last seed the file has several splits.
    share, name = [(0.9, "a"), (0.05, "b"), (0.001, "c" * 2000)][seed]
    as_json = kind == "jsonl"
    form = '{{"id":{},"name":"{}","n":{}}}' if as_json else '{},"{}",{}'
    spoilers = [(name, "1.5"), (name, "1,2"), ("\udcfe", 1), ('a"b', 1)]
    lines, good, spoilt = (["id,name,n"] if kind == "csv" else []), [], []
    for id in range(9000):
        if id > 0 and draw.random() < share:
            lines.append(form.format(id, *draw.choice(spoilers)))
            spoilt.append(len(lines))
        else:
            lines.append(form.format(id, name, -id))
            good.append((id, name, -id))
    ladle.write(f"in/rows.{kind}", "\n".join(lines).encode(errors="surrogateescape"))
    csv = ["--separator", ","] if kind == "csv" else []
    copy = ["copy", ladle.path("in"), sqlite.side, "--table", "t", *csv]
    command = export(sqlite, *QUOTED) if kind == "text" else copy

    bad = BadRows(ladle(*command, "--max-bad-rows", len(spoilt)).stderr)

    assert sqlite.rows("SELECT * FROM t ORDER BY id") == good
    assert bad.lines == spoilt
    assert "rows are bad" in ladle.fails(
        *command, *([] if kind == "text" else ["--mode=append"]), "--max-bad-rows", len(spoilt) - 1
    )
