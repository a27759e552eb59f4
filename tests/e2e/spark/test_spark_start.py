"""The script that unpacks the program on a worker, here with a small archive."""

import os
import platform
import subprocess
import tarfile

import pytest

from devtools.environment import ROOT

NAME = f"ladle-{platform.machine()}-0123"


@pytest.fixture
def start(tmp_path):
    top = tmp_path / "top"
    (top / "bin").mkdir(parents=True)
    (top / "bin" / "ladle").write_text('#!/bin/sh\ncat "${0%/*}/../library"; echo "$0"\n')
    (top / "bin" / "ladle").chmod(0o755)
    (top / "library").write_text("whole ")
    (top / "contents").write_text("bin/ladle\nlibrary\n")
    with tarfile.open(tmp_path / NAME, "w:gz") as archive:
        archive.add(top, ".")

    def start(name=NAME):
        command = ["sh", ROOT / "src/jobs/spark/start.sh", f"./{name}"]
        env = {"PATH": os.defpath, "TMPDIR": str(tmp_path / "t m p")}
        return subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True)

    return start


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "t m p" / f"ladle-{os.getuid()}"


def test_tasks_share_one_copy_which_later_jobs_find(start, cache, tmp_path):
    outputs = {task.communicate()[0] for task in [start() for _ in range(8)]}
    (tmp_path / NAME).unlink()

    assert outputs == {start().communicate()[0]} == {f"whole {cache}/{NAME}/bin/ladle\n"}
    assert sorted(os.listdir(cache)) == [NAME, "lock"]


def test_a_copy_that_lacks_a_file_is_replaced_and_old_ones_go(start, cache):
    start().communicate()
    (cache / NAME / "library").unlink()
    (cache / "ladle-old-0").mkdir()
    os.utime(cache / "ladle-old-0", (0, 0))

    assert start().communicate()[0].startswith("whole ")
    assert sorted(os.listdir(cache)) == [NAME, "lock"]


def test_a_folder_that_others_can_write_is_not_used(start, cache, tmp_path):
    start().communicate()
    cache.chmod(0o777)

    assert start().communicate()[0] == f"whole {tmp_path}/unpacked/{NAME}/bin/ladle\n"


def test_the_exit_code_says_what_is_wrong(start, tmp_path):
    (tmp_path / NAME).write_text("damaged")

    for name, code in {"ladle-vax-0123": 90, NAME: 91}.items():
        task = start(name)
        assert (task.communicate()[0], task.returncode) == ("", code)
