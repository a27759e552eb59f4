-- 维度层: what the facts refer to.
use shop;

drop table if exists dim_sku;
create external table dim_sku (
  id string, name string, price decimal(16,2), category string, brand string,
  attrs array<struct<name:string, value:string>>
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dim/dim_sku/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dim_province;
create external table dim_province (
  id string, name string, region string
) partitioned by (dt string) stored as avro
location '/warehouse/shop/dim/dim_province/';

drop table if exists dim_user;
create external table dim_user (
  id string, name string, phone string, gender string, level int, joined date,
  start_date string, end_date string comment '9999-99-99 while the row is the current one'
) partitioned by (dt string) stored as parquet
location '/warehouse/shop/dim/dim_user/' tblproperties ('parquet.compression' = 'snappy');

drop table if exists dim_date;
create external table dim_date (
  day date, weekday int, week int, month_end string, next_monday string, is_workday boolean, holiday string
) stored as rcfile
location '/warehouse/shop/dim/dim_date/';
