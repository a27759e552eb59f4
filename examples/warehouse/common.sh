# shellcheck shell=bash disable=SC2034
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=examples/login.sh
source "$here/../login.sh"
# The first are imported whole each night, and the others by what the day added or changed.
full_tables=(region province category brand sku sku_attr cart)
added_tables=(order_detail status_log payment refund)
changed_tables=(user_info order_info)
reports=("ads_traffic:dt,recent_days,channel" "ads_area_sales:dt,region,province"
  "ads_top_sku:dt,category,place" "ads_retention:dt,joined")
