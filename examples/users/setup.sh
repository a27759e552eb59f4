#!/usr/bin/env bash
# Run once: creates the tables on both sides, and fills the source with the users of FILE.
set -euo pipefail
# shellcheck source=examples/users/common.sh
source "$(dirname "$0")/common.sh"

"$sqoop" eval "${login[@]}" --query \
  'create table user_info (id integer primary key, user_name varchar(50), create_time datetime)'
"$sqoop" export "${login[@]}" --table user_info --export-dir "file://$(realpath "${1:?usage: setup.sh FILE}")" \
  --input-fields-terminated-by '\t'

"${beeline[@]}" -e "
create table user_unpartition (user_name string, year string, month string, day string)
row format delimited fields terminated by ','"
