"""Each of HiveQL's functions that DuckDB has a near neighbour of, beside that one."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from bench import peers
from bench.measure import Case, Role, Target
from bench.programs import Programs
from devtools.environment import install_once

ROWS = 8_000_000
# The name, Hive's type, and DuckDB's way to make it from a number `h` that looks random.
COLUMNS = [
    ("i", "int", "(h % 20000 + 1)::INTEGER"),
    ("b", "bigint", "(1500000000 + h % 200000000)::BIGINT"),
    ("k", "int", "(h % 20 + 1)::INTEGER"),
    ("d", "double", "(h % 10000000 + 1) / 977"),
    ("m", "decimal(16,2)", "((h % 10000000 + 1) / 100)::DECIMAL(16,2)"),
    ("q", "decimal(16,2)", "((h % 9973 + 1) / 100)::DECIMAL(16,2)"),
    ("n", "string", "(h % 100000000)::VARCHAR"),
    ("s", "string", "' page:' || h % 997 || ',user:Name' || h % 1000003 || ',from:search '"),
    ("dt", "date", "DATE '2015-01-01' + (h % 3000)::INTEGER"),
    ("ts", "timestamp", "make_timestamp(b * 1000000)"),
    ("g", "string", "ts::VARCHAR"),
    ("j", "string", "{'common': {'id': n, 'at': g}, 'page': {'name': s, 'time': i}}::JSON::TEXT"),
    ("a", "array<int>", "[i, k, (h % 101)::INTEGER, 7]"),
]

# A case's name; HiveQL; and DuckDB's SQL if that differs. Each query takes the greatest value.
SCALARS = """
    add; i + k | multiply; d * i | divide; d / i | remainder; b % i | pmod; pmod(b, i); b % i
    div; b div i; b // i | decimal-add; m + q | decimal-multiply; m * q; m::DECIMAL(20,2) * q
    decimal-divide; m / q | greatest; greatest(i, k) | least; least(d, i)
    nvl; nvl(s, n); ifnull(s, n) | if; if(k > 9, i, k) | nullif; nullif(i, k) | in; k in (1, 5, 9)
    between; d between 5 and 90 | cast-int; cast(n as int) | cast-double; cast(n as double)
    cast-date; cast(g as date) | cast-timestamp; cast(g as timestamp)
    cast-decimal; cast(n as decimal(16,2)) | cast-double-decimal; cast(d as decimal(16,2))
    cast-double-bigint; cast(d as bigint) | cast-decimal-double; cast(m as double)
    cast-decimal-decimal; cast(m as decimal(10,1)) | cast-bigint-int; cast(b as int)
    cast-int-string; cast(b as string) | cast-double-string; cast(d as string)
    cast-decimal-string; cast(m as string) | cast-date-string; cast(dt as string)
    cast-timestamp-date; cast(ts as date) | round; round(d, 2) | round-decimal; round(m, 1)
    bround; bround(d, 2); round_even(d, 2) | trunc-number; trunc(d, 2) | floor; floor(d)
    ceil; ceil(m) | abs; abs(d) | sign; sign(d); sign(d)::DOUBLE | sqrt; sqrt(d) | cbrt; cbrt(d)
    ln; ln(d) | log; log(2, d) | log2; log2(d) | log10; log10(d) | exp; exp(k)
    power; power(d, 1.5) | sin; sin(d) | cos; cos(d) | tan; tan(d) | atan; atan(d)
    asin; asin(1 / i) | acos; acos(1 / i) | degrees; degrees(d) | radians; radians(d)
    factorial; factorial(k) | rand; rand(); random() | shiftleft; shiftleft(b, k); b << k
    shiftright; shiftright(b, k); b >> k | bin; bin(b) | hex; hex(s)
    unhex; length(unhex(n)); octet_length(unhex(n)) | conv; conv(n, 10, 36); to_base(n::BIGINT, 36)
    concat; concat(s, '-', n) | concat_ws; concat_ws('-', s, n) | substr; substr(s, 7, 14)
    substring_index; substring_index(s, ',', 1); split_part(s, ',', 1) | lpad; lpad(n, 14, '0')
    rpad; rpad(n, 14, '0') | repeat; repeat(n, 3) | lower; lower(s) | upper; upper(s)
    instr; instr(s, 'user') | locate; locate('user', s); instr(s, 'user') | length; length(s)
    octet_length; octet_length(s); strlen(s) | trim; trim(s) | ltrim; ltrim(s) | rtrim; rtrim(s)
    replace; replace(s, ':', '=') | reverse; reverse(s) | ascii; ascii(n) | chr; chr(k + 64)
    translate; translate(s, ':,', '=&') | levenshtein; levenshtein(n, g)
    find_in_set; find_in_set('x', s); list_position(string_split(s, ','), 'x')
    format_number; format_number(d, 2); format('{:,.2f}', d)
    printf; printf('%s %5d %.2f', n, i, d) | like; s like '%Name_1%'
    rlike; s rlike 'Name[1-3]+,'; regexp_matches(s, 'Name[1-3]+,')
    regexp_extract; regexp_extract(s, 'user:([^,]*)', 1)
    regexp_replace; regexp_replace(s, '[0-9]+', '#'); regexp_replace(s, '[0-9]+', '#', 'g')
    split; split(s, ',')[1]; string_split(s, ',')[2]
    str_to_map; str_to_map(s)['user']; map(['page', 'user', 'from'], string_split(s, ','))['user']
    get_json_object; get_json_object(j, '$.page.name'); json_extract_string(j, '$.page.name')
    base64; base64(binary(s)); base64(encode(s))
    unbase64; length(unbase64(lpad(n, 8, 0))); octet_length(from_base64(lpad(n, 8, '0')))
    encode; encode(s, 'UTF-8'); encode(s) | hash; hash(s) | murmur_hash; murmur_hash(s); hash(s)
    md5; md5(s) | sha1; sha1(s) | sha2; sha2(s, 256); sha256(s) | uuid; uuid(); uuid()::TEXT
    url-encode; reflect('java.net.URLEncoder', 'encode', s); url_encode(s)
    url-decode; reflect('java.net.URLDecoder', 'decode', s); url_decode(s)
    to_date; to_date(g); g::DATE | date_add; date_add(dt, k); dt + k
    date_add-string; date_add(g, -1); g::DATE - 1 | date_sub; date_sub(dt, k); dt - k
    datediff; datediff(ts, dt); ts::DATE - dt | year; year(dt) | quarter; quarter(dt)
    month; month(dt) | day; day(dt) | dayofweek; dayofweek(dt) | weekofyear; weekofyear(dt)
    hour; hour(ts) | minute; minute(ts) | second; second(ts)
    last_day; last_day(dt); last_day(dt)::TEXT
    add_months; add_months(dt, k); (dt + to_months(k))::DATE::TEXT
    trunc; trunc(dt, 'MM'); date_trunc('month', dt)::DATE::TEXT
    months_between; months_between(ts, dt); date_sub('month', dt, ts)
    interval; ts + interval 3 day | floor_day; floor_day(ts); date_trunc('day', ts)
    date_format; date_format(ts, 'yyyy-MM-dd'); strftime(ts, '%Y-%m-%d')
    from_unixtime; from_unixtime(b); strftime(make_timestamp(b * 1000000), '%Y-%m-%d %H:%M:%S')
    unix_timestamp; unix_timestamp(g); epoch(strptime(g, '%Y-%m-%d %H:%M:%S'))
    from_utc_timestamp; from_utc_timestamp(ts, 'CET'); timezone('CET', timezone('UTC', ts))
    array; array(i, k)[1]; [i, k][2] | map; map('a', i, 'b', k)['b']; map(['a', 'b'], [i, k])['b']
    size; size(a); len(a) | array_contains; array_contains(a, k)
    sort_array; sort_array(a)[1]; list_sort(a)[2]
"""
# The same, but each is computed for 20,000 groups first.
AGGREGATES = """
    count; count(distinct k) | sum; sum(m) | avg; avg(m) | min; min(s) | stddev; stddev_pop(d)
    variance; var_samp(d) | covar_pop; covar_pop(d, b) | corr; corr(d, b) | regr_r2; regr_r2(d, b)
    regr_slope; regr_slope(d, b) | regr_intercept; regr_intercept(d, b) | regr_sxy; regr_sxy(d, b)
    collect_list; size(collect_list(n)); len(list(n))
    collect_set; size(collect_set(n)); len(list(DISTINCT n))
    collect_set-repeats; size(collect_set(k)); len(list(DISTINCT k))
    percentile; percentile(b, 0.9); quantile_cont(b, 0.9)
    percentile_approx; percentile_approx(d, 0.9); approx_quantile(d, 0.9)
"""


@cache
def _table(programs: Programs) -> Path:
    values = ", ".join(f"{sql} AS {name}" for name, _, sql in COLUMNS)
    rows = f"SELECT {values} FROM (SELECT hash(range) AS h FROM range({ROWS}))"

    def generate(folder: Path) -> None:
        (folder / "rows").mkdir(parents=True)
        # Nothing to decompress, so that the scan hides little of a function's cost.
        peers.ask_duckdb(f"COPY ({rows}) TO '{folder}/rows/0.parquet' (COMPRESSION uncompressed)")

    folder = install_once("bench-functions", rows, generate) / "rows"
    columns = ", ".join(f"{name} {kind}" for name, kind, _ in COLUMNS)
    table = (
        f"CREATE EXTERNAL TABLE mixed ({columns}) STORED AS PARQUET LOCATION '{folder.as_uri()}'"
    )
    programs.run([programs.ladle, "hive", "-e", table])
    return folder / "0.parquet"


def _case(programs: Programs, query: str, ours: str, theirs: str = "") -> Case:
    ladle = programs.for_hive(query.format(ours, "mixed"))[0]
    statement = query.format(theirs or ours, f"'{_table(programs)}'")
    contenders = [ladle, peers.contender("DuckDB", "run_duckdb", statements=[statement])]
    targets = [Target("CPU", Role.PEER, 2)]
    return Case(contenders, targets, lambda: None, lambda _, out: out.endswith(f"\t{ROWS}\n"))


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    scalar = "SELECT max({}), count(*) FROM {}"
    grouped = "SELECT max(v), sum(c) FROM (SELECT {} AS v, count(*) AS c FROM {} GROUP BY i) t"
    for query, listed in ((scalar, SCALARS), (grouped, AGGREGATES)):
        for entry in listed.strip().replace("\n", " | ").split(" | "):
            name, *expressions = entry.strip().split("; ")
            yield f"function {name}", partial(_case, programs, query, *expressions)
