import csv
import os
import subprocess
import sys
from pathlib import Path

from program import PROGRAM

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "customers"
FAMILIES = dict.fromkeys(["first_name", "last_name", "email", "gender"], "base")
FAMILIES |= dict.fromkeys(["address", "country"], "region")


def test_customers_reach_hbase_as_they_were_typed(ladle, hbase, database_on):
    environment = ladle.environment | {
        "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{ladle.environment['PATH']}",
        "DATABASE_URL": database_on("mysql").side,
        "HBASE_URL": hbase.url,
    }

    def run(*command):
        return subprocess.check_output(command, env=environment)

    file = ladle.folder / "customers.csv"
    file.write_bytes(run(sys.executable, EXAMPLE / "generate.py"))
    expected = {}
    for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines()):
        key = row.pop("customer_id")
        expected[key] = {f"{FAMILIES.get(name, 'infos')}:{name}": row[name] for name in row}

    try:
        printed = run(EXAMPLE / "load.sh", file).decode()
        assert hbase.rows("short") == expected
    finally:
        run(EXAMPLE / "drop.sh")
    assert not hbase.exists("short")
    assert [line.split(None, 2) for line in printed.splitlines()[1:]] == [
        [key, *cell] for key in sorted(expected) for cell in sorted(expected[key].items())
    ]
