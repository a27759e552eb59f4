"""Formatters, linters, the type checker and the rule of layers."""

import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from devtools.build import build, configure
from devtools.environment import CACHE, ROOT

# A folder of src/ may include only itself and those before it.
LAYERS = [
    "base",
    "values",
    "store",
    "engine",
    "verify",
    "net",
    "sql",
    "fs",
    "files",
    "query",
    "hive",
    "dataset",
    "hbase",
    "crawl",
    "jobs",
    "sqoop2",
    "shell",
    "server",
    "cli",
]
# Connectors do not know each other, except that these use `files`.
UNKNOWN_TO = {"sql": {"fs", "files", "query", "hive"}, "shell": {"server"}}

INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def _files(*patterns: str, under: Sequence[str] = ()) -> list[Path]:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *patterns]
    names = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    chosen = [name for name in names.splitlines() if not under or name.startswith(tuple(under))]
    return sorted(ROOT / name for name in chosen if (ROOT / name).exists())


def _passes(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, check=False).returncode == 0


@cache
def _includes(file: Path) -> list[Path]:
    names = INCLUDE.findall(file.read_text())
    places = [base / name for name in names for base in (ROOT / "src", ROOT)]
    return [place for place in places if place.exists()]


def _layers_hold() -> bool:
    holds = True
    for file in _files("src/*.cc", "src/*.h"):
        layer = file.relative_to(ROOT / "src").parts[0]
        for name in INCLUDE.findall(file.read_text()):
            used = name.split("/")[0]
            if LAYERS.index(used) > LAYERS.index(layer) or layer in UNKNOWN_TO.get(used, ()):
                print(f"{file.relative_to(ROOT)}: {layer} must not include {name}", file=sys.stderr)
                holds = False
    return holds


def _tidy_key(source: Path) -> str:
    """Changes when anything that clang-tidy reads for `source` does."""
    inputs = {source, *_tidy_settings()}
    pending = [source]
    while pending:
        found = set(_includes(pending.pop())) - inputs
        inputs |= found
        pending.extend(found)
    digest = hashlib.sha256(_compile_commands()[source].encode())
    for file in sorted(inputs):
        digest.update(str(file.relative_to(ROOT)).encode() + file.read_bytes())
    return digest.hexdigest()


@cache
def _compile_commands() -> dict[Path, str]:
    """Each names the toolchain and, by their content, the precompiled headers; not the checkout."""
    entries = json.loads((build("release", "build.ninja") / "compile_commands.json").read_text())
    return {Path(entry["file"]): entry["command"].replace(str(ROOT), "") for entry in entries}


@cache
def _tidy_settings() -> list[Path]:
    return _files("*.clang-tidy")


def _tidy_passes(sources: list[Path]) -> bool:
    folder = configure("release")
    keys = {source: _tidy_key(source) for source in sources}
    passed = CACHE / "clang-tidy"
    passed.mkdir(exist_ok=True)

    def check(source: Path) -> bool:
        stamp = passed / keys[source]
        if stamp.exists():
            return True
        command = ["clang-tidy", "--quiet", "-p", str(folder), str(source)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout + result.stderr, file=sys.stderr, flush=True)
            return False
        stamp.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check, sources)))


def _cargo_passes(command: str, *arguments: str | Path) -> bool:
    return _passes("cargo", command, "--manifest-path", ROOT / "crates" / "Cargo.toml", *arguments)


def _clippy_passes() -> bool:
    target = Path(os.environ["LADLE_TOOLCHAIN"]) / "crates" / "clippy"
    return _cargo_passes(
        "clippy", "--quiet", "--locked", "--target-dir", target, "--", "--deny", "warnings"
    )


def _web_passes(script: str) -> bool:
    npm = ["npm", "--silent", "--prefix", "web"]
    return _passes(*npm, "install", "--no-save") and _passes(*npm, "run", script)


def format_code() -> bool:
    return all(
        [
            _passes("clang-format", "-i", *_files("*.cc", "*.h")),
            _cargo_passes("fmt"),
            _web_passes("format"),
            _passes("ruff", "check", "--quiet", "--fix-only"),
            _passes("ruff", "format", "--quiet"),
        ]
    )


def lint(tidy_under: Sequence[str]) -> bool:
    """Runs every check, so that one run shows all there is to fix."""
    return all(
        [
            _passes("clang-format", "--dry-run", "--Werror", *_files("*.cc", "*.h")),
            _passes("ruff", "format", "--quiet", "--check"),
            _passes("ruff", "check", "--quiet"),
            _passes("mypy", "--cache-dir", CACHE / "mypy"),
            _passes("shellcheck", *_files("*.sh", ".ci/run")),
            _cargo_passes("fmt", "--check"),
            _clippy_passes(),
            _web_passes("lint"),
            _layers_hold(),
            _tidy_passes(_files("*.cc", under=tidy_under)),
        ]
    )
