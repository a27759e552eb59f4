-- Each report keeps its earlier days; a day that is run again replaces its rows.
use shop;

insert overwrite table ads_traffic
select * from ads_traffic where dt <> '${day}'
union all
select '${day}', recent_days, nvl(channel, 'all'), count(distinct mid), count(*),
       cast(avg(pages) as decimal(10,2)), cast(sum(if(pages=1, 1, 0)) / count(*) as decimal(10,4))
from dws_session lateral view explode(array(1, 2, 7)) r as recent_days
where dt >= date_add('${day}', -recent_days + 1) and dt <= '${day}'
group by recent_days, channel grouping sets ((recent_days, channel), (recent_days));

insert overwrite table ads_page_path
select * from ads_page_path where dt != '${day}'
union
select '${day}', source, nvl(target, 'left'), count(*)
from (
  select concat('step-', row_number() over w, ':', page_id) source, lead(page_id) over w target
  from dwd_page_view where dt='${day}'
  window w as (partition by session_id order by ts)
) steps
group by source, nvl(target, 'left');

insert overwrite table ads_funnel
select * from ads_funnel where dt <> '${day}'
union all
select '${day}', home, detail, cart, buyers, browsers_only
from (
  select sum(if(array_contains(pages, 'home'), 1, 0)) home, sum(if(array_contains(pages, 'good_detail'), 1, 0)) detail,
         sum(if(array_contains(pages, 'cart'), 1, 0)) cart
  from (select mid, collect_set(page_id) pages from dwd_page_view where dt='${day}' group by mid) visits
) seen
cross join (select count(*) buyers from dws_user_day where dt='${day}' and orders > 0) bought
cross join (
  select count(*) browsers_only from (
    select user_id from dwd_page_view where dt='${day}' and user_id is not null
    except
    select user_id from dwd_order_detail where dt='${day}'
  ) idle
) others;

insert overwrite table ads_retention
select * from ads_retention where dt <> '${day}'
union all
select '${day}', first_day, datediff('${day}', first_day), count(*), sum(if(last_day='${day}', 1, 0)),
       concat(cast(sum(if(last_day='${day}', 1, 0)) / count(*) * 100 as decimal(5,1)), '%')
from dws_user_total where dt='${day}' group by first_day;

insert overwrite table ads_area_sales
select * from ads_area_sales where dt <> '${day}'
union all
select '${day}', nvl(p.region, '全国'), nvl(p.name, '合计'), cast(grouping__id as int), count(distinct order_id), sum(amount)
from dwd_sale s join dim_province p on s.province_id=p.id and s.dt=p.dt
where s.dt='${day}'
group by p.region, p.name with rollup;

insert overwrite table ads_top_sku
select * from ads_top_sku where dt <> '${day}'
union all
select '${day}', category, place, sku_name, amount, cast(amount / total as decimal(10,4))
from (
  select category, sku_name, sum(amount) amount, sum(sum(amount)) over (partition by category) total,
         rank() over (partition by category order by sum(amount) desc, sku_name) place
  from dwd_sale where dt='${day}' group by category, sku_name
) ranked
where place <= 3;

insert overwrite table ads_repeat_buyers
select * from ads_repeat_buyers where dt <> '${day}'
union all
select '${day}', brand, count(*), cast(sum(case when orders >= 2 then 1 else 0 end) / count(*) as decimal(10,4))
from (
  select brand, user_id, count(distinct(order_id)) orders
  from dwd_sale s left semi join dim_user u on s.user_id=u.id and u.dt='9999-99-99'
  where s.dt <= '${day}' and s.order_id not in (select order_id from dwd_refund where dt <= '${day}')
  group by brand, user_id
) buyers
group by brand having count(*) > 1;

with waits as (
  select unix_timestamp(done) - unix_timestamp(created) seconds, amount
  from dwd_order_flow where dt='${day}' and done is not null
)
insert overwrite table ads_order_speed
select * from ads_order_speed where dt <> '${day}'
union all
select '${day}', count(*), percentile(seconds, 0.5), round(percentile(seconds, 0.9), 1), sum(if(amount > mean, 1, 0))
from (select *, avg(amount) over () mean from waits) w;

insert overwrite table ads_health
select * from ads_health where dt <> '${day}'
union all
select '${day}', r.page, failures, skus, crashes
from (
  select page, count(*) failures, sort_array(collect_set(sku_id)) skus
  from dwd_request where dt='${day}' and status in (404, 500) group by page
) r
right join (select first_frame, count(*) crashes from dwd_error where dt='${day}' group by first_frame) e
on r.page=e.first_frame
where exists (select 1 from dwd_page_view v where v.page_id=e.first_frame and v.dt='${day}')
