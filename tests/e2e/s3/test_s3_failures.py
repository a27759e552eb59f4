"""What goes wrong with S3, and how it is mended or told."""

import re
import signal
import socket

import cluster
import databases
import pytest
from hdfs_faults import DATA, MEGABYTE, Download, Upload, one_line
from http_relay import Answer, HttpRelay, be_busy, break_off, lose_answer

from devtools.cluster import minio
from devtools.processes import free_ports

IMPATIENT = {"fs.s3a.retry.limit": 1, "fs.s3a.retry.interval": "100ms"}


@pytest.fixture
def folder(folder_on):
    return folder_on("s3a")


@pytest.fixture
def relay(ladle, folder):
    with HttpRelay(folder.server.daemon.ports[0]) as server:
        cluster.configure(ladle, {"fs.s3a.endpoint": f"http://{server.address}"})
        yield server


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("access.key", "the access key is not known there; check fs.s3a.access.key"),
        ("secret.key", "the secret key is wrong; check fs.s3a.secret.key"),
        ("session.token", "the session token is not valid; renew"),
    ],
)
def test_wrong_credentials_are_named_and_not_shown(ladle, folder, key, words):
    cluster.configure(ladle, {f"fs.s3a.{key}": "hunter2"})
    line = one_line(ladle.fails("fs", "-cat", folder / "file"))
    assert f"{folder.server.endpoint.removeprefix('http://')}: {words}" in line
    assert "hunter2" not in line
    assert minio.SECRET_KEY not in line


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("command", [["-ls", "s3a://none/"], ["-rm", "-f", "s3a://none/file"]])
def test_a_missing_bucket_is_not_taken_for_an_empty_one(ladle, command):
    assert "there is no such bucket" in one_line(ladle.fails("fs", *command))


def test_a_web_page_is_not_taken_for_an_empty_bucket(ladle, relay):
    relay.answer = lambda _: Answer(200, {}, b"<html>Welcome</html>")
    assert "does not list objects as S3 does" in one_line(ladle.fails("fs", "-ls", "s3a://ladle/"))


def test_a_server_that_is_away_or_mute_is_given_up(ladle, folder):
    [port] = free_ports(1)
    settings = {"fs.s3a.endpoint": f"http://127.0.0.1:{port}", "fs.s3a.connection.timeout": 200}
    cluster.configure(ladle, IMPATIENT | settings)
    line = one_line(ladle.fails("fs", "-ls", folder.url))
    assert f"cannot connect to 127.0.0.1:{port} (Connection refused); check fs.s3a.endpoint" in line
    with socket.create_server(("127.0.0.1", port)):
        line = one_line(ladle.fails("fs", "-ls", folder.url))
    assert f"127.0.0.1:{port} did not answer for 0.2 s" in line


def test_ctrl_c_ends_the_wait_for_a_server(ladle, folder, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        endpoint = f"http://127.0.0.1:{mute.getsockname()[1]}"
        cluster.configure(ladle, {"fs.s3a.endpoint": endpoint, "fs.s3a.connection.timeout": "1h"})
        flags = ["--connect", sqlite.url, "--table", "t", "--target-dir", folder / "t"]
        process = ladle.start("import", *flags)
        with mute.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert "interrupted" in process.communicate(timeout=60)[1]


@pytest.mark.parametrize(
    ("request_text", "spoil"),
    [("HEAD", be_busy), ("?uploads", be_busy), ("partNumber=2", lose_answer), ("GET", break_off)],
)
def test_a_passing_failure_does_not_change_what_is_written(
    ladle, folder, relay, request_text, spoil
):
    data = DATA[: 11 * MEGABYTE]
    (ladle.folder / "data").write_bytes(data)
    relay.spoil_once(request_text, spoil)
    ladle("fs", "-put", "data", folder / "data")
    assert relay.has_spoilt()
    assert folder.files() == ["data"]
    assert folder.read("data") == data


XML = b'<?xml version="1.0" encoding="UTF-8"?>\n'
LATE_FAILURES = {
    "empty": b"",
    "only_spaces": XML + b"   ",
    "error": XML + b"  <Error><Code>InternalError</Code><Message>Again.</Message></Error>",
    "slow_down": XML + b"<Error><Code>SlowDown</Code><Message>Less.</Message></Error>",
}


@pytest.mark.parametrize("body", LATE_FAILURES)
@pytest.mark.parametrize(
    ("megabytes", "step"), [(1, r"PUT \S+/moved$"), (6, "partNumber=2"), (6, "POST .*uploadId=")]
)
def test_a_move_keeps_the_file_when_a_copy_fails_after_status_200(
    ladle, folder, relay, megabytes, step, body
):
    data, bodies = DATA[: megabytes * MEGABYTE], [LATE_FAILURES[body]]
    folder.write("data", data)
    cluster.configure(ladle, {"fs.s3a.multipart.threshold": 5 * MEGABYTE})

    def fail_late(request):
        is_due = bodies and re.search(step, request.line)
        return Answer(200, {}, bodies.pop()) if is_due else request.forward()

    relay.answer = fail_late
    ladle("fs", "-mv", folder / "data", folder / "moved")
    assert not bodies
    assert folder.files() == ["moved"]
    assert folder.read("moved") == data


def test_an_upload_whose_end_loses_its_answer_is_found_whole(ladle, folder, relay):
    (ladle.folder / "data").write_bytes(DATA[: 6 * MEGABYTE])
    relay.spoil_once("?uploadId=", lose_answer)
    ladle("fs", "-put", "data", folder / "data")
    assert sum(line.startswith("POST") and "uploadId=" in line for line, _ in relay.requests) == 2
    assert folder.read("data") == DATA[: 6 * MEGABYTE]


def test_an_older_object_does_not_pass_for_an_upload_that_is_gone(ladle, folder, relay):
    (ladle.folder / "old").write_bytes(DATA[: 6 * MEGABYTE])
    (ladle.folder / "new").write_bytes(DATA[: 6 * MEGABYTE][::-1])
    ladle("fs", "-put", "old", folder / "data")
    gone = Answer(404, {}, XML + b"<Error><Code>NoSuchUpload</Code></Error>")
    relay.spoil_once("?uploadId=", lambda _: gone)
    assert "aborted meanwhile" in ladle.fails("fs", "-put", "-f", "new", folder / "data")


def test_an_empty_page_does_not_end_a_listing(ladle, folder, relay):
    folder.write("d/file", "text")
    empty = b"<Name>ladle</Name><IsTruncated>true</IsTruncated>"
    empty += b"<NextContinuationToken>on</NextContinuationToken>"

    def start_empty(request):
        if "list-type=2" not in request.line:
            return request.forward()
        if "continuation-token=on" not in request.line:
            return Answer(200, {}, b"<ListBucketResult>%b</ListBucketResult>" % empty)
        key = f"{folder.path.partition('/')[2]}/d/file"
        last = f"<Name>ladle</Name><Contents><Key>{key}</Key><Size>4</Size></Contents>"
        return Answer(200, {}, f"<ListBucketResult>{last}</ListBucketResult>".encode())

    relay.answer = start_empty
    assert "/d/file" in ladle("fs", "-ls", folder / "d").stdout


def test_a_removal_aborts_the_uploads_on_every_page(ladle, folder, relay):
    folder.write("d/file", "text")
    key = f"{folder.path.partition('/')[2]}/d/left"

    def list_in_pages(request):
        if not request.line.startswith("GET") or "uploads" not in request.line:
            return request.forward()
        name, more = ("second", "false") if "id-marker=first" in request.line else ("first", "true")
        page = (
            f"<ListMultipartUploadsResult><IsTruncated>{more}</IsTruncated>"
            f"<NextKeyMarker>{key}</NextKeyMarker><NextUploadIdMarker>{name}</NextUploadIdMarker>"
            f"<Upload><Key>{key}</Key><UploadId>{name}</UploadId></Upload>"
            "</ListMultipartUploadsResult>"
        )
        return Answer(200, {}, page.encode())

    relay.answer = list_in_pages
    ladle("fs", "-rm", "-r", "-skipTrash", folder / "d")
    assert relay.headers_of("left?uploadId=first")
    assert relay.headers_of("left?uploadId=second")


def test_a_download_that_breaks_is_taken_up(ladle, folder, relay):
    folder.write("data", DATA)
    relay.spoil_once(f"GET /{folder.path}/data", break_off)
    ladle("fs", "-get", folder / "data", "data")
    assert relay.has_spoilt()
    assert (ladle.folder / "data").read_bytes() == DATA


def test_a_read_does_not_mix_two_versions(ladle, folder):
    folder.write("data", DATA)
    with Download(ladle, folder / "data") as download:
        folder.write("data", DATA[::-1])
        output, errors = download.finish()
    assert DATA.startswith(output)
    assert "replaced or removed" in one_line(errors)


def test_an_upload_that_fails_is_aborted(ladle, folder, relay):
    (ladle.folder / "data").write_bytes(DATA)
    relay.spoil_once("partNumber=2", lambda _: Answer(403, {}))
    assert "access is denied" in one_line(ladle.fails("fs", "-put", "data", folder / "data"))
    assert any(line.startswith("DELETE") and "uploadId=" in line for line, _ in relay.requests)
    assert folder.files() == []


def test_a_store_that_keeps_the_checksums_framing_is_caught(ladle, folder, relay):
    def keep_framing(request):
        answer = request.forward()
        answer.headers.pop("x-amz-checksum-crc32c", None)
        if request.command == "HEAD":
            answer.headers["content-length"] = 50
        return answer

    relay.answer = keep_framing
    line = one_line(ladle.fails("fs", "-put", "-", folder / "data", stdin="text"))
    assert "stored 50 bytes in place of 4; set fs.s3a.create.checksum.algorithm=NONE" in line
    assert folder.files() == []


def test_a_key_cannot_lead_a_copy_out_of_its_target(ladle, folder, relay):
    folder.write("d/UP/file", "text")

    def climb(request):
        answer = request.forward()
        answer.body = answer.body.replace(b"/UP/", b"/../")
        return answer

    relay.answer = climb
    assert "no path can spell" in one_line(ladle.fails("fs", "-get", folder / "d", "copy"))


def test_a_write_outlives_a_restart_and_not_a_death(ladle):
    databases.require("cluster")
    server = minio.start_minio(ladle.folder / "minio")
    try:
        cluster.configure(ladle, server.settings | {"fs.s3a.retry.limit": 9})
        folder = cluster.S3Folder(server, "d")
        with Upload(ladle, folder / "kept") as patient:
            cluster.configure(ladle, IMPATIENT)
            with Upload(ladle, folder / "lost") as hasty:
                server.daemon.kill()
                code, errors = hasty.finish()
            assert code == 1
            assert server.endpoint.removeprefix("http://") in one_line(errors)
            server.start()
            assert patient.finish() == (0, "")
        ladle("fs", "-test", "-e", folder / "kept")
        assert folder.files() == ["kept"]
        assert folder.read("kept") == DATA
    finally:
        server.daemon.kill()
