"""Jobs that are aimed at one target at once leave what they would have left in turn."""

import collections
import random
import time

import pytest
from sample_tables import tables
from thorough import scale

ROWS = 300
TAGS = ["a", "b", "c"]
ROUNDS = scale(1, 8)
QUERY = "SELECT id + {offset} AS id, '{tag}' AS tag FROM t WHERE {condition}"


@pytest.fixture
def source(postgres):
    postgres.execute(f"CREATE TABLE t AS SELECT id FROM generate_series(1, {ROWS}) AS id")
    return postgres


def query(tag, condition="$CONDITIONS"):
    offset = TAGS.index(tag) * ROWS
    return ["--query", QUERY.format(offset=offset, tag=tag, condition=condition)]


def race(ladle, command_of, seed, is_one_home=True):
    """Returns the tags of the jobs that succeeded."""
    draw = random.Random(seed)
    jobs = {}
    for tag in draw.sample(TAGS, len(TAGS)):
        home = {} if is_one_home else {"LADLE_HOME": str(ladle.folder / f"home-{tag}")}
        jobs[tag] = ladle.start(*command_of(tag), env=home)
        time.sleep(draw.uniform(0, 0.02))
    logs = {tag: job.communicate()[1] for tag, job in jobs.items()}
    assert all(job.returncode in (0, 1) for job in jobs.values()), logs
    winners = [tag for tag, job in jobs.items() if job.returncode == 0]
    assert winners, logs
    return winners


def check(mode, winners, rows):
    assert len(set(rows)) == len(rows)
    counts = collections.Counter(tag for _, tag in rows)
    if mode == "append":
        assert counts == dict.fromkeys(winners, ROWS)
    else:
        assert counts in [{tag: ROWS} for tag in winners]
    if mode == "create":
        assert len(winners) == 1


def split(text, separator=","):
    return [tuple(line.split(separator)) for line in text.splitlines()]


FILE_MODES = {"create": [], "replace": ["--delete-target-dir"], "append": ["--append"]}


@pytest.mark.parametrize("mode", FILE_MODES)
@pytest.mark.parametrize("is_one_home", scale([False], [False, True]))
@pytest.mark.parametrize("kind", scale(["file", "s3a"], ["file", "hdfs", "webhdfs", "s3a"]))
def test_a_directory(ladle, source, folder_on, kind, is_one_home, mode):
    folder = folder_on(kind)
    for seed in range(ROUNDS):
        flags = ["--split-by", "id", "--target-dir", folder / f"t{seed}", *FILE_MODES[mode]]
        winners = race(
            ladle,
            lambda tag, flags=flags: [
                *["import", *source.flags(), *query(tag), *flags, "-m", TAGS.index(tag) + 1]
            ],
            seed,
            is_one_home,
        )
        check(mode, winners, split(folder.text(f"t{seed}")))
        assert mode == "create" or len(winners) == len(TAGS)
    assert not [name for name in folder.files() if ".ladle" in name]


@pytest.mark.parametrize("mode", FILE_MODES)
@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(
    "kind", scale(["postgres", "mysql"], ["postgres", "mysql", "mariadb", "sqlite"])
)
def test_a_table(ladle, source, database_on, kind, exists, mode):
    target = database_on(kind)
    for seed in range(ROUNDS):
        if exists:
            target.execute(f"CREATE TABLE t{seed} (id INTEGER, tag VARCHAR(9))")
        flags = [source.side, target.side, "--to-table", f"t{seed}", "--mode", mode]
        winners = race(
            ladle, lambda tag, flags=flags: ["copy", *flags, *query(tag, "true")], seed, False
        )
        check(mode, winners, target.rows(f"SELECT * FROM t{seed}"))
    assert tables(target) == [f"t{seed}" for seed in range(ROUNDS)]


@pytest.mark.parametrize("mode", FILE_MODES)
@pytest.mark.parametrize("exists", [False, True])
def test_a_hive_table(ladle, source, exists, mode):
    for seed in range(ROUNDS):
        if exists:
            ladle("hive", "-e", f"CREATE TABLE t{seed} (id INT, tag STRING)")
        flags = [source.side, "hive:default", "--to-table", f"t{seed}", "--mode", mode]
        winners = race(ladle, lambda tag, flags=flags: ["copy", *flags, *query(tag, "true")], seed)
        check(mode, winners, split(ladle("hive", "-e", f"SELECT * FROM t{seed}").stdout, "\t"))


def test_one_saved_job_takes_each_row_once(ladle, source):
    flags = ["--table", "t", "--incremental", "append", "--check-column", "id"]
    ladle("job", "--create", "j", "--", "import", *source.flags(), *flags)
    for seed in range(ROUNDS):
        source.execute("INSERT INTO t SELECT max(id) + 1 FROM t")
        race(ladle, lambda _: ["job", "--exec", "j"], seed)
        assert sorted(map(int, ladle.text("t").split())) == list(range(1, ROWS + seed + 2))
