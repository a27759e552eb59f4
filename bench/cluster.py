"""HDFS, S3 and Hive's servers, beside Hadoop's and Hive's own clients."""

import os
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.databases import Postgres
from bench.measure import Case, Command, Contender, Role, Target, logs
from bench.programs import Programs
from bench.tables import LINEITEM
from devtools.cluster.hadoop import hadoop_command
from devtools.cluster.hdfs import hdfs
from devtools.cluster.hive import hive
from devtools.cluster.minio import BUCKET, minio
from devtools.jvm import write_site

FILE_BYTES = 1 << 30
PARTITIONS = 10_000
TABS = ["--fields-terminated-by", r"\t"]
COPYING = [Target("wall", Role.ORIGINAL, 0.5), Target("CPU", Role.ORIGINAL, 0.25)]
ASKING = [Target("CPU", Role.ORIGINAL, 0.05)]


@dataclass(frozen=True)
class Place:
    """A folder of the benchmark's own, and the commands that reach it."""

    url: str
    ladle: Command
    hadoop: Command | None

    def fs(self, *arguments: str | Path) -> str:
        """Runs a command that is not timed."""
        return subprocess.check_output([*self.ladle, "fs", *arguments], text=True)

    def empty(self) -> None:
        self.fs("-rm", "-r", "-f", self.url)
        self.fs("-mkdir", "-p", self.url)

    def for_fs(self, *arguments: str | Path) -> list[Contender]:
        ladle = Contender("Ladle", Role.LADLE, [[*self.ladle, "fs", *arguments]])
        if self.hadoop is None:
            return [ladle]
        return [ladle, Contender("Hadoop", Role.ORIGINAL, [[*self.hadoop, *arguments]])]


def place_on(programs: Programs, scheme: str) -> Place:
    if scheme == "s3a":
        conf = programs.scratch / "s3-conf"
        write_site(conf / "core-site.xml", minio().settings)
        url, hadoop = f"s3a://{BUCKET}/bench", None
    else:
        conf = hdfs().conf
        url = f"{hdfs().url if scheme == 'hdfs' else hdfs().web_url}/tmp/bench"
        hadoop = hadoop_command("fs", conf, options=[])
    variables = [f"HADOOP_CONF_DIR={conf}", "AWS_EC2_METADATA_DISABLED=true"]
    place = Place(url, ["env", *variables, programs.ladle], hadoop)
    place.empty()
    return place


def _large_file(programs: Programs) -> Path:
    file = programs.scratch / "large"
    if not file.exists():
        with file.open("wb") as output:
            output.writelines(os.urandom(1 << 20) for _ in range(FILE_BYTES >> 20))
    return file


def _put(programs: Programs, scheme: str) -> Case:
    place = place_on(programs, scheme)
    return Case(
        place.for_fs("-put", _large_file(programs), place.url),
        COPYING if scheme == "hdfs" else [],
        place.empty,
        lambda *_: f" {FILE_BYTES} " in place.fs("-ls", f"{place.url}/large"),
    )


def _get(programs: Programs, scheme: str) -> Case:
    place = place_on(programs, scheme)
    place.fs("-put", _large_file(programs), place.url)
    programs.remove("got")
    folder = programs.scratch / "got"

    def prepare() -> None:
        programs.remove("got")
        folder.mkdir()

    return Case(
        place.for_fs("-get", f"{place.url}/large", folder),
        COPYING if scheme == "hdfs" else [],
        prepare,
        lambda *_: subprocess.call(["cmp", folder / "large", _large_file(programs)]) == 0,
    )


def _list(programs: Programs, scheme: str) -> Case:
    place = place_on(programs, scheme)
    place.fs("-touchz", *(f"{place.url}/{n}" for n in range(20)))
    return Case(place.for_fs("-ls", place.url), ASKING, lambda: None, logs("Found 20 items"))


def _import(programs: Programs, scheme: str, flags: list[str]) -> Case:
    """The floor is the same import to the local disk."""
    place = place_on(programs, scheme)
    database = Postgres()
    database.ensure_loaded(LINEITEM)
    command = [*place.ladle, "import", *database.sqoop_flags(), "--table", LINEITEM.name, *flags]
    command += ["-m", "2", "--target-dir"]

    def prepare() -> None:
        place.empty()
        programs.remove("out")

    return Case(
        [
            Contender("Ladle", Role.LADLE, [[*command, f"{place.url}/out"]]),
            Contender("local", Role.FLOOR, [[*command, programs.folder("out")]]),
        ],
        [Target("CPU", Role.FLOOR, 1.3)],
        prepare,
        logs(f"Retrieved {LINEITEM.rows} records."),
    )


def _beeline(programs: Programs) -> Case:
    url = f"jdbc:hive2://localhost:{hive().ports['binary']}"
    arguments = ["-u", url, "-n", "etl", "-e", "select 41 + 1"]
    contenders = [
        Contender("Ladle", Role.LADLE, [[programs.ladle, "beeline", *arguments]]),
        Contender("Beeline", Role.ORIGINAL, [[*hive().command("beeline", []), *arguments]]),
    ]
    return Case(contenders, ASKING, lambda: None, logs("| 42 "))


def _partitions(programs: Programs) -> Case:
    """Finds the directories on HDFS, registers them in the metastore, and lists them."""
    place = place_on(programs, "hdfs")
    place.fs("-mkdir", *(f"{place.url}/day={n}" for n in range(PARTITIONS)))
    ladle = ["env", f"HIVE_CONF_DIR={hive().conf}", *place.ladle, "hive", "-e"]
    creation = f"""drop table if exists bench_days;
        create external table bench_days (a int) partitioned by (day int) location '{place.url}'"""
    script = "msck repair table bench_days; show partitions bench_days"
    return Case(
        [
            Contender("Ladle", Role.LADLE, [[*ladle, script]]),
            Contender("Hive", Role.ORIGINAL, [[*hive().command("hive", []), "-e", script]]),
        ],
        [],
        lambda: programs.run([*ladle, creation]),
        lambda _, printed: sum(line.startswith("day=") for line in printed.split()) == PARTITIONS,
    )


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    for scheme in ("hdfs", "webhdfs", "s3a"):
        yield f"cluster -put {scheme}", partial(_put, programs, scheme)
        yield f"cluster -get {scheme}", partial(_get, programs, scheme)
        yield f"cluster -ls {scheme}", partial(_list, programs, scheme)
        yield f"cluster text to {scheme}", partial(_import, programs, scheme, TABS)
        yield (
            f"cluster parquet to {scheme}",
            partial(_import, programs, scheme, ["--as-parquetfile"]),
        )
    yield "cluster beeline", partial(_beeline, programs)
    yield "cluster partitions", partial(_partitions, programs)
