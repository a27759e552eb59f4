use shop;

insert overwrite table dws_session partition(dt='${day}')
select session_id, mid, channel, count(1), sum(during_time)
from dwd_page_view where dt='${day}' group by session_id, mid, channel;

with facts as (
  select user_id, 1 views, null order_id, 0 ordered, 0 paid, 0 refunded, null kind
  from dwd_page_view where dt='${day}' and user_id is not null
  union all
  select user_id, 0, order_id, amount, 0, 0, null from dwd_order_detail where dt='${day}'
  union all
  select user_id, 0, null, 0, amount, 0, concat(kind, order_id, ':', amount) from dwd_payment where dt='${day}'
  union all
  select user_id, 0, null, 0, 0, amount, null from dwd_refund where dt='${day}'
)
insert overwrite table dws_user_day partition(dt='${day}')
select user_id, sum(views), count(distinct order_id), sum(ordered), sum(paid), sum(refunded),
       if(count(kind) > 0, str_to_map(max(kind)), null)
from facts group by user_id;

insert overwrite table dws_sku_day partition(dt='${day}')
select s.id, nvl(shown, 0), nvl(added, 0), nvl(sold, 0), nvl(amount, 0)
from dim_sku s
left join (select sku_id, count(*) shown from dwd_display where dt='${day}' group by sku_id) d on s.id=d.sku_id
left join (select sku_id, count(*) added from dwd_action where dt='${day}' group by sku_id) a on s.id=a.sku_id
left join (
  select sku_id, sum(sku_num) sold, sum(amount) amount from dwd_order_detail where dt='${day}' group by sku_id
) o on s.id=o.sku_id
where s.dt='${day}';

insert overwrite table dws_sku_week partition(dt='${day}')
select sku_id, week_sold, week_amount, best_day, round(sold / sold_before - 1, 3)
from (
  select sku_id, dt, sold, sum(sold) over w week_sold, sum(amount) over w week_amount,
         lag(sold) over (partition by sku_id order by dt) sold_before,
         first_value(dt) over (partition by sku_id order by amount desc, dt) best_day
  from dws_sku_day where dt between date_sub('${day}', 6) and '${day}'
  window w as (partition by sku_id order by dt rows between unbounded preceding and current row)
) t
where dt='${day}';

insert overwrite table dws_user_total partition(dt='${day}')
select nvl(old.user_id, new.user_id), nvl(old.first_day, '${day}'),
       if(new.user_id is null, old.last_day, '${day}'),
       nvl(old.active_days, 0) + if(new.user_id is null, 0, 1), nvl(old.ordered, 0) + nvl(new.ordered, 0)
from (select * from dws_user_total where dt=date_add('${day}', -1)) old
full join (select * from dws_user_day where dt='${day}') new on old.user_id=new.user_id;
