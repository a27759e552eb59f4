import contextlib
import os
import select
import socket
import threading
from pathlib import Path

import pytest

CIPHER = ["-e", "SHOW SESSION STATUS LIKE 'Ssl_version'"]


def by_name(database, parameters):
    flags = database.flags(parameters)
    return [flags[0], flags[1].replace("127.0.0.1", "localhost"), *flags[2:]]


def on_port(database, port, parameters=""):
    flags = database.flags(parameters)
    return [flags[0], flags[1].replace(f":{database.port}/", f":{port}/"), *flags[2:]]


@pytest.fixture
def with_tls(database_on):
    mysql = database_on("mysql")
    mysql.needs("a build with OpenSSL", mysql=(5, 7, 28))
    return mysql


def test_tls_is_used_unless_it_is_turned_off(ladle, with_tls):
    mysql = with_tls
    assert "TLSv1.3" in ladle("eval", *mysql.flags(), *CIPHER).stdout
    assert "TLSv1.2" in ladle("eval", *mysql.flags("enabledTLSProtocols=TLSv1.2"), *CIPHER).stdout
    assert "TLSv1.3" in ladle("eval", *mysql.flags("sslMode=REQUIRED"), *CIPHER).stdout
    assert "TLS" not in ladle("eval", *mysql.flags("useSSL=false"), *CIPHER).stdout


@pytest.mark.parametrize("asked", ["requireSSL=true", "sslMode=REQUIRED", "sslMode=VERIFY_CA"])
def test_required_tls_never_falls_back(ladle, database_on, asked):
    mariadb = database_on("mariadb")
    assert "does not offer" in ladle.fails("list-tables", *mariadb.flags(asked))


def test_a_certificate_is_verified_even_on_loopback(ladle, with_tls, database_on):
    mysql, stranger = with_tls, database_on("mysql_stock")
    authority = f"trustCertificateKeyStoreUrl=file:{os.environ['LADLE_TEST_CA']}"
    ladle("list-tables", *mysql.flags(f"sslMode=VERIFY_CA&{authority}"))
    ladle("list-tables", *by_name(mysql, f"sslMode=VERIFY_IDENTITY&{authority}"))
    for flags in (
        mysql.flags("useSSL=true&verifyServerCertificate=true"),
        mysql.flags(f"sslMode=VERIFY_IDENTITY&{authority}"),
        stranger.flags(f"sslMode=VERIFY_CA&{authority}"),
    ):
        assert "certificate is not trusted" in ladle.fails("list-tables", *flags)


def test_a_client_certificate_is_shown(ladle, with_tls, user_of):
    mysql = with_tls
    # The server's own is from the authority that it trusts.
    folder = Path(os.environ["LADLE_TEST_CA"]).parent
    pem = (folder / "server.pem").read_text() + (folder / "server.key").read_text()
    (ladle.folder / "client.pem").write_text(pem)
    assert "Access denied" in ladle.fails(
        "list-tables", *user_of(mysql, "SELECT", clause="REQUIRE X509")
    )
    shown = "clientCertificateKeyStoreUrl=file:client.pem"
    ladle("list-tables", *user_of(mysql, "SELECT", clause="REQUIRE X509", parameters=shown))


@pytest.mark.parametrize("method", ["caching_sha2", "sha256"])
def test_the_servers_key_is_fetched_only_if_allowed(ladle, with_tls, database_on, user_of, method):
    mysql = with_tls

    def log_in(way):
        login = user_of(mysql, "SELECT", method=f"{method}_password", parameters=way)
        return ladle.run("list-tables", *login)

    assert log_in("").returncode == 0
    assert "allowPublicKeyRetrieval" in log_in("useSSL=false").stderr
    assert log_in("useSSL=false&allowPublicKeyRetrieval=true").returncode == 0

    for server, accepted in ((mysql, True), (database_on("mysql_stock"), False)):
        key = server.rows("SHOW STATUS LIKE 'Rsa_public_key'")[0][1]
        (ladle.folder / "key.pem").write_text(key)
        assert (log_in("useSSL=false&serverRSAPublicKeyFile=key.pem").returncode == 0) == accepted


def test_eval_sends_no_local_file(ladle, mysql):
    mysql.execute("CREATE TABLE t (s TEXT)")
    (ladle.folder / "private").write_text("a\n")
    statement = "LOAD DATA LOCAL INFILE 'private' INTO TABLE t"
    error = ladle.fails("eval", *mysql.flags("allowLoadLocalInfile=true"), "-e", statement)
    assert "use `export`" in error
    assert mysql.rows("SELECT * FROM t") == []


def test_the_parameters_of_everyday_urls_are_taken(ladle, mysql):
    mysql.execute("CREATE TABLE t (s TEXT) SELECT '中' AS s")
    parameters = (
        "useUnicode=true&characterEncoding=UTF-8&useSSL=false&allowPublicKeyRetrieval=true&"
        "serverTimezone=Asia/Shanghai&autoReconnect=true&failOverReadOnly=false&"
        "zeroDateTimeBehavior=convertToNull&tinyInt1isBit=false&useCursorFetch=true&"
        "defaultFetchSize=1000&dontTrackOpenResources=true&rewriteBatchedStatements=true&"
        "connectionCollation=utf8mb4_bin&jdbcCompliantTruncation=false"
    )
    ladle("import", *mysql.flags(parameters), "--table", "t", "-m", 1)
    assert ladle.text("t") == "中\n"


def test_a_wrong_login_says_what_to_check_and_no_secret(ladle, mysql):
    error = ladle.fails("list-tables", "--connect", f"{mysql.url}?user=ladle&password=hunter2")
    assert "check the user and the password" in error
    assert "hunter2" not in error
    error = ladle.fails("list-tables", "--connect", f"{mysql.url}x?user=ladle&password=ladle")
    assert "Unknown database" in error


def test_a_missing_database_is_created_if_asked(ladle, mysql):
    mysql.administer(f"DROP DATABASE {mysql.name}")
    ladle("eval", *mysql.flags("createDatabaseIfNotExist=true"), "-e", "CREATE TABLE t (a INT)")
    assert mysql.rows(f"SHOW TABLES FROM {mysql.name}") == [("t",)]


def test_the_next_host_is_tried_after_a_closed_port(ladle, mysql):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        error = ladle.fails("list-tables", *on_port(mysql, port))
        assert f"127.0.0.1:{port}" in error
        assert "check the host and the port" in error
        ladle("list-tables", *on_port(mysql, f"{port},127.0.0.1:{mysql.port}"))


def test_silence_is_not_waited_for_without_end(ladle, mysql):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        flags = on_port(mysql, silent.getsockname()[1], "connectTimeout=100")
        assert "connectTimeout" in ladle.fails("list-tables", *flags)
    flags = mysql.flags("socketTimeout=300")
    assert "socketTimeout" in ladle.fails("eval", *flags, "-e", "SELECT SLEEP(60)")


@contextlib.contextmanager
def relayed(database, *, request=None, reply=None):
    """Yields flags for one connection, whose packets may be changed on their way.

    `request` takes what the client sends and gives the answer that the server would not, or None.
    An empty answer closes the connection after the request is passed on. `reply` rewrites what
    the server sends.
    """

    def relay(listener):
        with (
            listener.accept()[0] as client,
            socket.create_connection(("127.0.0.1", database.port)) as server,
            contextlib.suppress(ConnectionError),
        ):
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(65536):
                if ready is server:
                    client.sendall(reply(data) if reply else data)
                elif answer := request(data):
                    client.sendall(answer)
                else:
                    server.sendall(data)
                    if answer is not None:
                        return

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        thread = threading.Thread(target=relay, args=[listener])
        thread.start()
        yield on_port(database, listener.getsockname()[1], "useSSL=false")
        thread.join()


def test_a_lost_commit_is_reported_as_unknown(ladle, mysql):
    mysql.execute("CREATE TABLE t (a INT)")
    ladle.write("in/part", "1\n")
    with relayed(mysql, request=lambda data: b"" if data[4:] == b"\x03COMMIT" else None) as flags:
        error = ladle.fails("export", *flags, "--table", "t", "--export-dir", "in")
    assert "the outcome is unknown" in error


def request_for(file):
    """The packet in which a server asks for a local file."""
    body = b"\xfb" + bytes(file)
    return len(body).to_bytes(3, "little") + b"\x01" + body


@pytest.fixture
def private(ladle):
    file = ladle.folder / "private"
    file.write_text("confidential\n")
    return file


@pytest.mark.parametrize("tool", [["import", "-m1"], ["export", "--export-dir", "in"]])
def test_a_file_that_the_server_asks_for_out_of_turn_is_not_sent(ladle, mysql, private, tool):
    mysql.execute("CREATE TABLE t (s TEXT)")
    ladle.write("in/part", "a\n")
    sent = []

    def ask(data):
        sent.append(data)
        if data[4:].startswith(b"\x03SHOW FULL COLUMNS"):
            return request_for(private)
        # Whatever comes now would be the file.
        return b"" if any(b"SHOW FULL COLUMNS" in earlier for earlier in sent) else None

    with relayed(mysql, request=ask) as flags:
        job = ladle.start(*tool, *flags, "--table", "t", env={"LADLE_RETRY_SECONDS": "0"})
    job.communicate(timeout=60)
    assert b"SHOW FULL COLUMNS" in b"".join(sent)
    assert b"confidential" not in b"".join(sent)


def test_a_load_sends_its_rows_whichever_file_is_asked_for(ladle, mysql, private):
    mysql.execute("CREATE TABLE t (s TEXT)")
    ladle.write("in/part", "a\n")
    asked = []

    def rename(data):
        if data[4:] != b"\xfbrows":
            return data
        asked.append(private)
        return request_for(private)

    with relayed(mysql, request=lambda _: None, reply=rename) as flags:
        ladle("export", *flags, "--table", "t", "--export-dir", "in")
    assert asked
    assert mysql.rows("SELECT * FROM t") == [("a",)]


def test_a_table_of_another_database_needs_only_its_own_right(ladle, mysql, user_of):
    mysql.execute("CREATE TABLE `a b``c` (`select` INT) SELECT 1 AS `select`")
    flags = user_of(mysql, "SELECT", on="`a b``c`")
    for url in (mysql.url, mysql.url.removesuffix(mysql.name)):
        table = ["--table", f"{mysql.name}.a b`c", "--target-dir", "t", "--delete-target-dir"]
        ladle("import", "--connect", url, *flags[2:], *table, "-m", 1)
        assert ladle.text("t") == "1\n"
