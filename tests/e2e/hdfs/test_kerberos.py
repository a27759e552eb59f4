"""Against a cluster that encrypts both its calls and its data."""

import time
import uuid

import cluster
import pytest
from hdfs_faults import DATA, IMPATIENT, one_line

from devtools.cluster import hdfs


@pytest.fixture
def secure(ladle):
    server = cluster.service(hdfs.secure_hdfs)
    ladle.environment |= {
        "HADOOP_CONF_DIR": str(server.conf),
        "HADOOP_USER_NAME": "ignored",
        "KRB5_CONFIG": str(server.kdc.settings),
        "KRB5CCNAME": f"FILE:{ladle.folder}/ticket",
    }
    return server


@pytest.mark.parametrize("login", ["ticket", "settings", "variable"])
def test_the_login_says_who_writes_and_where_home_is(ladle, secure, login):
    keytab = secure.kdc.keytab("etl")
    if login == "ticket":
        secure.kdc.kinit(ladle.folder / "ticket")
    elif login == "variable":
        ladle.environment["KRB5_CLIENT_KTNAME"] = str(keytab)
    else:
        ladle.home.mkdir()
        (ladle.home / "settings.toml").write_text(f'[kerberos]\nkeytab = "{keytab}"')
    name = uuid.uuid4().hex
    (ladle.folder / "data").write_bytes(DATA[:1_500_000])
    ladle("fs", "-put", "data", name)
    ladle("fs", "-get", f"/user/etl/{name}", "copy")
    assert ladle("fs", "-ls", name).stdout.split()[2] == "etl"
    ladle("fs", "-rm", name)
    assert (ladle.folder / "copy").read_bytes() == DATA[:1_500_000]


def test_a_missing_or_expired_ticket_asks_for_kinit(ladle, secure):
    address = secure.url.removeprefix("hdfs://")
    line = one_line(ladle.fails("fs", "-ls", "/"))
    assert f"{address}: there is no Kerberos ticket" in line
    assert "run kinit" in line

    secure.kdc.kinit(ladle.folder / "ticket", lifetime="1s")
    time.sleep(2.1)
    assert "ticket has expired; run kinit" in one_line(ladle.fails("fs", "-ls", "/"))


def test_a_client_without_the_clusters_settings_is_told_of_kerberos(ladle, secure):
    cluster.configure(ladle, IMPATIENT)
    line = one_line(ladle.fails("fs", "-ls", f"{secure.url}/"))
    assert "takes only Kerberos logins; set HADOOP_CONF_DIR" in line
