"""Each database's types, with one value that every route must carry, and others at its edges."""

from dataclasses import dataclass

from differential.column_types import AWKWARD, column_types


@dataclass(frozen=True)
class Domain:
    sql: str
    easy: object
    hard: tuple = ()
    is_text: bool = False

    @property
    def follows_zone(self):
        """Whether files without offsets hold it on the clock of the job."""
        return self.sql.startswith("timestamptz") or self.sql.endswith(" null")


ZONES = [
    "UTC",
    "America/New_York",
    "Europe/Amsterdam",  # Offsets with seconds, until 1937.
    "Australia/Lord_Howe",  # Summer time of half an hour.
    "America/Sao_Paulo",  # Days without a midnight.
    "Asia/Kathmandu",
    "Asia/Shanghai",
    "Pacific/Apia",  # No 2011-12-30.
]
DAYS = ("0001-01-01", "1500-02-28", "1582-10-04", "1582-10-10", "1582-10-15", "1899-12-31")
DAYS += ("1900-01-01", "1969-12-31", "1986-05-04", "2011-12-30", "2018-11-04", "9999-12-31")
# In UTC: both passes of an hour that one of the zones repeats.
REPEATED = ("2021-11-07 05:30:00", "2021-11-07 06:30:00", "2021-10-31 00:30:00")
REPEATED += ("2021-10-31 01:30:00", "2021-04-03 14:45:00", "2021-04-03 15:15:00")
REPEATED += ("2018-02-18 02:30:00", "1988-09-10 17:30:00")
SKIPPED = ("2021-03-14 02:30:00", "2021-03-28 02:30:00", "2021-10-03 02:15:00")
MOMENTS = (*(f"{day} 00:00:00" for day in DAYS), *REPEATED, *SKIPPED, "2021-11-07 01:30:00")
MOMENTS += ("1969-12-31 23:59:59.5", "1969-12-31 23:59:58.999999", "1883-11-18 17:02:00")
MOMENTS += ("9999-12-31 23:59:59.999", "2262-04-12 00:00:00.001", "1677-09-20 12:00:00")
DOUBLES = ("5e-324", "2.2250738585072014e-308", "1.7976931348623157e308", "1e23", "0.1")
DOUBLES += ("9007199254740993", "-0.3333333333333333", "1e7", "1e-7", "1e22", "2e-323")
FLOATS = ("1.4e-45", "1.17549435e-38", "3.4028234e38", "0.1", "16777217", "1.2345678", "1e23")
BEYOND = ("NaN", "Infinity", "-Infinity")
BYTES = (b"", b"\0", b"\\N", b"null", b"\xff\xfe", b"\n\r\x01,", b"abcd", bytes(range(256)))
WORDS = ("", " ", "\\", "\\\\N", '"', '""', "'", "007", "1.10", "true", "2020-01-02", "00 ff")
WORDS += ("\ufeff", "\u2028", "\x85", "\x1a", "\x1e", "\x02\x03", "\r\n", "\\.", "{}", "NIL")
WORDS += ("ÿ", "€", "\U0010ffff", "\ufffd", "\\n", "\\0", "乗", "__HIVE_DEFAULT_PARTITION__")
WORDS += tuple(AWKWARD)
JSON = ("null", '"null"', '""', '{"a": "\\\\N,\\n\\""}', "[1.10, 1e5]", "12", "true", "[ ]")


def _nines(precision, scale):
    most = f"{'9' * (precision - scale) or 0}.{'9' * scale}".rstrip(".")
    return most, f"-{most}", f"-1e-{scale}", "0"


def _signed(sql, bits):
    return Domain(sql, "7", (str(-(2 ** (bits - 1))), str(2 ** (bits - 1) - 1), "-1"))


def _shared():
    return [
        _signed("smallint", 16),
        _signed("integer", 32),
        _signed("bigint", 64),
        *(
            Domain(f"decimal({precision},{scale})", "0", _nines(precision, scale))
            for precision, scale in [(9, 2), (15, 5), (18, 0), (19, 4), (38, 10), (30, 30)]
        ),
        Domain("decimal(65,30)", "1.5", _nines(65, 30)),
        Domain("char(6)", "abcdef", WORDS, is_text=True),
        Domain("varchar(30)", "a", WORDS, is_text=True),
        *[Domain("text", "a", WORDS, is_text=True)] * 3,
    ]


def _postgres():
    odd = ("infinity", "-infinity", "0044-03-15 BC", "10000-01-01")
    instants = tuple(f"{moment}+00" for moment in MOMENTS)
    return [
        *_shared(),
        Domain("boolean", "1", ("0",)),
        Domain("real", "1.5", (*FLOATS, *BEYOND, "-0")),
        Domain("double precision", "1.5", (*DOUBLES, *BEYOND, "-0")),
        Domain("numeric", "1.5", ("1.10", "1e100", "1e-100", "0.000", *BEYOND)),
        Domain("numeric(5,1)", "1.5", ("NaN", "-0.1")),
        Domain("money", "1.50", ("92233720368547758.07", "-92233720368547758.08", "0.01")),
        Domain("oid", "7", ("0", "4294967295")),
        Domain("bytea", b"a", BYTES),
        Domain("date", "2020-01-02", DAYS + odd),
        Domain("time", "01:02:03", ("00:00:00", "23:59:59.999999", "24:00:00", "12:00:00.5")),
        Domain("timestamp(6)", "2020-01-02 03:04:05", MOMENTS + odd),
        *[Domain("timestamptz", "2020-01-02 03:04:05+00", instants + odd)] * 2,
        Domain("interval", "1 day", ("-178000000 years", "1 mon -1 day 00:00:00.000001")),
        Domain("uuid", "0" * 32, ("f" * 32,)),
        Domain("json", "1", JSON),
        Domain("jsonb", "1", JSON),
        Domain("text[]", "{a}", ("{}", '{"",NULL,"NULL"}', '{{"a,\\\\"},{"\\""}}', "[0:0]={x}")),
        Domain("bit(1)", "1", ("0",)),
        Domain("varbit", "1", ("", "0010")),
        Domain("tstzrange", "empty", ('["2021-11-07 06:30:00+00",)',)),
    ]


def _mysql():
    recent = tuple(moment for moment in MOMENTS if "1971" < moment < "2038")
    return [
        *_shared(),
        _signed("tinyint", 8),
        _signed("mediumint", 24),
        Domain("boolean", "1", ("0", "2", "-128")),
        Domain("tinyint unsigned", "7", ("0", "255")),
        Domain("int unsigned", "7", ("4294967295",)),
        Domain("bigint unsigned", "7", ("9223372036854775808", "18446744073709551615")),
        Domain("float", "1.5", FLOATS),
        Domain("double", "1.5", DOUBLES),
        Domain("bit(1)", b"\1", (b"\0",)),
        Domain("bit(64)", b"\1", (b"\0", b"\xff" * 8, b"\x80" + bytes(7), b"12")),
        Domain("year", "2020", ("1901", "2155", "0000")),
        Domain("date", "2020-01-02", DAYS),
        Domain("time(6)", "01:02:03", ("-838:59:59", "838:59:59", "-00:00:00.000001", "24:00:00")),
        Domain("datetime(6)", "2020-01-02 03:04:05", MOMENTS),
        Domain("timestamp(3) null", "2020-01-02 03:04:05", (*recent, "2038-01-19 03:14:07.999")),
        Domain("binary(4)", b"abcd", (b"", b"\0", b"\\N  ", b"\xff\xfe")),
        Domain("blob", b"a", BYTES),
        Domain("enum('','null','1','a,b','x')", "x", ("", "null", "1", "a,b")),
        Domain("set('x','y')", "x", ("", "x,y")),
        Domain("json", "1", JSON),
    ]


def _sqlite():
    return [
        _signed("INTEGER", 64),
        Domain("REAL", 1.5, (*map(float, DOUBLES), float("inf"))),
        Domain("DECIMAL(15,5)", "0", _nines(15, 5)),
        Domain("BOOLEAN", 1, (0,)),
        Domain("TEXT", "a", (*WORDS, "\0"), is_text=True),
        Domain("BLOB", b"a", BYTES),
        Domain("DATE", "2020-01-02", DAYS),
        Domain("TIMESTAMP", "2020-01-02 03:04:05", MOMENTS),
    ]


def domains(kind):
    return {"postgres": _postgres, "sqlite": _sqlite}.get(kind, _mysql)()


def draw_value(random, kind, domain, holds):
    """`holds` says whether the database's character set has a text."""
    if random.random() < 0.15:
        return None
    if domain.is_text:
        words = [word for word in domain.hard if holds(word)]
        text = "".join(random.choices(words, k=random.choice([1, 1, 2, 4])))
        # SQL_ASCII counts bytes.
        return text.encode()[: {"char(6)": 6, "varchar(30)": 30}.get(domain.sql)].decode(
            errors="ignore"
        )
    usual = [type for type in column_types(kind, 6) if type.sql == domain.sql]
    value = usual[0].draw(random) if usual and random.random() < 0.3 else None
    is_held = isinstance(value, bytes) or (value is not None and holds(value))
    return value if is_held else random.choice(domain.hard)
