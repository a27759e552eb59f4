"""What is particular to WebHDFS: logging in, finding the NameNode, and failures in words."""

import json
import os
import socket
import uuid

import cluster
import pytest
from hdfs_faults import DATA, IMPATIENT, Download, Upload, one_line
from http_relay import Answer, HttpRelay, be_busy, lose_answer

from devtools.cluster import hdfs
from devtools.cluster.daemons import alone_with
from devtools.processes import free_ports


@pytest.fixture
def folder(folder_on):
    return folder_on("webhdfs")


@pytest.fixture
def relay(folder):
    """In front of the NameNode. Its `url` is that of the folder."""
    with HttpRelay(folder.server.name_nodes[0].ports[1]) as server:
        server.url = f"webhdfs://{server.address}{folder.path}"
        yield server


@pytest.fixture
def pair(ladle):
    with alone_with("hdfs_pair"):
        scratch = cluster.scratch_folder("hdfs_pair", ladle)
        scratch.url = f"web{scratch.url}"
        cluster.configure(ladle, IMPATIENT)
        try:
            yield scratch
        finally:
            scratch.server.start()
            scratch.remove()


@pytest.fixture
def secure(ladle):
    server = cluster.service(hdfs.secure_hdfs)
    ladle.environment |= {
        "KRB5_CONFIG": str(server.kdc.settings),
        "KRB5CCNAME": f"FILE:{ladle.folder}/ticket",
        "SSL_CERT_FILE": os.environ["LADLE_TEST_CA"],
        "HADOOP_USER_NAME": "ignored",
    }
    return server


@pytest.mark.parametrize("login", ["ticket", "keytab"])
def test_the_kerberos_login_says_who_writes(ladle, secure, login):
    if login == "ticket":
        secure.kdc.kinit(ladle.folder / "ticket")
    else:
        ladle.home.mkdir()
        keytab = secure.kdc.keytab("etl")
        (ladle.home / "settings.toml").write_text(f'[kerberos]\nkeytab = "{keytab}"')
    url = f"{secure.web_url}/user/etl/{uuid.uuid4().hex}"
    ladle("fs", "-put", "-", url, stdin="text")
    assert ladle("fs", "-cat", url).stdout == "text"
    assert ladle("fs", "-ls", url).stdout.split()[2] == "etl"
    ladle("fs", "-rm", url)


def test_a_missing_ticket_and_an_untrusted_certificate_are_told(ladle, secure):
    address = secure.web_url.removeprefix("swebhdfs://")
    line = one_line(ladle.fails("fs", "-ls", f"{secure.web_url}/"))
    assert f"{address}: there is no Kerberos ticket" in line
    assert "run kinit" in line
    line = one_line(ladle.fails("fs", "-ls", f"{secure.web_url}/", env={"SSL_CERT_FILE": ""}))
    assert f"certificate of {address} is not trusted" in line
    assert "SSL_CERT_FILE" in line
    assert "whether it has TLS" in one_line(ladle.fails("fs", "-ls", f"webhdfs://{address}/"))


def test_a_wrong_port_is_not_taken_for_an_empty_file_system(ladle, folder):
    url = f"web{folder.server.url}/tmp"
    assert "name the NameNode's HTTP port" in one_line(ladle.fails("fs", "-rm", "-f", url))
    assert "port has TLS" in one_line(ladle.fails("fs", "-ls", f"s{folder.url}"))


def test_a_server_that_is_away_or_mute_is_given_up(ladle):
    [port] = free_ports(1)
    cluster.configure(ladle, IMPATIENT | {"dfs.webhdfs.socket.read-timeout": "200ms"})
    url = f"webhdfs://127.0.0.1:{port}/"
    line = one_line(ladle.fails("fs", "-ls", url))
    assert f"cannot connect to 127.0.0.1:{port} (Connection refused); check the address" in line
    with socket.create_server(("127.0.0.1", port)):
        assert "did not answer for 0.2 s" in one_line(ladle.fails("fs", "-ls", url))


def test_a_missing_permission_names_the_user(ladle, folder):
    folder.call("PUT", "own", "MKDIRS", permission=755)
    errors = ladle.fails("fs", "-put", "-", folder / "own/file", env={"HADOOP_USER_NAME": "ann"})
    assert "Permission denied: user=ann" in one_line(errors)


def test_a_name_that_hdfs_cannot_hold_is_refused(ladle, folder):
    assert "12:30" in one_line(ladle.fails("fs", "-mkdir", folder / "12:30"))
    assert "UTF-8" in one_line(ladle.fails("fs", "-mkdir", folder / "caf\udce9"))


def test_new_files_follow_the_settings(ladle, folder):
    settings = {"fs.permissions.umask-mode": "026", "dfs.blocksize": "2m", "dfs.replication": 2}
    cluster.configure(ladle, settings, "hdfs-site.xml")
    proxying = {"HADOOP_USER_NAME": "hive", "HADOOP_PROXY_USER": "ann"}
    ladle("fs", "-mkdir", folder / "d", env=proxying)
    ladle("fs", "-put", "-", folder / "d/file", stdin="text", env=proxying)
    facts = ["permission", "blockSize", "replication", "owner"]
    assert [folder.status("d/file")[name] for name in facts] == ["640", 2 << 20, 2, "ann"]
    assert folder.status("d")["permission"] == "751"


def test_a_quota_stops_a_write_and_leaves_nothing(ladle, folder):
    cluster.configure(ladle, {"dfs.blocksize": "1m"}, "hdfs-site.xml")
    folder.server.admin("dfsadmin", "-setSpaceQuota", "3m", folder.path)
    (ladle.folder / "data").write_bytes(DATA)
    assert "quota" in one_line(ladle.fails("fs", "-put", "data", folder / "data"))
    assert folder.files() == []


@pytest.mark.parametrize(("call", "spoil"), [("op=RENAME", lose_answer), ("op=CREATE", be_busy)])
def test_a_passing_failure_does_not_change_the_result(ladle, folder, relay, call, spoil):
    relay.spoil_once(call, spoil)
    ladle("fs", "-put", "-", f"{relay.url}/file", stdin="text")
    assert relay.has_spoilt()
    assert folder.files() == ["file"]
    assert folder.read("file") == b"text"


def test_a_file_that_arrives_short_is_not_published(ladle, folder, relay):
    def shorten(request):
        answer = request.forward()
        answer.body = answer.body.replace(b'"length":4', b'"length":3')
        return answer

    relay.answer = shorten
    errors = ladle.fails("fs", "-put", "-", f"{relay.url}/file", stdin="text")
    assert "it has 3 bytes in place of 4" in one_line(errors)
    assert folder.files() == []


def test_an_old_server_lists_without_batches(ladle, folder, relay):
    folder.write("file", "")
    unknown = json.dumps({"RemoteException": {"exception": "IllegalArgumentException"}})
    relay.spoil_once("LISTSTATUS_BATCH", lambda _: Answer(400, {}, unknown.encode()))
    assert ladle("fs", "-ls", "-C", relay.url).stdout == f"{relay.url}/file\n"
    assert relay.has_spoilt()


def test_a_read_does_not_mix_two_files(ladle, folder):
    folder.write("data", DATA)
    with Download(ladle, folder / "data") as download:
        folder.write("new", DATA[::-1])
        folder.call("PUT", "data", "RENAME", destination=f"{folder.path}/old")
        folder.call("PUT", "new", "RENAME", destination=f"{folder.path}/data")
        output, errors = download.finish()
    assert DATA.startswith(output)
    assert "replaced or removed" in one_line(errors)


def test_a_standby_and_a_dead_name_node_are_passed_over(ladle, pair):
    standby = next(i for i in (0, 1) if pair.server.state(i)["tag.HAState"] == "standby")
    [closed] = free_ports(1)
    order = {
        "dfs.ha.namenodes.pair": f"dead,nn{standby},nn{1 - standby}",
        "dfs.namenode.http-address.pair.dead": f"localhost:{closed}",
    }
    cluster.configure(ladle, order, "hdfs-site.xml")
    ladle("fs", "-mkdir", pair / "d")
    assert pair.status("d")["type"] == "DIRECTORY"

    address = f"localhost:{pair.server.name_nodes[standby].ports[1]}"
    line = one_line(ladle.fails("fs", "-ls", f"webhdfs://{address}/"))
    assert f"{address}: the NameNode is a standby; name the nameservice" in line
    line = one_line(ladle.fails("fs", f"-Ddfs.ha.namenodes.pair=dead,nn{standby}", "-ls", pair.url))
    assert "no NameNode is active" in line
    assert f"{address} is a standby" in line


def test_safe_mode_refuses_changes(ladle, pair):
    pair.server.admin("dfsadmin", "-safemode", "enter")
    try:
        line = one_line(ladle.fails("fs", "-put", "-", pair / "new", stdin="text"))
    finally:
        pair.server.admin("dfsadmin", "-safemode", "leave")
    assert "is in safe mode" in line
    assert "-safemode leave" in line


def test_a_data_node_that_dies_fails_the_write(ladle, pair):
    with Upload(ladle, pair / "data") as upload:
        pair.server.data_node.kill()
        code, errors = upload.finish()
    assert code == 1
    assert f"localhost:{pair.server.data_node.ports[1]}" in one_line(errors)
    assert "see that this DataNode runs" in errors
    assert pair.files() == []
