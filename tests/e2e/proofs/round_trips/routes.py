"""The ways from the table `sent`, through some other place, to the table `back`."""

from dataclasses import dataclass

HADOOP_CODECS = ["gzip", "deflate", "bzip2", "zstd", "snappy", "lz4", "lzo", "lzop"]
CODECS = {
    "textfile": HADOOP_CODECS,
    "sequencefile": HADOOP_CODECS,
    "avrodatafile": ["deflate", "bzip2", "snappy", "zstd"],
    "parquetfile": ["gzip", "snappy", "zstd", "lz4"],
    "orcfile": ["zlib", "snappy", "zstd", "lz4"],
}
HIVE_STORAGE = [
    *(f"STORED AS {name}" for name in ["TEXTFILE", "SEQUENCEFILE", "RCFILE", "ORC", "PARQUET"]),
    "STORED AS AVRO",
    r"ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\' NULL DEFINED AS ''",
    "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'",
]


@dataclass
class Trip:
    random: object
    database: object
    name: str  # For whatever the route makes.
    place: object  # Gives the URL of another kind of server.

    def sqoop(self, tool, *flags):
        table = "sent" if tool == "import" else "back"
        mappers = self.random.choice([1, 3])
        return [tool, *self.database.flags(), "--table", table, "-m", mappers, *flags]

    def codec(self, form):
        return ["--compression-codec", self.random.choice(["none", *CODECS[form]])]

    def sometimes(self, *flags):
        return self.random.choice([(), flags])

    def copy_back(self, side, *flags):
        return ["copy", side, self.database.side, "--to-table", "back", *flags]

    def copies(self, side, out=(), back=(), writing=()):
        there = [self.database.side, side, "--table", "sent", *out]
        return [["copy", *there, *writing], ["verify", *there], self.copy_back(side, *back)]


def _delimiters(random):
    flags = {
        "fields-terminated-by": [",", r"\t", "|", r"\001", " ", r"\0x00A7", "-", ":"],
        "lines-terminated-by": [None, None, r"\0x1E", r"\r", ";"],
        "escaped-by": [None, "\\\\", "\\\\", "^"],
        random.choice(["enclosed-by", "optionally-enclosed-by"]): [None, '\\"', "\\'"],
        "null-string": [None, r"\\N", "", "NIL"],
        "null-non-string": [None, r"\\N", "", "NIL"],
    }
    chosen = {name: random.choice(values) for name, values in flags.items()}
    # Dates and times have these.
    if chosen["fields-terminated-by"] in " -:":
        chosen["escaped-by"] = "\\\\"
    pairs = [(name, value) for name, value in chosen.items() if value is not None]
    return [
        [word for name, value in pairs for word in (p + name, value)] for p in ("--", "--input-")
    ]


def _files(trip, writing, reading=()):
    return [
        trip.sqoop("import", "--target-dir", trip.name, *writing),
        trip.sqoop("export", "--export-dir", trip.name, *reading),
    ]


def text(trip):
    writing, reading = _delimiters(trip.random)
    return _files(trip, [*writing, *trip.codec("textfile")], reading)


def dump(trip):
    if trip.database.kind == "sqlite":
        return _files(trip, ["--mysql-delimiters"], ["--mysql-delimiters"])
    flags = ["--direct", *trip.sometimes("--mysql-delimiters")]
    return _files(trip, flags, flags)


def _container(form):
    def route(trip):
        native = () if form == "sequencefile" else trip.sometimes("--native-types")
        return _files(trip, [f"--as-{form}", *trip.codec(form), *native])

    return route


def hive_import(trip):
    form = trip.random.choice(list(CODECS))
    flags = [f"--as-{form}", *trip.codec(form), *trip.sometimes("--native-types")]
    return [
        trip.sqoop("import", "--hive-import", "--hive-table", trip.name, *flags),
        trip.sqoop("export", "--hcatalog-table", trip.name),
    ]


def hiveql(trip):
    storage = trip.random.choice(HIVE_STORAGE)
    packed = f"SET hive.exec.compress.output={trip.random.choice(['true', 'false'])}"
    return [
        *trip.copies(f"hive:default.{trip.name}")[:2],
        [
            "hive",
            "-e",
            f"{packed}; CREATE TABLE {trip.name}_2 {storage} AS SELECT * FROM {trip.name}",
        ],
        trip.copy_back(f"hive:default.{trip.name}_2"),
    ]


def _copied_file(suffix, form):
    def route(trip):
        codec = trip.sometimes("--compression", trip.random.choice(CODECS[form]))
        return trip.copies(trip.name, writing=["--format", suffix, *codec])

    return route


def _copied_table(kind):
    def route(trip):
        return trip.copies(trip.place(kind), ["--to-table", trip.name], ["--table", trip.name])

    return route


def hbase(trip):
    side, key = trip.place("hbase"), ["--key", "id"]
    return trip.copies(side, key, key, ["--mode", "replace"])


ROUTES = {
    "text": text,
    "dump": dump,
    **{form: _container(form) for form in list(CODECS)[1:]},
    "hive-import": hive_import,
    "hiveql": hiveql,
    "csv": _copied_file("csv", "textfile"),
    "jsonl": _copied_file("jsonl", "textfile"),
    "parquet": _copied_file("parquet", "parquetfile"),
    "orc": _copied_file("orc", "orcfile"),
    "avro": _copied_file("avro", "avrodatafile"),
    **{kind: _copied_table(kind) for kind in ["postgres", "mysql", "sqlite"]},
    "hbase": hbase,
}
