#!/usr/bin/env bash
# Creates the tables of the shop's database, and those of the warehouse.
set -euo pipefail
# shellcheck source=examples/warehouse/common.sh
source "$(dirname "$0")/common.sh"

while read -r statement; do
  "$sqoop" eval "${login[@]}" --query "$statement"
done <"$here/shop.sql"

for layer in ods dim dwd dws ads; do
  "$hive" -f "$here/tables/$layer.hql"
done
hadoop fs -mkdir -p /warehouse/shop/ods/ods_holiday
hadoop fs -put -f "$here/holidays.csv" /warehouse/shop/ods/ods_holiday
