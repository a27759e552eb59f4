import uuid

import cluster
import pytest

from devtools.cluster import hive


class Beeline:
    """Call it to get the lines of some statements, with tabs between the values."""

    def __init__(self, ladle, url):
        self.ladle, self.url = ladle, url

    def command(self, statements, *flags):
        plainly = ["--silent=true", "--showHeader=false", "--outputformat=tsv2"]
        return ["beeline", "-u", self.url, *plainly, *flags, "-e", statements]

    def __call__(self, statements, *flags, **options):
        command = self.command(statements, "--allow", "delimiters", *flags)
        return self.ladle(*command, **options).stdout.splitlines()

    def fails(self, statements="select 1", *flags, **options):
        [line] = self.ladle.fails(*self.command(statements, *flags), **options).splitlines()
        return line


@pytest.fixture
def server():
    return cluster.service(hive.hive)


@pytest.fixture
def url(server):
    return f"jdbc:hive2://localhost:{server.ports['binary']}"


@pytest.fixture
def beeline_on(ladle):
    return lambda url: Beeline(ladle, url)


@pytest.fixture
def beeline(beeline_on, url):
    return beeline_on(url)


@pytest.fixture
def scratch(beeline, beeline_on):
    """A Beeline in a database of its own."""
    name = f"scratch_{uuid.uuid4().hex[:12]}"
    beeline(f"create database {name}")
    yield beeline_on(f"{beeline.url}/{name}")
    beeline(f"drop database {name} cascade")
