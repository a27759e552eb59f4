#!/usr/bin/env bash
# Imports to a directory, and has the server load that.
set -euo pipefail
# shellcheck source=examples/users/common.sh
source "$(dirname "$0")/common.sh"

"$sqoop" import "${login[@]}" \
  --query "$query" \
  --target-dir "${HDFS_URL:?}/mysql" \
  --delete-target-dir \
  --fields-terminated-by , \
  --num-mappers 1

"${beeline[@]}" -e "load data inpath '/mysql' overwrite into table user_unpartition"
