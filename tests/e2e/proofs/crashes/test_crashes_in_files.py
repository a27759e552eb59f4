"""Every way of publishing files, stopped at each of its steps."""

import cluster
import databases
import pytest
from proofs.crashes.places import Files, Uploads
from proofs.crashes.trial import Way, only
from thorough import IS_THOROUGH, scale

from devtools.cluster import minio

OLD = {"out/part-m-00000": "0,old,0\n", "out/part-m-00001": "-1,old,0\n", "out/_SUCCESS": ""}
IMPORT = "import {source} --table t -m 2 --target-dir {folder}/out"
COPY = "copy {side} {folder}/"
# The command, and the files before it.
WAYS = {
    "new": (IMPORT, {}),
    "replace": (IMPORT + " --delete-target-dir", OLD),
    "append": (IMPORT + " --append", OLD),
    "merge": (IMPORT + " --incremental append --check-column id --merge-key id", OLD),
    "file": (COPY + "out.csv --table t --mode replace", {"out.csv": "id,v,k\n0,old,0\n"}),
    "partitions": (
        COPY + "out/ --table t --format csv --partition-by k --mode append",
        {"out/k=0/part-00000.csv": "id,v\n0,old\n"},
    ),
    "put": ("fs -put -f local {folder}/out", {"out": "old\n"}),
}
REMOTE = [(kind, name) for kind in ("hdfs", "s3a") for name in WAYS]
QUICK = [("file", "replace"), ("file", "append"), ("hdfs", "replace"), ("s3a", "append")]


def way_to(folder, source, name):
    line, files = WAYS[name]
    for file, content in files.items():
        folder.write(file, content)
    words = line.format(source=" ".join(source.flags()), side=source.side, folder=folder.url)
    return Way(words.split(), ["fs", "-test", "-e", folder / "out"], [Files(folder)])


@pytest.mark.parametrize(
    ("kind", "name"),
    scale(QUICK, [*(("file", name) for name in WAYS), *REMOTE, ("webhdfs", "replace")]),
)
def test_files(prove, ladle, folder_on, source, kind, name):
    (ladle.folder / "local").write_text("new\n")
    way = way_to(folder_on(kind), source, name)
    if kind == "file" and name not in ("append", "partitions"):
        way.may_show = lambda old, new: (old, new)
    # The store does the same for each of the ways.
    if (kind, name) not in QUICK:
        way.wants = only("file", "server")
    prove(way)


def test_a_claim_that_was_never_signed_is_cleared(prove, folder_on, source):
    way = way_to(folder_on("hdfs"), source, "replace")
    way.wants = lambda step: "addBlock" in step.place and "-claim" in step.place
    way.fails = False
    prove(way)


def test_a_replacement_by_two_renames(prove, saboteur, folder_on, source):
    saboteur.ladle.environment |= saboteur.environment | {"SABOTAGE_NFS": "1"}
    way = way_to(folder_on("file"), source, "replace")
    way.may_show = lambda old, new: (old, [{}], new)
    prove(way)


@pytest.mark.parametrize("kind", scale(["file"], ["file", "hdfs", "s3a"]))
def test_a_saved_job_and_its_watermark(prove, ladle, folder_on, source, kind):
    way = way_to(folder_on(kind), source, "append")
    increment = ["--incremental", "append", "--check-column", "id", "--last-value", "2"]
    ladle("job", "--create", "j", "--", *way.command, *increment)
    prove(Way(["job", "--exec", "j"], ["job", "--show", "j"], way.places, repeats=True))


@pytest.mark.skipif(not IS_THOROUGH, reason="its rows must outgrow memory")
def test_a_merge_that_sorts_on_disk(prove, folder_on, source):
    source.insert("t", [(number, "x" * 2**20, 0) for number in range(5, 75)])
    way = way_to(folder_on("file"), source, "merge")
    way.wants = only("file")
    prove(way)


@pytest.mark.parametrize("name", scale(["local"], ["local", "directory"]))
def test_a_kill_leaves_no_unfinished_upload(prove, ladle, name):
    """A file goes straight to its place. Those of a directory are staged, and then copied."""
    databases.require("cluster")
    server = minio.start_minio(ladle.folder / "minio")
    try:
        cluster.configure(ladle, server.settings | {"fs.s3a.multipart.threshold": "5M"})
        folder = cluster.S3Folder(server, "d")
        (ladle.folder / "directory").mkdir()
        for file in ("local", "directory/a"):
            (ladle.folder / file).write_text("x" * 6 * 2**20)
        command = ["fs", "-put", name, folder / "out"]
        places = [Files(folder), Uploads(ladle.folder / "minio")]
        way = Way(command, ["fs", "-test", "-e", folder / "out"], places, fails=False)
        way.wants = lambda step: "upload" in step.place.lower()
        prove(way)
    finally:
        server.daemon.kill()
