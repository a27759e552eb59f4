"""examples/warehouse on real Hive and on Ladle. `./dev differential` runs it."""

import json
import os
import re

import cluster
from program import PROGRAM, Ladle
from real_hive import ask_hive, join_cluster, server_url
from shop_warehouse import RECORDING, digests, read_tables, run_three_days

from devtools.cluster import hive

FOLDERS = ["/warehouse/shop", "/origin_data/shop"]
# The first two only save time: there is no cluster to spare, and no small file to merge.
SETTINGS = [
    "hive.auto.convert.join=false",
    "hive.merge.mapfiles=false",
    "hive.strict.checks.cartesian.product=false",
]


def rows_of(ladle, server, table):
    rows = ask_hive(ladle, server, f"select * from {table}", "shop")
    # beeline prints a whole second with a fraction, and hive without.
    if "timestamp" in "".join(ask_hive(ladle, server, f"describe {table}", "shop")):
        rows = [re.sub(r"(:\d\d)\.0\t", r"\1\t", row) for row in rows]
    return sorted(rows)


def rows_in_hive(ladle, database, names):
    server = cluster.service(hive.hive)
    join_cluster(ladle, server)
    ladle.environment["HADOOP_USER_NAME"] = "hdfs"
    ladle("fs", "-rm", "-r", "-f", "-skipTrash", *FOLDERS)
    ladle("fs", "-mkdir", "-p", *FOLDERS)
    ladle("fs", "-chown", "hive", *FOLDERS)
    ladle.environment["HADOOP_USER_NAME"] = "hive"
    ask_hive(ladle, server, "drop database if exists shop cascade")
    settings = " ".join(f"--hiveconf {setting}" for setting in SETTINGS)
    beeline = f"{PROGRAM} beeline -u {server_url(server)} -n hive {settings}"
    run_three_days(ladle, database, hive=f'#!/bin/sh\nexec {beeline} "$@"\n')
    return {name: rows_of(ladle, server, name) for name in names}


def test_the_warehouse_has_the_same_rows_in_hive(ladle, database_on):
    run_three_days(ladle, database_on("mysql"))
    own = read_tables(ladle)

    (ladle.folder / "edge").mkdir()
    edge = Ladle(ladle.folder / "edge")
    hives = rows_in_hive(edge, database_on("mysql"), own)
    if "LADLE_TEST_RECORDING" in os.environ:
        RECORDING.write_text(json.dumps(digests(hives), indent=1) + "\n")
    for name, rows in own.items():
        assert rows == hives[name], name
    assert read_tables(edge) == hives, "Ladle reads Hive's files otherwise"
