"""What comes back is what went in, or the job refused a value by name and loaded nothing."""

import functools
import re
from collections import Counter
from random import Random

import databases
import pytest
from proofs.round_trips.hard_values import ZONES, domains, draw_value
from proofs.round_trips.routes import ROUTES, Trip
from thorough import scale

COLUMNS, ROWS = 8, 4
# With Python's name for the characters that each has.
SERVERS = {
    ("postgres", "UTF8"): "utf-8",
    ("postgres", "LATIN1"): "latin-1",
    ("postgres", "EUC_CN"): "gb2312",
    ("postgres", "SQL_ASCII"): "utf-8",
    ("mysql", "utf8mb4"): "utf-8",
    ("mysql", "latin1"): "cp1252",
    ("mysql", "gbk"): "gbk",
    ("mysql", "utf8mb3"): "utf-8",
    ("sqlite", "UTF-8"): "utf-8",
}


def holds(server, text):
    if server[1] == "utf8mb3":
        return all(ord(character) < 0x10000 for character in text)
    return text.encode(SERVERS[server], "ignore").decode(SERVERS[server]) == text


@pytest.fixture(params=SERVERS, ids="-".join)
def server(request):
    return request.param


@pytest.fixture
def home(server, database_on, monkeypatch):
    """The database that the rows leave and come back to."""
    kind, charset = server
    with monkeypatch.context() as patch:
        options = f"TEMPLATE template0 ENCODING '{charset}' LOCALE 'C'"
        patch.setattr(databases.Postgres, "create_options", options)
        patch.setattr(databases.MySql, "create_options", f"CHARACTER SET {charset}")
        database = database_on(kind)
    if kind == "postgres":
        # The tables change under the same statements.
        database.connection.prepare_threshold = None
        database.execute("SET client_encoding = 'UTF8'", "SET TIME ZONE 'UTC'")
    elif kind == "mysql":
        database.execute("SET time_zone = '+00:00'")
    return database


@pytest.fixture
def place(request, database_on, tmp_path):
    @functools.cache
    def side(kind):
        if kind == "hbase":
            return request.getfixturevalue("hbase").side()
        return f"sqlite:{tmp_path}/other.db" if kind == "sqlite" else database_on(kind).side

    return side


def exactly(kind, name, domain):
    """An expression that differs wherever the stored values do."""
    if kind == "postgres":
        return f"{name}::text"
    if kind == "sqlite":
        # Ladle spells a fraction of a second in its own way.
        return f"rtrim(rtrim({name}, '0'), '.:0')" if domain.sql == "TIMESTAMP" else name
    return f"CAST({name} AS DOUBLE)" if domain.sql == "float" else f"HEX(CAST({name} AS BINARY))"


def fill(database, columns, values):
    definitions = ", ".join(f"{name} {domain.sql}" for name, domain in columns.items())
    for table in ("sent", "back"):
        database.execute(
            f"DROP TABLE IF EXISTS {table}",
            f"CREATE TABLE {table} (id integer PRIMARY KEY, {definitions})",
        )
    database.insert("sent", list(zip(range(1, ROWS + 1), *values.values(), strict=True)))


def travel(ladle, commands, zones):
    """The failure of the first command that has one."""
    for command in commands:
        result = ladle.run(*command, env={"TZ": zones[command is commands[-1]]})
        if result.returncode != 0:
            assert (command[0], result.returncode) != ("verify", 1), result.stdout
            assert result.returncode in (1, 2), result.stderr
            return result.stderr
    return None


def round_trip(ladle, home, place, server, route, seed):
    """Gives a column that is refused its easy value, and tries again. Returns how many were."""
    random = Random(f"{server} {route} {seed}")
    columns = {f"c{i}": d for i, d in enumerate(random.sample(domains(home.kind), COLUMNS))}
    is_held = functools.partial(holds, server)
    values = {
        name: [draw_value(random, home.kind, domain, is_held) for _ in range(ROWS)]
        for name, domain in columns.items()
    }
    zones = random.choices(ZONES, k=2)
    if any(domain.follows_zone for domain in columns.values()):
        zones[1] = zones[0]
    fill(home, columns, values)
    refused = []
    while True:
        name = f"t_{route.replace('-', '_')}_{seed}_{len(refused)}"
        commands = ROUTES[route](Trip(Random(f"{server} {seed}"), home, name, place))
        story = f"{route}, seed {seed}, {zones}: {commands}"
        failure = travel(ladle, commands, zones)
        if failure is None:
            break
        named = re.search(r"column (c\d): .*; ", failure)
        assert named, f"{failure}\n{story}"
        assert named[1] not in refused, f"{failure}\n{story}"
        assert home.rows("SELECT id FROM back") == [], story
        refused.append(named[1])
        home.connection.cursor().execute(
            f"UPDATE sent SET {named[1]} = {home.mark}", [columns[named[1]].easy]
        )
    for name, domain in columns.items():
        query = f"SELECT id, {exactly(home.kind, name, domain)} FROM {{}} ORDER BY id"
        sent, back = home.rows(query.format("sent")), home.rows(query.format("back"))
        assert back == sent, f"{domain.sql}: {sent} came back as {back}\n{story}"
    return len(refused)


def test_values_come_back_unchanged_or_are_refused(ladle, home, place, server):
    # In the quick form the servers share the routes out.
    first = list(SERVERS).index(server)
    routes = scale(list(ROUTES)[first % 3 :: 3], list(ROUTES))
    seeds = range(scale(1, 3))
    refused, faults = Counter(), []
    for route in routes:
        for seed in seeds:
            try:
                refused[route] += round_trip(ladle, home, place, server, route, seed)
            except AssertionError as fault:
                faults.append(f"FAULT {route} {seed}: " + str(fault).split("\nassert ")[0])
    assert not faults, "\n\n".join(faults)
    columns = len(routes) * len(seeds) * COLUMNS
    print(f"{server}: {columns // COLUMNS} trips, {columns} columns, {refused.total()} refused")
    assert refused.total() < columns / 4, refused
