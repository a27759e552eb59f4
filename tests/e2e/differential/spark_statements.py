"""Runs under pyspark, on the metastore that its first argument names. Prints all rows as JSON."""

import json
import sys

from pyspark.sql import SparkSession

uris, file_system, *statements = sys.argv[1:]
settings = {
    "spark.driver.host": "127.0.0.1",
    "spark.hadoop.fs.defaultFS": file_system,
    "spark.hadoop.hive.metastore.uris": uris,
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "1",
    "spark.ui.enabled": "false",
}
builder = SparkSession.builder.master("local[1]").config(map=settings)
spark = builder.enableHiveSupport().getOrCreate()
rows = [row for statement in statements for row in spark.sql(statement).collect()]
print(json.dumps(["\t".join(map(str, row)) for row in rows]))
