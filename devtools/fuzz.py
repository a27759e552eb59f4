"""Runs the targets of tests/fuzz under libFuzzer, one after the other."""

import os
import re
import subprocess
import sys
from pathlib import Path

from devtools import sanitizers
from devtools.build import build
from devtools.environment import ROOT

FOLDER = ROOT / "build" / "fuzz"
FLAGS = [
    "-max_len=300000",
    "-timeout=60",
    "-rss_limit_mb=3000",
    "-print_funcs=0",
    "-print_final_stats=1",
]
# Their libraries reserve what a header claims, but fill only as much of it as the file has.
LIBRARY_FORMATS = ["orc", "parquet", "sqoop2_files"]


def _last(pattern: str, text: str) -> int:
    return int(["0", *re.findall(pattern, text)][-1])


def _survives(program: Path, target: str, seconds: int) -> bool:
    inputs = FOLDER / target
    inputs.mkdir(parents=True, exist_ok=True)
    log = inputs.with_suffix(".log")
    command = [str(program), target, str(inputs), str(seconds), f"-artifact_prefix={inputs}-"]
    command.append(f"-malloc_limit_mb={100_000 if target in LIBRARY_FORMATS else 300}")
    environment = {**os.environ, **sanitizers.variables("asan")}
    with log.open("w") as output:
        code = subprocess.call([*command, *FLAGS], cwd=ROOT, env=environment, stderr=output)
    text = log.read_text(errors="replace")
    runs = _last(r"number_of_executed_units: (\d+)", text)
    edges = _last(r"cov: (\d+)", text)
    verdict = f"FAILED, see {log.relative_to(ROOT)}" if code else "ok"
    print(f"{target:<20}{runs:>10,}{edges:>10,}  {verdict}", flush=True)
    return code == 0


def fuzz(chosen: list[str], seconds: int) -> bool:
    """Inputs that reach new code are kept, and the next run goes on from them."""
    program = build("asan", "ladle_fuzz") / "ladle_fuzz"
    targets = subprocess.check_output([program], text=True).split()
    if unknown := [name for name in chosen if name not in targets]:
        print(f"./dev: no target {unknown[0]}; there are {', '.join(targets)}", file=sys.stderr)
        return False
    print(f"{'target':<20}{'inputs':>10}{'edges':>10}")
    failed = [target for target in chosen or targets if not _survives(program, target, seconds)]
    return not failed
