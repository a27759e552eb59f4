"""Real Sqoop and Ladle, side by side. Only `./dev differential` runs these tests."""

import contextlib
import dataclasses
import json
import os
import subprocess
from pathlib import Path

import pytest
from differential import combinations
from differential.contents import contents
from differential.trial import Trial

SEEDS = range(int(os.environ["LADLE_TEST_SEEDS"]))
# It has summer time, and an offset of half an hour.
OTHER_ZONE = "America/St_Johns"


def _name(seed):
    combination = combinations.draw(seed)
    return f"{seed}-{combination.kind}-{combination.format}"


class Sqoop:
    def __init__(self, process, log):
        self.process = process
        self.log = log

    def succeeds(self, *arguments):
        print(*arguments, sep="\0", file=self.process.stdin, flush=True)
        code = int(self.process.stdout.readline())
        logged = self.log.read()
        # pytest shows this if the test fails.
        print("sqoop", arguments, logged if code else "")
        return code == 0


@contextlib.contextmanager
def _resident(folder, zone):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        (folder / "log").open("w") as written,
        (folder / "log").open(errors="replace") as log,
        subprocess.Popen(
            [Path(os.environ["LADLE_TEST_SQOOP"]) / "resident-sqoop"],
            cwd=folder,
            env=os.environ | {"TZ": zone},
            stderr=written,
            **pipes,
        ) as process,
    ):
        yield Sqoop(process, log)


@pytest.fixture(scope="session")
def sqoop(tmp_path_factory):
    with _resident(tmp_path_factory.mktemp("sqoop"), "UTC") as resident:
        yield resident


@pytest.fixture(scope="session")
def sqoop_elsewhere(tmp_path_factory):
    with _resident(tmp_path_factory.mktemp("sqoop"), OTHER_ZONE) as resident:
        yield resident


@pytest.fixture
def trial(seed, database_on, tmp_path):
    combination = combinations.draw(seed)
    print(*combination.statements, sep=";\n")
    return Trial(combination, database_on(combination.kind), tmp_path)


def _record(seed, combination, found):
    if recording := os.environ.get("LADLE_TEST_RECORDING"):
        entry = {"seed": seed, "combination": dataclasses.asdict(combination), "contents": found}
        with open(recording, "a", encoding="utf-8") as file:
            print(json.dumps(entry, ensure_ascii=False), file=file)


@pytest.mark.parametrize("seed", SEEDS, ids=_name)
def test_ladle_writes_sqoops_files_and_loads_them(seed, trial, sqoop, ladle, tmp_path):
    theirs, ours = tmp_path / "sqoop", tmp_path / "ladle"
    assert sqoop.succeeds(*trial.import_command(theirs))
    expected = contents(theirs, trial.combination)
    _record(seed, trial.combination, expected)
    ladle(*trial.import_command(ours))
    assert contents(ours, trial.combination) == expected
    if trial.combination.export_flags is not None:
        ladle(*trial.export_command(theirs))
        assert trial.loaded_rows() == trial.imported_rows()


def _has_times(seed):
    return any(word in combinations.draw(seed).statements[0] for word in (" date", " time"))


@pytest.mark.parametrize("seed", list(filter(_has_times, SEEDS))[::4], ids=_name)
def test_the_two_agree_in_another_zone(trial, sqoop_elsewhere, ladle, tmp_path):
    theirs, ours = tmp_path / "sqoop", tmp_path / "ladle"
    ladle.environment["TZ"] = OTHER_ZONE
    assert sqoop_elsewhere.succeeds(*trial.import_command(theirs))
    ladle(*trial.import_command(ours))
    # In the other formats, Ladle's milliseconds count as UTC.
    if trial.combination.format in ("text", "sequence"):
        assert contents(ours, trial.combination) == contents(theirs, trial.combination)
    if trial.combination.export_flags is not None:
        for directory in (theirs, ours):
            ladle(*trial.export_command(directory))
            assert trial.loaded_rows() == trial.imported_rows()


def _has_lines(seed):
    """Sqoop exports one record from each line, whatever ends a record."""
    flags = combinations.draw(seed).export_flags
    return flags is not None and combinations.OTHER_LINE_END not in flags


@pytest.mark.parametrize("seed", list(filter(_has_lines, SEEDS)), ids=_name)
def test_sqoop_loads_ladles_files(trial, sqoop, ladle, tmp_path):
    def loads(directory):
        loaded = sqoop.succeeds(*trial.export_command(directory))
        return loaded and trial.loaded_rows() == trial.imported_rows()

    theirs, ours = tmp_path / "sqoop", tmp_path / "ladle"
    ladle(*trial.import_command(ours))
    if not loads(ours):
        if trial.combination.format == "parquet" and not trial.imported_rows():
            # Sqoop would make no file to try itself on.
            trial.database.execute("UPDATE source SET id = -id")
        assert sqoop.succeeds(*trial.import_command(theirs))
        assert not loads(theirs), "Sqoop loads its own files, and not Ladle's"
        pytest.skip("Sqoop does not load its own files either")
