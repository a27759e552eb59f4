"""Spark's own way from PostgreSQL to Parquet, for spark-submit: URL TABLE KEY LARGEST PARTS TO."""

import sys

from pyspark.sql import SparkSession

url, table, key, largest, parts, target = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
# Without a fetch size, the driver holds a whole partition in memory.
properties = {"driver": "org.postgresql.Driver", "fetchsize": "10000"}
rows = spark.read.jdbc(url, table, key, 0, int(largest), int(parts), properties=properties)
rows.write.parquet(target)
spark.stop()
