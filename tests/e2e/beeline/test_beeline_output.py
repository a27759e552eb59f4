import json
import subprocess
from xml.etree import ElementTree

from devtools.cluster.hadoop import QUICK_START

VALUES = r"""
select 1 as i, cast(null as string) as n, 'a,b' as c, 'q"r\'s' as q, 'l1\nl2\t|<>\\' as lines,
  1.5e10 as d, cast(1.1 as float) as f, cast(x as decimal(20,10)) as small, true as b,
  cast('2020-01-02 03:04:05' as timestamp) as ts, cast('2020-01-02 03:04:05.120' as timestamp) as t,
  cast('2020-01-02' as date) as dt, array('a', null) as ar, cast('héx' as binary) as bi, 'é漢' as u,
  '' as e, cast('a' as char(3)) as ch, repeat('x', 60) as wide
from (select explode(array('0.00000001', '0', '-12.5')) as x) t;
"""
ROWS = "select explode(array('a', 'bbbbbbbbbb', null, 'ddddddddddddddd', '')) as v;\n"
NO_ROWS = "select 1 as one where 1 = 0;\n"
LAYOUTS = ["vertical", "csv2", "tsv2", "dsv", "csv", "tsv", "xmlattr", "xmlelements", "table"]
PREFERENCES = [
    "headerinterval 2",
    "incrementalBufferRows 2",
    "nullemptystring true",
    "maxcolumnwidth 5",
    "showheader false",
    "incremental false",
]
SCRIPT = (
    "-- a comment; with a semicolon\nset hivevar:x=3;\nselect ${x} as x, '${y};' as y;\n"
    + "".join(f"!set outputformat {layout}\n{VALUES}{NO_ROWS}" for layout in LAYOUTS)
    + "".join(f"!set {preference}\n{ROWS}" for preference in PREFERENCES)
    + f"!set truncatetable true\n!set maxwidth 30\n!set escapeCRLF true\n{VALUES}"
    + "!sh echo hello\nset hivevar:x;\nselect nothing;\nselect 'not reached';\n"
)


def test_prints_the_bytes_of_real_beeline_from_a_server_and_from_its_own_engine(ladle, server, url):
    script = ladle.folder / "script.hql"
    script.write_text(SCRIPT)
    flags = ["--hivevar", "y=why", "-f", script]
    real = subprocess.run(
        [
            *server.command("beeline", [*QUICK_START, f"-Duser.home={ladle.folder}"]),
            "-u",
            url,
            *flags,
        ],
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        check=False,
    )
    assert "hello" in real.stdout, real.stderr

    for each in (url, "jdbc:hive2://"):
        result = ladle.run("beeline", "-u", each, "--allow", "delimiters", *flags)
        assert (result.stdout, result.returncode) == (real.stdout, real.returncode), result.stderr


def test_json_and_xml_are_well_formed(beeline):
    query = r"""select 1.5 as n, 'a"&<\n' as s, cast(null as int) as z, true as b"""
    row = {"n": 1.5, "s": 'a"&<\n', "z": None, "b": True}

    assert json.loads(beeline(query, "--outputformat=json")[0]) == {"resultset": [row]}
    assert json.loads(beeline(query, "--outputformat=jsonfile")[0]) == row
    document = ElementTree.fromstring("\n".join(beeline(query, "--outputformat=xmlelements")))
    assert document.findtext("result/s") == row["s"]


def test_a_value_with_the_delimiter_is_refused_unless_quoted_or_allowed(ladle, beeline):
    command = beeline.command("""select 'a,"b', 'c'""", "--outputformat=csv2")

    assert "-Ddisable.quoting.for.sv=false" in ladle.fails(*command)
    assert ladle(*command, env={"LADLE_ALLOW": "delimiters"}).stdout == 'a,"b,c\n'
    assert ladle(*beeline.command("select 'a,b'", "--outputformat=csv2")).stdout == "a,b\n"
    quoted = ladle(*command, env={"HADOOP_CLIENT_OPTS": "-Ddisable.quoting.for.sv=false"})
    assert (quoted.stdout, quoted.stderr) == ('"a,""b",c\n', "")


def test_a_long_result_comes_whole_with_its_nulls_in_place(ladle, scratch):
    lines = [f"{n}\t{n if n % 7 else 'NULL'}" for n in range(50_000)]
    (ladle.folder / "rows").write_text("\n".join(lines))
    scratch(
        r"create table t (a bigint, b int) row format delimited fields terminated by '\t';"
        f"load data local inpath '{ladle.folder}/rows' into table t"
    )

    assert scratch("select * from t") == lines


def test_a_reader_that_has_had_enough_is_no_failure(ladle, beeline):
    process = ladle.start(*beeline.command("select posexplode(split(space(200000), ' '))"))
    process.stdout.readline()
    process.stdout.close()

    assert (process.stderr.read(), process.wait()) == ("", 0)
    process.stderr.close()
