import itertools
import socket
import subprocess
import uuid

import cluster
import pytest
from http_relay import Answer, HttpRelay
from tcp_proxy import TcpProxy, cut

from devtools.cluster import hive, kerberos, zookeeper
from devtools.cluster.daemons import servers_folder
from devtools.jvm import java8
from devtools.processes import free_ports, run, wait_until

OPTIONS = {
    "binary": "",
    "tls": ";ssl=true",
    "http": ";transportMode=http;httpPath=cliservice",
    "https": ";transportMode=http;ssl=true",
}


def url_of(server, transport, spoken=None, host="localhost"):
    return f"jdbc:hive2://{host}:{server.ports[transport]}/{OPTIONS[spoken or transport]}"


@pytest.fixture
def authority(server):
    return servers_folder() / "ca.pem"


@pytest.mark.parametrize("transport", OPTIONS)
def test_logs_in_over_each_transport(beeline_on, server, transport, authority):
    beeline = beeline_on(url_of(server, transport))
    long_text = "x" * 100_000

    lines = beeline(
        f"select logged_in_user(), '{long_text}'", "-n", "ann", env={"SSL_CERT_FILE": authority}
    )

    assert lines == [f"ann\t{long_text}"]


def test_takes_a_trust_store_of_each_kind(ladle, beeline_on, server, authority):
    jks, pkcs12 = ladle.folder / "trust.jks", ladle.folder / "trust.p12"
    keytool = [java8() / "bin" / "keytool", "-importcert", "-noprompt", "-file", authority]
    run([*keytool, "-keystore", jks, "-storetype", "jks", "-storepass", "secret"])
    run([*keytool, "-keystore", pkcs12, "-storetype", "pkcs12", "-storepass", "secret"])

    def trusting(store, transport="tls", password="secret"):
        return beeline_on(
            f"{url_of(server, transport)};sslTrustStore={store};trustStorePassword={password}"
        )

    for store in (authority, jks, pkcs12):
        assert trusting(store)("select 1") == trusting(store, "https")("select 1") == ["1"]
    assert "password is wrong" in trusting(pkcs12, password="other").fails()
    jks.write_bytes(jks.read_bytes()[:12])
    assert "trust.jks: it is damaged" in trusting(jks).fails()


@pytest.mark.parametrize("transport", ["tls", "https"])
def test_checks_the_certificate_and_its_host(beeline_on, server, transport, authority):
    assert "not trusted" in beeline_on(url_of(server, transport)).fails()
    by_address = beeline_on(url_of(server, transport, host="[::ffff:127.0.0.1]"))
    assert "certificate" in by_address.fails(env={"SSL_CERT_FILE": authority})


@pytest.mark.parametrize(
    ("transport", "spoken"), [(one, other) for one in OPTIONS for other in OPTIONS if one != other]
)
def test_the_wrong_transport_gives_one_line(beeline_on, server, transport, spoken, authority):
    beeline = beeline_on(f"{url_of(server, transport, spoken)};connectTimeout=3000")

    line = beeline.fails(env={"SSL_CERT_FILE": authority})

    assert f"HiveServer2 at localhost:{server.ports[transport]}: " in line
    assert "check" in line


def test_a_wrong_service_or_path_gives_one_line(beeline_on, server, url):
    metastore = beeline_on(f"jdbc:hive2://localhost:{server.metastore_port}/;auth=noSasl")
    assert "has no call OpenSession" in metastore.fails()
    assert "the server speaks SASL" in beeline_on(f"{url}/;auth=noSasl").fails()
    assert "HTTP 405 for /x" in beeline_on(f"{url_of(server, 'http')};httpPath=x").fails()


@pytest.mark.parametrize("options", [*OPTIONS.values(), ";auth=noSasl"])
def test_a_dead_or_silent_server_gives_one_line(beeline_on, options):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        beeline = beeline_on(f"jdbc:hive2://{address}/;connectTimeout=30{options}")
        assert f"HiveServer2 at {address}: " in beeline.fails()
    assert "Connection refused" in beeline.fails()


def test_a_server_that_dies_in_a_result_fails_the_script(ladle, server):
    (ladle.folder / "s.hql").write_text("select posexplode(split(space(50000), ' '));")
    with TcpProxy(server.ports["binary"]) as proxy:
        proxy.once(cut, answers=True, byte=8000)
        url = f"jdbc:hive2://{proxy.address}"
        error = ladle.fails("beeline", "-u", url, "--silent", "--force", "-f", "s.hql", code=2)
    assert error.endswith("closed the connection; check that it is running\n")


def test_an_empty_page_that_promises_more_does_not_end_a_result(beeline_on, server):
    """As Impala sends when rows are slow to come."""
    # TFetchResultsResp: a status of success, and hasMoreRows.
    empty_page = bytes.fromhex("0c0000 0c0001 08000100000000 00 02000201 00 00")
    turns = itertools.cycle([True, False])

    def delay(request):
        name = request.body.find(b"FetchResults")
        if name < 0 or not next(turns):
            return request.forward()
        header = request.body[4 : name + len("FetchResults") + 4]
        return Answer(200, {}, bytes.fromhex("80010002") + header + empty_page)

    with HttpRelay(server.ports["http"]) as relay:
        relay.answer = delay
        beeline = beeline_on(f"jdbc:hive2://{relay.address}/{OPTIONS['http']};fetchSize=2")
        assert beeline("select explode(array(1, 2, 3, 4, 5))") == list("12345")


def test_finds_a_live_server_through_zookeeper(beeline_on, server):
    keeper = cluster.service(zookeeper.zookeeper)
    [dead] = free_ports(1)
    space = uuid.uuid4().hex
    settings = {
        "authentication": "NONE",
        "transport.mode": "http",
        "thrift.http.path": "cliservice",
        "thrift.bind.host": "localhost",
        "thrift.http.port": server.ports["http"],
        "use.SSL": "false",
    }
    live = ";".join(f"hive.server2.{name}={value}" for name, value in settings.items())
    nodes = [f"/{space}", f"/{space}/a 127.0.0.1:{dead}", f"/{space}/b {live}"]
    script = "".join(f"create {node}\n" for node in nodes) + "quit\n"
    subprocess.run(keeper.command(), input=script.encode(), capture_output=True, check=True)
    url = f"jdbc:hive2://127.0.0.1:{dead},{keeper.address}/;serviceDiscoveryMode=zooKeeper"

    assert beeline_on(f"{url};zooKeeperNamespace={space}")("select 1") == ["1"]
    assert "lists no server in /hiveserver2" in beeline_on(url).fails()


@pytest.fixture(params=["binary", "http"])
def secure(request, ladle, beeline_on):
    server = cluster.service(hive.secure_hive)
    kdc = server.storage.kdc
    ladle.environment |= {"KRB5_CONFIG": kdc.settings, "KRB5CCNAME": ladle.folder / "ticket"}
    url = f"{url_of(server, request.param)};principal=hive/_HOST@{kerberos.REALM}"
    return beeline_on(url), kdc


def test_kerberos_from_the_ticket_cache(ladle, secure, beeline_on):
    beeline, kdc = secure
    assert "there is no Kerberos ticket" in beeline.fails()

    kdc.kinit(ladle.folder / "ticket")
    assert beeline("select logged_in_user(), space(100000)") == ["etl\t" + " " * 100_000]
    unknown = beeline_on(beeline.url.replace("hive/", "other/"))
    assert "Kerberos knows no service other/localhost@" in unknown.fails()
    assert "refused the login" in beeline_on(beeline.url.split(";principal")[0]).fails()


def test_kerberos_from_a_keytab(ladle, secure):
    beeline, kdc = secure
    who = "select logged_in_user()"
    assert beeline(who, env={"KRB5_CLIENT_KTNAME": kdc.keytab("hdfs")}) == ["hdfs"]

    settings = ladle.home / "settings.toml"
    settings.write_text(f'[kerberos]\nkeytab = "{kdc.keytab("etl")}"\n')
    assert beeline(who) == ["etl"]
    settings.write_text(settings.read_text() + 'principal = "ann"')
    assert "cannot log in to Kerberos as ann with the keytab" in beeline.fails()


def test_an_expired_ticket_says_so(ladle, secure):
    beeline, kdc = secure
    kdc.kinit(ladle.folder / "ticket", lifetime="2s")

    wait_until(lambda: ladle.run(*beeline.command("set a")).returncode != 0)
    wait_until(lambda: "the Kerberos ticket has expired; run kinit" in beeline.fails())


def test_takes_the_protection_on_offer_unless_it_is_too_weak(ladle, beeline_on):
    server = cluster.service(hive.secure_hive)
    ladle.environment |= server.storage.kdc.kinit(ladle.folder / "ticket")
    query = "select logged_in_user(), space(100000)"

    for offered, stronger in [("auth", "auth-int"), ("auth-int", "auth-conf")]:
        url = f"jdbc:hive2://localhost:{server.ports[offered]}/;principal=hive/localhost"
        assert beeline_on(url)(query) == ["etl\t" + " " * 100_000]
        assert "less protection" in beeline_on(f"{url};saslQop={stronger}").fails()
    bare = beeline_on(f"jdbc:hive2://localhost:{server.ports['nosasl']}/;auth=noSasl")
    assert bare("select logged_in_user()", "-n", "ann") == ["ann"]
