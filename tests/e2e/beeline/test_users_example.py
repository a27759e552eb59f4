"""examples/users, against what Python works out from the same input."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "users"
MAPPINGS = """
[file-systems]
"hdfs://localhost:9000" = "ladle:/"
[hive-servers]
"jdbc:hive2://localhost:10000" = "ladle:"
"""


@pytest.fixture
def on_cluster(ladle, folder_on, scratch):
    """The example's /mysql needs a user who may write in the root."""
    hdfs = folder_on("hdfs").server
    del ladle.environment["HADOOP_CONF_DIR"]
    return scratch, {"HDFS_URL": hdfs.url, "HADOOP_USER_NAME": "hive"}


@pytest.fixture
def mapped(ladle, beeline_on):
    ladle.home.mkdir()
    (ladle.home / "settings.toml").write_text(MAPPINGS)
    return beeline_on("jdbc:hive2://localhost:10000/default"), {"HDFS_URL": "hdfs://localhost:9000"}


@pytest.mark.parametrize("place", ["on_cluster", "mapped"])
def test_users_reach_hive_in_steps_and_at_once(request, ladle, database_on, place):
    beeline, variables = request.getfixturevalue(place)
    database = database_on("mysql")
    ladle("shims", "bin")
    environment = ladle.environment | variables
    environment |= {"SQOOP_HOME": ladle.folder, "HIVE_HOME": ladle.folder}
    environment |= {"DB_URL": database.url, "DB_USER": "ladle", "DB_PASSWORD": "ladle"}
    environment |= {"HIVE_URL": beeline.url, "HIVE_USER": "etl"}

    def run(*command):
        return subprocess.check_output(command, env=environment, cwd=ladle.folder, encoding="utf-8")

    users = run(sys.executable, EXAMPLE / "generate.py")
    (ladle.folder / "users.tsv").write_text(users, encoding="utf-8")
    fields = [line.split("\t") for line in users.splitlines()]
    expected = ["\t".join([name, *time[:10].split("-")]) for _, name, time in fields]
    run(EXAMPLE / "setup.sh", "users.tsv")

    run(EXAMPLE / "in_steps.sh")
    assert sorted(beeline("select * from user_unpartition")) == sorted(expected)

    database.execute("INSERT INTO user_info VALUES (0, 'new', '2020-02-29 23:59:59')")
    run(EXAMPLE / "at_once.sh")
    expected.append("new\t2020\t02\t29")
    assert sorted(beeline("select * from user_unpartition")) == sorted(expected)
