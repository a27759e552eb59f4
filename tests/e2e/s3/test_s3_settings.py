"""Finding the server and the credentials, and what the fs.s3a keys ask of it."""

import base64
import json
import os
import shutil
from pathlib import Path

import cluster
import databases
import pytest
from hdfs_faults import DATA, one_line
from http_relay import Answer, HttpRelay

from devtools.cluster import minio
from devtools.cluster.daemons import servers_folder

KEYS = {"AWS_ACCESS_KEY_ID": minio.ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": minio.SECRET_KEY}
NO_KEYS = {"fs.s3a.access.key": "", "fs.s3a.secret.key": ""}
CUSTOMER_KEY = base64.b64encode(bytes(range(32))).decode()
TWO_PARTS = DATA[:6_000_000]


@pytest.fixture
def folder(folder_on):
    scratch = folder_on("s3a")
    scratch.write("file", "text")
    return scratch


@pytest.fixture(scope="module")
def secure_minio(tmp_path_factory):
    """With TLS, a key of its own, and a region other than the SDK's default."""
    databases.require("cluster")
    home = tmp_path_factory.mktemp("minio")
    server = minio.start_minio(
        home, MINIO_SITE_REGION="eu-north-1", MINIO_KMS_SECRET_KEY=f"ladle-key:{CUSTOMER_KEY}"
    )
    server.daemon.kill()
    for ours, theirs in [("server.pem", "public.crt"), ("server.key", "private.key")]:
        shutil.copy(servers_folder() / ours, home / ".minio" / "certs" / theirs)
    server.daemon.start()
    yield server
    server.daemon.kill()


@pytest.fixture
def secure(ladle, secure_minio):
    endpoint = f"localhost:{secure_minio.daemon.ports[0]}"
    cluster.configure(ladle, secure_minio.settings | {"fs.s3a.endpoint": endpoint})
    ladle.environment["SSL_CERT_FILE"] = os.environ["LADLE_TEST_CA"]
    return f"s3a://{minio.BUCKET}/{ladle.folder.name}"


@pytest.mark.parametrize("scheme", ["s3", "s3n", "s3a"])
def test_the_usual_variables_are_enough(ladle, folder, scheme):
    del ladle.environment["HADOOP_CONF_DIR"]
    endpoint = folder.server.endpoint.replace("127.0.0.1", "localhost")
    url = f"{scheme}://{folder.path}/file"
    assert ladle("fs", "-cat", url, env=KEYS | {"AWS_ENDPOINT_URL": endpoint}).stdout == "text"


def test_a_profile_gives_the_keys(ladle, folder):
    cluster.configure(ladle, NO_KEYS)
    assert "there are no credentials for S3; set" in one_line(ladle.fails("fs", "-ls", folder.url))
    (ladle.folder / ".aws").mkdir()
    lines = "".join(f"{name.lower()} = {value}\n" for name, value in KEYS.items())
    (ladle.folder / ".aws" / "credentials").write_text(f"[etl]\n{lines}")
    assert ladle("fs", "-cat", folder / "file", env={"AWS_PROFILE": "etl"}).stdout == "text"


def test_a_container_gives_its_role(ladle, folder):
    provider = "org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider"
    cluster.configure(
        ladle, {"fs.s3a.secret.key": "unused", "fs.s3a.aws.credentials.provider": provider}
    )
    role = {"AccessKeyId": minio.ACCESS_KEY, "SecretAccessKey": minio.SECRET_KEY, "Token": ""}
    body = json.dumps(role | {"Expiration": "2099-01-01T00:00:00Z"}).encode()
    with HttpRelay(None) as agent:
        agent.answer = lambda _: Answer(200, {}, body)
        env = {"AWS_CONTAINER_CREDENTIALS_FULL_URI": f"http://{agent.address}/role"}
        assert ladle("fs", "-cat", folder / "file", env=env).stdout == "text"


def test_the_anonymous_provider_sends_no_keys(ladle, folder):
    provider = "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider"
    cluster.configure(ladle, {f"fs.s3a.bucket.{minio.BUCKET}.aws.credentials.provider": provider})
    assert "access is denied" in one_line(ladle.fails("fs", "-cat", folder / "file", env=KEYS))


def test_requests_go_through_the_proxy_and_carry_what_is_asked(ladle, folder):
    with HttpRelay(folder.server.daemon.ports[0]) as proxy:
        settings = {
            "proxy.host": "127.0.0.1",
            "proxy.port": proxy.server_port,
            "proxy.username": "ann",
            "proxy.password": "p@ss:word",
            "acl.default": "BucketOwnerFullControl",
            "create.storage.class": "reduced_redundancy",
            "requester.pays.enabled": "true",
        }
        cluster.configure(ladle, {f"fs.s3a.{key}": value for key, value in settings.items()})
        ladle("fs", "-put", "-", folder / "new", stdin="more")
    assert folder.read("new") == b"more"
    login = "Basic " + base64.b64encode(b"ann:p@ss:word").decode()
    assert {headers["Proxy-Authorization"] for _, headers in proxy.requests} == {login}
    assert {headers["x-amz-request-payer"] for _, headers in proxy.requests} == {"requester"}
    asked = {(put["x-amz-acl"], put["x-amz-storage-class"]) for put in proxy.headers_of("PUT ")}
    assert ("bucket-owner-full-control", "REDUCED_REDUNDANCY") in asked


@pytest.mark.parametrize(("checksum", "is_hashed"), [("", False), ("NONE", True)])
def test_a_body_is_hashed_only_without_a_checksum(ladle, folder, checksum, is_hashed):
    (ladle.folder / "data").write_bytes(TWO_PARTS)
    with HttpRelay(folder.server.daemon.ports[0]) as relay:
        endpoint = f"http://{relay.address}"
        cluster.configure(
            ladle, {"fs.s3a.endpoint": endpoint, "fs.s3a.create.checksum.algorithm": checksum}
        )
        ladle("fs", "-put", "data", folder / "data")
    assert folder.read("data") == TWO_PARTS
    parts = relay.headers_of("partNumber=")
    assert ["UNSIGNED" not in part["x-amz-content-sha256"] for part in parts] == [is_hashed] * 2


def test_the_region_is_found_unless_one_is_chosen(ladle, secure):
    ladle("fs", "-mkdir", secure)
    cluster.configure(ladle, {"fs.s3a.endpoint.region": "us-west-2"})
    assert "another region; check" in one_line(ladle.fails("fs", "-ls", secure))


def test_an_untrusted_certificate_is_refused(ladle, secure):
    line = one_line(ladle.fails("fs", "-ls", secure, env={"SSL_CERT_FILE": ""}))
    assert "certificate of localhost:" in line
    assert "SSL_CERT_FILE" in line


@pytest.mark.parametrize(
    ("method", "key"), [("AES256", ""), ("SSE-KMS", "ladle-key"), ("SSE-C", CUSTOMER_KEY)]
)
def test_the_server_encrypts_what_is_written_and_moved(ladle, secure, secure_minio, method, key):
    settings = {"encryption.algorithm": method, "encryption.key": key, "multipart.threshold": "5m"}
    cluster.configure(ladle, {f"fs.s3a.{name}": value for name, value in settings.items()})
    contents = {"large": TWO_PARTS, "small": TWO_PARTS[:1000]}
    (ladle.folder / "d").mkdir()
    for name, content in contents.items():
        (ladle.folder / "d" / name).write_bytes(content)
    ladle("fs", "-mkdir", secure)
    ladle("fs", "-put", "d", f"{secure}/d")
    ladle("fs", "-mv", f"{secure}/d", f"{secure}/moved")
    ladle("fs", "-get", f"{secure}/moved", "back")
    assert {name: (ladle.folder / "back" / name).read_bytes() for name in contents} == contents
    stored = Path(secure_minio.daemon.folder, "data", secure.removeprefix("s3a://"))
    on_disk = [file.read_bytes() for file in stored.rglob("*") if file.is_file()]
    assert on_disk
    assert not any(TWO_PARTS[:100] in content for content in on_disk)


def test_markers_above_a_file_are_deleted_on_request(ladle, folder):
    cluster.configure(ladle, {"fs.s3a.directory.marker.retention": "delete"})
    ladle("fs", "-mkdir", folder / "d")
    ladle("fs", "-put", "-", folder / "d/file", stdin="text")
    with HttpRelay(folder.server.daemon.ports[0]) as relay:
        ladle("fs", f"-Dfs.s3a.endpoint=http://{relay.address}", "-rm", folder / "d/file")
    assert relay.headers_of(f"PUT /{folder.path}/d/"), "its marker was still there"
    ladle("fs", "-test", "-d", folder / "d")
