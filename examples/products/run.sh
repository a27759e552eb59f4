#!/usr/bin/env bash
# Defines the links and jobs on a running server, runs both jobs, and shows what arrived.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=examples/login.sh
source "$here/../login.sh"

export DB_DRIVER=${DB_DRIVER:-org.postgresql.Driver} DB_USER=${DB_USER:-} DB_PASSWORD=${DB_PASSWORD:-}
"$SQOOP_HOME/bin/sqoop2-shell" "$here/products.sqoop"

hadoop fs -ls "${HDFS_URL:?}/jdbc2hdfs"
hadoop fs -cat "$HDFS_URL/jdbc2hdfs/*"
