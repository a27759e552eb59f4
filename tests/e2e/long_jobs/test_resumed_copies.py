"""From files to files. The rate limit holds a job in its last file, which has many small rows."""

import signal
import time

import pytest

SPLIT_BYTES = 8 << 20


def wide_rows(first):
    return "".join(f"{first + n},{'x' * (SPLIT_BYTES // 100)}\n" for n in range(101))


def fill(folder):
    parts = [wide_rows(1000), wide_rows(2000), "".join(f"{n},y\n" for n in range(5000, 105_000))]
    for number, part in enumerate(parts):
        folder.write(f"in/{number}.csv", "id,v\n" + part)


def cut_off(job, command, how=signal.SIGKILL):
    process = job.ladle.start(*command, "--max-rate", 150)
    while job.receipts() < 2:
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.01)
    process.send_signal(how)
    process.communicate()


def copy(folder, target, *flags):
    places = [folder / "in", folder / target]
    return ["copy", *places, "--from-format", "csv", "--format", "jsonl", "--parallel", 1, *flags]


@pytest.mark.parametrize("kind", ["file", "hdfs", "s3a"])
def test_the_result_is_that_of_one_run(ladle, job_on, folder_on, kind):
    folder = folder_on(kind)
    fill(folder)
    cut_off(job_on("sqlite"), copy(folder, "out", "--resume"))
    log = ladle(*copy(folder, "out", "--resume")).stderr
    assert "2 of 3 splits" in log
    assert "points in time" not in log
    assert "Copied 100202 rows" in log
    ladle(*copy(folder, "whole"))
    assert folder.files("out") == folder.files("whole")
    assert folder.text("out") == folder.text("whole")
    assert not [name for name in folder.files() if ".ladle-staging" in name]


def test_a_big_job_can_be_resumed_without_having_had_the_flag(ladle, job_on, folder_on):
    folder = folder_on("file")
    fill(folder)
    cut_off(job_on("sqlite"), copy(folder, "out"), signal.SIGTERM)
    folder.write("in/3.csv", "id,v\n1,z\n")
    assert "in/3.csv is new" in ladle.fails(*copy(folder, "out", "--resume"))
    (folder.path / "in/3.csv").unlink()
    assert "2 of 3 splits" in ladle(*copy(folder, "out", "--resume")).stderr
    assert folder.text("out").count("\n") == 100202


def test_a_changed_file_is_refused(ladle, job_on, folder_on):
    folder = folder_on("file")
    fill(folder)
    cut_off(job_on("sqlite"), copy(folder, "out", "--resume"))
    folder.write("in/0.csv", "id,v\n" + wide_rows(3000))
    assert "in/0.csv has changed" in ladle.fails(*copy(folder, "out", "--resume"))
    assert not folder.files("out")


def test_one_file_is_written_afresh(ladle):
    (ladle.folder / "in.csv").write_text("id\n1\n")
    assert "copy to a directory" in ladle("copy", "in.csv", "out.jsonl", "--resume").stderr
    assert (ladle.folder / "out.jsonl").read_text() == '{"id":1}\n'


@pytest.mark.parametrize("source", ["in.csv", "-"])
def test_a_published_run_never_stands_for_other_input(ladle, job_on, source):
    job = job_on("sqlite")
    job.create("id INT")
    command = ["copy", source, job.database.side, "--table", "t", "--from-format", "csv"]
    command += ["--mode", "append", "--resume"]
    (ladle.folder / "in.csv").write_text("id\n1\n")
    ladle("resumable")
    with job.store() as store:
        # As if each run were killed just after its commit.
        store.execute("CREATE TRIGGER k BEFORE DELETE ON resumable BEGIN SELECT RAISE(IGNORE); END")
        ladle(*command, stdin="id\n1\n")
        if source != "-":
            assert "Nothing was left to resume" in ladle(*command).stderr
        store.execute("DROP TRIGGER k")
    (ladle.folder / "in.csv").write_text("id\n22\n")
    error = ladle.fails(*command, stdin="id\n22\n")
    assert "its input may not be this one" in error
    ladle(*error.split()[-3:])
    ladle(*command, stdin="id\n22\n")
    assert job.rows("SELECT id FROM t") == [(1,), (22,)]
