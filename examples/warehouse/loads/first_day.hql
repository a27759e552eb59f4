use shop;

-- A calendar of the sixty days around the first.
create temporary table tmp_day as
select date_add('${day}', n - 10) as day from (select posexplode(split(space(59), ' ')) as (n, blank)) t;

insert overwrite table dim_date
select d.day, pmod(datediff(d.day, '1970-01-05'), 7) + 1, weekofyear(d.day), last_day(d.day), next_day(d.day, 'MO'),
       h.name is null and date_format(d.day, 'u') < 6, h.name
from tmp_day d left join ods_holiday h on cast(d.day as string) = h.day;
