"""Runs the program under saboteur.c."""

import collections
import itertools
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

NEEDS_ROOM = ("create", "write", "mkdir", "rename", "exchange", "link")


def build(folder):
    library = folder / "saboteur.so"
    source = Path(__file__).with_name("saboteur.c")
    compiler = "x86_64-conda-linux-gnu-cc"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return library


@dataclass(frozen=True)
class Step:
    """It is counted among those of its kind, which other threads' work disturbs least."""

    kind: str
    nth: int
    place: str = ""

    @property
    def call(self):
        return self.kind.split()[0]

    @property
    def area(self):
        """file, store, lock or server."""
        return self.kind.split()[1]

    @property
    def failures(self):
        """What can go wrong with it, other than a kill. The first is the most telling."""
        if self.area == "server":
            return ["lose", "cut"]
        return ["fail", "full"] if self.call in NEEDS_ROOM else ["fail"]


@dataclass
class Outcome:
    code: int
    log: str
    trace: list

    @property
    def was_struck(self):
        return any(line.startswith("!") for line in self.trace)

    def steps(self, chance):
        """Writes to one file in a row are one step, for which `chance` picks one of them."""
        seen = collections.Counter()
        steps = []
        for line in self.trace:
            kind, place = line.split("\t")
            seen[kind] += 1
            steps.append(Step(kind, seen[kind], place))
        rows = itertools.groupby(steps, lambda step: step.place if step.call == "write" else step)
        return [chance.choice(list(row)) for _, row in rows]


class Saboteur:
    def __init__(self, ladle, library):
        self.ladle = ladle
        self.trace = ladle.folder / "trace"
        self.environment = {
            "LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
            "SABOTAGE_ROOT": str(ladle.folder),
            "SABOTAGE_TRACE": str(self.trace),
        }

    def run(self, command, fault=None, step=None):
        self.trace.write_text("")
        plan = {"SABOTAGE": f"{fault} {step.nth} {step.kind}"} if fault else {}
        result = self.ladle.run(*command, env=self.environment | plan)
        return Outcome(result.returncode, result.stderr, self.trace.read_text().splitlines())
