"""The examples, through the shims, against answers that Python works out from the same input."""

import contextlib
import functools
import http.server
import os
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import cluster
import pytest
from program import PROGRAM
from real_hive import ask_hive, join_cluster

from devtools.cluster import hive

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture
def run_example(ladle, database):
    return example_runner(ladle, database)


@pytest.fixture
def real_hive(ladle):
    """Leads `ladle` to HDFS and a metastore, and runs statements in real Hive."""
    server = cluster.service(hive.hive)
    join_cluster(ladle, server)
    ladle.environment["HADOOP_USER_NAME"] = "hdfs"  # The examples make directories in the root.
    return lambda statements: ask_hive(ladle, server, statements)


def example_runner(ladle, database):
    install = ladle.folder / "install"
    ladle("shims", install / "bin")
    environment = ladle.environment | {
        "PATH": f"{install / 'bin'}{os.pathsep}{ladle.environment['PATH']}",
        "SQOOP_HOME": str(install),
        "HIVE_HOME": str(install),
        "DB_URL": database.url,
        "LADLE": PROGRAM,
    }
    if database.kind != "sqlite":
        environment |= {"DB_USER": "ladle", "DB_PASSWORD": "ladle"}
    return lambda script, *arguments: output_of([EXAMPLES / script, *arguments], environment)


def output_of(command, environment=None):
    result = subprocess.run(
        command, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def generate(example, *arguments):
    return output_of([sys.executable, EXAMPLES / example / "generate.py", *arguments])


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def assert_same_rows(ladle, real_hive, tables):
    for table in tables:
        own = ladle("hive", "-e", f"select * from {table}").stdout.splitlines()
        assert own
        assert sorted(real_hive(f"select * from {table}")) == sorted(own)


def hot_tags(quotes):
    tags = Counter(tag for *_, tags in quotes if tags != "none" for tag in tags.split("/"))
    ranking = tags.most_common(11)
    assert ranking[9][1] > ranking[10][1], "a tie for the last place has no one answer"
    return dict(ranking[:10])


def test_quotes_reports_the_ten_most_frequent_tags_night_after_night(ladle, database, run_example):
    site = ladle.folder / "site"
    quotes = [tuple(line.split("\t")) for line in generate("quotes", site).splitlines()]
    run_example("quotes/setup.sh")
    with serving(site) as url:
        run_example("quotes/crawl.sh", f"{url}/1.html", "--rate", "unlimited")
    assert database.rows("SELECT text, author, tags FROM quote ORDER BY id") == quotes

    run_example("quotes/nightly.sh")
    first_night = hot_tags(quotes)
    assert dict(database.rows("SELECT * FROM ads_hot_tag")) == first_night
    text, author, tags = quotes[0]
    by_position = f"{author}\t{text}\t{tags.split('/')[0]}"
    assert by_position in ladle("hive", "-e", "select* from quotes.dws_quote").stdout.splitlines()

    news = [(2000 + n, "“Ça va”", "Anonymous", "life/新闻") for n in range(500)]
    database.insert("quote", news)
    run_example("quotes/nightly.sh")
    # The tag that left the top ten keeps its row: an export deletes nothing.
    assert dict(database.rows("SELECT * FROM ads_hot_tag")) == first_night | hot_tags(quotes + news)


def test_weblogs_counts_page_views_and_visitors_by_hour(ladle, database, run_example):
    folder = ladle.folder / "logs"
    generate("weblogs", folder, "--lines=3000")
    expected = []
    for hour in (18, 19):
        lines = (folder / f"20150828{hour}").read_text(encoding="utf-8").splitlines()
        clicks = [line.split("\t") for line in lines]
        assert {len(click) for click in clicks} == {36}
        views = sum(click[1] != r"\N" for click in clicks)
        expected.append(("20150828", hour, views, len({click[5] for click in clicks})))

    listing = run_example("weblogs/run.sh", folder)

    assert sorted(database.rows("SELECT * FROM log_stat")) == expected
    assert "/weblogs.db/track_log/date=20150828/hour=19/2015082819\n" in listing


def test_products_runs_as_a_script(ladle, postgres, server_with):
    url = "hdfs://localhost:9000"
    ladle.home.mkdir()
    (ladle.home / "settings.toml").write_text(f'[file-systems]\n"{url}" = "ladle:/"\n')
    ladle.environment |= {"HDFS_URL": url, "SQOOP2_PORT": str(server_with().port)}
    run = example_runner(ladle, postgres)

    run("products/setup.sh")
    printed = run("products/run.sh").splitlines()

    assert sorted(printed[-2:]) == ["1,'Cheese',9.99", "2,'laoganma',13.5"]


def test_quotes_on_a_cluster_leaves_tables_that_real_hive_reads(ladle, database_on, real_hive):
    mysql = database_on("mysql")
    try:
        run = example_runner(ladle, mysql)
        test_quotes_reports_the_ten_most_frequent_tags_night_after_night(ladle, mysql, run)
        tables = ("ods_quote", "dwd_quote", "dws_quote", "ads_hot_tag")
        assert_same_rows(ladle, real_hive, [f"quotes.{table}" for table in tables])
    finally:
        ladle("hive", "-e", "drop database if exists quotes cascade")
        ladle("fs", "-rm", "-r", "-f", "-skipTrash", "/warehouse/quotes", "/origin_data/quotes")


def test_weblogs_on_a_cluster_leaves_tables_that_real_hive_reads(ladle, database_on, real_hive):
    mysql = database_on("mysql")
    try:
        run = example_runner(ladle, mysql)
        test_weblogs_counts_page_views_and_visitors_by_hour(ladle, mysql, run)
        assert_same_rows(ladle, real_hive, ["weblogs.track_log", "weblogs.log_stat"])
    finally:
        ladle("hive", "-e", "drop database if exists weblogs cascade")


def test_the_demo_needs_no_server(ladle):
    printed = output_of([EXAMPLES / "demo.sh", PROGRAM, ladle.folder / "demo"], ladle.environment)

    assert "1,'Cheese',9.99\n" in printed
    assert "2,'laoganma',13.5\n" in printed
    reports = printed.split("== The reports")[1]
    assert "| life " in reports
    assert reports.count("| 20150828 ") == 2
