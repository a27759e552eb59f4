-- 原始数据层: the sources as they came, a partition for each day.
create database if not exists shop;
use shop;

drop table if exists ods_region;
create external table ods_region (id string, name string) comment '地区'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_region/';

drop table if exists ods_province;
create external table ods_province (id string, name string, region_id string) comment '省份'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_province/';

drop table if exists ods_category;
create external table ods_category (id string, name string) comment '品类'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_category/';

drop table if exists ods_brand;
create external table ods_brand (id string, name string) comment '品牌'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_brand/';

drop table if exists ods_sku;
create external table ods_sku (
  id string, name string, price decimal(16,2), category_id string, brand_id string
) comment '商品'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_sku/';

drop table if exists ods_sku_attr;
create external table ods_sku_attr (id string, sku_id string, name string, value string) comment '商品属性'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_sku_attr/';

drop table if exists ods_user_info;
create external table ods_user_info (
  id string, name string, phone string, gender char(1), level tinyint, create_time string, operate_time string
) comment '用户'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_user_info/';

drop table if exists ods_cart;
create external table ods_cart (id string, user_id string, sku_id string, sku_num bigint) comment '购物车'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_cart/';

drop table if exists ods_order_info;
create external table ods_order_info (
  id string, user_id string, province_id string, amount decimal(16,2), status varchar(10), create_time string, operate_time string
) comment '订单'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_order_info/';

drop table if exists ods_order_detail;
create external table ods_order_detail (
  id string, order_id string, sku_id string, price decimal(16,2), sku_num bigint, discount decimal(16,2), create_time string
) comment '订单明细'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_order_detail/';

drop table if exists ods_status_log;
create external table ods_status_log (id string, order_id string, status string, create_time string) comment '订单状态'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_status_log/';

drop table if exists ods_payment;
create external table ods_payment (
  id string, order_id string, kind string, amount decimal(16,2), create_time timestamp
) comment '支付'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_payment/';

drop table if exists ods_refund;
create external table ods_refund (
  id string, order_id string, amount decimal(16,2), reason string, create_time string
) comment '退款'
partitioned by (`dt` string) row format delimited fields terminated by '\t'
location '/warehouse/shop/ods/ods_refund/';

drop table if exists ods_events;
create external table ods_events (
  common   struct<mid:string, uid:string, ch:string> comment 'device; user; channel',
  page     struct<page_id:string, last_page_id:string, during_time:bigint>,
  actions  array<struct<action_id:string, item:string, ts:bigint>>,
  displays array<struct<item:string, kind:string>>,
  `start`  struct<entry:string>,
  ts       bigint
) partitioned by (dt string)
row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'
location '/warehouse/shop/ods/ods_events/';

-- Some of its lines are cut short, so it is kept as text.
drop table if exists ods_errors;
create external table ods_errors (line string) partitioned by (dt string)
stored as inputformat 'org.apache.hadoop.mapred.TextInputFormat'
outputformat 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'
location '/warehouse/shop/ods/ods_errors/';

drop table if exists ods_access;
create external table ods_access (ip string, seen string, url string, status int, millis int)
partitioned by (dt string)
row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe'
with serdeproperties ("input.regex" = "(\\S+) \\[(.*?)\\] \"GET (.*?)\" (\\d+) (\\d+)")
location '/warehouse/shop/ods/ods_access/';

drop table if exists ods_holiday;
create external table ods_holiday (day string, name string)
row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
location '/warehouse/shop/ods/ods_holiday/'
tblproperties ('skip.header.line.count' = '1');
