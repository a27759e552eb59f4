"""What each input of a job does, in all four pairings of the connectors."""

from decimal import Decimal

import cluster
import pytest
from sqoop2_jobs import Jobs, as_text, create_things, reading, table, writing
from sqoop2_rest import Rest, path_of

from devtools.cluster import hdfs
from devtools.jvm import write_site


def lines(ladle, directory):
    return sorted(ladle.text(directory).splitlines())


@pytest.fixture
def db(jobs, either):
    either.execute("CREATE TABLE t (id integer PRIMARY KEY, k integer, name varchar(9))")
    either.insert("t", [(1, 10, "a"), (2, None, "b"), (3, 30, "c")])
    return jobs.database(either)


def test_a_table_is_read_by_columns_bounds_or_sql(ladle, jobs, db):
    bounded = {"partitionColumn": "k", "boundaryQuery": "SELECT 0, 20", "columnList": ["id"]}
    sql = {"sql": "SELECT id FROM t WHERE id > 1 AND ${CONDITIONS}", "partitionColumn": "k"}
    cases = [
        (table(db, "t", columnList=["name", "k"]), ["'a',10", "'b',NULL", "'c',30"]),
        (table(db, "t", partitionColumn="k", columnList=["id"]), ["1", "2", "3"]),
        (table(db, "t", **bounded), ["1"]),
        (table(db, "t", **bounded, allowNullValueInPartitionColumn=True), ["1", "2"]),
        ((db, sql | {"partitionColumn": "id"}), ["2", "3"]),
        ((db, sql | {"boundaryQuery": "SELECT 0, 99"}), ["3"]),
    ]
    for index, (source, expected) in enumerate(cases):
        jobs(source, writing(f"/{index}")).run()
        assert lines(ladle, f"/{index}") == expected
    error = jobs(table(db, "t", partitionColumn="kk"), writing("/x")).fails()
    assert "Partition column: " in error


def test_loaders_or_extractors_are_the_number_of_files(ladle, jobs, db):
    cases = [({"numExtractors": 3}, 3), ({"numExtractors": 1, "numLoaders": 2}, 2)]
    cases += [({"numExtractors": 3, "numLoaders": 1}, 1)]
    for index, (driver, files) in enumerate(cases):
        jobs(table(db, "t", columnList=["id"]), writing(f"/{index}"), **driver).run()
        assert len(list(ladle.path(f"/{index}").iterdir())) == files
        assert lines(ladle, f"/{index}") == ["1", "2", "3"]
    jobs(table(db, "t"), writing("/unsaid")).run()
    assert all(file.stat().st_size for file in ladle.data_files("/unsaid"))


def test_names_are_enclosed_as_the_link_says(ladle, jobs, postgres):
    postgres.execute("CREATE SCHEMA shop")
    for name, value in ("orders", 1), ('"Orders"', 2):
        postgres.execute(f"CREATE TABLE shop.{name} AS SELECT {value} AS n")
    cases = [
        (None, "Orders", "2"),
        ("`", "Orders", "2"),
        (" ", "Orders", "1"),
        (" ", '"Orders"', "2"),
    ]
    for index, (enclose, name, expected) in enumerate(cases):
        db = jobs.database(postgres, identifierEnclose=enclose)
        jobs(table(db, name, schemaName="shop"), writing(f"/{index}")).run()
        assert lines(ladle, f"/{index}") == [expected]


def test_files_fill_the_listed_columns_through_a_staging_table(ladle, jobs, db, either):
    either.execute("CREATE TABLE stage AS SELECT * FROM t")
    ladle.write("/in/f", "'d',4\n")
    values = {"columnList": ["name", "id"], "stageTableName": "stage"}
    assert "The stage table is not empty." in jobs(reading("/in"), table(db, "t", **values)).fails()

    job = jobs(reading("/in"), table(db, "t", **values, shouldClearStageTable=True))
    job.run()
    ladle.write("/in/f", "'e',5\n'again',4\n")
    job.fails()
    assert either.rows("SELECT * FROM t WHERE id > 3") == [(4, None, "d")]
    assert either.rows("SELECT * FROM stage") == []


def test_tables_are_matched_by_name_and_converted_by_value(jobs, db, postgres):
    postgres.execute(
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.u (\"NAME\" text, note text DEFAULT 'new', id numeric(5,2))",
        "CREATE TABLE shop.stage (LIKE shop.u)",
        "CREATE TABLE shop.other (x int)",
    )
    shop = jobs.database(postgres)

    def copy(name, **values):
        return jobs(table(db, "t"), table(shop, name, schemaName="shop", **values))

    summary = copy("u", stageTableName="stage").run()
    assert "has no column k, so it was left out" in summary
    assert "has no column note, so it got its default" in summary
    assert postgres.rows("SELECT * FROM shop.u WHERE id = 2") == [("b", "new", Decimal("2.00"))]
    copy("u", columnList=["id"]).run()
    assert postgres.rows('SELECT count(*), count("NAME") FROM shop.u') == [(6, 3)]
    assert "the source has no column note" in copy("u", columnList=["id", "note"]).fails()
    assert "the target has none of id, k, name" in copy("other").fails()


def test_mysqls_types_go_to_files_and_back(ladle, jobs, database_on):
    mysql = database_on("mysql")
    columns = "(flag tinyint(1), huge bigint unsigned, at time, stamp datetime(6), bytes blob)"
    mysql.execute(f"CREATE TABLE t {columns}", f"CREATE TABLE back {columns}")
    mysql.insert("t", [(1, 2**64 - 1, "-100:00:01", "2020-01-01 00:00:00.0001", b"\xff'")])
    db = jobs.database(mysql)
    jobs(table(db, "t"), writing("/out")).run()
    jobs(reading("/out"), table(db, "back")).run()
    assert lines(ladle, "/out") == [
        "true,18446744073709551615,'-100:00:01.000','2020-01-01 00:00:00.000100','ÿ\\''"
    ]
    assert mysql.rows("SELECT * FROM back") == mysql.rows("SELECT * FROM t")


def test_directories_are_copied_by_lines(ladle, jobs):
    content = b"1,'a'\n\nNULL\nno CSV, 'at all \xff\n"
    ladle.write("/in/f", content)
    ladle.write("/in/.f.crc", "no rows")
    ladle.write("/in/old/f", "not read")
    packed = writing("/seq", outputFormat="SEQUENCE_FILE", compression="SNAPPY")
    assert "subdirectories of ladle:/in were not read" in jobs(reading("/in"), packed).run()
    jobs(reading("/seq"), writing("/out")).run()
    assert [file.read_bytes() for file in ladle.data_files("/out")] == [content]

    for values in {"outputFormat": "PARQUET_FILE"}, {"overrideNullValue": True}:
        assert "text names no columns" in jobs(reading("/in"), writing("/x", **values)).fails()


def test_parquet_is_copied_by_its_own_columns(ladle, jobs, postgres):
    create_things(postgres)
    db, parquet = jobs.database(postgres), {"outputFormat": "PARQUET_FILE"}
    jobs(table(db, "the things"), writing("/a", **parquet)).run()
    jobs(reading("/a"), writing("/b", **parquet, compression="GZIP")).run()
    jobs(reading("/b"), writing("/c")).run()
    jobs(reading("/c"), table(db, "back")).run()
    assert as_text(postgres, "back") == as_text(postgres, "the things")


@pytest.mark.parametrize("kind", ["ladle", "hdfs", "s3a"])
def test_a_directory_is_missing_or_empty_unless_the_job_appends(jobs, folder_on, kind):
    folder = folder_on(kind)
    folder.write("in/f", "1\n")
    source = reading(folder / "in")
    job = jobs(source, writing(folder / "deep/out"))
    job.run()
    assert "Output directory is not empty" in job.fails()
    jobs(source, writing(folder / "deep/out", appendMode=True)).run()
    jobs.ladle("fs", "-mkdir", folder / "empty")
    jobs(source, writing(folder / "empty")).run()

    assert "already exists and is a file" in jobs(source, writing(folder / "in/f")).fails()
    assert "Input directory doesn't exists" in jobs(reading(folder / "no"), writing("/x")).fails()
    assert "Input directory is a file" in jobs(reading(folder / "in/f"), writing("/x")).fails()
    assert (folder.text("deep/out"), folder.text("empty")) == ("1\n1\n", "1\n")
    assert len(folder.files()) == 4


def test_each_link_has_its_own_file_system(ladle, jobs, folder_on):
    folder, conf = folder_on("hdfs"), cluster.service(hdfs.hdfs).conf
    del ladle.environment["HADOOP_CONF_DIR"]
    elsewhere = ladle.folder / "conf"
    write_site(elsewhere / "any-site.xml", {"fs.default.name": "file:///", "dfs.blocksize": "2m"})
    address = folder.url.removesuffix(folder.path)
    ladle.write("/in/f", "1\n")

    by_conf = jobs.files(confDir=conf)
    by_uri = jobs.files(confDir=elsewhere, uri=address)
    by_override = jobs.files(uri="file:///", configOverrides={"fs.defaultFS": address})
    jobs(reading("/in"), writing(f"{folder.path}/a", by_conf)).run()
    jobs(reading(f"{folder.path}/a", by_override), writing(f"{folder.path}/b", by_uri)).run()
    jobs(reading(f"{folder.path}/b", by_uri), writing("/back")).run()

    assert ladle.text("/back") == "1\n"
    status = folder.status(f"b/{folder.files('b')[0]}")
    assert (status["owner"], status["blockSize"]) == ("etl", 2 << 20)


def test_a_uri_can_be_mapped_to_the_embedded_file_system(ladle, jobs):
    (ladle.home / "settings.toml").write_text('[file-systems]\n"hdfs://localhost:1" = "ladle:/"\n')
    link = jobs.files(uri="hdfs://localhost:1/")
    ladle.write("/in/f", "1\n")
    jobs(reading("/in", link), writing("out", link)).run()
    assert ladle.text("/user/etl/out") == "1\n"


def test_a_job_reaches_no_further_than_whoever_last_saved_its_parts(ladle, server_with):
    root, outside = ladle.folder / "root", ladle.folder / "outside"
    root.mkdir()
    ladle.write("/in/f", "1\n")
    jobs = Jobs(server_with("--root", root))
    beyond = jobs(reading("/in"), writing(f"file:{outside}", appendMode=True))
    within = jobs(reading("/in"), writing(f"file:{root}"))
    jobs.rest.run(beyond.name)

    guest = Rest(jobs.rest.server, jobs.rest.server.token())
    guest("PUT", path_of("link", "files"), guest("GET", path_of("link", "files")))
    assert str(outside) in jobs.rest.run_fails(beyond.name)
    jobs.rest.run(within.name)
    assert [len(list(folder.iterdir())) for folder in (outside, root)] == [1, 1]


@pytest.mark.parametrize("output", ["/in", "/other/../in/", "/link"])
def test_a_job_does_not_append_to_its_own_input(ladle, jobs, output):
    ladle.write("/in/a", "1\n")
    ladle.path("/link").symlink_to("in")
    assert "which it reads" in jobs(reading("/in"), writing(output, appendMode=True)).fails()
    assert ladle.text("/in") == "1\n"
