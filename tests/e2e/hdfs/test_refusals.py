"""What goes wrong with one NameNode, and how it is told."""

import signal
import socket

import cluster
import pytest
from hdfs_faults import DATA, IMPATIENT, Upload, one_line
from tcp_proxy import TcpProxy, freeze, lose_answer

from devtools.processes import free_ports


@pytest.fixture
def folder(folder_on):
    return folder_on("hdfs")


def test_a_closed_port_is_named(ladle):
    [port] = free_ports(1)
    cluster.configure(ladle, IMPATIENT | {"fs.defaultFS": f"hdfs://localhost:{port}"})
    line = one_line(ladle.fails("fs", "-ls", "/"))
    assert f"localhost:{port}: no NameNode can be reached (Connection refused); see that" in line


def test_the_web_port_is_not_mistaken_for_a_name_node(ladle, folder):
    cluster.configure(ladle, IMPATIENT)
    url = folder.server.web_url.replace("webhdfs", "hdfs")
    assert "RPC port" in one_line(ladle.fails("fs", "-ls", f"{url}/"))


def test_a_server_that_never_answers_is_given_up(ladle):
    cluster.configure(ladle, {"ipc.client.rpc-timeout.ms": 200})
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        line = one_line(ladle.fails("fs", "-mkdir", f"hdfs://{address}/d"))
    assert f"{address}: no NameNode answers" in line


def test_ctrl_c_ends_the_wait_for_a_server(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)")
    cluster.configure(ladle, {"ipc.client.rpc-timeout.ms": 3_600_000})
    with socket.create_server(("127.0.0.1", 0)) as mute:
        target = f"hdfs://127.0.0.1:{mute.getsockname()[1]}/t"
        process = ladle.start(
            "import", "--connect", sqlite.url, "--table", "t", "--target-dir", target
        )
        with mute.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert "interrupted" in process.communicate(timeout=60)[1]


def test_a_missing_permission_names_the_user(ladle, folder):
    folder.call("PUT", "own", "MKDIRS", permission=700)
    errors = ladle.fails("fs", "-mkdir", folder / "own/d", env={"HADOOP_USER_NAME": "ann"})
    assert "Permission denied: user=ann" in one_line(errors)
    assert "HADOOP_USER_NAME" in errors


def test_a_quota_stops_a_write_and_leaves_nothing(ladle, folder):
    cluster.configure(ladle, {"dfs.blocksize": "1m"}, "hdfs-site.xml")
    folder.server.admin("dfsadmin", "-setSpaceQuota", "3m", folder.path)
    (ladle.folder / "data").write_bytes(DATA)
    line = one_line(ladle.fails("fs", "-put", "data", folder / "data"))
    assert "quota" in line
    assert "-setSpaceQuota" in line
    assert folder.files() == []


def test_a_name_that_hdfs_cannot_hold_is_refused(ladle, folder):
    assert "no colon" in one_line(ladle.fails("fs", "-mkdir", folder / "12:30"))
    assert "UTF-8" in one_line(ladle.fails("fs", "-mkdir", folder / "caf\udce9"))


def test_a_setting_that_is_no_number_is_named(ladle, folder):
    cluster.configure(ladle, {"dfs.blocksize": "large"}, "hdfs-site.xml")
    assert "dfs.blocksize" in one_line(ladle.fails("fs", "-ls", folder.url))


def test_a_file_that_is_removed_while_it_is_written_is_not_published(ladle, folder):
    cluster.configure(ladle, {"dfs.blocksize": "4m"}, "hdfs-site.xml")
    with Upload(ladle, folder / "data") as upload:
        for name in folder.files():
            folder.call("DELETE", name, "DELETE")
        code, errors = upload.finish()
    assert code == 1
    assert "removed or taken over" in one_line(errors)
    assert folder.files() == []


@pytest.mark.parametrize(
    ("call", "nth"),
    [("create", 1), ("addBlock", 1), ("addBlock", 6), ("complete", 1), ("rename2", 1)],
)
def test_a_lost_answer_does_not_change_the_result(ladle, folder, call, nth):
    cluster.configure(ladle, {"dfs.blocksize": "4m"}, "hdfs-site.xml")
    (ladle.folder / "data").write_bytes(DATA)
    with TcpProxy(folder.server.name_nodes[0].ports[0]) as relay:
        fault = relay.once(lose_answer, pattern=call.encode(), skip=nth - 1)
        ladle("fs", "-put", "data", f"hdfs://{relay.address}{folder.path}/data")
    assert fault.struck.is_set()
    assert folder.files() == ["data"]
    assert folder.read("data") == DATA


def test_a_change_leaves_a_name_node_that_hangs_for_the_next(ladle, folder):
    port = folder.server.name_nodes[0].ports[0]
    with TcpProxy(port) as relay:
        fault = relay.once(freeze, pattern=b"mkdirs")
        settings = {
            "dfs.nameservices": "both",
            "dfs.ha.namenodes.both": "a,b",
            "dfs.namenode.rpc-address.both.a": relay.address,
            "dfs.namenode.rpc-address.both.b": f"localhost:{port}",
            "ipc.client.rpc-timeout.ms": 1500,
        }
        cluster.configure(ladle, settings, "hdfs-site.xml")
        ladle("fs", "-mkdir", f"hdfs://both{folder.path}/d")
    assert fault.struck.is_set()
    assert folder.status("d")["type"] == "DIRECTORY"
