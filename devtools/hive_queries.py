"""Draws whole queries over the tables of tests/hive/cases, for real Hive and Ladle to answer.

Each has one right answer: the order of rows never shows, sums of doubles are exact, and nothing
overflows or meets another of the departures that docs/hive-queries.md lists.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Value:
    sql: str
    kind: str  # A type; "wide" and "real" are numbers too extreme to compute with.


@dataclass(frozen=True)
class Rows:
    sql: str  # A query whose columns are c0, c1, ...
    kinds: Sequence[str]


TABLES = {
    "staff": "id:int name:string team:int pay:decimal score:double hired:date",
    "teams": "team:int title:string code:string",
    "ints": "y:int h:int i:int b:wide",
    "limits": "y:int h:int i:wide b:wide",
    "decimals": "m:decimal n:decimal i:wide b:wide",
    "reals": "d:real",
    "texts": "s:string",
    "times": "dt:date ts:timestamp",
    "chars": "s:string t:boolean",
    "nests": "id:int a[0]:int t[1]:string r.y:string m['k']:int",
}
CONSTANTS = {
    "int": ["0", "1", "2", "3", "10", "20", "-7"],
    "wide": ["0L", "4L", "2147483647L", "9007199254740993L"],
    "decimal": ["0.5", "2.5", "100.5", "200"],
    "double": ["1.5D", "4D"],
    "real": ["0.1D", "2.5D"],
    "string": ["''", "'ann'", "'b'", "'10'"],
    "date": ["date '2020-01-01'", "date '1970-01-01'"],
    "timestamp": ["timestamp '2020-01-01 00:00:00'"],
    "boolean": ["true", "false"],
}
SUMMED = ("int", "decimal", "double")
JOINS = ["join", "left join", "right join", "full join"]
SET_OPERATORS = ["union all", "union", "except", "except all", "intersect", "intersect all"]
FRAMES = [
    "rows between 1 preceding and current row",
    "rows between 2 preceding and 1 following",
    "rows between current row and unbounded following",
    "rows between unbounded preceding and 1 preceding",
]


def _joined(values: Sequence[Value]) -> str:
    return ", ".join(value.sql for value in values)


def _select(values: Sequence[Value], rest: str, distinct: bool = False) -> Rows:
    items = ", ".join(f"{value.sql} c{i}" for i, value in enumerate(values))
    sql = f"select {'distinct ' * distinct}{items} from {rest}"
    return Rows(sql, [value.kind for value in values])


class _Drawer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.aliases = 0

    def often(self, chance: float) -> bool:
        return self.random.random() < chance

    def some(self, values: Sequence[Value], most: int) -> list[Value]:
        return self.random.sample(values, self.random.randint(1, min(most, len(values))))

    def alias(self) -> str:
        self.aliases += 1
        return f"q{self.aliases}"

    def named(self, rows: Rows) -> tuple[str, list[Value]]:
        """An alias for a subquery, and its values."""
        alias = self.alias()
        return alias, [Value(f"{alias}.c{i}", kind) for i, kind in enumerate(rows.kinds)]

    def source(self, depth: int) -> tuple[str, list[Value]]:
        """An item for FROM, and its values."""
        if depth > 0:
            rows = self.query(depth - 1)
            alias, columns = self.named(rows)
            return f"({rows.sql}) {alias}", columns
        alias = self.alias()
        table = self.random.choice(["staff", "staff", "teams", *TABLES])
        pairs = [column.split(":") for column in TABLES[table].split()]
        return f"{table} {alias}", [Value(f"{alias}.{name}", kind) for name, kind in pairs]

    def related(self, values: Sequence[Value]) -> tuple[str, list[Value], list[Value]]:
        """A table, its values, and those of them that compare with one of `values`, if any do."""
        for _ in range(8):
            sql, theirs = self.source(0)
            shared = [value for value in theirs if value.kind in {each.kind for each in values}]
            if shared:
                break
        return sql, theirs, shared

    def constant(self, kind: str) -> str:
        return self.random.choice(CONSTANTS[kind])

    def alike(self, value: Value, others: Sequence[Value]) -> str:
        """One of the others that it can be compared with, or else a constant."""
        alike = [other.sql for other in others if other.kind == value.kind and other != value]
        return self.random.choice(alike) if alike else self.constant(value.kind)

    def test(self, values: Sequence[Value]) -> str:
        value = self.random.choice(values)
        if self.often(0.3):
            return f"{value.sql} is {self.random.choice(['null', 'not null', 'not null'])}"
        if self.often(0.1):
            return f"not ({self.test(values)} and {self.test(values)})"
        if self.often(0.2):
            return f"({self.test(values)} or {self.test(values)})"
        operator = self.random.choice(["<>", "<>", "<", "<=", ">", ">=", ">=", "=", "<=>"])
        return f"{value.sql} {operator} {self.alike(value, values if self.often(0.3) else [])}"

    def value(self, values: Sequence[Value]) -> Value:
        value = self.random.choice(values)
        forms = [f"nvl({value.sql}, {self.constant(value.kind)})"]
        forms.append(f"if({self.test(values)}, {value.sql}, null)")
        if value.kind == "int":
            forms.append(f"{value.sql} % 2")
        return Value(self.random.choice(forms), value.kind) if self.often(0.3) else value

    def where(self, values: Sequence[Value], chance: float = 0.25) -> str:
        return f" where {self.test(values)}" if self.often(chance) else ""

    def aggregate(self, values: Sequence[Value], distinct: bool = True) -> Value:
        value = self.random.choice(values)
        forms = [Value("count(*)", "int"), Value(f"count({value.sql})", "int")]
        forms += [Value(f"{name}({value.sql})", value.kind) for name in ("min", "max")]
        if value.kind in SUMMED:
            forms += [Value(f"sum({value.sql})", value.kind)] * 3
        if distinct:
            forms.append(Value(f"count(distinct {value.sql})", "int"))
        return self.random.choice(forms)

    def join(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        for _ in range(self.random.choice([1, 1, 2])):
            right, added, shared = self.related(values)
            key = self.random.choice(shared or added)
            on = f"{key.sql} {self.random.choice(['=', '=', '<=>'])} {self.alike(key, values)}"
            if self.often(0.3):
                on += f" and {self.test(self.random.choice([added, values]))}"
            if shared and self.often(0.15):
                sql += f" left semi join {right} on {key.sql} = {self.alike(key, values)}"
            else:
                sql += f" {self.random.choice(JOINS)} {right} on {on}"
                values += added
        return _select([self.value(values) for _ in range(3)], sql + self.where(values))

    def grouping(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        keys = self.some(values, 2)
        others = [value for value in values if value not in keys] or [Value("1", "int")]
        items = [*keys, self.aggregate(others), self.aggregate(others, distinct=False)]
        sets = f" grouping sets (({_joined(keys)}), {keys[-1].sql}, ())"
        totals = self.random.choice(["", "", " with rollup", " with cube", sets])
        if totals:
            items.append(Value("grouping__id", "int"))
        having = f" having count(*) {self.random.choice(['> 1', '< 3'])}" * self.often(0.2)
        return _select(items, f"{sql}{self.where(values)} group by {_joined(keys)}{totals}{having}")

    def sort_terms(self, values: Sequence[Value]) -> str:
        ways = ["", "", " desc", " asc nulls last", " desc nulls first"]
        return ", ".join(value.sql + self.random.choice(ways) for value in values)

    def window(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        shown = self.some(values, 3)
        value = self.random.choice(shown)
        partition = f"partition by {shown[0].sql} " * (len(shown) > 1 and self.often(0.5))
        with_ties = f"({partition}order by {self.sort_terms(shown[-1:])})"
        # Rows that tie in this order are alike in all that shows.
        order = f"{partition}order by {self.sort_terms(shown[::-1])}"
        total = self.aggregate(shown, distinct=False)
        ranks = self.random.choice(["rank()", "dense_rank()"])
        with_peers = [Value(f"{ranks} over {with_ties}", "int")]
        with_peers.append(Value(f"{total.sql} over {with_ties}", total.kind))
        frame = f"({order} {self.random.choice(FRAMES)})"
        by_place = [
            Value(f"{self.random.choice(['row_number()', 'ntile(3)'])} over ({order})", "int"),
            Value(f"{self.random.choice(['lag', 'lead'])}({value.sql}) over ({order})", value.kind),
            Value(f"{total.sql} over {frame}", total.kind),
        ]
        calls = [self.random.choice(with_peers), self.random.choice(by_place)]
        return _select([*shown, *calls], sql + self.where(values))

    def set_operation(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        # A decimal beside an integer is a departure, so each side is cast.
        casts = {"int": "bigint", "wide": "bigint", "decimal": "decimal(20,3)", "real": "double"}

        def cast(text: str, kind: str) -> Value:
            return Value(f"cast({text} as {casts.get(kind, kind)})", kind)

        first = self.some(values, 2)
        rows = _select([cast(value.sql, value.kind) for value in first], sql)
        text = rows.sql
        for _ in range(self.random.choice([1, 1, 2])):
            operator = self.random.choice(SET_OPERATORS)
            # Two tables seldom have a row in common.
            is_same = operator.startswith("intersect") or (depth == 0 and self.often(0.5))
            other, theirs = (sql, values) if is_same else self.source(0)
            items = [
                cast(value.sql if value in theirs else self.alike(value, theirs), value.kind)
                for value in first
            ]
            side = _select(items, other + self.where(theirs, chance=0.8 if is_same else 0.3))
            text += f" {operator} {side.sql}"
        return Rows(text, rows.kinds)

    def subquery(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        inner, theirs, shared = self.related(values)
        if not shared:
            return _select(self.some(values, 3), sql + self.where(values), distinct=True)
        key = self.random.choice(shared)
        outer = self.alike(key, values)
        negation = "not " * self.often(0.4)
        second = self.random.choice(shared)
        differs = f"{second.sql} {self.random.choice(['<>', '>'])} {self.alike(second, values)}"
        link = f"{key.sql} = {outer}" + f" and {differs}" * self.often(0.4)
        tests = [
            f"{outer} {negation}in (select {key.sql} from {inner}{self.where(theirs)})",
            f"{negation}exists (select 1 from {inner} where {link})",
            f"{outer} < (select max({key.sql}) from {inner}{self.where(theirs)})",
            f"{self.constant('int')} > (select count(*) from {inner} where {key.sql} = {outer})",
        ]
        return _select(self.some(values, 3), f"{sql} where {self.random.choice(tests)}")

    def lateral_view(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        value, alias = self.random.choice(values), self.alias()
        items = f"array({value.sql}, {self.alike(value, values)})"
        if value.kind == "string":
            items = f"split({value.sql}, '{self.random.choice('an,')}')"
        added = [Value(f"{alias}.v", value.kind)]
        view = f"explode({items}) {alias} as v"
        if self.often(0.4):
            added.append(Value(f"{alias}.p", "int"))
            view = f"posexplode({items}) {alias} as p, v"
        rest = f"{sql} lateral view {'outer ' * self.often(0.5)}{view}{self.where(added)}"
        return _select([*self.some(values, 2), *added], rest)

    def first_rows(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        rows = _select(self.some(values, 3), sql, distinct=self.often(0.4))
        order = self.sort_terms([Value(f"c{i}", kind) for i, kind in enumerate(rows.kinds)])
        return Rows(f"{rows.sql} order by {order} limit {self.random.randint(1, 5)}", rows.kinds)

    def first_of_groups(self, depth: int) -> Rows:
        sql, values = self.source(depth)
        shown = self.some(values, 3)
        order = f"partition by {shown[0].sql} order by {self.sort_terms(shown[::-1])}"
        ranked = _select([*shown, Value(f"row_number() over ({order})", "int")], sql)
        alias, (*columns, place) = self.named(ranked)
        test = self.random.choice(["= 1", "<= 2"])
        return _select(self.some(columns, 3), f"({ranked.sql}) {alias} where {place.sql} {test}")

    def used_twice(self, depth: int) -> Rows:
        rows = self.query(max(depth - 1, 0))
        sides = []
        for _ in range(2):
            alias, values = self.named(rows)
            count = Value(f"count({self.random.choice(values).sql})", "int")
            rest = f"({rows.sql}) {alias}{self.where(values, chance=0.5)} group by {values[0].sql}"
            sides.append(_select([values[0], count], rest))
        return Rows(" union all ".join(side.sql for side in sides), sides[0].kinds)

    def query(self, depth: int) -> Rows:
        forms: list[Callable[[int], Rows]] = [self.join, self.grouping, self.window] * 2
        forms += [self.set_operation, self.set_operation, self.subquery, self.subquery]
        forms += [self.first_of_groups, self.used_twice]
        return self.random.choice([*forms, self.lateral_view, self.first_rows])(depth)


def cases(seed: int, count: int) -> str:
    """A file of cases that lack their answers."""
    seeds = range(seed * count, (seed + 1) * count)
    return "".join(f"{_Drawer(each).query(depth=each % 3).sql}\n" for each in seeds)
