"""A scratch folder on each kind of file system, reached through a client that is not Ladle."""

import json
import shutil
import urllib.error
import urllib.parse
import urllib.request
import uuid
from xml.etree import ElementTree

import databases
import pyarrow.fs

from devtools.cluster import hdfs, httpfs, minio
from devtools.jvm import write_site

LOCAL_KINDS = ["ladle", "file"]
REMOTE_KINDS = ["hdfs", "webhdfs", "s3a"]


def service(start):
    """Such as service(hdfs.hdfs)."""
    databases.require("cluster")
    return start()


def read_site(file):
    properties = ElementTree.parse(file).getroot() if file.exists() else []
    return {entry.findtext("name"): entry.findtext("value") for entry in properties}


def configure(ladle, settings, site="core-site.xml"):
    """Adds to the files in the HADOOP_CONF_DIR of `ladle`."""
    conf = ladle.folder / "hadoop-conf"
    ladle.environment["HADOOP_CONF_DIR"] = str(conf)
    write_site(conf / site, read_site(conf / site) | settings)


class Folder:
    """`url` is what to give Ladle. The names that the methods take are relative to it."""

    url: str

    def __truediv__(self, name):
        return f"{self.url}/{name}"

    def write(self, name, content):
        self.write_bytes(name, content.encode() if isinstance(content, str) else content)

    def text(self, directory):
        """What the data files of a directory hold, in name order."""
        names = [name for name in self.files(directory) if name[0] not in "._"]
        return b"".join(self.read(f"{directory}/{name}") for name in names).decode()


class LocalFolder(Folder):
    def __init__(self, url, path):
        self.url, self.path = url, path
        path.mkdir(parents=True)

    def write_bytes(self, name, content):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content)

    def read(self, name):
        return (self.path / name).read_bytes()

    def files(self, directory=""):
        """The relative paths of all files at any depth, hidden ones too, in order."""
        top = self.path / directory
        return sorted(str(file.relative_to(top)) for file in top.rglob("*") if file.is_file())

    def remove(self):
        shutil.rmtree(self.path, ignore_errors=True)


class HdfsFolder(Folder):
    def __init__(self, server, address, path):
        self.server, self.url, self.path = server, address + path, path
        self.call("PUT", "", "MKDIRS", permission=777)

    def call(self, method, name, operation, body=None, user="etl", **parameters):
        """One call of WebHDFS, on the active NameNode."""
        nodes = self.server.name_nodes
        node = next(
            node
            for index, node in enumerate(nodes)
            if len(nodes) == 1 or self.server.state(index).get("tag.HAState") == "active"
        )
        query = urllib.parse.urlencode({"op": operation, "user.name": user, **parameters})
        path = urllib.parse.quote(f"{self.path}/{name}")
        url = f"http://localhost:{node.ports[1]}/webhdfs/v1{path}?{query}"
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            return opener.open(urllib.request.Request(url, method=method)).read()
        except urllib.error.HTTPError as answer:
            if answer.code != 307:
                raise
            location = answer.headers["Location"]
        return opener.open(urllib.request.Request(location, body, method=method)).read()

    def write_bytes(self, name, content):
        self.call("PUT", name, "CREATE", content, overwrite="true")

    def read(self, name):
        return self.call("GET", name, "OPEN")

    def status(self, name):
        return json.loads(self.call("GET", name, "GETFILESTATUS"))["FileStatus"]

    def files(self, directory=""):
        try:
            listing = json.loads(self.call("GET", directory, "LISTSTATUS"))
        except urllib.error.HTTPError as answer:
            if answer.code != 404:
                raise
            return []
        found = []
        for entry in listing["FileStatuses"]["FileStatus"]:
            name = entry["pathSuffix"]
            if entry["type"] == "FILE":
                found.append(name)
            else:
                found += [
                    f"{name}/{inner}" for inner in self.files(f"{directory}/{name}".strip("/"))
                ]
        return sorted(found)

    def remove(self):
        self.call("DELETE", "", "DELETE", user="hdfs", recursive="true")


class S3Folder(Folder):
    def __init__(self, server, name):
        self.server, self.path = server, f"{minio.BUCKET}/{name}"
        self.url = f"s3a://{self.path}"
        self.client = pyarrow.fs.S3FileSystem(
            access_key=minio.ACCESS_KEY,
            secret_key=minio.SECRET_KEY,
            endpoint_override=server.endpoint,
            region="us-east-1",
        )
        self.client.create_dir(self.path)

    def write_bytes(self, name, content):
        with self.client.open_output_stream(f"{self.path}/{name}", compression=None) as output:
            output.write(content)

    def read(self, name):
        return self.client.open_input_file(f"{self.path}/{name}").read()

    def files(self, directory=""):
        top = f"{self.path}/{directory}".rstrip("/")
        selector = pyarrow.fs.FileSelector(top, allow_not_found=True, recursive=True)
        found = self.client.get_file_info(selector)
        return sorted(entry.path[len(top) + 1 :] for entry in found if entry.is_file)

    def remove(self):
        self.client.delete_dir_contents(self.path, missing_dir_ok=True)


def scratch_folder(kind, ladle):
    """HDFS becomes the default file system; S3 does not. The kind hdfs_pair is the HA cluster."""
    name = f"scratch-{uuid.uuid4().hex[:12]}"
    if kind == "ladle":
        return LocalFolder(f"ladle:/{name}", ladle.path(f"/{name}"))
    if kind == "file":
        return LocalFolder(f"file:{ladle.folder / name}", ladle.folder / name)
    if kind == "s3a":
        server = service(minio.minio)
        configure(ladle, server.settings)
        return S3Folder(server, name)
    server = service(hdfs.hdfs_pair if kind == "hdfs_pair" else hdfs.hdfs)
    for site in ("core-site.xml", "hdfs-site.xml"):
        configure(ladle, read_site(server.conf / site), site)
    if kind == "httpfs":
        return HdfsFolder(server, httpfs.httpfs(), f"/tmp/{name}")
    return HdfsFolder(server, server.web_url if kind == "webhdfs" else server.url, f"/tmp/{name}")
