"""Where data is published, as clients see it that are not Ladle. Each can go back to a mark."""

import collections
import contextlib
import copy
import json
import posixpath
import shutil
import sqlite3

import cluster
import pyarrow.fs
from ladle_server import wait_for

STAGING = ".ladle-staging"


def without_tls(database, port=None):
    """A copy whose statements can be seen on their way, perhaps through another port."""
    plain = copy.copy(database)
    plain.url = database.url.replace(f":{database.port}/", f":{port or database.port}/")
    is_postgres = database.kind == "postgres"
    plain.url += "?sslmode=disable" if is_postgres else "?useSSL=false&allowPublicKeyRetrieval=true"
    return plain


class Place:
    def mark(self):
        pass

    def content(self):
        return None

    def litter(self):
        return []


class Home(Place):
    """Ladle's own."""

    def __init__(self, path):
        self.path, self.copy = path, path.with_name("marked-home")

    def mark(self):
        shutil.copytree(self.path, self.copy)

    def go_back(self):
        shutil.rmtree(self.path)
        shutil.copytree(self.copy, self.path)

    def ask(self, query):
        with contextlib.closing(sqlite3.connect(self.path / "ladle.db")) as store:
            return store.execute(query).fetchall()

    def litter(self):
        patterns = ["locks/run-*", "locks/history-*", "spill/*/*", "ladle-??????"]
        files = [file.name for pattern in patterns for file in self.path.glob(pattern)]
        return files + self.ask("SELECT 'intent', run_id FROM intents")

    def last_run(self):
        """Its id, and whether the history says that it changed nothing."""
        return self.ask("SELECT max(id), changed_nothing FROM runs")[0]


class Files(Place):
    """Text files in a Folder of cluster.py."""

    def __init__(self, folder):
        self.folder = folder

    def entries(self, directory=""):
        """Whether each path is that of a file."""
        folder = self.folder
        if isinstance(folder, cluster.LocalFolder):
            return {str(it.relative_to(folder.path)): it.is_file() for it in folder.path.rglob("*")}
        if isinstance(folder, cluster.S3Folder):
            selector = pyarrow.fs.FileSelector(folder.path, allow_not_found=True, recursive=True)
            found = folder.client.get_file_info(selector)
            return {entry.path[len(folder.path) + 1 :]: entry.is_file for entry in found}
        found = {}
        listing = json.loads(folder.call("GET", directory, "LISTSTATUS"))
        for entry in listing["FileStatuses"]["FileStatus"]:
            name = posixpath.join(directory, entry["pathSuffix"])
            found[name] = entry["type"] == "FILE"
            found |= {} if found[name] else self.entries(name)
        return found

    def files(self):
        names = [name for name, is_file in self.entries().items() if is_file]
        return {name: self.folder.read(name) for name in names if STAGING not in name}

    def mark(self):
        self.marked = self.files()

    def go_back(self):
        self.folder.remove()
        if isinstance(self.folder, cluster.HdfsFolder):
            self.folder.call("PUT", "", "MKDIRS", permission=777)
        elif isinstance(self.folder, cluster.LocalFolder):
            self.folder.path.mkdir()
        for name, content in self.marked.items():
            self.folder.write(name, content)

    def content(self):
        """The lines in each directory, as the names of its files may be drawn at random."""
        lines = collections.defaultdict(list)
        for name, content in self.files().items():
            directory, base = posixpath.split(name)
            lines[directory] += [base.encode()] if base == "_SUCCESS" else content.splitlines()
        return {directory: sorted(found) for directory, found in lines.items() if found}

    def litter(self):
        return [name for name in self.entries() if STAGING in name]


class Uploads(Place):
    """The unfinished ones of a MinIO that nobody else uses."""

    def __init__(self, folder):
        self.path = folder / "data/.minio.sys/multipart"

    def go_back(self):
        for upload in self.litter():
            shutil.rmtree(upload)

    def litter(self):
        return list(self.path.glob("*/*"))


class Tables(Place):
    """A scratch database, which the statements of `setup` fill."""

    def __init__(self, database, setup):
        self.database, self.setup = database, setup
        self.go_back()

    def names(self):
        query = {
            "sqlite": "SELECT name FROM sqlite_schema WHERE type = 'table'",
            "postgres": "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
        }.get(self.database.kind, "SHOW TABLES")
        return [name for (name,) in self.database.rows(query)]

    def await_quiet(self):
        """Until Ladle's sessions have ended, and with them their locks."""
        if self.database.kind == "sqlite":
            return
        query = "SELECT 1 FROM information_schema.processlist WHERE db = database()"
        if self.database.kind == "postgres":
            query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
        wait_for(lambda: len(self.database.rows(query)) == 1)

    def go_back(self):
        self.await_quiet()
        self.database.execute(*[f"DROP TABLE {name}" for name in self.names()], *self.setup)

    def content(self):
        self.await_quiet()
        names = [name for name in self.names() if not name.startswith("ladle_")]
        return {name: sorted(self.database.rows(f"SELECT * FROM {name}")) for name in names}

    def litter(self):
        return [name for name in self.names() if name.startswith("ladle_")]
