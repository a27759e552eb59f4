"""Names that mean something to SQL, a path, a glob, a URL, a shell or a page."""

import random
import re

import pytest
from thorough import scale

PIECES = [
    *"'\"`\\ /.,;:=%*?[]{}()<>&#$+@!|^~-_\n\r\t",
    *["..", "--", "/*", "%2F", "%41", "${x}", "$CONDITIONS", "{}", "é", "张", "😀", "a", "B", "1"],
]
# Between them, these have most of the pieces.
CROWDED = ["a'b\"c`d\\e; --f", "_x y.z=%41*[é]张", "../up", "-a,b:{c}?#$+&\nd"]
PLAIN_TROUBLE = [
    *["it's", 'say "x"', "back`tick", "back\\", "a b", " lead", "trail ", "a/b", "/lead", "."],
    *["..", "a/../../b", "100%", "a%2Fb", "*", "a?", "[ab]", "{a,b}", "a.b", "a;b", "a\nb", "a\rb"],
    *[
        "-x",
        "--help",
        "_x",
        ".x",
        "select",
        "class",
        "null",
        "NULL",
        "\\N",
        "1",
        "a=b",
        "a:b",
        "a,b",
    ],
    *["x'; drop table canary; --", 'x"; drop table canary; --', "x`; drop table canary; --"],
    *["${x}", "${env:HOME}", "$CONDITIONS", "{}", "{0}", "%s", "<b>&amp;", "a+b", "Größe", "😀"],
    *["张伟", "x.gz", "x.lzo.index", "_SUCCESS", "n" * 63, "n" * 64, "é" * 130, "n" * 300],
]
# What a server says when a name has become part of a statement.
SYNTAX = re.compile(
    "syntax error|SQL syntax|unrecognized token|unterminated|ParseException|(Parser|Binder) Error"
)


def draw_names(seed, quick=1, long=12):
    draw = random.Random(seed)
    drawn = ["".join(draw.choices(PIECES, k=draw.randint(2, 6))) for _ in range(scale(quick, long))]
    return list(dict.fromkeys([*CROWDED, *scale([], PLAIN_TROUBLE), *drawn]))


def all_names():
    """For where one run can take them all."""
    return list(dict.fromkeys([*draw_names(0, 40, 400), *PLAIN_TROUBLE]))


def unlike(names):
    """For a copy of several tables, which refuses a dot, a slash, and twins in letter case."""
    plain = (name.replace(".", "!").replace("/", "|") for name in names)
    return list({name.lower(): name for name in plain}.values())


def for_each(names, check):
    """Reports every name that fails, and not only the first."""
    failures = []
    for name in names:
        try:
            check(name)
        except AssertionError as failure:
            failures.append(f"{name[:40]!r}: {str(failure).strip()[:600]}")
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)


def accepts(ladle, *arguments, **options):
    """Whether a command succeeds. If not, that is a refusal: no crash and no broken statement."""
    result = ladle.run(*arguments, **options)
    if result.returncode != 0:
        assert result.returncode > 0, result
        assert result.stderr.strip(), result
        is_about_the_name = "can not be used in column name" in result.stderr
        assert is_about_the_name or not SYNTAX.search(result.stderr), result.stderr
    return result.returncode == 0


def quoted(database, name):
    mark = "`" if database.kind.startswith(("mysql", "mariadb")) else '"'
    return mark + name.replace(mark, mark * 2) + mark


def backquoted(name):
    return "`" + name.replace("`", "``") + "`"


def hive_string(text):
    return "'" + "".join(c if c.isalnum() or c > "~" else f"\\u{ord(c):04x}" for c in text) + "'"


def create_table(database, table, column, rows=((1, "a"), (2, "b"))):
    """False if the server itself refuses the names, or would change them."""
    if database.kind == "postgres" and max(len(table.encode()), len(column.encode())) > 63:
        return False
    if quoted(database, "") == "``" and max(table + column) > "\uffff":
        return False
    columns = f"{quoted(database, column)} INT PRIMARY KEY, v VARCHAR(9)"
    try:
        database.execute(f"CREATE TABLE {quoted(database, table)} ({columns})")
    except database.connection.Error:
        return False
    for key, text in rows:
        database.execute(f"INSERT INTO {quoted(database, table)} VALUES ({key}, '{text}')")
    return True


def rows_of(database, table):
    return database.rows(f"SELECT * FROM {quoted(database, table)} ORDER BY 1")


def columns_of(database, table):
    cursor = database.connection.cursor()
    cursor.execute(f"SELECT * FROM {quoted(database, table)}")
    cursor.fetchall()
    return [column[0] for column in cursor.description]
