"""Draws nested HiveQL expressions over the table `mixed` of tests/hive/cases/tables.hql.

They keep clear of most departures from Hive, apart from integer overflow.
"""

import random
import re

HEADER = "# One expression each."
DEEPEST = 3

# What a <kind> may be, with spaces between the choices.
LEAVES = {
    "bool": "t",
    "int": "y h i y h 3 (-1) 100",
    "long": "b b i 5000000000",
    "double": "d d f 2.5D",
    "decimal": "m m w 1.25",
    "string": "s s s n g v 'a' ','",
    "date": "dt",
    "timestamp": "ts",
    "day": "g dt ts",
    "array": "split(s,',')",
    "map": "str_to_map(s)",
    "bytes": "binary(s)",
    "few": "1 2 3 5 y",
    "size": "0 1 4 9",
    "places": "0 1 2 -1 5",
    "compare": "= <> < <= > >=",
    "regex": r"'a+' '[,:]' '\\s' '^.' '\\d*' 'l{2}|b' '\\W$'",
    "pattern": "'yyyy-MM-dd' 'yyyyMM' 'HH:mm:ss.SSS' 'E,MMM,d' 'YYYY-ww-u' 'yy/D/hh,a'",
}

# With semicolons between the choices.
FORMS = {
    "bool": """
        (<bool> and <bool>); (<bool> or <bool>); (not <bool>); (<number> <compare> <number>);
        (<string> <compare> <string>); (<date> <compare> <timestamp>); (n <compare> <double>);
        (<int> <=> <long>); (<string> <=> null); (d is not null); (<int> in (0, 3, -45));
        (<string> in ('', '42', s)); (<decimal> between -1 and 12.35); (<string> like '%a%');
        (<string> like '_b%'); (<string> rlike <regex>); array_contains(<array>, s);
        cast(<number> as boolean); cast(<string> as boolean)""",
    "int": """
        (<int> + y); (y * h); (<int> - <few>); (<int> % <int>); pmod(<int>, 7); (<int> & <int>);
        (<int> ^ <int>); (~<int>); abs(h); cast(<long> as int); cast(<double> as int);
        cast(<decimal> as smallint); cast(<string> as int); cast(<int> as tinyint);
        length(<string>); octet_length(<string>); instr(<string>, <string>); ascii(<string>);
        locate('a', <string>, <few>); find_in_set(<string>, <string>); size(<array>); size(<map>);
        levenshtein(<string>, <string>); year(<day>); month(<day>); day(<day>); quarter(<day>);
        weekofyear(<day>); dayofweek(<date>); hour(<timestamp>); second(<timestamp>);
        datediff(<day>, <day>); hash(<any>); murmur_hash(<any>, <string>); sign(<decimal>);
        shiftleft(<int>, <few>); shiftrightunsigned(<int>, <few>); field(<string>, s, n, 'a');
        width_bucket(<int>, -50, 50, 7); mask(h); minute(ts - dt); trunc(<int>, -1)""",
    "long": """
        (<long> % <long>); (<long> div 7); (b | <int>); (2L * <int>); floor(<double>);
        ceil(<double>); cast(<string> as bigint); cast(<decimal> as bigint); crc32(<string>);
        cast(<timestamp> as bigint); unix_timestamp(<timestamp>); factorial(<int>);
        unix_timestamp(<string>, 'yyyy-MM-dd'); shiftright(<long>, <few>); round(1L * h, -2)""",
    "double": """
        (<double> + <double>); (d * <number>); (<int> / <long>); (<double> / <double>);
        (n - <int>); (d % <double>); (-<double>); abs(<double>); sqrt(<double>); sign(<double>);
        round(<double>, <places>); bround(d, <places>); round(ln(<double>), 6);
        round(atan(<double>), 6); round(cbrt(<int>), 6); radians(<int>); degrees(<int>);
        cast(<string> as double); cast(<decimal> as double); cast(<long> as double);
        cast(m / 1000 as float); months_between(<timestamp>, <date>); trunc(<int> / 7, 2)""",
    "decimal": """
        (<decimal> + <decimal>); (<decimal> - <int>); (m * round(<decimal>, 2)); (m * <int>);
        (<decimal> / <decimal>); (<int> / m); (<decimal> % m); (-<decimal>); abs(<decimal>);
        round(<decimal>, <places>); bround(<decimal>, <places>); floor(<decimal>);
        ceil(<decimal>); cast(<double> as decimal(12,3)); cast(<string> as decimal(6,1));
        cast(<decimal> as decimal(9,4)); cast(<long> as decimal(15,2)); trunc(m, <places>)""",
    "string": """
        concat(<string>, <any>); concat_ws('-', <string>, <array>); substr(<string>, <few>);
        substr(<string>, -3, <few>); substring_index(<string>, ',', <few>); upper(<string>);
        lower(<string>); trim(<string>); ltrim(<string>); rtrim(<string>); reverse(<string>);
        lpad(<string>, <size>, <string>); rpad(<string>, <size>, 'xy'); repeat(<string>, <size>);
        replace(<string>, 'a', <string>); translate(<string>, <string>, 'XY'); initcap(<string>);
        regexp_replace(<string>, <regex>, '[$0]'); regexp_extract(<string>, <regex>, 0);
        cast(<any> as string); cast(<any> as varchar(5)); md5(<string>); sha2(<string>, 224);
        hex(<string>); hex(<long>); bin(<int>); conv(<long>, 10, -36); base64(<bytes>);
        chr(33 + pmod(<int>, 200)); elt(<few>, <string>, <int>); mask(<string>);
        mask_show_last_n(<string>, <size>); format_number(<decimal>, <size>);
        format_number(<int> / 8, '#,##0.0#'); format_number(<long>, 1); soundex(n);
        printf('%6s|%,d|%.2f', <string>, <int>, <int> / 8); date_format(<day>, <pattern>);
        from_unixtime(1L * <int>, <pattern>); from_unixtime(i); last_day(<day>);
        next_day(<day>, 'TU'); add_months(<date>, <few>); trunc(<date>, 'MM'); <array>[1];
        <map>['b']; get_json_object(concat('{"k":[', <number>, ']}'), '$.k[0]');
        parse_url(concat('http://localhost/?k=', <string>), 'QUERY', 'k')""",
    "date": """
        date_add(<day>, h); date_sub(<day>, <few>); to_date(<day>); cast(<timestamp> as date);
        cast(g as date); (<date> + interval '1-1' year to month)""",
    "timestamp": """
        cast(<date> as timestamp); cast(g as timestamp); cast(<int> as timestamp);
        cast(m as timestamp); (<timestamp> + interval '90' minute); (<date> - interval '2' day);
        from_utc_timestamp(<timestamp>, 'GMT+8'); floor_week(<timestamp>)""",
    "day": "<date>; <timestamp>; g",
    "array": """
        split(<string>, <regex>); array(string(<string>), s); sort_array(split(<string>, 'b|,'));
        map_keys(<map>); map_values(<map>)""",
    "map": "str_to_map(<string>); str_to_map(<string>, ',', 'a'); map('b', string(<string>))",
    "bytes": """
        unhex(hex(<string>)); unbase64(<string>); encode(<string>, 'UTF-16BE');
        aes_encrypt(<string>, '0123456789abcdef')""",
}
# These give the kind that they are given, whichever that is.
CHOICES = """
    if(<bool>, <same>, <same>); coalesce(<same>, <same>); nvl(<same>, <same>);
    greatest(<same>, <same>); least(<same>, <same>); case when <bool> then <same> end;
    case <int> when 0 then <same> else <same> end"""
SCALARS = ["bool", "int", "long", "double", "decimal", "string", "date", "timestamp"]
UNIONS = {"number": ["int", "long", "double", "decimal"], "any": SCALARS}


def _draw(kind: str, depth: int, draws: random.Random) -> str:
    kind = draws.choice(UNIONS.get(kind, [kind]))
    if kind not in FORMS or depth == 0 or (depth < DEEPEST and draws.random() < 0.3):
        return draws.choice(LEAVES[kind].split())
    forms = CHOICES if kind in SCALARS and draws.random() < 0.12 else FORMS[kind]
    form = draws.choice(forms.split(";")).strip().replace("<same>", f"<{kind}>")
    return re.sub(r"<([a-z]+)>", lambda hole: _draw(hole[1], depth - 1, draws), form)


def cases(seed: int, count: int) -> str:
    """A file of cases that has no answers yet."""
    draws = random.Random(seed)
    kinds = [*SCALARS, "array", "map"]
    weights = [FORMS[kind].count(";") for kind in kinds]
    lines = [f"# Drawn by hive_expressions.py, with the seed {seed}.", HEADER]
    for kind in draws.choices(kinds, weights, k=count):
        lines.append(f"{_draw(kind, DEEPEST, draws)} from mixed")
    return "\n".join(lines) + "\n"
