#!/usr/bin/env bash
# Stands in for a day of the shop: brings its database up to date, and delivers its logs.
set -euo pipefail
folder=$(realpath "${1:?usage: trade.sh FOLDER/DAY}")
day=$(basename "$folder")
# shellcheck source=examples/warehouse/common.sh
source "$(dirname "$0")/common.sh"

for file in "$folder"/db/*; do
  "$sqoop" export "${login[@]}" --table "$(basename "$file")" --export-dir "file://$file" \
    --update-key id --update-mode allowinsert --input-fields-terminated-by '\t' \
    --input-null-string '\\N' --input-null-non-string '\\N'
done
for log in events errors access; do
  hadoop fs -mkdir -p "/origin_data/shop/log/$log/$day"
  hadoop fs -put -f "$folder/logs/$log" "/origin_data/shop/log/$log/$day"
done
