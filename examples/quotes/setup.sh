#!/usr/bin/env bash
# Run once: creates the tables on both sides.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=examples/login.sh
source "$here/../login.sh"

case $DB_URL in
  jdbc:postgresql:*) id='serial primary key' ;;
  jdbc:sqlite:*) id='integer primary key' ;;
  *) id='integer auto_increment primary key' ;;
esac
"$sqoop" eval "${login[@]}" --query \
  "create table quote (id $id, text varchar(500), author varchar(100), tags varchar(200))"
"$sqoop" eval "${login[@]}" --query \
  'create table ads_hot_tag (tag varchar(50) primary key, tag_count integer)'

"$hive" -f "$here/tables.hql"
