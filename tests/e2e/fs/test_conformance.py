"""Runs tests/fs/conformance_test.cc on each remote file system."""

import subprocess
from pathlib import Path

import cluster
import pytest
from program import PROGRAM

from devtools.build import build


@pytest.fixture(scope="module")
def suite():
    folder = Path(PROGRAM).parent
    build(folder.name, "ladle_tests")
    return [folder / "ladle_tests", "--gtest_brief=1", "--gtest_filter=FileSystem/Conformance.*"]


@pytest.mark.parametrize("kind", ["hdfs", "webhdfs", "httpfs", "s3a"])
def test_a_remote_file_system_keeps_the_contracts(suite, ladle, folder_on, kind):
    folder = folder_on(kind)
    cluster.configure(ladle, {"dfs.blocksize": "4m"}, "hdfs-site.xml")
    environment = ladle.environment | {"LADLE_TEST_DIRECTORY": folder.url}
    result = subprocess.run(
        suite, env=environment, capture_output=True, text=True, timeout=300, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert folder.files(), "the suite ran somewhere else"
