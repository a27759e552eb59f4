use shop;
set hive.exec.dynamic.partition.mode=nonstrict;

with attr as (
  select sku_id, sort_array(collect_set(named_struct('name', name, 'value', value))) attrs
  from ods_sku_attr where dt='${day}' group by sku_id
)
insert overwrite table dim_sku partition(dt='${day}')
select sku.id, initcap(sku.name), sku.price, c.name, upper(b.name), attr.attrs
from (select * from ods_sku where dt='${day}') sku
left join (select * from ods_category where dt='${day}') c on sku.category_id=c.id
left join (select * from ods_brand where dt='${day}') b on sku.brand_id=b.id
left join attr on sku.id=attr.sku_id;

insert overwrite table dim_province partition(dt='${day}')
select p.id, p.name, r.name from ods_province p, ods_region r
where p.region_id==r.id and p.dt='${day}' and r.dt='${day}';

-- 拉链表: a changed user's old row is closed, and moves to the partition of its last day.
create temporary macro masked(phone string)
  if(phone rlike '^1\\d{10}$', concat(substr(phone, 1, 3), '****', substr(phone, -4)), null);

insert overwrite table dim_user partition(dt)
select id, name, phone, gender, level, joined, start_date,
       if(rn=1, '9999-99-99', date_sub('${day}', 1)) end_date,
       if(rn=1, '9999-99-99', date_sub('${day}', 1)) dt
from (
  select *, row_number() over (partition by id order by start_date desc) rn
  from (
    select id, name, phone, gender, level, joined, start_date
    from dim_user where dt='9999-99-99' and start_date<'${day}'
    union all
    select id, md5(name), masked(phone), nvl(cast(gender as string), "?"), level, to_date(create_time), '${day}'
    from ods_user_info where dt='${day}'
  ) versions
) ranked;
