"""Asks real Hive for the answers to HiveQL cases. tests/hive/cases/README.md describes them."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from devtools import hive_expressions, hive_queries
from devtools.build import build
from devtools.cluster.hadoop import QUICK_START, java
from devtools.cluster.hive import hive_classpath
from devtools.environment import ROOT, install_once
from devtools.jvm import java8
from devtools.processes import run

CASES = ROOT / "tests" / "hive" / "cases"
RECORDER = CASES / "Record.java"


def _compile(folder: Path) -> None:
    folder.mkdir()
    jars = os.pathsep.join(map(str, hive_classpath()))
    options = ["-proc:none", "-encoding", "UTF-8", "-cp", jars]
    run([java8() / "bin" / "javac", *options, "-d", folder, RECORDER])


def recorder_command(scratch: Path) -> list[str]:
    classes = install_once("hive-recorder", RECORDER.read_text(), _compile)
    options = ["-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", f"-Djava.io.tmpdir={scratch}"]
    command = java([classes, *hive_classpath()], None, [*QUICK_START, *options])
    return [*command, RECORDER.stem, str(CASES / "tables.hql")]


def _record(files: Sequence[Path]) -> None:
    with tempfile.TemporaryDirectory(prefix="ladle-hive-answers-") as scratch:
        names = "".join(f"{file}\n" for file in files)
        command = recorder_command(Path(scratch))
        subprocess.run(command, input=names, text=True, cwd=scratch, check=True)


def _lacks_answers(file: Path) -> bool:
    return any(
        line and not line.startswith(("#", " ")) and not following.startswith("  hive: ")
        for line, following in pairwise([*file.read_text().split("\n"), ""])
    )


def record_missing() -> bool:
    files = [file for file in sorted(CASES.glob("*.txt")) if _lacks_answers(file)]
    if files:
        _record(files)
    else:
        print("Every case has its answer.")
    return True


def compare(seed: int, count: int, query_count: int) -> bool:
    """Runs freshly drawn expressions and queries through both, and prints each difference."""
    tests = build("release", "ladle_tests")
    folder = tests / "hive-answers" / str(seed)
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "drawn.txt"
    file.write_text(hive_expressions.cases(seed, count))
    queries = folder / "drawn_queries.txt"
    queries.write_text(hive_queries.cases(seed, query_count))
    _record([file, queries])
    command = [str(tests / "ladle_tests"), "--gtest_brief=1", "--gtest_filter=*HiveCases*"]
    environment = {**os.environ, "LADLE_TEST_HIVE_CASES": str(folder)}
    return subprocess.call(command, cwd=ROOT, env=environment) == 0
