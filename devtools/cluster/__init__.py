"""Real HDFS, Hive, MinIO and a KDC, on loopback. Each starts when it is first asked for."""
