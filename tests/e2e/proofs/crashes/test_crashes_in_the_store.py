"""Changes to Ladle's own store, stopped at each of their steps."""

import collections
import contextlib
import random
import shutil
import sqlite3
from pathlib import Path

import pytest
from proofs.crashes.places import Files
from proofs.crashes.trial import Way
from sqoop2_jobs import Jobs, table, writing
from thorough import IS_THOROUGH, scale

RELEASED = sorted((Path(__file__).parents[2] / "store/released").iterdir())


def test_a_job_with_a_password_is_saved_whole(prove, postgres):
    postgres.execute("CREATE TABLE t (id int)")
    create = ["job", "--create", "j", "--", "eval", *postgres.flags(), "-e", "SELECT 123"]
    prove(Way(create, ["job", "--exec", "j"]))


def test_a_sqoop2_job_writes_files_with_its_watermark(prove, server, folder_on, source):
    folder = folder_on("file")
    jobs = Jobs(server)
    increment = table(jobs.database(source), "t", checkColumn="id", lastValue=2)
    job = jobs(
        increment, writing(str(folder.path / "out"), jobs.files(uri="file:///"), appendMode=True)
    )
    server.stop()
    next_command = ["fs", "-test", "-e", folder / "out"]
    prove(Way(["server", "exec", job.name], next_command, [Files(folder)], repeats=True))


@pytest.mark.parametrize(
    "release", scale(RELEASED[:1], [None, *RELEASED]), ids=lambda it: it and it.name
)
def test_a_migration_is_whole(ladle, saboteur, release, record_property):
    def go_back():
        shutil.rmtree(ladle.home, ignore_errors=True)
        if release:
            ladle.home.mkdir()
            with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db")) as store:
                store.executescript(
                    "PRAGMA synchronous = OFF;" + (release / "store.sql").read_text()
                )

    def dump():
        ladle("job", "--list")
        with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db")) as store:
            return list(store.iterdump())

    go_back()
    chance = random.Random(1)
    steps = saboteur.run(["job", "--list"]).steps(chance)
    migrated = dump()
    plan = [(fault, step) for step in steps for fault in ("kill", step.failures[-1])]
    counts = collections.Counter(steps=len(steps))
    for fault, step in plan if IS_THOROUGH else chance.sample(plan, 4):
        go_back()
        assert saboteur.run(["job", "--list"], fault, step).was_struck
        assert dump() == migrated, f"{fault} at {step}"
        counts[fault] += 1
    record_property("crashes", dict(counts))
