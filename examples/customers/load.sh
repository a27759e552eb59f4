#!/usr/bin/env bash
# From the spreadsheet FILE to the database's table customers, and on to the HBase table short.
set -euo pipefail

ladle copy "${1:?usage: load.sh FILE}" "${DATABASE_URL:?}" --to-table customers --key customer_id

ladle hbase --connect "${HBASE_URL:?}" create short base region infos
ladle copy "$DATABASE_URL" "$HBASE_URL" --table customers --to-table short --key customer_id \
  --family base=first_name,last_name,email,gender \
  --family region=address,country \
  --family infos
ladle hbase --connect "$HBASE_URL" scan short
