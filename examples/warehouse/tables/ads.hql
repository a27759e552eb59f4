-- 应用层: the reports.
use shop;

drop table if exists ads_traffic;
create external table ads_traffic (
  dt string, recent_days int, channel string, visitors bigint, sessions bigint,
  avg_pages decimal(10,2), bounce_rate decimal(10,4)
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_traffic/';

drop table if exists ads_page_path;
create external table ads_page_path (
  dt string, source string, target string, paths bigint
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_page_path/';

drop table if exists ads_funnel;
create external table ads_funnel (
  dt string, home bigint, detail bigint, cart bigint, buyers bigint, browsers_only bigint
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_funnel/';

drop table if exists ads_retention;
create external table ads_retention (
  dt string, joined string, days int, users bigint, kept bigint, rate string
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_retention/';

drop table if exists ads_area_sales;
create external table ads_area_sales (
  dt string, region string, province string, level int, orders bigint, amount decimal(16,2)
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_area_sales/';

drop table if exists ads_top_sku;
create external table ads_top_sku (
  dt string, category string, place int, sku_name string, amount decimal(16,2), share decimal(10,4)
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_top_sku/';

drop table if exists ads_repeat_buyers;
create external table ads_repeat_buyers (
  dt string, brand string, buyers bigint, repeat_rate decimal(10,4)
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_repeat_buyers/';

drop table if exists ads_order_speed;
create external table ads_order_speed (
  dt string, orders bigint, median_seconds double, slowest_tenth double, above_average bigint
) row format delimited fields terminated by '\t'
location '/warehouse/shop/ads/ads_order_speed/';

drop table if exists ads_health;
create external table ads_health (
  dt string, page string, failures bigint, skus array<int>, crashes bigint
) row format delimited fields terminated by '\t' collection items terminated by ','
location '/warehouse/shop/ads/ads_health/';
