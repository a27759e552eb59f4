"""How the sanitizers' builds are run, and what they found."""

import shutil
import sys
from pathlib import Path

from devtools.environment import ROOT

# The tests in which Ladle's threads meet: C++ ones as a filter, and then end-to-end ones.
THREADED_UNITS = (
    "ChunkQueue*:MergeSource*:Query*:ReadAhead*:Re*Commit*:RunWatcher*:Sorter*:Transfer*"
)
THREADED_FILES = [
    f"tests/e2e/{name}.py"
    for name in [
        "copying/test_copy_modes",
        "databases/test_interruption",
        "databases/test_splits",
        "databases/test_staging",
        "hive/test_hive_concurrency",
        "hive/test_hive_insert",
        "hive/test_hive_transform",
        "incremental/test_merging",
        "mysql/test_mysql_snapshot",
        "postgres/test_loading",
        "saved/test_all_tables",
        "server/test_rest",
        "server/test_schedules",
    ]
]


def variables(preset: str, reports: Path | None = None) -> dict[str, str]:
    """Findings go to files in `reports`, since many tests expect a process to fail."""
    if preset == "release":
        return {}
    log = ""
    if reports is not None:
        shutil.rmtree(reports, ignore_errors=True)
        reports.mkdir()
        log = f"log_path={reports}/report"
    return {
        # Arrow's own allocator would hide its buffers from the sanitizer.
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        "ASAN_OPTIONS": log,
        "LSAN_OPTIONS": f"print_suppressions=0:suppressions={ROOT}/tests/known_leaks.txt",
        "TSAN_OPTIONS": f"suppressions={ROOT}/tests/unseen_locks.txt:{log}",
        "UBSAN_OPTIONS": f"print_stacktrace=1:{log}",
    }


def found_nothing(reports: Path) -> bool:
    findings = [
        (file, line)
        for file in sorted(reports.glob("report.*"))
        for line in file.read_text(errors="replace").splitlines()
        if line.startswith("SUMMARY:")
    ]
    for file, line in findings:
        print(f"{file.relative_to(ROOT)}: {line}", file=sys.stderr)
    return not findings
