import json
import socket
import subprocess

import cluster
import pytest

from devtools.cluster import hbase as servers
from devtools.cluster import kerberos
from devtools.jvm import write_site


@pytest.fixture
def run(ladle, settled):
    return lambda *words: ladle("hbase", *words).stdout


def test_a_table_lives_from_create_to_drop(ladle, hbase, run):
    name = f"space:{hbase.name}"
    run("create", name, "base", "more", "--versions", "2", "--compression=gz", "--ttl", "9000")
    assert "exists already" in ladle.fails("hbase", "create", name, "base")
    assert name in run("list").split()
    assert json.loads(run("describe", name, "--format", "jsonl"))["families"]["more"] == {
        "versions": 2,
        "compression": "GZ",
        "bloom_filter": "ROW",
        "ttl": 9000,
    }
    run("put", name, "1", "base:name", "张伟", "more:n", "-5")
    assert hbase.rows(name) == {"1": {"base:name": "张伟", "more:n": "-5"}}
    assert "first run `ladle hbase disable" in ladle.fails("hbase", "drop", name)

    run("disable", name)
    assert run("describe", name).startswith(f"Table {name} is disabled\nFAMILY")
    assert "is disabled" in ladle.fails("hbase", "scan", name)
    run("enable", name)
    assert run("count", name) == "1\n"
    run("disable", name)
    run("drop", name)
    assert not hbase.exists(name)


def test_text_is_printed_as_itself_and_other_bytes_are_escaped(hbase, run):
    hbase.create("f")
    hbase.put({"张伟": {"f:a": "Zoë\n"}, b"\xff\x00": {"f:bc": b"C:\\dir \\x41 \x1b\xe4"}})
    assert run("scan", hbase.name).splitlines() == [
        r"ROW       COLUMN  VALUE",
        r"张伟      f:a     Zoë\x0A",
        r"\xFF\x00  f:bc    C:\dir \x5Cx41 \x1B\xE4",
    ]
    assert list(map(json.loads, run("scan", hbase.name, "--format", "jsonl").splitlines())) == [
        {"row": "张伟", "f:a": "Zoë\n"},
        {"row": "\\xFF\0", "f:bc": "C:\\dir \\x5Cx41 \x1b\\xE4"},
    ]
    run("put", hbase.name, r"\xFF\x00", "f:d", r"\x5Cx41\xE4")
    assert hbase.raw()[b"\xff\x00"][b"f:d"] == b"\\x41\xe4"
    row = json.loads(run("get", hbase.name, "张伟", "--format=jsonl", "--timestamps"))
    value, timestamp = hbase.client.table(hbase.name).cells("张伟", "f:a", 1, None, True)[0]
    assert row["f:a"] == {"value": value.decode(), "timestamp": timestamp}


def test_rows_and_cells_are_chosen_deleted_and_counted(ladle, hbase, run, divided):
    hbase.put({f"{n:02}": {"f:a": str(n), "f:b": "b"} for n in range(100)}, divided)

    def scan(*words):
        return list(map(json.loads, run("scan", divided, "--format=jsonl", *words).splitlines()))

    assert scan("f:a", "--start=39", "--stop=41") == [
        {"row": "39", "f:a": "39"},
        {"row": "40", "f:a": "40"},
    ]
    assert [row["row"] for row in scan("--prefix", "7", "--limit", "2")] == ["70", "71"]
    assert scan("--start=5", "--stop=5") == []
    assert scan("--filter", "ValueFilter(=,'binary:8')") == [{"row": "08", "f:a": "8"}]
    assert run("count", divided) == "100\n"
    assert run("count", divided, "--start=15", "--stop=65") == "50\n"

    run("delete", divided, "01")
    run("delete", divided, "02", "f:a")
    assert 'has no row "01"' in ladle.fails("hbase", "get", divided, "01")
    assert hbase.rows(divided)["02"] == {"f:b": "b"}
    run("truncate", divided)
    assert hbase.rows(divided) == {}
    assert len(hbase.client.table(divided).regions()) == 5


def test_mistakes_are_named(ladle, hbase, run):
    hbase.create("f")
    for words, message in [
        (["scan", hbase.name + "x"], f"did you mean {hbase.name}?"),
        (["scan", "a b"], "is not a name for an HBase table"),
        (["scan", hbase.name, "g"], 'has no family "g"'),
        (["scan", hbase.name, "--filter", "Nonsense("], "check the filter"),
        (["put", hbase.name, "", "f:a", "1"], "a row key must have"),
        (["put", hbase.name, "k", "f", "1"], "FAMILY:QUALIFIER"),
        (["put", hbase.name, "k", "f:a", "1", "f:b"], "has no value"),
        (["create", hbase.name + "x", "a:b"], "is not a name for a column family"),
        (["count", hbase.name, "--limit", "1"], "count takes no --limit"),
        (["get", hbase.name], "usage: ladle hbase get TABLE ROW"),
        (["sacn"], "scan"),
    ]:
        assert message in ladle.fails("hbase", *words)
    assert hbase.rows() == {}


def test_each_kind_of_gateway_is_reached_or_explained(ladle, hbase):
    def listing(gateway, parameters=""):
        return ladle.run("hbase", "--connect", hbase.server.url(gateway) + parameters, "list")

    for gateway in ("unframed", "framed", "nonblocking"):
        assert "divided" in listing(gateway).stdout
    assert "divided" in listing("framed", "?transport=framed").stdout
    assert "divided" in listing("http", "?transport=http").stdout
    assert "add ?transport=http" in listing("http").stderr
    assert "not the compact" in listing("compact").stderr
    assert "that it is unframed" in listing("framed", "?transport=unframed").stderr
    assert "that it is framed" in listing("unframed", "?transport=framed&timeout=1").stderr


def test_a_port_that_is_silent_or_closed_is_an_error(ladle):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"hbase://127.0.0.1:{silent.getsockname()[1]}?timeout=1"
        assert "no answer in 1 s" in ladle.fails("hbase", "--connect", url, "list")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"hbase://127.0.0.1:{deaf.getsockname()[1]}"
        assert "hbase thrift start" in ladle.fails("hbase", "--connect", url, "list")
    assert "[hbase] in settings.toml" in ladle.fails("hbase", "list")


def test_kerberos_is_named_in_the_url_or_in_the_site_file(ladle, hbase, sqlite):
    secure = cluster.service(servers.secure_hbase)
    assert "add ?principal=" in ladle.fails(
        "hbase", "--connect", f"{secure.url()}?timeout=1", "list"
    )
    ladle.environment |= kerberos.kdc().kinit(ladle.folder / "ticket")
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT)")
    sqlite.insert("t", [(n, "x" * 300) for n in range(1000)])

    url = f"{secure.url()}/{hbase.name}?principal={servers.PRINCIPAL}"
    ladle("copy", sqlite.side, url, "--table", "t")

    assert hbase.rows() == {str(n): {"cf:v": "x" * 300} for n in range(1000)}
    site = {f"hbase.{name}": value for name, value in secure.site.items()}
    site["hbase.regionserver.thrift.port"] = secure.ports["unframed"]
    write_site(ladle.folder / "conf" / "hbase-site.xml", site)
    ladle.environment["HBASE_HOME"] = str(ladle.folder)
    assert len(ladle("hbase", "scan", hbase.name, "--format=jsonl").stdout.splitlines()) == 1000


def test_a_scan_goes_on_after_the_gateway_has_forgotten_it(ladle, hbase):
    hbase.create("f")
    keys = [f"{n:05}" for n in range(3000)]
    hbase.put({key: {"f:a": "x" * 1000} for key in keys})
    url = hbase.server.url("impatient")
    scan = ladle.start("hbase", "--connect", url, "scan", hbase.name, "--format=jsonl")
    first = scan.stdout.readline()
    # The full pipe holds it up, for longer than the gateway waits.
    with pytest.raises(subprocess.TimeoutExpired):
        scan.wait(2)
    assert [json.loads(line)["row"] for line in [first, *scan.stdout]] == keys
    assert scan.wait() == 0
