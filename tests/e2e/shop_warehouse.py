"""Runs examples/warehouse for its three days."""

import hashlib
from pathlib import Path

from test_examples import example_runner, generate

# The count and a hash of each table's rows in Hive 3.1.3. `./dev differential --record` renews it.
RECORDING = Path(__file__).with_name("warehouse") / "recorded.json"


def run_three_days(ladle, database, hive=None):
    """`hive` is a script that takes the place of that program."""
    run_example = example_runner(ladle, database)
    if hive:
        program = ladle.folder / "install" / "bin" / "hive"
        program.unlink()
        program.write_text(hive)
        program.chmod(0o755)
    generate("warehouse", ladle.folder / "data")
    run_example("warehouse/setup.sh")
    for number, day in enumerate(sorted((ladle.folder / "data").iterdir())):
        run_example("warehouse/trade.sh", day)
        run_example("warehouse/nightly.sh", day.name, "" if number else "first")
    return run_example


def read_tables(ladle):
    """The sorted rows of each table and view."""
    names = ladle("hive", "-S", "--database", "shop", "-e", "show tables").stdout.split()
    script = "".join(f"select '--'; select * from shop.{name};" for name in names)
    parts = f"\n{ladle('hive', '-S', '-e', script).stdout}".split("\n--\n")[1:]
    return {name: sorted(part.splitlines()) for name, part in zip(names, parts, strict=True)}


def digests(tables):
    return {
        name: f"{len(rows)} {hashlib.sha256(chr(10).join(rows).encode()).hexdigest()[:16]}"
        for name, rows in tables.items()
    }
