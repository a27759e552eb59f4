"""Installs conda-forge packages into a cache outside the checkout.

This runs before any environment exists, so it keeps to Python 3.9's standard library.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The release of DuckDB's own crate that holds the headers of environment.yml's libduckdb.
DUCKDB_CRATE_VERSION = "1.10501.0"
DUCKDB_HEADERS = "duckdb/src/include/"

INSTALL_MICROMAMBA = """
import asyncio, sys, rattler
async def main():
    records = await rattler.solve(
        ["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, sys.argv[1], cache_dir=sys.argv[2], show_progress=False)
asyncio.run(main())
"""


def _cache_folder() -> Path:
    if chosen := os.environ.get("LADLE_DEV_CACHE"):
        return Path(chosen).resolve()
    # PostgreSQL refuses to run as root, and its stand-in user cannot enter root's home.
    if os.geteuid() == 0:
        return Path("/var/cache/ladle-dev")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ladle-dev"


CACHE = _cache_folder()


@contextlib.contextmanager
def locked(name: str) -> Iterator[None]:
    """Keeps other checkouts that share the cache out of the block."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def install_once(name: str, recipe: str, install: Callable[[Path], None]) -> Path:
    """Returns the folder that `install` filled. Another `recipe` gives another folder."""
    folder = CACHE / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:10]}"
    finished = folder / ".installed"
    if not finished.exists():
        with locked(folder.name):
            if not finished.exists():
                print(f"Installing {name} into {folder}", file=sys.stderr, flush=True)
                shutil.rmtree(folder, ignore_errors=True)
                install(folder)
                finished.touch()
    return folder


def _install_micromamba(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", scratch]
        subprocess.run([*pip, "py-rattler"], check=True)
        subprocess.run(
            [sys.executable, "-c", INSTALL_MICROMAMBA, folder, Path(scratch) / "packages"],
            env={**os.environ, "PYTHONPATH": scratch},
            check=True,
        )


def _create_conda_environment(prefix: Path, *packages: str) -> None:
    micromamba = shutil.which("micromamba") or (
        install_once("micromamba", "py-rattler", _install_micromamba) / "bin" / "micromamba"
    )
    place = ["--root-prefix", str(CACHE / "mamba"), "--prefix", str(prefix)]
    channel = ["--override-channels", "--channel", "conda-forge"]
    command = [str(micromamba), "create", "--yes", *place, *channel, *packages]
    created = subprocess.run(command, capture_output=True, text=True, check=False)
    if created.returncode != 0:
        sys.exit(f"{created.stdout}{created.stderr}\nCould not install {' '.join(packages)}")


def ensure_packages(name: str, *packages: str) -> Path:
    """Returns the prefix of an environment that holds just these packages."""
    return install_once(name, " ".join(packages), lambda p: _create_conda_environment(p, *packages))


def _add_duckdb_headers(prefix: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [prefix / "bin" / "cargo", "info", "--quiet", f"libduckdb-sys@{DUCKDB_CRATE_VERSION}"],
            env={**variables(prefix), "CARGO_HOME": os.environ.get("CARGO_HOME", scratch)},
            cwd=scratch,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        crates = Path(os.environ.get("CARGO_HOME", scratch)) / "registry" / "src"
        sources = next(crates.glob(f"*/libduckdb-sys-{DUCKDB_CRATE_VERSION}/duckdb.tar.gz"))
        with tarfile.open(sources) as archive:
            for member in archive:
                name = member.name.removeprefix(DUCKDB_HEADERS)
                if name != member.name and (content := archive.extractfile(member)):
                    header = prefix / "include" / name
                    header.parent.mkdir(parents=True, exist_ok=True)
                    header.write_bytes(content.read())


def ensure_toolchain() -> Path:
    """Returns the prefix of the environment that environment.yml describes."""
    description = ROOT / "environment.yml"

    def install(prefix: Path) -> None:
        _create_conda_environment(prefix, "--file", str(description))
        _add_duckdb_headers(prefix)

    packages = [line for line in description.read_text().splitlines() if line.startswith("  - ")]
    return install_once("toolchain", "\n".join([*packages, DUCKDB_CRATE_VERSION]), install)


def variables(prefix: Path) -> dict[str, str]:
    """The process environment in which every chore runs."""
    return {
        **os.environ,
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}",
        "LADLE_TOOLCHAIN": str(prefix),
        "PYTHONPATH": str(ROOT),
        "PYTHONPYCACHEPREFIX": str(CACHE / "pycache"),
        "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER": "x86_64-conda-linux-gnu-cc",
        "CCACHE_DIR": str(CACHE / "ccache"),
        # These three let every checkout on the machine share compiled objects.
        "CCACHE_BASEDIR": str(ROOT),
        "CCACHE_NOHASHDIR": "1",
        "CCACHE_SLOPPINESS": "pch_defines,time_macros,include_file_mtime,include_file_ctime",
        # A miss then costs no extra run of the preprocessor.
        "CCACHE_DEPEND": "1",
    }
