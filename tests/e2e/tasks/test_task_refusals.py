import cluster
import pytest

from devtools.cluster import hdfs


@pytest.fixture
def refused(ladle, tasks):
    """The message of a command that is refused before any task starts."""

    def run(*command):
        message = ladle.fails(*command, *tasks.flags)
        assert tasks.attempts == []
        return message

    return run


def test_places_of_this_machine_are_refused(ladle, refused, orders):
    command = ["import", *orders.flags(), "--table", "orders"]
    assert "ladle:/user/etl/orders is in the embedded file system" in refused(*command)
    assert "is in the embedded file system" in refused(*command, "--hive-import")
    assert ladle("hive", "-S", "-e", "show tables").stdout == ""
    copy = ["copy", orders.side, "--table", "orders"]
    assert "orders.csv is on this machine" in refused(*copy, "orders.csv")
    assert "standard input or output" in refused(*copy, "-")
    assert "SQLite" in refused(*copy, "sqlite:new.db")
    assert not list(ladle.folder.glob("new.db*"))
    ladle(*command, "--hive-import")
    export = ["export", *orders.flags(), "--table", "back", "--hcatalog-table", "orders"]
    assert "is in the embedded file system" in ladle.fails(*export, "--spark-master", "local")


def test_kerberos_is_refused(ladle, refused, orders):
    ladle.environment["HADOOP_CONF_DIR"] = str(cluster.service(hdfs.secure_hdfs).conf)
    flags = ["--table", "orders", "--target-dir", "/tmp/never"]
    assert "needs Kerberos" in refused("import", *orders.flags(), *flags)


def test_a_wrong_password_is_told_before_a_task_starts(refused, orders, folder_on):
    folder = folder_on("hdfs")
    folder.write("t/rows", "1\n")
    login = [*orders.flags()[:-1], "wrong"]
    assert "password" in refused("export", *login, "--table", "back", "--export-dir", folder / "t")


def test_what_no_task_can_do_runs_here_and_says_so(ladle, tasks, folder_on):
    folder = folder_on("hdfs")
    done = ladle("copy", "hive:", folder / "one.csv", "--query", "select 1 as n", *tasks.flags)
    assert "ran here and not on Spark, as Ladle runs HiveQL on one machine" in done.stderr
    assert (folder.read("one.csv"), tasks.attempts) == (b"n\n1\n", [])
