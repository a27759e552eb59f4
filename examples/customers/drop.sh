#!/usr/bin/env bash
# Removes the HBase table.
set -euo pipefail

ladle hbase --connect "${HBASE_URL:?}" disable short
ladle hbase --connect "$HBASE_URL" drop short
