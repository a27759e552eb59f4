#!/usr/bin/env bash
# Imports a day, builds each layer from the one before, and exports the reports.
set -euo pipefail
day=${1:-$(date -d '-1 day' +%F)}
# shellcheck source=examples/warehouse/common.sh
source "$(dirname "$0")/common.sh"

sql="use shop;"
import_data() {
  "$sqoop" import "${login[@]}" --target-dir "/origin_data/shop/db/$1/$day" --delete-target-dir \
    --query "select * from $1 where $2 and \$CONDITIONS" --num-mappers 1 \
    --fields-terminated-by '\t' --compress --null-string '\\N' --null-non-string '\\N'
  sql+="
load data inpath '/origin_data/shop/db/$1/$day' overwrite into table ods_$1 partition(dt='$day');"
}
for table in "${full_tables[@]}"; do import_data "$table" "1=1"; done
for table in "${added_tables[@]}"; do import_data "$table" "date(create_time)='$day'"; done
for table in "${changed_tables[@]}"; do
  import_data "$table" "(date(create_time)='$day' or date(operate_time)='$day')"
done
for log in events errors access; do
  sql+="
load data inpath '/origin_data/shop/log/$log/$day' overwrite into table ods_$log partition(dt='$day');"
done
"$hive" -e "$sql"

if [[ ${2:-} == first ]]; then "$hive" --hivevar day="$day" -f "$here/loads/first_day.hql"; fi
for layer in dim dwd dws ads; do
  "$hive" --hivevar day="$day" -f "$here/loads/$layer.hql"
done

for report in "${reports[@]}"; do
  "$sqoop" export "${login[@]}" --table "${report%:*}" --export-dir "/warehouse/shop/ads/${report%:*}" \
    --update-key "${report#*:}" --update-mode allowinsert --num-mappers 1 \
    --input-fields-terminated-by '\t' --input-null-string '\\N' --input-null-non-string '\\N'
done
