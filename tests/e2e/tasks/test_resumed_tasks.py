import pytest


@pytest.mark.parametrize("first_on_tasks", [True, False])
def test_tasks_go_on_from_the_receipts_of_a_failed_run(
    ladle, postgres, tasks, shared, first_on_tasks
):
    postgres.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "INSERT INTO t SELECT n, 'old' FROM generate_series(1, 3999) AS n",
        "INSERT INTO t VALUES (4000, 'a,b')",
    )
    command = ["import", *postgres.flags(), "--table", "t", "--target-dir", shared / "out"]
    command += ["-m", 1, "--resume"]
    assert "3 of 4 splits are kept" in ladle.fails(*command, *tasks.flags * first_on_tasks)
    postgres.execute("UPDATE t SET v = 'new'")
    assert "3 of 4 splits" in ladle(*command, *tasks.flags).stderr
    assert sorted(shared.text("out").splitlines()) == sorted(
        f"{key},{'old' if key <= 3000 else 'new'}" for key in range(1, 4001)
    )
    assert not [name for name in shared.files() if ".ladle-staging" in name]
