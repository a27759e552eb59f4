"""Who is let in: the owner by the connection, and anyone else by a token."""

import os
import socket
import ssl
import subprocess

import pytest
from sqoop2_rest import HDFS, Rest

NOBODY = 65534
PRIVATE = ["/health", "/metrics", "/sqoop/version", "/sqoop/v1/link/all", "/api/runs", "/nothing"]


def socket_of(user):
    """A socket belongs to the user who makes it."""
    if os.geteuid() != 0:
        pytest.skip("only root can act as another user")
    os.seteuid(user)
    try:
        return socket.socket()
    finally:
        os.seteuid(0)


def status_for_another_user(server, path, **headers):
    connection = server.connect()
    with socket_of(NOBODY) as connection.sock:
        connection.sock.connect(("127.0.0.1", server.port))
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def test_another_local_user_needs_a_token(ladle, server):
    assert {status_for_another_user(server, path) for path in PRIVATE} == {401}
    assert status_for_another_user(server, "/sqoop/version?user.name=root") == 401
    token = server.token("ann")
    assert status_for_another_user(server, "/health", Authorization=f"Bearer {token}") == 200
    assert status_for_another_user(server, f"/{token}/sqoop/version") == 200
    assert status_for_another_user(server, f"/{token[:-1]}/sqoop/version") == 401

    assert ladle("server", "token", "list").stdout.splitlines()[1].startswith("ann\t20")
    assert "already a token" in ladle.fails("server", "token", "create", "ann")
    for file in [server.log, *ladle.home.glob("ladle.db*")]:
        assert token[:-1].encode() not in file.read_bytes()
    ladle("server", "token", "revoke", "ann")
    assert status_for_another_user(server, "/health", Authorization=f"Bearer {token}") == 401


def test_a_user_who_hangs_up_at_once_is_not_taken_for_root(server):
    """The kernel says that a closed socket is root's."""
    rest = Rest(server)
    rest.create(rest.link_body("kept", HDFS))
    for _ in range(20):
        with socket_of(NOBODY) as client:
            client.connect(("127.0.0.1", server.port))
            client.sendall(b"DELETE /sqoop/v1/link/kept HTTP/1.1\r\nHost: localhost\r\n\r\n")
    server.stop()
    assert '"/sqoop/v1/link/kept" 200' not in server.log.read_text()


def test_who_saved_a_link_is_never_the_callers_claim(server):
    guest = Rest(server, server.token("ann"))
    guest("POST", "/sqoop/v1/link?user.name=root", guest.link_body("l", HDFS))
    link = guest("GET", "/sqoop/v1/link/l")["links"][0]
    assert link["creation-user"] == link["update-user"] == "token:ann"


def test_pages_of_other_sites_and_proxies_are_refused(server):
    own = f"127.0.0.1:{server.port}"
    for headers, status in [
        ({"Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": f"localhost:{server.port}"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": f"localhost.localdomain:{server.port}"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"X-Forwarded-For": "127.0.0.2"}, 401),
        ({"Authorization": "Basic cm9vdDo="}, 401),
    ]:
        for path in ("/health", "/sqoop/version"):
            reply = server.call("GET", path, headers=headers)
            assert reply.status == status, headers
            assert reply.headers["X-Content-Type-Options"] == "nosniff"
            assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]
            assert "Access-Control-Allow-Origin" not in reply.headers


def test_a_job_cannot_call_the_server_as_its_owner(server):
    guest = Rest(server, server.token())
    guest.create(guest.link_body("self", HDFS, uri=f"webhdfs://127.0.0.1:{server.port}"))
    guest.create(guest.link_body("own", HDFS))
    ends = ("self", {"inputDirectory": "/in"}), ("own", {"outputDirectory": "/out"})
    guest.create(guest.job_body("j", *ends))
    guest.run_fails("j")
    calls = [line for line in server.log.read_text().splitlines() if "/webhdfs/" in line]
    assert calls
    assert all(line.endswith(" 401") for line in calls)


def test_what_follows_another_protocol_is_not_the_owners_request(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(b"\0\0\0\x30user\0\r\n")
        assert client.recv(4096).startswith(b"HTTP/1.1 400")
        client.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert not client.recv(4096).startswith(b"HTTP/1.1 200")


def test_tls(ladle, server_with):
    key, certificate = ladle.folder / "key.pem", ladle.folder / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    mistaken = ["--tls-certificate", certificate, "--tls-key", certificate]
    assert "not the certificate's key" in ladle.fails("server", "run", "--port=0", *mistaken)

    server = server_with("--tls-certificate", certificate, "--tls-key", key)
    assert server.url.startswith("https://")
    with pytest.raises(ConnectionError):
        server.call("GET", "/health")
    server.tls = ssl.create_default_context(cafile=certificate)
    assert server("GET", "/health")["status"] == "ok"
    assert server("GET", "/health", token=server.token())["status"] == "ok"
    rest = Rest(server)
    assert "its own files" in rest.create(rest.jdbc_body("key", f"jdbc:sqlite:{key}"))
