r"""codegen, --jar-file and --class-name.

recorded.jar is what Sqoop 1.4.7 compiled from the table of `pets` on PostgreSQL, with:
codegen --class-name shop.Pet --fields-terminated-by '\t' --optionally-enclosed-by '"'
--null-string '\\N' --null-non-string NIL --input-null-non-string none --hive-delims-replacement _
"""

import re
from pathlib import Path

import pytest

RECORDED = Path(__file__).with_name("recorded.jar")
REAL = ["--jar-file", RECORDED, "--class-name", "shop.Pet"]


@pytest.fixture
def pets(bench):
    bench.create("id INT, name TEXT, age INT", [(1, "a\tb\nc", 3), (2, None, None)])
    return bench


def test_the_delimiters_of_codegen_govern_import_and_export(pets):
    text = ["--fields-terminated-by", "|", "--escaped-by", "\\", "--null-non-string", "-"]
    log = pets.ladle("codegen", *pets.flags, "--table", "t", "--bindir", "lib", *text).stderr
    assert f"Writing jar file: {pets.ladle.folder}/lib/t.jar" in log
    jar = ["--jar-file", "lib/t.jar", "--class-name", "t"]
    pets.pull(*jar, "-m1", "--fields-terminated-by", ";")
    assert "beat the flags of this command" in pets.log
    assert pets.ladle.text("out") == "1|a\tb\\\nc|3\n2|null|-\n"
    before = pets.table()
    pets.execute("DELETE FROM t")
    pets.ladle("export", *pets.flags, "--table", "t", "--export-dir", "out", *jar)
    assert pets.table() == before


def test_a_jar_of_real_sqoop_gives_its_delimiters_and_columns(pets):
    pets.pull(*REAL, "-m1")
    assert pets.ladle.text("out") == '1\t"a\tb_c"\t3\n2\t\\N\tNIL\n'
    pets.ladle.write("old/part", '1\t"a\tb"\tnone\n2\told\t1\n')
    pets.ladle.write("new/part", "2\t\\N\t7\n")
    pets.ladle(
        "merge",
        *["--onto", "old", "--new-data", "new", "--target-dir", "both", "--merge-key", "id"],
        *REAL,
    )
    assert pets.ladle.text("both") == '1\t"a\tb"\tNIL\n2\t\\N\t7\n'


def test_an_import_leaves_a_real_jar_alone(pets):
    real = pets.ladle.folder / "t.jar"
    real.write_bytes(RECORDED.read_bytes())
    pets.pull("--bindir", ".", "--columns", "id")
    assert real.read_bytes() == RECORDED.read_bytes()


def test_a_script_goes_on_without_its_jar_only_if_it_gives_the_delimiters(pets):
    flags = ["--jar-file", "none.jar", "--class-name", "t", "--columns", "id"]
    assert "delimiters are unknown" in pets.refused(*flags)
    pets.pull(*flags, "--fields-terminated-by", ",")
    assert "goes on without none.jar" in pets.log
    assert pets.ids() == [1, 2]


def test_a_jar_that_cannot_be_understood_is_refused(pets):
    assert "no class specified" in pets.refused("--jar-file", RECORDED)
    assert "holds no Pet.class" in pets.refused("--jar-file", RECORDED, "--class-name", "Pet")
    whole = RECORDED.read_bytes()
    for content in [
        b"",
        b"{}",
        b'{"ladle_record_class": 1}',
        whole[:100],
        whole[:99] + whole[999:],
    ]:
        (pets.ladle.folder / "bad.jar").write_bytes(content)
        assert "--jar-file bad.jar" in pets.refused("--jar-file", "bad.jar", *REAL[2:])


def test_codegen_checks_the_table_and_takes_a_query(pets):
    assert "none" in pets.ladle.fails("codegen", *pets.flags, "--table", "none")
    query = ["--query", "SELECT id FROM t WHERE $CONDITIONS", "--outdir", "src"]
    assert "/QueryResult.jar" in pets.ladle("codegen", *pets.flags, *query).stderr


def test_codegen_for_hive_has_hives_delimiter(pets):
    pets.ladle("codegen", *pets.flags, "--table", "t", "--bindir", ".", "--hive-import")
    pets.pull("--jar-file", "t.jar", "--class-name", "t", "--where", "id = 2")
    assert pets.ladle.text("out") == "2\x01null\x01null\n"


@pytest.mark.parametrize(
    ("flags", "file", "table"),
    [
        ([], "t.q", "t"),
        (
            ["--hive-table", "h", "--hive-database", "d", "--hive-partition-key", "k"],
            "h.q",
            "d.h",
        ),
        (["--fields-terminated-by", ";", "--escaped-by", "\\"], "t.q", "t"),
        (["--fields-terminated-by", "7", "--map-column-hive", "age=DECIMAL(5,1)"], "t.q", "t"),
    ],
)
def test_codegen_for_hive_leaves_a_script_that_does_as_create_hive_table(pets, flags, file, table):
    ladle = pets.ladle
    pets.execute('ALTER TABLE t ADD "it\'s; a `name`" INT')
    source = [*pets.flags, "--table", "t", *flags]
    ladle("codegen", *source, "--hive-import", "--outdir", "src")
    assert ladle("hive", "-e", "create database d; show tables").stdout == ""

    def definition():
        text = ladle("hive", "-e", f"describe formatted {table}; drop table {table}").stdout
        return sorted(line for line in text.splitlines() if not re.search("Time|Imported", line))

    ladle("hive", "-f", f"src/{file}")
    scripted = definition()
    ladle("create-hive-table", *source)
    assert scripted == definition()


def test_the_script_for_hive_has_sqoops_words(pets):
    pets.ladle("codegen", *pets.flags, "--table", "t", "--hive-import", "--columns", "name")
    script = (pets.ladle.folder / "t.q").read_text()
    assert re.sub(r"[\d/]{10} [\d:]{8}", "NOW", script) == (
        "CREATE TABLE IF NOT EXISTS `t` ( `name` STRING) COMMENT 'Imported by sqoop on NOW' "
        r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\001' LINES TERMINATED BY '\012' "
        "STORED AS TEXTFILE;\n"
    )
