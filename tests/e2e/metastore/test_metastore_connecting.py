import contextlib
import socket

import cluster
import pytest
from real_hive import SharedDatabase

from devtools.cluster import hive

NO_RETRIES = ["--hiveconf", "hive.metastore.connect.retries=0"]


@pytest.fixture
def closed():
    """The address of a port of this test's own, where nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def naming(*servers):
    return ["--hiveconf", "hive.metastore.uris=" + ",".join(f"thrift://{s}" for s in servers)]


def test_the_next_server_stands_in_for_one_that_is_down(shared, closed):
    servers = naming(closed, f"localhost:{shared.server.metastore_port}")
    assert shared("create table t as select 1; select * from t", *servers) == ["1"]


def test_a_metastore_that_is_down_is_never_replaced_silently(ladle, closed):
    message = ladle.fails("hive", *naming(closed), *NO_RETRIES, "-e", "create table t (a int)")
    [line] = message.splitlines()
    assert f"the metastore at {closed}" in line
    assert "check that it is running" in line
    assert ladle("hive", "-e", "show tables").stdout == ""


def test_a_silent_metastore_is_given_up(ladle):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        limit = ["--hiveconf", "hive.metastore.client.socket.timeout=100ms", *NO_RETRIES]
        assert address in ladle.fails("hive", *naming(address), *limit, "-e", "show tables")


@pytest.mark.parametrize("uris", ["localhost:9083", "thrift://localhost", "thrift://:1", ","])
def test_a_malformed_address_is_refused(ladle, uris):
    setting = f"hive.metastore.uris={uris}"
    assert "thrift://HOST:PORT" in ladle.fails("hive", "--hiveconf", setting, "-e", "show tables")


def test_a_plain_import_needs_the_metastore_only_in_the_warehouse(ladle, sqlite, closed):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)")
    settings = [f"-Dhive.metastore.uris=thrift://{closed}", "-Dhive.metastore.connect.retries=0"]
    command = ["import", *settings, *sqlite.flags(), "--table", "t", "--target-dir"]
    assert "taken for no Hive table" in ladle(*command, f"file:{ladle.folder}/out").stderr
    assert "-D hive.metastore.uris=" in ladle.fails(*command, f"file:{ladle.folder}/sales.db/t")


def test_kerberos(ladle):
    with contextlib.ExitStack() as cleanup:
        shared = SharedDatabase(ladle, cluster.service(hive.secure_hive))
        cleanup.callback(ladle, "hive", "-e", f"drop database {shared.name} cascade")
        shared("create table t (a int) partitioned by (k int); insert into t values (1, 2)")
        assert shared.real("select * from t") == ["1\t2"]
        assert shared.described("t")["Owner:"] == "etl"
        no_ticket = {"KRB5CCNAME": f"FILE:{ladle.folder}/none"}
        assert "kinit" in ladle.fails("hive", "-e", "show tables", env=no_ticket)
        no_sasl = ["--hiveconf", "hive.metastore.sasl.enabled=false", *NO_RETRIES]
        assert "hive.metastore.sasl.enabled" in ladle.fails("hive", *no_sasl, "-e", "show tables")


def test_a_mistyped_folder_of_settings_does_not_lead_away_from_the_cluster(shared, ladle):
    no_hadoop, no_hive = {"HADOOP_CONF_DIR": "/no/hadoop"}, {"HIVE_CONF_DIR": "/no/hive"}
    assert "/no/hadoop, which has no" in ladle.fails("fs", "-mkdir", "/data", env=no_hadoop)
    assert "/no/hive, which has no" in ladle.fails("hive", "-e", "create database d", env=no_hive)
    # As a cluster's script does on a laptop.
    assert ladle("hive", "-e", "show databases", env=no_hadoop | no_hive).stdout == "default\n"
