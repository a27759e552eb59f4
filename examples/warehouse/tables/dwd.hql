-- 明细层: one row for each thing that happened.
use shop;

drop table if exists dwd_start;
create external table dwd_start (
  mid string, user_id string, channel string, entry string, local_time string
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dwd/dwd_start/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_action;
create external table dwd_action (
  mid string, user_id string, action_id string, sku_id string, ts timestamp
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dwd/dwd_action/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_display;
create external table dwd_display (
  mid string, place int, sku_id string, kind string
) partitioned by (dt string) stored as parquet
location '/warehouse/shop/dwd/dwd_display/' tblproperties ('parquet.compression' = 'snappy');

drop table if exists dwd_page_view;
create external table dwd_page_view (
  mid string, user_id string, channel string, page_id string, last_page_id string,
  during_time bigint, session_id string, ts bigint
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dwd/dwd_page_view/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_error;
create external table dwd_error (
  code int, message string, first_frame string, `hour` int
) partitioned by (dt string) stored as parquet
location '/warehouse/shop/dwd/dwd_error/' tblproperties ('parquet.compression' = 'snappy');

drop table if exists dwd_request;
create external table dwd_request (
  ip string, seen timestamp, page string, sku_id int, status smallint, seconds double
) partitioned by (dt string) stored as sequencefile
location '/warehouse/shop/dwd/dwd_request/';

drop table if exists dwd_cart;
create external table dwd_cart (
  user_id string, sku_id string, sku_num bigint, worth decimal(16,2)
) partitioned by (dt string) stored as orc
location '/warehouse/shop/dwd/dwd_cart/' tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_order_detail;
create external table dwd_order_detail (
  id string, order_id string, user_id string, province_id string, sku_id string, sku_num bigint,
  amount decimal(16,2), share decimal(10,4), create_time string
) partitioned by (dt string) stored as parquet
location '/warehouse/shop/dwd/dwd_order_detail/' tblproperties ('parquet.compression' = 'snappy');

drop table if exists dwd_order_flow;
create external table dwd_order_flow (
  id string, user_id string, amount decimal(16,2),
  created string, paid string, shipped string, done string, cancelled string
) partitioned by (dt string comment 'the day on which it ended, or 9999-99-99') stored as orc
location '/warehouse/shop/dwd/dwd_order_flow/';

drop table if exists dwd_payment;
create external table dwd_payment (
  order_id string, user_id string, amount decimal(16,2), paid_at timestamp
) partitioned by (dt string, kind string) stored as orc
location '/warehouse/shop/dwd/dwd_payment/';

drop table if exists dwd_refund;
create external table dwd_refund (
  order_id string, user_id string, amount decimal(16,2), reason string
) partitioned by (dt string) clustered by (order_id) into 2 buckets stored as orc
location '/warehouse/shop/dwd/dwd_refund/';

drop view if exists dwd_sale;
create view dwd_sale as
select d.dt, d.order_id, d.user_id, d.province_id, s.category, s.brand, s.name sku_name, d.amount
from dwd_order_detail d join dim_sku s on d.sku_id = s.id and d.dt = s.dt;
