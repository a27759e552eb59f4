"""Help, mistakes, log lines and exit codes."""

import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[3] / "docs/sqoop.md").read_text()
TOOLS = ["create-hive-table", "eval", "export", "import", "list-databases", "list-tables"]
UNCONNECTED_TOOLS = ["job", "merge"]
FLAG = r"(?<![\w-])--?[A-Za-z][\w-]*"


def section(title):
    return MANUAL.split(f"\n## {title}\n")[1].split("\n## ")[0]


def listed_flags(ladle, tool):
    """The flags that work, and those that are only accepted."""
    working, _, accepted = ladle("help", tool).stdout.partition(
        "Accepted, as they change no result:"
    )
    names = re.findall(r"^  (?:(-\w), )?(-[\w-]+)", working, re.MULTILINE)
    return {name for pair in names for name in pair if name}, set(accepted.split())


def test_the_manual_has_each_flag_under_its_tools(ladle):
    documented = {tool: set() for tool in TOOLS + UNCONNECTED_TOOLS}
    for part in section("Flags").split("\n### ")[1:]:
        tools = re.findall("`(.*?)`", part.splitlines()[0]) or TOOLS
        first_cells = " ".join(re.findall(r"^\| (`-.*?) \|", part, re.MULTILINE))
        for tool in tools:
            documented[tool] |= set(re.findall(FLAG, first_cells))
    listed = {tool: listed_flags(ladle, tool) for tool in documented}
    assert documented == {tool: working for tool, (working, _) in listed.items()}
    accepted = set(re.findall(FLAG, section("Flags that change nothing")))
    assert accepted == set().union(*(flags for _, flags in listed.values()))


def test_each_of_sqoops_flags_is_taken_by_its_tools_or_refused_by_name(ladle):
    recorded = (Path(__file__).parent / "sqoop_flags.txt").read_text().split("\n\n")[1:]
    expected = {}
    for tools, flags in (group.split(":") for group in recorded):
        for tool in tools.split():
            expected.setdefault(tool, set()).update(flags.split())
    for tool, flags in expected.items():
        working, accepted = listed_flags(ladle, tool)
        assert working <= set(re.findall(FLAG, MANUAL))
        for flag in flags - working - accepted:
            assert re.search(f"{flag}: Ladle does not", ladle.fails(tool, flag)), (tool, flag)


def test_flags_that_are_only_accepted_change_no_byte(pets):
    switches = {
        "--delete-compile-dir",
        "--relaxed-isolation",
        "--skip-dist-cache",
        "--throw-on-error",
    }
    _, accepted = listed_flags(pets.ladle, "import")
    flags = [flag if flag in switches else f"{flag}=1" for flag in accepted]
    assert pets.imported(*flags) == pets.imported()
    assert pets.ladle.text("out1") == pets.ladle.text("out2")


def test_help_and_version(ladle):
    lines = ladle("sqoop", "help").stdout.splitlines()
    assert lines[:3] == ["usage: sqoop COMMAND [ARGS]", "", "Available commands:"]
    assert "  import             Import a table from a database to HDFS" in lines
    assert "\n  shims " in ladle("--help").stdout
    assert ladle("help", "sqoop").stdout.splitlines() == lines
    asked = ladle.run("import", "--help")
    assert (asked.returncode, asked.stdout) == (1, ladle("help", "import").stdout)
    assert "Sqoop 1.4.7" in ladle("sqoop", "version").stdout.splitlines()
    assert not ladle.home.exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sqoop", "Try 'sqoop help' for usage."),
        ("improt", "No such sqoop tool: improt. See 'sqoop help'. Did you mean import?"),
        ("import --table t", "Required argument --connect is missing"),
        ("import --tabel t", "Unrecognized argument: --tabel; did you mean --table?"),
        ("import --options-file none", "cannot read none: No such file"),
        ("list-tables --connect mysql://h/db", "the URL must start with one of jdbc:"),
        ("list-tables --connect jdbc:db2://h/d", "No manager for connect string"),
        ("export --export-dir d", "Export requires a --table"),
        ("export --table t", "Export requires an --export-dir"),
        ("export --table t --export-dir d --update-mode merge", "Unknown new update mode"),
        ("import --accumulo-table t", "--accumulo-table: Ladle does not write to Accumulo"),
        ("import --dataset d", "--dataset: Ladle does not read from mainframes"),
        ("import-mainframe --dataset d", "no tool import-mainframe: it does not read from main"),
        ("metastore --shutdown", "no tool metastore: saved jobs need no server"),
        (
            "import -Doraoop.import.partitions=p1 --connect jdbc:oracle:x --table t --direct",
            "oraoop.import.partitions is not in this release",
        ),
        ("eval", "requires the --query argument"),
        ("eval -e 1 -- --schema s", "takes no words after --"),
    ],
)
def test_a_wrong_command(ladle, line, message):
    result = ladle.run(*line.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


QUERY = ["--query", "SELECT id, age FROM t WHERE $CONDITIONS"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([*QUERY, "--table", "t"], "Cannot specify --query and --table together"),
        (QUERY, "you must specify --split-by"),
        (["--query", "SELECT 1 WHERE ", "-m1"], r"inside double quotes, write \$CONDITIONS"),
        (["--table", ""], "--table is empty"),
        (["--table", "none"], "none"),
        (["--warehouse-dir", "w"], "incompatible options"),
        (["-m", "two"], "expected numeric argument"),
        (["-m", "1001"], "at most 1000"),
        (["--compression-codec", "xz"], '"xz" is not one of the codecs'),
        (["--allow", "all"], "is not a kind of loss"),
    ],
)
def test_a_wrong_import(pets, flags, message):
    assert message in pets.import_fails(*flags).splitlines()[-1]


@pytest.mark.parametrize("flags", [["--where", "age > 1"], ["--columns", "age"]])
def test_table_flags_are_refused_with_a_query(pets, flags):
    assert f"{flags[0]} cannot be used with --query" in pets.import_fails(*QUERY, "-m1", *flags)


def test_what_sqoop_would_half_ignore_is_refused(pets):
    assert "--target-dir is given twice" in pets.import_fails("--target-dir", "other")
    assert "is not one character" in pets.import_fails("--fields-terminated-by", "~~")
    assert "--where stands after --" in pets.import_fails("--", "--where", "id = 1")


def test_double_quotes_around_a_value_are_stripped(pets):
    assert pets.imported("--table", '"t"', "--null-string", '"x"', "--columns", "name") == [
        "Rex",
        "x",
    ]


def test_an_unknown_file_system_is_refused(pets):
    flags = ["--table", "t", "--target-dir", "ftp://master/t"]
    assert "no ftp: file system" in pets.ladle.fails("import", *pets.flags, *flags)


def messages(result):
    """The log without its times, which must have Sqoop's form."""
    assert result.stdout == ""
    form = r"\d\d/\d\d/\d\d \d\d:\d\d:\d\d ((?:INFO|WARN|ERROR) [\w.]+: .*)"
    return [re.fullmatch(form, line)[1] for line in result.stderr.splitlines()]


def test_the_log_of_an_import(pets):
    command = ["import", *pets.flags, "--table", "t", "--target-dir", "out", "--delete-target-dir"]
    first, second = messages(pets.ladle(*command)), messages(pets.ladle(*command))
    assert first[0].startswith("INFO sqoop.Sqoop: Running Sqoop version: 1.4.7")
    assert {
        "INFO mapreduce.ImportJobBase: Beginning import of t",
        "INFO mapreduce.Job: Map output records=2",
        "INFO mapreduce.ImportJobBase: Retrieved 2 records.",
        "INFO tool.ImportTool: Destination directory out is not present, hence not deleting.",
    } < set(first)
    assert "INFO tool.ImportTool: Destination directory out deleted." in second
    for pattern in [
        r"INFO mapreduce.Job: Job job_\w+ completed successfully",
        r"INFO .*ImportJobBase: Transferred 20 bytes in [\d.,]+ seconds \([\d.,]+ \w+/sec\)",
    ]:
        assert any(re.fullmatch(pattern, line) for line in first), pattern

    failed = messages(pets.ladle.run(*command[:-1]))
    assert failed[-1].startswith("ERROR tool.ImportTool: Import failed: ")
    assert "Output directory ladle:/user/etl/out already exists" in failed[-1]
    assert not any("successfully" in line for line in failed)


def test_a_query_for_bounds_is_logged_if_it_is_run(pets):
    line = "INFO db.DataDrivenDBInputFormat: BoundingValsQuery: "
    pets.imported("--boundary-query", "select 1, 2")
    assert f"{line}select 1, 2\n" in pets.log
    pets.execute("CREATE VIEW v AS SELECT * FROM t")
    pets.imported("--table", "v", "--split-by", "id")
    assert f'{line}SELECT MIN("id"), MAX("id") FROM ' in pets.log
    pets.imported("-m1")
    assert line not in pets.log


def test_the_log_of_an_export(pets):
    assert {
        "INFO mapreduce.ExportJobBase: Beginning export of t",
        "INFO mapreduce.ExportJobBase: Exported 1 records.",
    } < set(messages(pets.ladle(*pets.export_command("3,Tom,1\n"))))
    failed = pets.ladle.run(*pets.export_command("4,Tom,old\n"))
    assert failed.returncode == 1
    assert messages(failed)[-1].startswith("ERROR tool.ExportTool: Error during export: ")
