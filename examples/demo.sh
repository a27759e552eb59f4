#!/usr/bin/env bash
# Runs the examples with the program LADLE, on SQLite and in a home of their own under FOLDER.
set -euo pipefail
ladle=${1:?usage: demo.sh LADLE FOLDER}
work=$(realpath -m "${2:?usage: demo.sh LADLE FOLDER}")
examples=$(dirname "$0")

heading() { printf '\n== %s\n' "$1"; }

mkdir "$work"
unset HADOOP_CONF_DIR HADOOP_HOME HIVE_CONF_DIR DB_USER DB_PASSWORD LADLE_TOKEN LADLE_TOKEN_FILE SQOOP2_PROTOCOL SQOOP2_WEBAPP
export LADLE_HOME=$work/home SQOOP_HOME=$work HIVE_HOME=$work PATH=$work/bin:$PATH
export DB_URL=jdbc:sqlite:$work/demo.db
touch "$work/demo.db"

heading "Links named sqoop, hive and hadoop"
"$ladle" shims "$work/bin"

heading "Quotes: making up a site, and crawling it"
python3 "$examples/quotes/generate.py" "$work/site" >/dev/null
exec {server}< <(exec python3 -um http.server --bind 127.0.0.1 --directory "$work/site" 0 2>/dev/null)
trap 'kill $!' EXIT
read -r -u "$server" _ _ _ _ _ port _
"$examples/quotes/setup.sh"
LADLE=$ladle "$examples/quotes/crawl.sh" "http://127.0.0.1:$port/1.html" --rate unlimited

heading "Quotes: import, HiveQL, export"
"$examples/quotes/nightly.sh"

heading "Web logs: HiveQL, export"
python3 "$examples/weblogs/generate.py" "$work/logs"
"$examples/weblogs/run.sh" "$work/logs"

heading "Products: Sqoop 2's server and shell"
export HDFS_URL=hdfs://localhost:9000
printf '[file-systems]\n"%s" = "ladle:/"\n' "$HDFS_URL" >"$LADLE_HOME/settings.toml"
"$examples/products/setup.sh"
site=$!
exec {sqoop2}< <(exec sqoop2-server run --port 0 2>"$work/server.log")
trap 'kill "$site" $!' EXIT
url=$(grep -m 1 -o 'http://.*/' <&"$sqoop2")
port=${url##*:}
SQOOP2_HOST=127.0.0.1 SQOOP2_PORT=${port%/} DB_DRIVER=org.sqlite.JDBC HOME=$work "$examples/products/run.sh"

heading "The reports, from the database"
sqoop eval --connect "$DB_URL" --query 'select * from ads_hot_tag order by tag_count desc'
sqoop eval --connect "$DB_URL" --query 'select * from log_stat'

heading "To look around"
echo "LADLE_HOME=$LADLE_HOME $ladle hive --database quotes"
echo "LADLE_HOME=$LADLE_HOME $ladle server run"
