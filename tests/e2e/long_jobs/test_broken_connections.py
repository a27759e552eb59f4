import json
import threading

import pytest
from tcp_proxy import after_answer, cut, lose_answer

AS_IT_WAS = [(key, "old") for key in range(1, 8001)]


def changing(job, action):
    """Lets another client change every row first, so that a new snapshot would show."""

    def act(piece):
        with job.database.connect() as other:
            other.cursor().execute("UPDATE t SET v = 'new'")
        action(piece)

    return act


def test_a_split_is_done_again_within_the_snapshot(job):
    job.fill()
    job.proxy.once(changing(job, cut), answers=True, byte=30_000)
    log = job.ladle(*job.command()).stderr
    assert "was done again from the same snapshot" in log
    assert "started over" not in log
    assert "Retrieved 8000 records." in log
    assert job.lines() == AS_IT_WAS
    assert not job.staging()


def test_the_snapshot_is_joined_again_after_its_exporter_has_died(pg):
    pg.fill()
    rejoined = threading.Event()

    # The other reader stays busy, so only a new connection can take the split.
    def sabotage(piece):
        if piece.link is pg.proxy.links[0]:
            changing(pg, cut)(piece)
        elif piece.link is pg.proxy.links[1]:
            assert rejoined.wait(60)
        else:
            rejoined.set()

    pg.proxy.always(sabotage, pattern=pg.range_query)
    assert "started over" not in pg.ladle(*pg.command()).stderr
    assert rejoined.is_set()
    assert pg.lines() == AS_IT_WAS


def test_a_survivor_takes_the_split_if_no_new_connection_is_let_in(pg):
    pg.fill()

    def shut_out(piece):
        pg.proxy.refuses = True
        cut(piece)

    pg.proxy.once(changing(pg, shut_out), pattern=pg.range_query)
    assert "was done again" in pg.ladle(*pg.command()).stderr
    assert pg.lines() == AS_IT_WAS


def test_a_table_of_all_is_done_again_within_the_snapshot(job):
    job.fill()
    job.proxy.once(changing(job, cut), answers=True, byte=30_000)
    log = job.ladle("import-all-tables", *job.flags, "-m", 2).stderr
    assert "was done again" in log
    assert job.lines("t") == AS_IT_WAS


def test_an_abandoned_attempt_counts_for_nothing(pg, anywhere):
    pg.execute(
        "CREATE TABLE t AS SELECT id, 'a,' || repeat('b', 200) AS v "
        "FROM generate_series(1, 20000) AS id"
    )

    def transfer(target):
        flags = ["--allow", "delimiters", "--report", "report.json"]
        pg.ladle(*pg.command(*flags, target=anywhere / target))
        return json.loads((pg.ladle.folder / "report.json").read_text())["transfers"][0]

    calm = transfer("calm")
    pg.proxy.once(cut, answers=True, byte=2_000_000)
    troubled = transfer("troubled")
    assert any("was done again" in note for note in troubled["notes"])
    assert any(note.endswith(": 20000") for note in calm["notes"])
    assert set(calm["notes"]) < set(troubled["notes"])
    assert (troubled["rows"], troubled["checksum"]) == (20000, calm["checksum"])
    assert anywhere.files("troubled") == anywhere.files("calm")
    assert anywhere.text("troubled") == anywhere.text("calm")


def test_the_job_starts_over_once_the_server_is_back(job):
    job.fill()

    class Down:
        """Turns away the next two connections."""

        left = 2

        def __bool__(self):
            self.left -= 1
            return self.left >= 0

    def go_down(_):
        job.proxy.refuses = Down()
        job.proxy.cut_all()

    job.proxy.once(changing(job, go_down), pattern=job.range_query)
    log = job.ladle(*job.command("-m", 1)).stderr
    assert "Attempt 1 failed, and the job started over" in log
    assert job.lines() == [(key, "new") for key, _ in AS_IT_WAS]


def test_waiting_for_a_server_is_bounded(pg):
    pg.fill()

    def go_down(_):
        pg.proxy.refuses = True
        pg.proxy.cut_all()

    pg.proxy.once(go_down, pattern=pg.range_query)
    log = pg.ladle.fails(*pg.command(), env={"LADLE_RETRY_SECONDS": "1"})
    assert "for 1 s (LADLE_RETRY_SECONDS): cannot connect" in log
    assert not pg.staging()
    # A server that was never reached is not waited for.
    assert "LADLE_RETRY_SECONDS" not in pg.ladle.fails(*pg.command())
    assert "a number of seconds" in pg.ladle.fails(*pg.command(), env={"LADLE_RETRY_SECONDS": "x"})


def test_starting_over_is_bounded(pg):
    pg.fill()
    pg.proxy.always(cut, pattern=pg.range_query)
    assert "lost the connection" in pg.ladle.fails(*pg.command("-m", 1))
    assert sum(pg.range_query in request for request in pg.proxy.requests) == 3
    assert not pg.staging()


def test_a_load_starts_over_and_takes_each_row_once(job):
    job.create("id INT, v VARCHAR(40)")
    job.proxy.once(cut, byte=30_000)
    job.export("".join(f"{key},{value}\n" for key, value in AS_IT_WAS))
    assert "started over" in job.log
    assert job.table() == AS_IT_WAS


def test_a_lost_answer_to_commit_never_loads_twice(job):
    job.create("id INT, v VARCHAR(40)")
    fault = job.proxy.once(
        lose_answer, pattern=b"COMMIT\0" if job.family == "postgres" else b"\3COMMIT"
    )
    result = job.ladle.run(*job.export_command("1,a\n"))
    assert fault.struck.is_set()
    assert result.returncode == 0 or "unknown" in result.stderr
    assert job.table() == [(1, "a")]


@pytest.mark.parametrize("kind", ["mysql", "mariadb"])
def test_a_lost_answer_to_the_renaming_of_a_new_table_never_loads_twice(job_on, kind):
    job = job_on(kind)
    (job.ladle.folder / "in.csv").write_text("id,v\n1,a\n")
    fault = job.proxy.once(after_answer(cut), pattern=b"RENAME")
    url = job.url.replace("jdbc:mysql://", "mysql://ladle:ladle@") + "?useSSL=false"
    result = job.ladle.run("copy", "in.csv", url, "--table", "t", "--mode", "append")
    assert fault.struck.is_set()
    assert result.returncode == 0 or "unknown" in result.stderr
    assert job.table() == [(1, "a")]
