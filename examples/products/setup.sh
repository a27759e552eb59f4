#!/usr/bin/env bash
# Run once: a table with one product, and a file with another.
set -euo pipefail
# shellcheck source=examples/login.sh
source "$(dirname "$0")/../login.sh"

"$sqoop" eval "${login[@]}" --query \
  'create table products (product_no integer primary key, name text, price numeric)'
"$sqoop" eval "${login[@]}" --query "insert into products values (1, 'Cheese', 9.99)"

hadoop fs -mkdir "${HDFS_URL:?}/hdfs2jdbc"
hadoop fs -put "$(dirname "$0")/products.csv" "$HDFS_URL/hdfs2jdbc"
