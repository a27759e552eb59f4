"""The peers, in a Python environment of their own."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

from bench.measure import Command, Contender, Role
from devtools.cluster.hbase import HAPPYBASE
from devtools.environment import install_once

PACKAGES = [
    "apitap==0.63.0",
    "connectorx==0.4.6",
    "duckdb==1.5.5",
    "duckdb-extensions==1.5.5",
    "duckdb-extension-mysql-scanner==1.5.5",
    "duckdb-extension-postgres-scanner==1.5.5",
    "duckdb-extension-tpch==1.5.5",
    *HAPPYBASE,
    "pyarrow==27.0.0",
    "scrapy==2.14.2",
    "tpchgen-cli==4.0.0",
]


@cache
def programs() -> Path:
    def install(folder: Path) -> None:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", *PACKAGES], check=True)

    return install_once("peers", " ".join(PACKAGES), install) / "bin"


def command(task: str, python_in: Path | None = None, **arguments: object) -> Command:
    script = Path(__file__).with_name("peer_tasks.py")
    python = (python_in or programs()) / "python"
    return [python, "-I", script, task, json.dumps(arguments, default=str)]


def contender(name: str, task: str, **arguments: object) -> Contender:
    """Calls the function `task` of peer_tasks.py."""
    return Contender(name, Role.PEER, [command(task, None, **arguments)], times_itself=True)


def ask_duckdb(*statements: str, extension: str = "") -> str:
    """The rows of each statement, tab-separated."""
    asking = command("run_duckdb", statements=statements, extension=extension)
    printed = subprocess.run(asking, stdout=subprocess.PIPE, text=True, check=True).stdout
    return "".join(printed.splitlines(keepends=True)[:-1])
