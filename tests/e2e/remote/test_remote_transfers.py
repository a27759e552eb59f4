"""Sqoop's tools, with their files on HDFS and S3."""

import cluster
import pytest

ALL = "SELECT * FROM {} ORDER BY id"


def importing(table, target, *flags):
    return ["import", *table.flags(), "--table", "t", "--target-dir", target, *flags]


def exported(ladle, table, directory, *flags):
    table.execute("DELETE FROM back")
    ladle("export", *table.flags(), "--table", "back", "--export-dir", directory, *flags)
    return table.rows(ALL.format("back"))


@pytest.mark.parametrize(
    "flags",
    ["--as-textfile", "-z", "--as-parquetfile", "--as-avrodatafile", "--as-sequencefile"],
)
@pytest.mark.parametrize("remote", cluster.REMOTE_KINDS, indirect=True)
def test_each_format_goes_there_and_back(ladle, table, remote, flags):
    ladle(*importing(table, remote / "new/t", "-m", 2, flags))
    files = remote.files()
    assert "new/t/_SUCCESS" in files
    assert not [name for name in files if ".ladle" in name]
    assert exported(ladle, table, remote / "new/t") == table.rows(ALL.format("t"))


def test_a_directory_is_replaced_only_when_asked(ladle, table, remote):
    remote.write("t/stale/rows", "stale\n")
    assert "already exists" in ladle.fails(*importing(table, remote / "t"))
    ladle(*importing(table, remote / "t", "--delete-target-dir", "--dry-run"))
    assert remote.files() == ["t/stale/rows"]
    ladle(*importing(table, remote / "t", "-m", 1, "--delete-target-dir"))
    assert remote.files() == ["t/_SUCCESS", "t/part-m-00000"]


@pytest.mark.parametrize("remote", cluster.REMOTE_KINDS, indirect=True)
def test_a_failed_import_leaves_the_old_data_whole(ladle, table, remote):
    remote.write("t/part-m-00000", "0,old,1\n")
    table.execute("UPDATE t SET name = 'with, comma' WHERE id = 9")
    for flag in ("--delete-target-dir", "--append"):
        assert "with, comma" in ladle.fails(*importing(table, remote / "t", "-m", 2, flag))
        assert remote.files() == ["t/part-m-00000"]
        assert remote.text("t") == "0,old,1\n"


def test_a_saved_job_appends_each_row_once(ladle, table, remote):
    flags = ["-m", 2, "--incremental", "append", "--check-column", "id"]
    ladle("job", "--create", "j", "--", *importing(table, remote / "t", *flags))
    ladle("job", "--exec", "j")
    table.insert("t", [(10, "new", 2), (11, "new", 2)])
    for _ in range(2):
        ladle("job", "--exec", "j")
    assert remote.files("t") == [f"part-m-0000{number}" for number in range(4)]
    assert exported(ladle, table, remote / "t/part-*") == table.rows(ALL.format("t"))


def test_a_merge_replaces_the_changed_rows(ladle, sqlite, remote):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, at DATETIME)")
    sqlite.insert("t", [(1, "old", "2020-01-01 00:00:00"), (2, "old", "2020-01-01 00:00:00")])
    ladle(*importing(sqlite, remote / "t", "-m", 1))
    sqlite.execute("UPDATE t SET name = 'new', at = '2021-01-01 00:00:00' WHERE id = 2")
    flags = ["--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id"]
    ladle(*importing(sqlite, remote / "t", *flags, "--last-value", "2020-06-01 00:00:00"))
    assert [line[:5] for line in remote.text("t").splitlines()] == ["1,old", "2,new"]


def test_large_objects_go_there_and_back(ladle, sqlite, remote):
    for name in ("t", "back"):
        sqlite.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, body BLOB)")
    sqlite.insert("t", [(1, b"short"), (2, bytes(range(256)))])
    ladle(*importing(sqlite, remote / "t", "--as-avrodatafile", "--inline-lob-limit", 10))
    assert any(name.startswith("_lob/") for name in remote.files("t"))
    assert exported(ladle, sqlite, remote / "t") == sqlite.rows(ALL.format("t"))


def test_a_split_goes_on_in_another_file_at_its_size(ladle, postgres, remote):
    postgres.execute("CREATE TABLE t AS SELECT generate_series(1000, 1999) AS id")
    ladle(*importing(postgres, remote / "t", "-m", 1, "--direct", "--direct-split-size", 2000))
    assert len(remote.files("t")) == 3
    assert remote.text("t").split() == [str(number) for number in range(1000, 2000)]


def test_lzo_files_are_indexed_and_read(ladle, table, remote):
    ladle(*importing(table, remote / "t", "-m", 1, "--compression-codec", "lzop"))
    indexer = "com.hadoop.compression.lzo.LzoIndexer"
    ladle("hadoop", "jar", "hadoop-lzo.jar", indexer, remote / "t")
    assert remote.files("t") == ["_SUCCESS", "part-m-00000.lzo", "part-m-00000.lzo.index"]
    assert exported(ladle, table, remote / "t") == table.rows(ALL.format("t"))


def test_an_import_gets_the_group_of_its_parent_and_an_append_that_of_its_target(
    ladle, table, folder_on
):
    hdfs = folder_on("hdfs")
    hdfs.call("PUT", "", "SETOWNER", user="hdfs", group="sales")
    ladle(*importing(table, hdfs / "t", "-m", 1))
    found = [hdfs.status(name) for name in ("t", "t/part-m-00000")]
    assert [(one["group"], one["permission"]) for one in found] == [
        ("sales", "755"),
        ("sales", "644"),
    ]
    hdfs.call("PUT", "t", "SETOWNER", user="hdfs", group="audit")
    hdfs.call("PUT", "", "SETPERMISSION", permission=555)
    ladle(*importing(table, hdfs / "t", "-m", 1, "--append"))
    assert hdfs.status("t/part-m-00001")["group"] == "audit"


def test_a_directory_that_the_user_may_not_replace_stays_usable(ladle, table, folder_on):
    hdfs = folder_on("hdfs")
    ladle(*importing(table, hdfs / "t"))
    hdfs.call("PUT", "", "SETPERMISSION", permission=1777)
    before = hdfs.files()
    command = importing(table, hdfs / "t", "--delete-target-dir")
    message = ladle.fails(*command, env={"HADOOP_USER_NAME": "stranger"})
    assert "sticky" in message
    assert "next command" not in message
    assert hdfs.files() == before


def test_a_claim_of_another_user_in_a_shared_directory_is_not_followed(ladle, table, folder_on):
    hdfs = folder_on("hdfs")
    ladle(*importing(table, hdfs / "t"))
    hdfs.call("PUT", "", "SETPERMISSION", permission=1777)
    for name, content in {
        ".ladle-staging-claim-t": b"someone\n.ladle-staging-1\n",
        ".ladle-staging-claim": b"someone\n.ladle-staging-1\n",
        ".ladle-staging-1/.ladle-staging-steps": b'[{"kind": "remove", "path": "t"}]',
    }.items():
        hdfs.call("PUT", name, "CREATE", content, user="stranger")
    assert exported(ladle, table, hdfs / "t") == table.rows(ALL.format("t"))
