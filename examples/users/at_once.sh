#!/usr/bin/env bash
# Imports and loads in one command. The table has commas, so the files get them too.
set -euo pipefail
# shellcheck source=examples/users/common.sh
source "$(dirname "$0")/common.sh"

"$sqoop" import "${login[@]}" \
  --query "$query" \
  --target-dir "${HDFS_URL:?}/mysql" \
  --num-mappers 1 \
  --hive-import \
  --hive-overwrite \
  --hive-table user_unpartition \
  --hs2-url "$HIVE_URL" \
  --hs2-user "$HIVE_USER"
