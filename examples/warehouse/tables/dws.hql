-- 汇总层: totals by day, and to date.
use shop;

drop table if exists dws_session;
create external table dws_session (
  session_id string, mid string, channel string, pages bigint, during_time bigint
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dws/dws_session/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dws_user_day;
create external table dws_user_day (
  user_id string, views bigint, orders bigint, ordered decimal(16,2), paid decimal(16,2), refunded decimal(16,2),
  by_kind map<string, string>
) partitioned by (dt string) stored as parquet
location '/warehouse/shop/dws/dws_user_day/' tblproperties ('parquet.compression' = 'snappy');

drop table if exists dws_sku_day;
create external table dws_sku_day (
  sku_id string, shown bigint, added bigint, sold bigint, amount decimal(16,2)
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dws/dws_sku_day/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dws_sku_week;
create external table dws_sku_week (
  sku_id string, sold bigint, amount decimal(16,2), best_day string, growth double
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dws/dws_sku_week/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dws_user_total;
create external table dws_user_total (
  user_id string, first_day string, last_day string, active_days int, ordered decimal(16,2)
) partitioned by (dt string) stored as parquet
location '/warehouse/shop/dws/dws_user_total/' tblproperties ('parquet.compression' = 'snappy');
