"""Does one peer's work, in the peers' environment: peer_tasks.py FUNCTION JSON_ARGUMENTS."""

import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def _timed() -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(json.dumps({"wall_seconds": wall, "cpu_seconds": cpu}))


def run_duckdb(statements: list[str], extension: str = "", threads: int = 0) -> None:
    import duckdb
    import duckdb_extensions

    connection = duckdb.connect(config={"extension_directory": os.path.join(sys.prefix, "duckdb")})
    for name in extension.split():
        duckdb_extensions.import_extension(name, con=connection)
        connection.load_extension(name)
    connection.execute("SET preserve_insertion_order = false; SET enable_progress_bar = false")
    if threads:
        connection.execute(f"SET threads = {threads}")
    with _timed():
        for statement in statements:
            for row in connection.execute(statement).fetchall():
                print(*row, sep="\t")


def run_spark(tables: dict[str, str], queries: list[str]) -> None:
    os.environ.update(JAVA_HOME=os.path.join(sys.prefix, "lib", "jvm"), SPARK_LOCAL_IP="127.0.0.1")
    from pyspark.sql import SparkSession

    settings = {"spark.driver.memory": "4g", "spark.ui.enabled": "false"}
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    for table, folder in tables.items():
        spark.read.parquet(folder).createOrReplaceTempView(table)
    for query in queries:
        for row in spark.sql(query).collect():
            print(*row, sep="\t")
    # Its CPU time counts only if it is waited for.
    java = spark.sparkContext._gateway.proc
    spark.stop()
    java.stdin.close()
    java.wait()


def run_apitap(url: str, table: str, streams: int, file: str) -> None:
    import apitap
    import pyarrow.parquet  # noqa: F401  (so that loading it is not timed)

    with _timed():
        apitap.read(url, table=table, parallel=streams).to_parquet(file, compression="snappy")


def run_apitap_transfer(source: str, target: str, table: str, into: str, then: list[str]) -> None:
    import apitap

    with _timed():
        apitap.transfer(source, target, table=table, dest_table=into)
        if then:
            subprocess.run(then, check=True)


def run_connectorx(url: str, table: str, key: str, streams: int, file: str) -> None:
    import connectorx
    import pyarrow.parquet

    split = {"partition_on": key, "partition_num": streams} if streams > 1 else {}
    with _timed():
        query = f"SELECT * FROM {table}"
        batches = connectorx.read_sql(url, query, return_type="arrow_stream", **split)
        with pyarrow.parquet.ParquetWriter(file, batches.schema) as writer:
            for batch in batches:
                writer.write_batch(batch)


def run_scrapy(url: str, each: str, fields: dict[str, str], link: str, file: str) -> None:
    import scrapy.crawler

    def parse(_: object, response: Any) -> Iterator[object]:
        for record in response.xpath(each):
            yield {name: "/".join(record.xpath(path).getall()) for name, path in fields.items()}
        yield from response.follow_all(xpath=link)

    spider = type("Quotes", (scrapy.Spider,), {"name": "q", "start_urls": [url], "parse": parse})
    settings = {"FEEDS": {file: {"format": "jsonlines"}}, "ROBOTSTXT_OBEY": True}
    quiet = {"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False}
    process = scrapy.crawler.CrawlerProcess(settings | quiet)
    with _timed():
        process.crawl(spider)
        process.start()


def happybase_put(port: int, table: str, file: str) -> None:
    import sqlite3

    import happybase

    with _timed():
        rows = sqlite3.connect(file).execute(f"SELECT * FROM {table}")
        cells = [f"cf:{column[0]}".encode() for column in rows.description[1:]]
        count = 0
        with happybase.Connection("127.0.0.1", port).table(table).batch(batch_size=20_000) as batch:
            for key, *values in rows:
                batch.put(str(key), dict(zip(cells, values, strict=True)))
                count += 1
        print(f"Copied {count} rows")


def happybase_scan(port: int, table: str) -> None:
    import happybase

    with _timed():
        rows = happybase.Connection("127.0.0.1", port).table(table).scan(batch_size=2000)
        print(f"Copied {sum(1 for _ in rows)} rows")


if __name__ == "__main__":
    globals()[sys.argv[1]](**json.loads(sys.argv[2]))
