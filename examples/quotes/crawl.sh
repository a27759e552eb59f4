#!/usr/bin/env bash
# From the site whose first page is URL, to the table quote. Further options go to the crawl.
set -euo pipefail
url=${1:?usage: crawl.sh URL [OPTION]...}
database=${DB_URL:?}
if [[ -n ${DB_USER:-} ]]; then
  [[ $database == *\?* ]] && database+="&user=$DB_USER" || database+="?user=$DB_USER"
  export LADLE_PASSWORD=${DB_PASSWORD:?}
fi

"${LADLE:-ladle}" crawl "$url" "$database" --table quote --mode replace \
  --each '//div[@class="quote"]' \
  --field text='span[@class="text"]' \
  --field author='.//small[@class="author"]' \
  --field tags='.//a[@class="tag"]' --join tags=/ \
  --next '//li[@class="next"]/a' \
  "${@:2}"
