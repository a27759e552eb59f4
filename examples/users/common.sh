# shellcheck shell=bash disable=SC2034
# shellcheck source=examples/login.sh
source "$(dirname "$0")/../login.sh"

beeline=("$HIVE_HOME/bin/beeline" -u "${HIVE_URL:?}" -n "${HIVE_USER:?}" -p "")
query="select user_name, substring(create_time, 1, 4) as year, substring(create_time, 6, 2) as month,
  substring(create_time, 9, 2) as day from user_info where \$CONDITIONS"
