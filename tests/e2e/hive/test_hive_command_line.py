"""Options, variables, settings, output and exit codes."""

import re
import subprocess

import pytest


def site(ladle, **settings):
    """Writes a hive-site.xml, and returns the environment that finds it."""
    folder = ladle.folder / "hive/conf"
    folder.mkdir(parents=True, exist_ok=True)
    properties = "".join(
        f"<property><name>{name}</name><value>{value}</value></property>"
        for name, value in settings.items()
    )
    (folder / "hive-site.xml").write_text(f"<configuration>{properties}</configuration>")
    return {"HIVE_HOME": str(folder.parent)}


def test_standard_output_has_only_rows(ladle):
    result = ladle("hive", "-e", "\nselect 1, null, 'a b', array(1.50); use default")
    assert result.stdout == "1\tNULL\ta b\t[1.5]\n"
    taken = r"OK\nTime taken: \d+\.\d+ seconds"
    assert re.fullmatch(rf"{taken}, Fetched: 1 row\(s\)\n{taken}\n", result.stderr)
    assert ladle("hive", "-S", "-e", "select 1").stderr == ""


def test_the_shim_is_the_same_command(ladle):
    ladle("shims", "bin")
    command = [ladle.folder / "bin/hive", "-e", "select 1"]
    assert subprocess.check_output(command, env=ladle.environment) == b"1\n"


def test_headers_are_hives(hive):
    hive("create table t (Id int) partitioned by (k int)")
    assert hive(
        "set hive.cli.print.header=true; select * from t; select id, 1 from t; show tables;"
        "set hive.resultset.use.unique.column.names=false; select * from t; reset; select * from t"
    ) == ["t.id\tt.k", "id\t_c1", "tab_name", "t", "id\tk"]


@pytest.mark.parametrize(
    ("statement", "code", "line"),
    [
        ("selec 1", 64, 'FAILED: ParseException line 2:1: no statement begins with "selec"'),
        ("select * from nope", 17, "FAILED: SemanticException [Error 10001]: line 2:15: Table not"),
        ("select nope(1)", 27, "FAILED: SemanticException [Error 10011]: line 2:8: "),
        ("drop database default", 1, "FAILED: Execution Error, return code 1. "),
        ("select ${day}", 64, 'FAILED: ParseException line 2:8: the variable "${day}" has no'),
        ("source missing.hql", 3, "Could not open input file for reading. "),
        ("dfs -ls /missing", 1, "ls: `/missing': No such file or directory"),
        ("!false", 1, "Command failed with exit code = 1"),
        ("set hive.cli.print.header=true\nselect 2", 1, "FAILED: Execution Error, return code 1."),
        ("/* open", 64, "FAILED: ParseException line 2:1: this comment has no closing"),
    ],
)
def test_a_failure_ends_the_script_with_hives_code(ladle, statement, code, line):
    result = ladle.run("hive", "-S", "-e", f"select 1;\n{statement};\nselect 3")
    assert (result.returncode, result.stdout) == (code, "1\n")
    assert result.stderr.startswith(line)


def test_failures_can_be_ignored(hive):
    assert hive("set hive.cli.errors.ignore=true; selec 1; select 2; quit; select 3") == ["2"]


def test_added_files_are_listed_and_deleted(hive, ladle):
    for name in "ab":
        (ladle.folder / name).touch()
    script = """add jar x.jar; add files a b; list jars; delete jar x.jar; delete file a;
        list files; delete files; list file"""
    assert hive(script) == [str(ladle.folder / "b")]


def test_a_failure_while_running_names_its_statement(hive, ladle):
    script = "select 1;\n-- a sum\nselect\n  a + 2147483647 from (select explode(array(1)) a) s"
    (ladle.folder / "a.hql").write_text("\nsource b.hql")
    (ladle.folder / "b.hql").write_text(script)
    assert "(in the statement at line 3 of b.hql)" in ladle.fails("hive", "-f", "a.hql")
    assert "(in the statement at line 3)" in hive.fails(script)


def test_a_file_is_run_as_people_save_it(ladle):
    script = "\ufeff-- it's; 注释\r\nselect ';' -- one; two\r\n, 1;\r\n/* ; */\r\nsource b.hql;\r\n"
    (ladle.folder / "a.hql").write_bytes(script.encode() + "-- 注释\nselect 3".encode("gbk"))
    (ladle.folder / "b.hql").write_text("select 2;\n-- the end")
    assert ladle("hive", "-f", "a.hql").stdout == ";\t1\n2\n3\n"
    (ladle.folder / "b.hql").write_text("\n\n  select x")
    assert re.search(r"line 3:10: .* \(in b.hql\)", ladle.fails("hive", "-f", "a.hql", code=20))
    (ladle.folder / "b.hql").write_text("source b.hql")
    assert "source itself" in ladle.fails("hive", "-f", "b.hql")
    (ladle.folder / "b.hql").write_text("select 1", encoding="utf-16")
    assert "UTF-16" in ladle.fails("hive", "-f", "b.hql", code=3)


def test_standard_input_is_treated_as_typed(ladle):
    result = ladle.run("hive", stdin="selec 1;\nselect\n 2;\nselect 3")
    assert result.stdout == "hive> selec 1;\nhive> select\n    >  2;\n2\nhive> select 3\n    > 3\n"
    assert result.returncode == 0
    assert ladle.run("hive", stdin="select 1;\nuse nowhere;\n").returncode == 88


def test_variables_are_replaced_as_text(hive):
    assert hive(
        "set hivevar:late=${d}; set hivevar:d=4; set e='5'; set a;"
        "select '${a}', ${hivevar:b}, ${hiveconf:c}, ${late}, ${hiveconf:e}, '${e}', '${env:F}';"
        "set e; set g",
        *("--hivevar", "a=x=y", "-d", "b=2", "-hiveconf", "c=3"),
        env={"F": "6"},
    ) == ["a=x=y", "x=y\t2\t3\t4\t5\t${e}\t6", "e='5'", "g is undefined"]


def test_a_setting_is_applied_accepted_or_refused(hive):
    hive("set hive.exec.dynamic.partition.mode=nostrict; set mapreduce.job.queuename=etl")
    assert hive.log == ""
    hive("set hive.cli.print.heder=true")
    assert 'did you mean "hive.cli.print.header"' in hive.log
    assert "not supported" in hive.fails("set hive.default.nulls.last=true")
    assert "true or false" in hive.fails("select 1", "--hiveconf", "hive.cli.print.header=yes")
    hive("set hive.default.fileformat=parquet; create table t as select 1")
    assert hive.files("t")["000000_0"].startswith(b"PAR1")


def test_hive_site_is_honoured(hive, ladle):
    secret = "javax.jdo.option.ConnectionPassword"
    env = site(ladle, **{"hive.metastore.warehouse.dir": "/apps/${env:TZ}", secret: "hunter2"})
    assert "hunter2" not in str(hive(f"create table t as select 1; set; set {secret}", env=env))
    assert hive.files("/") == {"apps/UTC/t/000000_0": b"1\n"}


def test_a_metastores_database_is_never_replaced_silently(hive, ladle):
    name = "javax.jdo.option.ConnectionURL"
    value = "jdbc:mysql://metastore.invalid/hive?password=hunter2"
    env = site(ladle, **{name: value})
    message = hive.fails("create table t (a int)", env=env)
    assert f"{name} names a metastore" in message
    assert "hunter2" not in message
    assert "names a metastore" in hive.fails(f"set {name}={value}; show tables")
    assert hive("show tables", "--hiveconf", f"{name}=", env=env) == []


def test_start_up_files_run_first_and_quietly(hive, ladle):
    hive("create database d")
    (ladle.folder / ".hiverc").write_text("set hivevar:x=1; create table if not exists t (a int);")
    (ladle.folder / "own.hql").write_text("set hivevar:x=2;")
    result = ladle("hive", "--database", "d", "-e", "select ${x}")
    assert (result.stdout, result.stderr.count("OK")) == ("1\n", 1)
    assert hive("select ${x}; show tables in d; show tables", "-i", "own.hql") == ["2", "t"]
    hive.fails("select 1", "--database", "nowhere", code=88)


def test_dfs_takes_the_sessions_settings(hive, ladle):
    ladle.write("/f", "kept")
    hive("set fs.trash.interval=60; dfs -rm /f")
    assert ladle.path(".Trash/Current/f").read_text() == "kept"


def test_dfs_and_programs_run_in_their_turn(hive, ladle):
    ladle.write("/d/a b", "from a file\n")
    assert hive("select 1; dfs -cat /d/*; dfs -cat '/d/a b'; !echo --x 'y;'; select 2") == [
        *("1", "from a file", "from a file", "--x y;", "2")
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--databse", "d"], 'did you mean "--database"'),
        (["-e"], "Missing argument for option: -e"),
        (["-e", "select 1", "-f", "a"], "cannot be specified simultaneously"),
        (["select 1"], "after -e"),
        (["--hivevar", "a"], "NAME=VALUE"),
        (["--service", "metastore"], 'no "metastore" service'),
    ],
)
def test_a_wrong_command_line_is_explained(ladle, words, message):
    assert message in ladle.fails("hive", *words, code=2)


def test_the_options_of_hives_launcher_are_taken(ladle):
    assert "Hive 3.1.3" in ladle("hive", "--service", "version").stdout
    beeline = ["--service", "beeline", "-u", "jdbc:hive2://", "--outputformat=csv2"]
    assert ladle("hive", *beeline, "-e", "select 1 as a").stdout == "a\n1\n"
    site(ladle, a="1")
    launcher = ["--config", "hive/conf", "--auxpath", "x.jar", "--service", "cli"]
    assert ladle("hive", *launcher, "-hiveconf", "b=2", "-e", "set a; set b").stdout == "a=1\nb=2\n"


def test_options_may_be_joined_to_their_values(ladle):
    assert ladle("hive", "-dx=1", "--hivevar=y=2", "-eselect ${x}=${y}").stdout == "false\n"
    assert "--hiveconf NAME=VALUE" in ladle("help", "hive").stdout


def test_a_reader_that_has_had_enough_is_no_failure(hive):
    process = hive.start("select posexplode(split(space(1000000), ' '))")
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


def test_rows_that_cannot_be_written_are_a_failure(ladle):
    ladle("shims", "bin")
    with open("/dev/full", "w") as full:
        command = [ladle.folder / "bin/hive", "-e", "select 1"]
        assert subprocess.call(command, env=ladle.environment, stdout=full) == 1
