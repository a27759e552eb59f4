"""Ladle's ways to read a file. Each gives a table, or the message of a refusal."""

import shutil

from proofs.foreign_files import independent


def _copied(ladle, *source):
    out = ladle.folder / "out.parquet"
    result = ladle.run("copy", *source, out, "--mode", "replace", "--parallel", "1")
    assert result.returncode in (0, 1), result.stderr
    return independent.read(out) if result.returncode == 0 else result.stderr


def by_copy(ladle, path, expected):
    return _copied(ladle, path), expected


def by_hiveql(ladle, path, expected):
    """Through a table of the columns that Hive has types for."""
    types = {field.name: independent.hive_type(field.type) for field in expected.schema}
    types = {name: type for name, type in types.items() if type}
    folder = ladle.folder / "table"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(path, folder)
    columns = ", ".join(f"`{name}` {type}" for name, type in types.items())
    storage = f"STORED AS {independent.format_of(path)} LOCATION 'file:{folder}'"
    statements = f"DROP TABLE IF EXISTS t; CREATE EXTERNAL TABLE t ({columns}) {storage}"
    created = ladle.run("hive", "-e", statements)
    if created.returncode != 0:
        return created.stderr, expected
    return _copied(ladle, "hive:default", "--query", "SELECT * FROM t"), expected.select(types)


READERS = [by_copy, by_hiveql]


def check(ladle, reader, path):
    """Returns the message of a refusal, or else None once the values have been compared."""
    actual, expected = reader(ladle, path, independent.read(path))
    if isinstance(actual, str):
        return actual
    # pyarrow cuts the decimals of Hive 0.11, which declare no scale, to six digits.
    if path.name == "orc-file-11-format.orc":
        actual, expected = (table.drop_columns("decimal1") for table in (actual, expected))
    independent.assert_same(actual, expected)
    return None
