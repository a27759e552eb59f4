"""The real Sqoop 2 server loads the files that Ladle wrote."""

import uuid

import pytest
from ladle_server import Server
from sqoop2_jobs import Jobs, as_text, create_things, reading, table, writing
from sqoop2_rest import HDFS, Rest, path_of

from devtools.cluster import sqoop2
from devtools.cluster.daemons import alone_with


class RealServer(Server):
    def __init__(self):
        server = sqoop2.sqoop2()
        self.url, self.port, self.tls = server.url, server.port, None

    def call(self, method, path, body=None, **options):
        # It takes a slash after a name for the start of an empty one.
        path = path if path.count("/") == 4 and path.endswith("/") else path.rstrip("/")
        return super().call(method, f"{path}?user.name=etl", body, **options)


@pytest.mark.parametrize(
    ("form", "codec"),
    [
        ("TEXT_FILE", "GZIP"),
        ("SEQUENCE_FILE", "NONE"),
        ("SEQUENCE_FILE", "BZIP2"),
        ("SEQUENCE_FILE", "DEFLATE"),
        ("PARQUET_FILE", "GZIP"),
    ],
)
def test_sqoop_reads_ladles_files(ladle, server, postgres, form, codec):
    create_things(postgres)
    # Sqoop does not find a field of Parquet whose name it has changed itself.
    for which in '"the things"', "back":
        postgres.execute(f'ALTER TABLE {which} RENAME "odd name" TO name')
    jobs, directory = Jobs(server), ladle.folder / "out"
    target = writing(f"file:{directory}", outputFormat=form, compression=codec)
    jobs(table(jobs.database(postgres), "the things"), target).run()

    real, name = Rest(RealServer()), uuid.uuid4().hex[:12]
    with alone_with("using-sqoop2"):
        real.create(real.jdbc_body(f"{name}db", postgres.url, username="ladle", password="ladle"))
        real.create(real.link_body(f"{name}fs", HDFS, uri="file:///", confDir=directory))
        ends = reading(directory, f"{name}fs"), table(f"{name}db", "back")
        real.create(real.job_body(name, *ends, numExtractors=1))
        # Now and then a run there fails before it reads, for want of its schemas.
        for _ in range(4):
            if not as_text(postgres, "back"):
                real.start(name)
                real.wait(name)
        for kind, suffix in ("job", ""), ("link", "db"), ("link", "fs"):
            real("DELETE", path_of(kind, name + suffix))

    assert as_text(postgres, "back") == as_text(postgres, "the things")
