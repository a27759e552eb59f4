"""Imports and exports of one table, t, on a database of any kind."""

import time

TYPES = {
    "sqlite": {"timestamp": "DATETIME", "blob": "BLOB", "text_ci": "TEXT COLLATE NOCASE"},
    "postgres": {
        "timestamp": "TIMESTAMP(6)",
        "blob": "BYTEA",
        "text_ci": "TEXT COLLATE ignore_case",
    },
    "mysql": {
        "timestamp": "DATETIME(6)",
        "blob": "VARBINARY(200)",
        "text_ci": "VARCHAR(50) COLLATE utf8mb4_general_ci",
    },
    "virtuoso": {"timestamp": "DATETIME", "blob": "VARBINARY(200)", "text_ci": "VARCHAR(50)"},
}


class Bench:
    """The program beside one database."""

    def __init__(self, ladle, database):
        self.ladle = ladle
        self.database = database
        self.family = database.kind if database.kind in TYPES else "mysql"
        self.flags = database.flags()
        self.rows = database.rows
        self.execute = database.execute
        self.insert = database.insert
        self.runs = 0
        self.log = ""

    def quote(self, name):
        mark = "`" if self.family == "mysql" else '"'
        return mark + name.replace(mark, mark * 2) + mark

    def create(self, columns, rows=(), name="t", options=""):
        """`columns` may name the TYPES in braces."""
        if self.family == "postgres" and "{text_ci}" in columns:
            self.database.needs("a collation that ignores case", postgres=(12,))
            self.execute(
                "CREATE COLLATION ignore_case "
                "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
            )
        self.execute(f"CREATE TABLE {name} ({columns.format(**TYPES[self.family])}) {options}")
        if rows:
            self.insert(name, list(rows))

    def table(self):
        return self.rows("SELECT * FROM t ORDER BY 1, 2")

    def import_command(self, *flags):
        self.runs += 1
        self.directory = f"out{self.runs}"
        source = [] if {"--table", "--query"} & set(flags) else ["--table", "t"]
        return ["import", *self.flags, "--target-dir", self.directory, *source, *flags]

    def imported(self, *flags, **options):
        """The lines that an import writes, sorted."""
        self.log = self.ladle(*self.import_command(*flags), **options).stderr
        return sorted(self.ladle.text(self.directory).splitlines())

    def part_sizes(self):
        files = self.ladle.data_files(self.directory)
        return [file.read_bytes().count(b"\n") for file in files]

    def import_fails(self, *flags):
        message = self.ladle.fails(*self.import_command(*flags))
        assert not self.ladle.path(self.directory).exists()
        return message

    def export_command(self, files, *flags):
        """`files` is the text of one file, or a list of them."""
        self.runs += 1
        for number, text in enumerate(files if isinstance(files, list) else [files]):
            self.ladle.write(f"in{self.runs}/part-m-{number:05}", text)
        target = [] if "--table" in flags else ["--table", "t"]
        return ["export", *self.flags, "--export-dir", f"in{self.runs}", *target, *flags]

    def export(self, files, *flags):
        self.log = self.ladle(*self.export_command(files, *flags)).stderr

    def export_fails(self, files, *flags):
        before = self.table()
        message = self.ladle.fails(*self.export_command(files, *flags))
        assert self.table() == before
        return message

    def wait_until(self, condition, process):
        while not condition():
            assert process.poll() is None, process.communicate()[1]
            time.sleep(0.01)
