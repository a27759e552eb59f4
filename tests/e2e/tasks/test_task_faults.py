"""Tasks that die, freeze or come twice change nothing about the result."""

import signal
import threading

import pytest
from ladle_server import wait_for
from plain_tasks import freeze, thaw
from sqoop2_jobs import Jobs, table
from tcp_proxy import TcpProxy, after_answer, cut

IDS = list(range(1, 6001))
MID_SPLIT = {"answers": True, "byte": 60_000}


def ids(folder, directory="t"):
    return sorted(int(line.split(",")[0]) for line in folder.text(directory).splitlines())


def count(database, table):
    return database.rows(f"SELECT count(*) FROM {table}")[0][0]


def sender(tasks, piece):
    return tasks.holder_of(piece.link.client.getpeername()[1])


def killing(tasks):
    def kill(piece):
        attempt = sender(tasks, piece)
        attempt.kill()
        attempt.wait()
        cut(piece)

    return kill


def importing(proxy, tasks, folder):
    flags = ["--table", "orders", "-m2", "--target-dir", folder / "t", *tasks.flags]
    return ["import", *proxy.flags, *flags]


class Hold:
    """An action that keeps a connection waiting, and tells whose it is."""

    def __init__(self, tasks):
        self.tasks, self.attempts, self.released = tasks, [], threading.Event()

    def __call__(self, piece):
        self.attempts.append(sender(self.tasks, piece))
        self.released.wait()

    def wait(self):
        return wait_for(lambda: self.attempts)[0]


@pytest.mark.parametrize("fault", ["killed", "cut"])
def test_a_split_is_read_again_from_the_same_snapshot(ladle, tasks, orders, proxy, shared, fault):
    def strike(piece):
        orders.execute("DELETE FROM orders WHERE id % 2 = 0", "INSERT INTO orders (id) VALUES (0)")
        (killing(tasks) if fault == "killed" else cut)(piece)

    proxy.once(strike, **MID_SPLIT)
    ladle(*importing(proxy, tasks, shared))
    assert ids(shared) == IDS
    assert (tasks.counts(), len(tasks.attempts)) == ([2], 3)
    assert shared.files() == ["t/_SUCCESS", "t/part-m-00000", "t/part-m-00001"]


@pytest.mark.parametrize(("holders", "runs"), [(1, [2]), (2, [2, 2])])
def test_the_job_starts_over_only_if_nothing_holds_its_snapshot(
    ladle, tasks, orders, proxy, hdfs, holders, runs
):
    def strike(piece):
        orders.execute("DELETE FROM orders WHERE id > 5000")
        for link in proxy.links[:holders]:
            link.cut()
        cut(piece)

    proxy.once(strike, **MID_SPLIT)
    ladle(*importing(proxy, tasks, hdfs))
    assert ids(hdfs) == (IDS if holders == 1 else IDS[:5000])
    assert tasks.counts() == runs


def test_a_split_that_always_fails_ends_the_job(ladle, tasks, orders, proxy, hdfs):
    proxy.always(cut, **MID_SPLIT)
    message = ladle.fails(*importing(proxy, tasks, hdfs))
    assert "the last failure was" in message
    assert (tasks.counts(), hdfs.files()) == ([2, 2, 2], [])


def test_a_straggler_that_wakes_after_the_commit_leaves_nothing(
    ladle, tasks, orders, proxy, remote
):
    stragglers = []

    def strike(piece):
        stragglers.append(sender(tasks, piece))
        freeze(stragglers[0])
        tasks.speculate(stragglers[0])

    proxy.once(strike, **MID_SPLIT)
    ladle(*importing(proxy, tasks, remote))
    thaw(stragglers[0])
    assert stragglers[0].wait() == 1
    assert ids(remote) == IDS
    assert remote.files() == ["t/_SUCCESS", "t/part-m-00000", "t/part-m-00001"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_tasks_stop_when_their_coordinator_does(ladle, tasks, orders, proxy, hdfs, how):
    proxy.once(hold := Hold(tasks), **MID_SPLIT)
    job = ladle.start(*importing(proxy, tasks, hdfs))
    held = hold.wait()
    job.send_signal(how)
    job.communicate()
    assert held.wait() == 1
    hold.released.set()
    if how == signal.SIGKILL:
        ladle(*importing(proxy, tasks, hdfs))
    assert [name for name in hdfs.files() if not name.startswith("t/")] == []
    assert ids(hdfs) == (IDS if how == signal.SIGKILL else [])


@pytest.fixture
def exporting(ladle, tasks, orders, proxy, hdfs):
    """Into a table that would take each row twice."""
    ladle("import", *orders.flags(), "--table", "orders", "--target-dir", hdfs / "t")
    orders.execute("CREATE TABLE heap (LIKE orders)")
    return ["export", *proxy.flags, "--table", "heap", "--export-dir", hdfs / "t", *tasks.flags]


def test_a_load_whose_task_dies_starts_over(ladle, tasks, orders, proxy, exporting):
    proxy.once(killing(tasks), byte=60_000)
    assert "started over" in ladle(*exporting).stderr
    assert count(orders, "heap") == 6000


def test_a_load_whose_task_dies_as_it_commits_is_not_sent_again(
    ladle, tasks, orders, proxy, exporting
):
    proxy.once(after_answer(killing(tasks)), pattern=b"COMMIT\0")
    assert "may or may not have the rows" in ladle.fails(*exporting)
    assert count(orders, "heap") == 6000


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_a_watermark_follows_a_commit_whose_task_died(
    ladle, tasks, orders, database_on, server_with, kind
):
    with (ladle.home / "settings.toml").open("a") as settings:
        settings.write('master = "local"\n')
    target = database_on(kind)
    target.execute("CREATE TABLE heap (id int)")
    jobs = Jobs(server_with())
    with TcpProxy(target.port) as proxy:
        target.url = target.url.replace(str(target.port), str(proxy.port), 1)
        target.url += "?sslmode=disable" if kind == "postgres" else "?useSSL=false"
        source = table(jobs.database(orders), "orders", checkColumn="id", lastValue="0")
        job = jobs(source, table(jobs.database(target), "heap"))
        commit = b"COMMIT\0" if kind == "postgres" else b"\x03COMMIT"
        fault = proxy.once(after_answer(killing(tasks)), pattern=commit)
        ladle.run("server", "exec", job.name)
        assert fault.struck.is_set()
        job.run()
    assert (count(target, "heap"), job.value("lastValue")) == (6000, "6000")


def test_a_load_does_not_commit_without_its_coordinator(ladle, tasks, orders, proxy, exporting):
    proxy.once(hold := Hold(tasks), byte=60_000)
    job = ladle.start(*exporting)
    held = hold.wait()
    job.kill()
    job.communicate()
    hold.released.set()
    assert held.wait() == 1
    assert count(orders, "heap") == 0


@pytest.mark.parametrize(("moment", "runs"), [("sending", [2]), ("committing", [2, 2])])
def test_a_new_table_gets_each_split_once(ladle, tasks, orders, proxy, moment, runs):
    if moment == "sending":
        proxy.once(after_answer(killing(tasks)), pattern=b"FROM STDIN")
    else:
        # The first to commit after a COPY is a task.
        proxy.once(
            lambda _: proxy.once(after_answer(killing(tasks)), pattern=b"COMMIT\0"), byte=60_000
        )
    flags = ["--table", "orders", "--to-table", "fresh", "--columns", "name,part", "--parallel=2"]
    ladle("copy", orders.side, proxy.side, *flags, *tasks.flags)
    assert count(orders, "fresh") == 6000
    assert tasks.counts() == runs
    assert count(orders, "pg_tables WHERE schemaname = 'public'") == 3


def test_few_tasks_take_many_splits_in_turn(ladle, tasks, orders, proxy, hdfs):
    proxy.once(killing(tasks), pattern=b"COPY (", skip=9)
    ladle(*importing(proxy, tasks, hdfs), "--split-by", "id", "--split-limit", 300)
    assert ids(hdfs) == IDS
    assert len(hdfs.files()) > 20
    assert (tasks.counts(), len(tasks.attempts)) == ([2], 3)


def test_a_killed_job_is_resumed_from_its_tasks_receipts(ladle, tasks, orders, proxy, hdfs):
    command = [*importing(proxy, tasks, hdfs), "--resume"]
    proxy.once(hold := Hold(tasks), pattern=b"COPY (", skip=4)
    job = ladle.start(*command)
    hold.wait()
    job.kill()
    job.communicate()
    hold.released.set()
    assert "Resumed the run of" in ladle(*command).stderr
    assert ids(hdfs) == IDS
