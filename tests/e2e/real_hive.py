"""Ladle and real Hive at work in one scratch database of a real metastore."""

import uuid

import cluster

from devtools.cluster import kerberos

TRANSACTIONS = (
    "set hive.support.concurrency=true; "
    "set hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager; "
)


def join_cluster(ladle, server):
    """Gives `ladle` the configuration of an edge node, and with Kerberos a ticket."""
    for site in ("core-site.xml", "hdfs-site.xml"):
        cluster.configure(ladle, cluster.read_site(server.storage.conf / site), site)
    ladle.environment["HIVE_CONF_DIR"] = str(server.conf)
    if server.storage.kdc:
        ladle.environment |= server.storage.kdc.kinit(ladle.folder / "ticket")


def server_url(server, database="default"):
    url = f"jdbc:hive2://localhost:{server.ports['binary']}/{database}"
    return f"{url};principal=hive/localhost@{kerberos.REALM}" if server.storage.kdc else url


def ask_hive(ladle, server, statements, database="default"):
    """The lines that real Hive prints."""
    layout = ["--silent=true", "--showHeader=false", "--outputformat=tsv2", "--allow", "delimiters"]
    login = ["-u", server_url(server, database), "-n", "hive"]
    return ladle("beeline", *login, *layout, "-e", statements).stdout.splitlines()


class SharedDatabase:
    """Call it to run statements in Ladle. Without Kerberos both work as the user hive."""

    def __init__(self, ladle, server):
        self.ladle, self.server = ladle, server
        self.name = f"scratch_{uuid.uuid4().hex[:12]}"
        self.path = f"/user/hive/warehouse/{self.name}.db"
        self.log = ""
        join_cluster(ladle, server)
        if not server.storage.kdc:
            ladle.environment["HADOOP_USER_NAME"] = "hive"
        ladle("hive", "-e", f"create database {self.name}")

    def command(self, statements, *flags):
        return ["hive", "-S", "--database", self.name, *flags, "-e", statements]

    def __call__(self, statements, *flags, **options):
        result = self.ladle(*self.command(statements, *flags), **options)
        self.log = result.stderr
        return result.stdout.splitlines()

    def fails(self, statements, *flags, code=1, **options):
        """The message of statements that must fail, and leave every file as it was."""
        before = self.files()
        message = self.ladle.fails(*self.command(statements, *flags), code=code, **options)
        assert self.files() == before
        return message

    def real(self, statements):
        return ask_hive(self.ladle, self.server, statements, self.name)

    def described(self, what):
        """The names and values in real Hive's DESCRIBE FORMATTED."""
        rows = [line.split("\t") for line in self.real(f"describe formatted {what}")]
        cells = [[cell.strip() for cell in row if cell.strip()] for row in rows]
        return {row[0]: row[1] for row in cells if len(row) > 1}

    def put(self, name, content):
        (self.ladle.folder / "upload").write_text(content)
        self.ladle("fs", "-mkdir", "-p", f"{self.path}/{name}".rsplit("/", 1)[0])
        self.ladle("fs", "-put", self.ladle.folder / "upload", f"{self.path}/{name}")

    def files(self):
        lines = self.ladle("fs", "-ls", "-R", self.path).stdout.splitlines()
        return [line.split(self.path + "/")[1] for line in lines if line.startswith("-")]

    def set_server(self):
        with (self.ladle.home / "settings.toml").open("a") as settings:
            settings.write(f'[hive-servers]\ndefault = "{server_url(self.server)}"\n')

    def drop(self):
        statements = f"{TRANSACTIONS}drop database if exists {self.name} cascade"
        ask_hive(self.ladle, self.server, statements)
