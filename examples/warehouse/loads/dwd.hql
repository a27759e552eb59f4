use shop;
set hive.exec.dynamic.partition.mode=nonstrict;
set mapreduce.job.queuename=default;

from (select * from ods_events where dt='${day}') e
insert overwrite table dwd_start partition(dt='${day}')
  select common.mid, common.uid, common.ch, `start`.entry,
         date_format(from_utc_timestamp(ts, 'GMT+8'), 'yyyy-MM-dd HH:mm:ss')
  where `start` is not null
insert overwrite table dwd_action partition(dt='${day}')
  select common.mid, common.uid, actions[0].action_id, actions[0].item, cast(actions[0].ts as timestamp)
  where size(actions) > 0;

insert overwrite table dwd_display partition(dt='${day}')
select common.mid, place, display.item, display.kind
from ods_events lateral view posexplode(displays) d as place, display
where dt='${day}';

-- A session begins at a page that has none before it.
insert overwrite table dwd_page_view partition(dt='${day}')
select common.mid, common.uid, common.ch, page.page_id, page.last_page_id, page.during_time,
       concat(common.mid, '-', last_value(if(page.last_page_id is null, ts, null), true)
                               over (partition by common.mid order by ts)),
       ts
from ods_events where dt='${day}' and page.page_id is not null;

insert overwrite table dwd_error partition(dt='${day}')
select code, msg, get_json_object(line, '$.err.frames[0].at'),
       hour(from_unixtime(cast(get_json_object(line, '$.ts') / 1000 as bigint)))
from ods_errors lateral view json_tuple(get_json_object(line, '$.err'), 'code', 'msg') e as code, msg
where dt='${day}' and code is not null;

insert overwrite table dwd_request partition(dt='${day}')
select regexp_replace(ip, '\\d+$', '0'), from_unixtime(unix_timestamp(seen, 'dd/MMM/yyyy:HH:mm:ss')),
       regexp_extract(url, '^/(\\w+)', 1), parse_url(concat('http://shop', url), 'QUERY', 'sku'),
       status, millis / 1000
from ods_access where dt='${day}' and ip is not null;

insert overwrite table dwd_cart partition(dt='${day}')
select user_id, sku_id, sum(sku_num), sum(sku_num * price)
from ods_cart c join dim_sku s on c.sku_id=s.id and c.dt=s.dt
where c.dt='${day}' group by user_id, sku_id;

insert overwrite table dwd_order_detail partition(dt='${day}')
select d.id, d.order_id, o.user_id, o.province_id, d.sku_id, d.sku_num,
       d.price * d.sku_num - nvl(d.discount, 0.0),
       round((d.price * d.sku_num - nvl(d.discount, 0.0)) / o.amount, 4),
       substring(d.create_time, 1, 19)
from ods_order_detail d join ods_order_info o on d.order_id=o.id
where d.dt='${day}' and o.dt='${day}';

-- 累积快照: an order stays in the open partition until it is done or cancelled.
insert overwrite table dwd_order_flow partition(dt)
select id, user_id, amount, created, paid, shipped, done, cancelled,
       case when coalesce(done, cancelled) is null then '9999-99-99'
            else date_format(coalesce(done, cancelled), 'yyyy-MM-dd') end
from (
  select nvl(new.id, old.id) id, nvl(new.user_id, old.user_id) user_id, nvl(new.amount, old.amount) amount,
         nvl(old.created, times['created']) created, nvl(old.paid, times['paid']) paid,
         nvl(old.shipped, times['shipped']) shipped, times['done'] done, times['cancelled'] cancelled
  from (select * from dwd_order_flow where dt in ('9999-99-99', '${day}')) old
  full outer join (
    select o.id, o.user_id, o.amount, l.times
    from ods_order_info o join (
      select order_id, str_to_map(concat_ws(',', collect_set(concat(status, '=', create_time))), ',', '=') times
      from ods_status_log where dt='${day}' group by order_id
    ) l on o.id=l.order_id
    where o.dt='${day}'
  ) new on old.id=new.id
) flow;

insert overwrite table dwd_payment partition(dt='${day}', kind)
select p.order_id, o.user_id, p.amount, p.create_time, p.kind
from ods_payment p left join ods_order_info o on p.order_id=o.id and o.dt='${day}'
where p.dt='${day}'
distribute by p.kind;

insert overwrite table dwd_refund partition(dt='${day}')
select r.order_id, f.user_id, r.amount, if(length(trim(r.reason)) > 0, r.reason, 'none given')
from ods_refund r join dwd_order_flow f on r.order_id=f.id and f.dt=r.dt
where r.dt='${day}';
