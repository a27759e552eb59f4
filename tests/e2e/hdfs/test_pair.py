"""An HA pair whose servers fail. Each test puts it back as it found it."""

import subprocess
import threading
import uuid

import cluster
import pytest
from hdfs_faults import DATA, IMPATIENT, Download, Upload, one_line

from devtools.cluster.daemons import alone_with


@pytest.fixture
def folder(ladle):
    with alone_with("hdfs_pair"):
        scratch = cluster.scratch_folder("hdfs_pair", ladle)
        cluster.configure(ladle, {"dfs.blocksize": "5m"}, "hdfs-site.xml")
        try:
            yield scratch
        finally:
            scratch.server.start()
            scratch.remove()


def active_and_standby(pair):
    return (0, 1) if pair.state(0)["tag.HAState"] == "active" else (1, 0)


def test_a_standby_is_passed_over_unless_it_is_named(ladle, folder):
    active, standby = active_and_standby(folder.server)
    order = {"dfs.ha.namenodes.pair": f"nn{standby}, nn{active}"}
    cluster.configure(ladle, IMPATIENT | order, "hdfs-site.xml")
    ladle("fs", "-put", "-", folder / "file", stdin="text")
    assert folder.read("file") == b"text"

    address = f"localhost:{folder.server.name_nodes[standby].ports[0]}"
    line = one_line(ladle.fails("fs", "-ls", f"hdfs://{address}/"))
    assert f"{address}: the NameNode is a standby; name the nameservice" in line


def test_safe_mode_refuses_changes_and_allows_reads(ladle, folder):
    folder.write("file", "text")
    ladle("shims", "bin")
    ask = [ladle.folder / "bin/hdfs", "dfsadmin", "-safemode", "get"]
    assert b"OFF" in subprocess.check_output(ask, env=ladle.environment)
    folder.server.admin("dfsadmin", "-safemode", "enter")
    try:
        assert b"ON" in subprocess.check_output(ask, env=ladle.environment)
        assert ladle("fs", "-cat", folder / "file").stdout == "text"
        line = one_line(ladle.fails("fs", "-put", "-", folder / "new"))
    finally:
        folder.server.admin("dfsadmin", "-safemode", "leave")
    assert "pair (localhost:" in line
    assert "is in safe mode" in line
    assert "-safemode leave" in line


def test_a_write_goes_on_after_the_active_name_node_dies(ladle, folder):
    pair = folder.server
    active, standby = active_and_standby(pair)
    takeover = ["haadmin", "-Dipc.client.connect.max.retries=0", "-transitionToActive"]
    failover = threading.Thread(
        target=pair.admin, args=[*takeover, "--forceactive", f"nn{standby}"]
    )
    with Upload(ladle, folder / "data") as upload:
        pair.name_nodes[active].kill()
        failover.start()
        assert upload.finish() == (0, "")
    failover.join()
    pair.start()
    assert folder.read("data") == DATA


def test_transfers_wait_for_a_data_node_for_a_bounded_time(ladle, folder):
    folder.write("old", DATA)
    cluster.configure(ladle, {"dfs.client.failover.max.attempts": 30}, "hdfs-site.xml")
    with Upload(ladle, folder / "new") as upload, Download(ladle, folder / "old") as download:
        cluster.configure(ladle, IMPATIENT, "hdfs-site.xml")
        with Upload(ladle, folder / "lost") as hasty:
            folder.server.data_node.kill()
            code, errors = hasty.finish()
        assert code == 1
        assert "hdfs dfsadmin -report" in one_line(errors)
        errors = ladle.fails("fs", "-cat", folder / "old")
        assert "no DataNode gives a sound copy of a block (tried localhost)" in one_line(errors)

        restart = threading.Thread(target=folder.server.data_node.start)
        restart.start()
        assert download.finish() == (DATA, "")
        assert upload.finish() == (0, "")
        restart.join()
    assert folder.files() == ["new", "old"]
    assert folder.read("new") == DATA


def test_a_data_node_that_hangs_is_given_up(ladle, folder):
    folder.write("old", "text")
    cluster.configure(ladle, IMPATIENT | {"dfs.client.socket-timeout": 200}, "hdfs-site.xml")
    with folder.server.data_node.frozen():
        assert "no DataNode gives" in one_line(ladle.fails("fs", "-cat", folder / "old"))
        errors = ladle.fails("fs", "-put", "-", folder / "new", stdin="text")
    assert "see that the DataNodes run" in one_line(errors)
    assert folder.files() == ["old"]


def test_a_write_that_is_not_taken_any_more_is_given_up(ladle, folder):
    cluster.configure(ladle, {"dfs.datanode.socket.write.timeout": 3000}, "hdfs-site.xml")
    with Upload(ladle, folder / "new") as upload, folder.server.data_node.frozen():
        code, errors = upload.finish()
    assert code == 1
    assert "no data was taken for 3000 ms" in one_line(errors)
    assert folder.files() == []


def test_a_damaged_block_is_never_returned(ladle, folder):
    content = uuid.uuid4().bytes
    folder.write("file", content)
    blocks = folder.server.data_node.folder.glob("data/**/finalized/**/blk_*")
    [block] = [b for b in blocks if b.stat().st_size == 16 and b.read_bytes() == content]
    block.write_bytes(content[::-1])
    cluster.configure(ladle, IMPATIENT, "hdfs-site.xml")
    result = ladle.run("fs", "-cat", folder / "file")
    assert (result.returncode, result.stdout) == (1, "")
    assert "no DataNode gives a sound copy" in one_line(result.stderr)
