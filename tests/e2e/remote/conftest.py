import pytest


@pytest.fixture(params=["hdfs", "s3a"])
def remote(request, folder_on):
    """WebHDFS commits as HDFS does and is slow, so only a few tests ask for it."""
    return folder_on(request.param)


@pytest.fixture
def hive(ladle, remote):
    """Runs a script with the warehouse in `remote`, and returns the lines that it prints."""

    def command(script):
        return ["hive", "--hiveconf", f"hive.metastore.warehouse.dir={remote.url}", "-e", script]

    def run(script, **options):
        return ladle(*command(script), **options).stdout.splitlines()

    run.command = command
    return run


@pytest.fixture
def table(sqlite):
    """The table t, with ten rows, and an empty one like it: back."""
    for name in ("t", "back"):
        sqlite.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, name TEXT, at INTEGER)")
    sqlite.insert("t", [(number, f"old {number}", 1) for number in range(10)])
    return sqlite
