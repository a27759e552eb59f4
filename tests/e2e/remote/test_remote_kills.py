"""The real program, killed while it commits. What is asserted holds whenever the kill lands."""

import cluster
import pytest

PARTITIONS = 8


def kill_once(process, condition):
    while process.poll() is None and not condition():
        pass
    process.kill()
    process.communicate()


def has_record(folder):
    return any(name.endswith(".ladle-staging-steps") for name in folder.files())


def elsewhere(ladle):
    return {"LADLE_HOME": str(ladle.folder / "other-home")}


@pytest.mark.parametrize("moment", ["recorded", "moving"])
def test_a_killed_append_moves_its_watermark_with_its_rows(ladle, table, remote, moment):
    remote.write("t/first", "-1,first,1\n")
    flags = ["--table", "t", "-m", 10, "--incremental", "append", "--check-column", "id"]
    ladle(
        "job", "--create", "j", "--", "import", *table.flags(), "--target-dir", remote / "t", *flags
    )

    moments = {
        "recorded": lambda: has_record(remote),
        "moving": lambda: "part-m-00000" in remote.files("t"),
    }
    kill_once(ladle.start("job", "--exec", "j"), moments[moment])
    export = ["export", *table.flags(), "--table", "back", "--export-dir", remote / "t"]
    ladle(*export, env=elsewhere(ladle))
    assert table.rows("SELECT count(*) FROM back")[0][0] in (1, 11)
    ladle("job", "--exec", "j")
    assert sorted(int(line.split(",")[0]) for line in remote.text("t").splitlines()) == list(
        range(-1, 10)
    )


def test_a_killed_overwrite_is_whole_for_another_home_and_never_undoes_its_rows(
    ladle, hive, remote
):
    values = ", ".join(f"('old', {number})" for number in range(PARTITIONS))
    create = f"CREATE TABLE t (age STRING) PARTITIONED BY (k INT) LOCATION '{remote / 't'}';"
    hive(f"{create} INSERT INTO t PARTITION (k) VALUES {values}")
    added = " ".join(f"PARTITION (k = {number})" for number in range(PARTITIONS))
    hive(f"{create} ALTER TABLE t ADD {added}", env=elsewhere(ladle))

    def is_changed():
        try:
            return remote.read("t/k=0/000000_0") != b"old\n"
        except OSError:
            return True

    overwrite = "INSERT OVERWRITE TABLE t PARTITION (k) SELECT '{}', k FROM t"
    kill_once(ladle.start(*hive.command(overwrite.format("new"))), is_changed)
    ages = "SELECT age, count(*) FROM t GROUP BY age;"
    found = hive(ages + overwrite.format("newer"), env=elsewhere(ladle))
    assert found == [f"new\t{PARTITIONS}"]
    assert hive(ages) == [f"newer\t{PARTITIONS}"]
    assert len(remote.files()) == PARTITIONS


def test_two_homes_that_race_for_a_directory_do_not_mix(ladle, table, remote):
    def start(name, mappers, env):
        query = f"SELECT id, '{name}' FROM t WHERE $CONDITIONS"
        flags = ["--query", query, "--split-by", "id", "-m", mappers, "--delete-target-dir"]
        return ladle.start("import", *table.flags(), "--target-dir", remote / "t", *flags, env=env)

    for process in [start("a", 5, {}), start("b", 3, elsewhere(ladle))]:
        log = process.communicate()[1]
        assert process.returncode == 0, log
    names = [line.split(",")[1] for line in remote.text("t").splitlines()]
    assert names in (["a"] * 10, ["b"] * 10)
    assert not [name for name in remote.files() if ".ladle" in name]


@pytest.mark.parametrize("remote", cluster.REMOTE_KINDS, indirect=True)
def test_hadoop_fs_finishes_a_killed_import(ladle, table, remote):
    remote.write("t/part-m-00000", "old\n")
    flags = ["--table", "t", "-m", 10, "--delete-target-dir", "--target-dir", remote / "t"]
    kill_once(ladle.start("import", *table.flags(), *flags), lambda: has_record(remote))
    found = ladle("fs", "-cat", remote / "t*/part-*", env=elsewhere(ladle)).stdout
    assert len(found.splitlines()) in (1, 10)
    assert remote.text("t") == found
