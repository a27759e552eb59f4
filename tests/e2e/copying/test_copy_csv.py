"""CSV and JSON Lines as people save them."""

import csv
import gzip
import io
import json
import random
from datetime import date, datetime
from decimal import Decimal

import pyarrow.parquet
import pytest

PLAIN = 'id,name,born,price\n1,张伟,1990-03-25,1.10\n2,"Al ""x"", Jr",1985-12-01,9.99\n3,,,\n'
ROWS = [
    {"id": 1, "name": "张伟", "born": date(1990, 3, 25), "price": Decimal("1.10")},
    {"id": 2, "name": 'Al "x", Jr', "born": date(1985, 12, 1), "price": Decimal("9.99")},
    {"id": 3, "name": None, "born": None, "price": None},
]


def save(ladle, content, name="in.csv"):
    (ladle.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def load(ladle, content, *flags, name="in.csv"):
    ladle("copy", save(ladle, content, name), "out.parquet", "--mode", "replace", *flags)
    return pyarrow.parquet.ParquetFile(ladle.folder / "out.parquet").read().to_pylist()


def refusal(ladle, content, *flags, name="in.csv"):
    message = ladle.fails("copy", save(ladle, content, name), "never.parquet", *flags)
    assert not (ladle.folder / "never.parquet").exists()
    return message


def divided_by(separator):
    return PLAIN.replace(",", separator).replace(f"{separator} Jr", ", Jr")


def dated(first, second):
    return PLAIN.replace("1990-03-25", first).replace("1985-12-01", second)


SAVED = {
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "mixed line ends": PLAIN.replace("\n", "\r\n", 2),
    "no last line end": PLAIN[:-1],
    "utf-8 mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "utf-32": PLAIN.encode("utf-32"),
    "semicolons": divided_by(";"),
    "tabs": divided_by("\t"),
    "bars": divided_by("|"),
    "spaces after separators": divided_by(", "),
    "sep line": "sep=;\n" + divided_by(";"),
    "backslashes": PLAIN.replace('""x""', r"\"x\""),
    "title": "Customers, March\n\n" + divided_by(";"),
    "padded title": "Customers,,,\n" + PLAIN,
    "export details": "Made by:,Ann\nOn:,2024-01-01\n\n" + PLAIN,
    "empty rows": "\n" + PLAIN.replace("\n2", "\n\n  \n,,,\n2") + ",,,\n\n",
    "last separator": PLAIN.replace("\n", ",\n"),
    "days first": dated("25/03/1990", "01/12/1985"),
    "months first": dated("3/25/1990", "12/1/1985"),
    "dots": dated("25.03.1990", "01.12.1985"),
    "month names": dated("25-Mar-1990", '"December 1, 1985"'),
    "years first": dated("1990/3/25", "1985年12月1日"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_rows(ladle, way):
    assert load(ladle, SAVED[way]) == ROWS


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (PLAIN.encode("gbk"), ["--encoding", "GBK"], "line 2: it is not text in UTF-8"),
        (PLAIN.encode("utf-16-le"), ["--encoding", "UTF-16LE"], "starts with a NUL"),
        (PLAIN.split("\n", 1)[1], ["--names", "id,name,born,price"], "--no-header"),
        ("who,,what,\n" + PLAIN, ["--skip", "1"], "--skip"),
    ],
)
def test_what_cannot_be_known_takes_a_flag(ladle, content, flags, cause):
    assert cause in refusal(ladle, content)
    assert load(ladle, content, *flags) == ROWS


def test_flags_say_how_values_are_spelt(ladle):
    flags = ["--null", "NA", "--decimal-comma", "--type", "n=decimal(5,2)"]
    assert load(ladle, 'n;t\n1,5;NA\nNA;"NA"\n', *flags) == [
        {"n": Decimal("1.50"), "t": None},
        {"n": None, "t": "NA"},
    ]
    assert "has a point" in refusal(ladle, "n;t\n1.234;x\n", *flags)
    assert "--separator" in refusal(ladle, "a;b,c\nx;y,z\n")
    assert load(ladle, 'a,b\n"x,y\n', "--quote", "none") == [{"a": '"x', "b": "y"}]


def test_a_row_is_never_taken_for_a_header_or_a_title(ladle):
    assert "line 2: it has 2 fields" in refusal(ladle, "name\nSmith, John\nDoe, Jane\n")
    assert "line 2: it has 3 fields" in refusal(ladle, "a,b\nx,y,z\nu,v,w\n")
    assert "--header" in refusal(ladle, "land,2019\nPeru,5\n")
    assert load(ladle, "land,2019\nPeru,5\n", "--header") == [{"land": "Peru", "2019": 5}]
    assert "Sqoop writes none" in refusal(ladle, "Ann,Oslo\n", name="part-m-00000")


ODD = ["007", "+1", "1e5", "N", "9999999999999999999", "-0", " 5", "1,000", "2024-02-30", "1.10"]


@pytest.mark.parametrize("is_last", [False, True])
def test_a_guess_never_changes_a_value(ladle, database, is_last):
    rows = [["12"] * len(ODD)] * 3000
    rows = [*rows, ODD] if is_last else [ODD, *rows]
    text = io.StringIO()
    csv.writer(text).writerows([[f"c{i}" for i in range(len(ODD))], *rows])
    summary = ladle("copy", save(ladle, text.getvalue()), database.side, "--table", "t").stderr
    assert 'Column c0 is text, to keep "007"' in summary
    loaded = [[str(value) for value in row] for row in database.rows("SELECT * FROM t")]
    assert sorted(loaded) == sorted(rows)


def test_a_large_file_is_judged_by_all_its_pieces(ladle, postgres):
    count = 200_000
    text = "id,day,note\n" + "".join(f'{n},01/02/2024,"{"x" * 70}\n,"\n' for n in range(count))
    rows = load(ladle, text + "007,01/31/2024,\n")
    assert [row["id"] for row in rows] == [*map(str, range(count)), "007"]
    assert rows[0]["day"] == date(2024, 1, 2)
    ladle("copy", "in.csv", postgres.side, "--table", "dated")
    assert postgres.rows("SELECT count(*), min(day) FROM dated") == [(count + 1, date(2024, 1, 2))]
    # With no doubt about its dates, a database is sent the rows before the last has been seen.
    for last, kind in [("7", "bigint"), ("007", "text")]:
        save(ladle, text.replace("01/02/2024", "") + f"{last},,\n")
        ladle("copy", "in.csv", postgres.side, "--table", kind)
        query = f'SELECT pg_typeof(id)::text, count(*) FROM "{kind}" GROUP BY 1'
        assert postgres.rows(query) == [(kind, count + 1)]
    assert f"line {2 * count + 2}: it has 4 fields" in refusal(ladle, text + "1,,,\n")


def test_day_and_month_are_told_apart_or_asked_for(ladle, postgres):
    postgres.execute("CREATE TABLE t (seen timestamp)")
    copy = ["copy", save(ladle, "seen\n1/2/2024 3:04 PM\n"), postgres.side, "--table", "t"]
    for message in (ladle.fails(*copy), refusal(ladle, "seen\n01/02/2024\n")):
        assert "line 2: column seen: day and month" in message
        assert "--date-order" in message
    save(ladle, "seen\n1/2/2024 3:04 PM\n")
    ladle(*copy, "--date-order", "mdy")
    save(ladle, "seen\n" + "1/2/2024\n" * 5000 + "13/2/2024\n")
    ladle(*copy, "--mode", "append")
    assert postgres.rows("SELECT DISTINCT seen FROM t ORDER BY 1") == [
        (datetime(2024, 1, 2, 15, 4),),
        (datetime(2024, 2, 1),),
        (datetime(2024, 2, 13),),
    ]


def test_a_header_meets_a_table_in_any_case_and_order(ladle, database):
    database.execute("CREATE TABLE t (id int, first_name varchar(9), kept int DEFAULT 7)")
    name = save(ladle, "Staff list\nFirst Name ,ID\n007,1\n")
    ladle("copy", name, database.side, "--table", "t")
    assert database.rows("SELECT * FROM t") == [(1, "007", 7)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"9", "it has 1 field"),
        (b"9,x,", "it has 3 fields"),
        (b'9,"x', "a quote is never closed"),
        (b'9,"x"y', "text after its closing quote"),
        (b"9,\xff", "not text in UTF-8"),
        (b"9,too long", "does not fit"),
        (b"nine,x", "is not a number"),
    ],
)
def test_a_bad_line_is_named_and_the_table_stays(ladle, postgres, line, cause):
    postgres.execute("CREATE TABLE t (id int, name varchar(3))", "INSERT INTO t VALUES (0, 'old')")
    name = save(ladle, b"id,name\n" + b'1,"a\nb"\n\n' * 3000 + line + b"\n")
    message = ladle.fails("copy", name, postgres.side, "--table", "t", "--mode", "replace")
    assert "in.csv line 9002" in message
    assert cause in message
    assert postgres.rows("SELECT * FROM t") == [(0, "old")]


def random_text(draw):
    pieces = [*",;|\t\"'\\ \n\r\ufeff\0", "\r\n", "a", "é", "张", "😀", "NULL", "\\N", "1", "#"]
    return draw.choice([None, "".join(draw.choices(pieces, k=draw.randrange(6)))])


@pytest.mark.parametrize("seed", range(12))
def test_any_text_goes_out_and_comes_back(ladle, seed):
    draw = random.Random(seed)
    names = ["a", "b;c", 'd"e', "f g"][: 1 + seed % 4]
    rows = [{name: random_text(draw) for name in names} for _ in range(300)]
    source = save(ladle, "".join(json.dumps(row) + "\n" for row in rows), "in.jsonl")
    between = ["mid.csv", "mid.tsv", "mid.csv.gz"][seed % 3]
    ladle("copy", source, between, "--keep-empty-rows")
    ladle("copy", between, "out.jsonl", "--keep-empty-rows")
    lines = (ladle.folder / "out.jsonl").read_bytes().splitlines()
    assert [json.loads(line) for line in lines] == rows


@pytest.mark.parametrize("seed", range(12))
def test_what_python_saves_is_read_as_python_reads_it(ladle, seed):
    draw = random.Random(seed)
    rows = [[f"r{n}", *(f"<{random_text(draw)}>" for _ in range(2))] for n in range(3000)]
    text = io.StringIO()
    style = {"delimiter": ",;\t|"[seed % 4], "quoting": draw.choice([0, csv.QUOTE_ALL])}
    csv.writer(text, **style).writerows([["a", "b", "c"], *rows])
    content = gzip.compress(text.getvalue().encode(["utf-8", "utf-16", "gb18030"][seed % 3]))
    flags = ["--encoding", "GB18030"] if seed % 3 == 2 else []
    assert [list(row.values()) for row in load(ladle, content, *flags, name="in.csv.gz")] == rows


def test_json_keeps_large_numbers_late_keys_and_nested_values(ladle):
    large = 12345678901234567890123
    text = '{"id": 1, "zip": "007"}\r\n\n' * 2000 + f'{{"id": {large}, "tags": [1, {{"a": 1.10}}]}}'
    rows = load(ladle, text, name="in.ndjson")
    assert rows[0] == {"id": 1, "zip": "007", "tags": None}
    assert rows[-1] == {"id": large, "zip": None, "tags": '[1, {"a": 1.10}]'}
    printed = ladle("copy", "-", "-", "--format", "jsonl", stdin=text).stdout
    assert printed.endswith(f'{{"id":{large},"zip":null,"tags":[1, {{"a": 1.10}}]}}\n')


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a": 1} {"a": 2}', "not one JSON object"),
        ('{"a": 1', "not one JSON object"),
        ('{"a": 1, "a": 2}', "twice"),
        (r'{"a": "\ud800"}', "escape"),
        ('[{"a": 1}]', "is an array"),
    ],
)
def test_a_bad_line_of_json_is_named(ladle, line, cause):
    message = refusal(ladle, f'{{"a": 0}}\n\n{line}\n', name="in.jsonl")
    assert "in.jsonl line 3" in message
    assert cause in message
