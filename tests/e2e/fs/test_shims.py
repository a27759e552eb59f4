import os
import subprocess

import pytest
from program import PROGRAM

from devtools.jvm import write_site


@pytest.fixture
def script(ladle):
    """Runs shell commands with the shims in old/bin, which is also on PATH."""
    ladle("shims", "old/bin")
    path = f"{ladle.folder}/old/bin:{ladle.environment['PATH']}"

    def run(text):
        options = {"cwd": ladle.folder, "env": ladle.environment | {"PATH": path}, "text": True}
        return subprocess.run(["sh", "-ec", text], capture_output=True, check=False, **options)

    return run


def test_a_script_runs_by_name_and_by_absolute_path(ladle, sqlite, script):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (7)")
    result = script(f"""
        hadoop fs -mkdir -p /in
        {ladle.folder}/old/bin/sqoop import --connect {sqlite.url} --table t --target-dir /in/a -m 1
        sqoop-import --connect {sqlite.url} --table t --target-dir /in/b -m 1
        printf '%s\\n' import --connect {sqlite.url} > options
        sqoop-job --create j -- --options-file options --table t --target-dir /in/c
        sqoop job --exec j
        sqoop-import-all-tables --connect {sqlite.url} --warehouse-dir /in
        hadoop dfs -test -e /in/a/_SUCCESS
        {ladle.folder}/old/bin/hdfs dfs -cat '/in/*/part*'
    """)
    assert (result.returncode, result.stdout) == (0, "7\n" * 4), result.stderr


@pytest.mark.parametrize(
    "line", ["hadoop distcp a b", "hadoop", "hdfs dfsadmin -report", "hdfs fs"]
)
def test_other_hadoop_commands_are_errors(script, line):
    result = script(line)
    assert (result.returncode, result.stdout) == (1, "")
    assert "This is Ladle, which has only" in result.stderr


def test_hadoop_and_hdfs_answer_what_scripts_ask(ladle, script):
    write_site(ladle.folder / "conf/core-site.xml", {"a": "1", "b": "${a}2"})
    result = script("""
        hdfs --config conf getconf -confKey b
        hadoop fs -ls -C $(hdfs getconf -confKey fs.defaultFS)/user
        hdfs dfsadmin -safemode wait
        hadoop version | tail -1
    """)
    assert result.stdout == "12\nladle:///user/etl\nSafe mode is OFF\nHadoop 3.3.6\n", result.stderr
    assert "Configuration c is missing" in ladle.fails("hdfs", "getconf", "-confKey", "c")


def test_links_to_another_copy_of_ladle_are_replaced(ladle):
    (ladle.folder / "hive").symlink_to("/gone/ladle")
    ladle("shims", ".")
    ladle("shims", ".")
    for name in ("hive", "hadoop", "hdfs", "sqoop", "sqoop-export", "sqoop-metastore"):
        assert (ladle.folder / name).samefile(PROGRAM)


def test_nothing_changes_if_any_other_file_is_in_the_way(ladle):
    (ladle.folder / "sqoop").write_text("the real one")
    (ladle.folder / "hive").symlink_to("/gone/hive")
    assert "other files named hive, sqoop;" in ladle.fails("shims", ".")
    assert sorted(os.listdir(ladle.folder)) == ["hive", "sqoop"]
    assert (ladle.folder / "sqoop").read_text() == "the real one"
    assert "cannot write in sqoop/bin: Not a directory" in ladle.fails("shims", "sqoop/bin")
    assert "usage: ladle shims DIR" in ladle.fails("shims")
