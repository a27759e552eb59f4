"""One long list of commands, through Hadoop's shell and through Ladle, on the same real HDFS."""

import datetime
import re
from concurrent.futures import ThreadPoolExecutor

import cluster
import pytest
from fs.hadoop_shell import Playground

from devtools.cluster import hdfs


@pytest.fixture
def grounds(tmp_path):
    pair = [Playground(cluster.service(hdfs.hdfs), tmp_path) for _ in range(2)]
    yield pair
    for ground in pair:
        ground.home.remove()


def comparable(ground, results):
    """Without the user's name, and the times at which things were done."""
    now = datetime.datetime.now(datetime.UTC)
    days = "|".join(str(time.date()) for time in (now, now - datetime.timedelta(days=1)))
    varying = re.compile(
        rf"{ground.user}|({days}) \d\d:\d\d(:\d\d,\d+)?|(?<=\.txt)\d{{13}}|(?<=Trash/)\d{{12}}"
    )
    for line, (code, *streams) in zip(ground.lines, results, strict=True):
        output, errors = (varying.sub("*", stream) for stream in streams)
        # Both go on to list their options. Hadoop copies a local directory in no order.
        messages = errors.splitlines()[:1] if code == 255 else sorted(errors.splitlines())
        yield varying.sub("*", line), code, output, bool(errors) if line[0] == "~" else messages


def test_commands_and_mistakes_give_what_hadoop_gives(ladle, grounds):
    ours, theirs = grounds
    with ThreadPoolExecutor() as pool:
        expected = pool.submit(theirs.through_hadoop)
        found = ours.through_ladle(ladle)
    pairs = zip(comparable(ours, found), comparable(theirs, expected.result()), strict=True)
    differences = [f"Ladle:  {our}\nHadoop: {their}" for our, their in pairs if our != their]
    assert not differences, "\n".join(differences)
    assert ours.local_files() == theirs.local_files()
