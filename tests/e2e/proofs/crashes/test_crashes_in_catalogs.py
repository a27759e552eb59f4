"""Every way of changing a Hive table, stopped at each of its steps."""

import re
import uuid

import cluster
import pytest
from proofs.crashes.places import Files
from proofs.crashes.trial import Way, only
from real_hive import join_cluster
from thorough import scale

from devtools.cluster import hive as real_hive

TABLES = """
  CREATE TABLE t (id INT, v STRING) PARTITIONED BY (k INT);
  INSERT INTO t VALUES (1, 'old', 1), (2, 'old', 2)"""
LOOK = """SET hive.cli.errors.ignore=true;
  SHOW TABLES; SHOW PARTITIONS t; FROM t SELECT *; FROM u SELECT *"""
NEW = "VALUES (3, 'new', 2), (4, 'new', 3)"
STATEMENTS = {
    "insert": f"INSERT INTO t {NEW}",
    "overwrite": f"INSERT OVERWRITE TABLE t PARTITION (k) {NEW}",
    "create_as": "CREATE TABLE u AS SELECT * FROM t",
    "load": "LOAD DATA INPATH '{folder}/in' OVERWRITE INTO TABLE t PARTITION (k = 2)",
    "drop": "DROP TABLE t",
    "drop_partition": "ALTER TABLE t DROP PARTITION (k = 1)",
    "truncate": "TRUNCATE TABLE t",
    "rename": "ALTER TABLE t RENAME TO u",
    "update": "UPDATE t SET v = concat(v, '+')",
    "merge": "MERGE INTO t USING (SELECT 2 AS id UNION ALL SELECT 5) s ON t.id = s.id "
    "WHEN MATCHED THEN UPDATE SET v = 'new' WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'new', 3)",
    "import": None,
}
ON_SERVERS = ["insert", "overwrite", "load", "drop", "rename"]


def hive(database, statements):
    return ["hive", "-S", "--database", database, "-e", statements]


def create(ladle, folder, database):
    folder.write("in/a", "9\x01loaded\n")
    location = f"CREATE DATABASE {database} LOCATION '{folder / 'db'}'"
    ladle("hive", "-e", f"{location}; USE {database}; {TABLES}")


def way_in(folder, source, database, name):
    if STATEMENTS[name]:
        command = hive(database, STATEMENTS[name].format(folder=folder.url))
    else:
        command = ["import", *source.flags(), "--table", "t", "-m", 2, "--hive-import"]
        command += ["--hive-table", f"{database}.u"]
    # Only a command about a server clears up there, and a table that is gone leads to none.
    return Way(command, hive(database, f"{LOOK}; dfs -test -d {folder.url}"), [Files(folder)])


@pytest.mark.parametrize(
    ("kind", "name"),
    scale(
        [("file", "overwrite"), ("file", "load")],
        [("file", name) for name in STATEMENTS]
        + [(kind, name) for kind in ("hdfs", "s3a") for name in ON_SERVERS],
    ),
)
def test_the_embedded_catalog(prove, ladle, folder_on, source, kind, name):
    create(ladle, folder := folder_on(kind), "d")
    way = way_in(folder, source, "d", name)
    # The store does the same for the others.
    if kind != "file" or name not in ("overwrite", "load", "drop", "rename", "import"):
        way.wants = only("file", "server")
    prove(way)


class SharedTables(Files):
    """A database of the metastore, which has to be made anew."""

    def __init__(self, ladle, folder):
        super().__init__(folder)
        self.ladle, self.name = ladle, f"scratch_{uuid.uuid4().hex[:12]}"

    def mark(self):
        self.marked = {}
        self.go_back()

    def drop(self):
        self.ladle("hive", "-e", f"DROP DATABASE IF EXISTS {self.name} CASCADE")

    def go_back(self):
        self.drop()
        super().go_back()
        create(self.ladle, self.folder, self.name)


@pytest.mark.parametrize("name", scale(["insert"], [*ON_SERVERS, "import"]))
def test_a_metastore(prove, ladle, folder_on, source, name):
    folder = folder_on("hdfs")
    join_cluster(ladle, cluster.service(real_hive.hive))
    ladle.environment["HADOOP_USER_NAME"] = "hive"
    tables = SharedTables(ladle, folder)
    way = way_in(folder, source, tables.name, name)
    way.places = [tables]
    # Its calls begin with Thrift's version. Those to HDFS are as with the embedded catalog.
    way.wants = lambda step: re.match(r"\.{8}[a-z]+_", step.place) or "rename" in step.place
    try:
        prove(way)
    finally:
        tables.drop()
