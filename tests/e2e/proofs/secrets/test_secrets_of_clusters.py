"""Keys of S3, logins inside other URLs, and the properties of Hadoop and Hive."""

import cluster
import pytest
from proofs.secrets.planted import CLOSED, HEAD, PLAIN, TAIL

from devtools.cluster import hive, minio

KEY = f"{HEAD}/+{TAIL}"
HASTY = {
    "fs.s3a.retry.limit": "0",
    "ipc.client.connect.max.retries": "0",
    "dfs.client.failover.max.attempts": "0",
}


@pytest.fixture
def table(sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1)")
    return [*sqlite.flags(), "--table", "t"]


@pytest.fixture
def bucket(ladle, folder_on):
    folder = folder_on("s3a")
    cluster.configure(ladle, HASTY)
    return folder


def each_command(watch, table, sqlite, url, *settings):
    """Each setting is NAME=VALUE."""
    defined = [f"-D{setting}" for setting in settings]
    script = "".join(f"set {setting};" for setting in settings)
    create = f"create external table if not exists e (id int) location '{url}'; select * from e"
    return [
        ["import", *defined, *table, "--delete-target-dir", "--target-dir", url],
        ["import", *defined, *table, f"--warehouse-dir={url}", "--dry-run"],
        ["export", *defined, *table, "--update-key", "id", "--export-dir", url],
        ["copy", sqlite.side, f"{url}.csv", "--table", "t", *defined],
        ["fs", *defined, "-ls", url],
        ["hive", "-e", f"{script}{create}; describe formatted e; set"],
        ["hive", *(w for s in settings for w in ("--hiveconf", s)), "-e", f"{create}; set -v"],
    ]


@pytest.mark.parametrize(
    "name", ["secret.key", "session.token", "bucket.other.secret.key", "encryption.key"]
)
def test_a_wrong_key_of_s3_shows_nowhere(watch, table, sqlite, bucket, name):
    commands = each_command(watch, table, sqlite, bucket / "t", f"fs.s3a.{name}={KEY}")
    for command in commands:
        watch(*command)
        watch.look_at_ps(*command)
    watch("job", "--create", "j", "--", *commands[0], succeeds=True)
    watch("job", "--exec", "j")
    watch("job", "--show", "j")


def test_the_right_key_of_s3_shows_nowhere(watch, table, sqlite, bucket):
    for site in (watch.ladle.folder / "hadoop-conf").iterdir():
        site.write_text(site.read_text().replace(minio.SECRET_KEY, ""))
    setting = f"fs.s3a.secret.key={minio.SECRET_KEY}"
    commands = each_command(watch, table, sqlite, bucket / "t", setting)
    for command in commands[:1] + commands[3:]:
        watch(*command, succeeds=True)
    for file in bucket.files():
        watch.note(file, bucket.read(file))
    assert watch.leaks([minio.SECRET_KEY]) == []


@pytest.mark.parametrize("password", [PLAIN, KEY])
@pytest.mark.parametrize("scheme", ["s3a", "hdfs", "webhdfs", "ftp"])
def test_a_login_inside_a_path_shows_nowhere(watch, table, sqlite, bucket, scheme, password):
    url = f"{scheme}://localhost:{password}@{minio.BUCKET if scheme == 's3a' else CLOSED}/t"
    commands = each_command(watch, table, sqlite, url)
    for command in [*commands[:-1], ["fs", "-fs", url, "-ls", "/"]]:
        watch(*command, succeeds=False)
        watch.look_at_ps(*command)
    watch("job", "--create", "j", "--", *commands[0])
    watch("job", "--show", "j")


@pytest.mark.parametrize(
    "setting",
    [
        f"javax.jdo.option.ConnectionPassword={PLAIN}",
        f"javax.jdo.option.ConnectionURL=jdbc:mysql://{CLOSED}/hive?user=u&password={PLAIN}",
        f"hive.server2.keystore.pasword={PLAIN}",
        f"fs.azure.account.key.a={PLAIN}",
        f"mapreduce.map.java.opts=-Xmx1g -Djavax.net.ssl.trustStorePassword={PLAIN}",
    ],
)
def test_a_property_shows_nowhere(watch, table, sqlite, setting):
    commands = each_command(watch, table, sqlite, "ladle:/t", setting)
    for command in (commands[0], *commands[-2:]):
        watch(*command)
        watch.look_at_ps(*command)
    watch("job", "--create", "j", "--", *commands[0], succeeds=True)
    watch("job", "--show", "j")


@pytest.mark.parametrize("is_up", [True, False])
def test_hiveserver2s_password_shows_nowhere(watch, table, is_up):
    server = cluster.service(hive.hive)
    url = f"jdbc:hive2://{f'localhost:{server.ports["binary"]}' if is_up else CLOSED}/default"
    for login in (
        ["-u", url, "-n", "hive", "-p", PLAIN],
        ["-u", url, "-n", "hive", "-w", watch.file(PLAIN)],
        ["-u", f"{url};user=hive;password={PLAIN}"],
        ["-u", f"{url};user=hive;pasword={PLAIN}"],
        ["-u", f"{url};user=hive;http.header.Authorization={PLAIN}"],
        ["-u", f"{url}?fs.s3a.secret.key={PLAIN}"],
        ["-e", f"!connect {url} hive {PLAIN}"],
    ):
        command = ["beeline", "--verbose=true", *login, "-e", "use no_such_database"]
        watch(*command, succeeds=False)
        watch.look_at_ps(*command)
    through = ["--hive-import", "--hive-database", "no_such_database", "--hs2-url"]
    watch("import", *table, *through, f"{url};password={PLAIN}", succeeds=False)


def test_other_addresses_show_none(watch, sqlite, table):
    for url in (
        f"hbase://localhost:{PLAIN}@{CLOSED}/t",
        f"hbase://{CLOSED}/t?password={PLAIN}",
        f"hive://localhost:{PLAIN}@{CLOSED}/default",
    ):
        watch("copy", sqlite.side, url, "--table", "t", succeeds=False)
        watch("hbase", "--connect", url, "list", succeeds=False)
    for url in (f"http://localhost:{PLAIN}@{CLOSED}/", f"http://{CLOSED}/?api_key={PLAIN}"):
        crawl = ["crawl", url, "-", "--each", "//p", "--field", "a=.", "--retries", 0]
        watch(*crawl, succeeds=False)
        watch(*crawl, "--ignore-robots", succeeds=False)
        watch.look_at_ps(*crawl)
    proxy = {"http_proxy": f"http://localhost:{PLAIN}@{CLOSED}"}
    watch(crawl[0], f"http://{CLOSED}/", *crawl[2:], env=proxy, succeeds=False)
    metastore = f"jdbc:hsqldb:hsql://{CLOSED}/sqoop;password={PLAIN}"
    watch("job", "--list", "--meta-connect", metastore, "--meta-password", PLAIN, succeeds=False)


@pytest.mark.parametrize(
    "text",
    [
        f'[hive-servers]\ndefault = "jdbc:hive2://{CLOSED}/;password={PLAIN}"',
        f'[hive-servers]\ndefault = "jdbc:hive://{CLOSED}/;password={PLAIN}"',
        f"[hive-servers]\ndefault = jdbc:hive2://{CLOSED}/;password={PLAIN}",
        f'[hive-servers]\n"jdbc:hive2://{CLOSED}/;password={PLAIN}" = 1',
        f'[file-systems]\n"hdfs://localhost" = "s3a://localhost:{PLAIN}@a/"',
        f'[kerberos]\npassword = "{PLAIN}"',
    ],
)
def test_the_settings_show_none(watch, text):
    home = watch.given / "home"
    home.mkdir()
    (home / "settings.toml").write_text(text)
    for command in (["beeline", "-e", "select 1"], ["fs", "-ls", "hdfs://localhost/"]):
        if command[0] == "beeline" or "file-systems" in text:
            watch(*command, env={"LADLE_HOME": str(home)}, succeeds=False)
