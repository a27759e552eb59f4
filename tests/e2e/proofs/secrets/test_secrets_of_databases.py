"""Every way to give a database's password, in runs that end in every way."""

import itertools
from urllib.parse import quote

import pytest
from proofs.secrets.planted import CLOSED, HEAD, PLAIN, TAIL, awkward, leaks_in
from thorough import IS_THOROUGH, scale

KINDS = scale(["postgres", "mysql"], ["postgres", "mysql", "mariadb"])


def sqoops_ways(watch, url, user, password):
    """Flags and environments."""
    encoded, login = quote(password, safe=""), ["--connect", url, "--username", user]
    escaped = password.replace("\\", "\\\\").replace("é", "\\u00e9")
    return [
        ([*login, "--password", password], {}),
        ([*login, f"--password={password}"], {}),
        ([*login, "--password-file", f"file:{watch.file(password)}"], {}),
        ([*login, "--options-file", watch.file(f"--password\n{password}\n")], {}),
        ([*login, "--connection-param-file", watch.file(f"password={escaped}\n")], {}),
        (login, {"LADLE_PASSWORD": password}),
        (["--connect", f"{url}?user={user}&password={encoded}"], {}),
        ([f"--connect={url.replace('://', f'://{user}:{encoded}@')}"], {}),
    ]


def copys_ways(watch, url, user, password):
    """The source with its options, and environments."""
    side, encoded = url.removeprefix("jdbc:"), quote(password, safe="")
    bare = side.replace("://", f"://{user}@")
    return [
        ([side.replace("://", f"://{user}:{encoded}@")], {}),
        ([f"{url}?user={user}&password={encoded}"], {}),
        ([bare, "--from-password-file", watch.file(password)], {}),
        ([bare], {"LADLE_FROM_PASSWORD": password}),
        ([bare], {"PGPASSWORD": password, "MYSQL_PWD": password}),
    ]


def pairs(ways, endings):
    """All of them, or else just enough that each way and each ending comes up."""
    if IS_THOROUGH:
        return itertools.product(ways, endings)
    count = max(len(ways), len(endings))
    return [(ways[i % len(ways)], endings[i % len(endings)]) for i in range(count)]


def broken(database, user, password):
    """Logins that fail: by the password, the user, the database and the port."""
    url = database.url
    return [
        (url, user, password + "x"),
        (url, "nobody", password),
        (url + "x", user, password),
        (url.replace(f"127.0.0.1:{database.port}", CLOSED), user, password),
    ]


def test_the_search_finds_a_password_however_it_is_spelt():
    spelt = [HEAD.upper(), "%39%7A%65%62%72%61%58%79", "dXNlcjpRaHVudGVyNw==", "dTpRaHVudGVyNw=="]
    assert len(leaks_in(dict(enumerate([*spelt, "nothing"])))) == len(spelt)


@pytest.mark.parametrize("kind", KINDS)
def test_sqoops_tools_show_none(watch, account_on, kind):
    password = awkward(kind)
    database, user = account_on(kind, password)
    fresh = ["--table", "t", "--delete-target-dir", "--verbose"]
    watch.ladle.write("rows/a", "1,z\n")
    watch.ladle.write("odd/a", "x,z\n")
    endings = [
        ("import", [*fresh, "--as-avrodatafile", "--bindir", "lib"], True),
        ("import", [*fresh, "--dry-run"], True),
        ("import", [*fresh, "--hive-import", "--hive-overwrite"], True),
        ("import", ["--table", "bad", "--check"], False),
        ("import", ["--table", "bad"], False),
        ("import", ["--table", "missing"], False),
        ("import", [*fresh, "--no-such-flag"], False),
        ("import-all-tables", ["--warehouse-dir", "all"], False),
        ("export", ["--table", "t", "--export-dir", "rows", "--update-key", "id"], True),
        ("export", ["--table", "t", "--export-dir", "rows"], False),
        ("export", ["--table", "t", "--export-dir", "odd"], False),
        ("eval", ["-e", "SELECT nonsense"], False),
        ("codegen", ["--table", "t", "--hive-import"], True),
    ]
    ways = sqoops_ways(watch, database.url, user, password)
    for (flags, env), (tool, rest, succeeds) in pairs(ways, endings):
        watch(tool, *flags, *rest, env=env, succeeds=succeeds)
    for way, login in pairs(range(len(ways)), broken(database, user, password)):
        flags, env = sqoops_ways(watch, *login)[way]
        watch("import", *flags, *fresh, env=env, succeeds=False)
    for number, (flags, env) in enumerate(ways):
        assert watch.look_at_ps("import", *flags, *fresh)
        watch("job", "--create", number, "--", "import", *flags, *fresh, succeeds=True)
        watch("job", "--exec", number, env=env, succeeds=True)
        watch("job", "--show", number, succeeds=True)


@pytest.mark.parametrize("kind", KINDS)
def test_copy_and_verify_show_none(watch, account_on, kind):
    password = awkward(kind)
    database, user = account_on(kind, password)
    endings = [
        ("copy", ["sqlite:to.db", "--table", "t", "--mode", "replace"], True),
        ("copy", ["all", "--table", "*", "--format", "parquet", "--mode", "replace"], True),
        ("copy", ["hive:default", "--table", "t", "--dry-run"], True),
        ("copy", ["to.csv", "--table", "missing"], False),
        ("copy", ["--table", "t"], False),
        ("copy", ["to.csv", "extra", "--table", "t"], False),
        ("verify", ["sqlite:to.db", "--table", "bad", "--to-table", "t"], False),
    ]
    ways = copys_ways(watch, database.url, user, password)
    for (source, env), (command, rest, succeeds) in pairs(ways, endings):
        watch(command, *source, *rest, env=env, succeeds=succeeds)
    for way, login in pairs(range(len(ways)), broken(database, user, password)):
        source, env = copys_ways(watch, *login)[way]
        watch("copy", *source, "-", "--table", "t", env=env, succeeds=False)
    for source, _ in ways:
        watch.look_at_ps("copy", *source, "-", "--table", "t")


@pytest.mark.parametrize("kind", ["odbc_postgres", "odbc_mariadb"])
def test_no_driver_shows_one(watch, account_on, kind):
    password = f"{HEAD};= {TAIL}"
    database, user = account_on(kind, password)
    url = f"{database.url};UID={user}"
    for connect, flags, succeeds in [
        (url, ["--password", password], None),
        (f"{url};PWD={{{password}}}", [], None),
        (f"{url};PWD={password}", [], False),
        (f"{url};PWD={{{password}", [], False),
        (f"{url};Pasword={PLAIN}", [], False),
        (f"{url} PWD={PLAIN}", [], False),
        (f"{url};PWD={PLAIN}".replace("Driver=", "Driver=/none"), [], False),
    ]:
        watch("import", "--connect", connect, *flags, "--table", "t", "--append", succeeds=succeeds)
        watch("copy", connect, "-", "--table", "t")


def mistyped_urls():
    """The user's name is a host's too, so that no reading of these leads off this machine."""
    for scheme in ("postgresql", "mysql"):
        for key in ("pasword", "pw", "pass", "PWD", "kennwort"):
            yield f"jdbc:{scheme}://{CLOSED}/db?user=u&{key}={PLAIN}"
        for sign in "/?&#;% ":
            yield f"jdbc:{scheme}://localhost:{HEAD}{sign}{TAIL}@{CLOSED}/db"
            yield f"jdbc:{scheme}://{CLOSED}/db?password={HEAD}{sign}{TAIL}"
        for start in ("?user=u;", ";", "&", "?user=u?", "?user=u,", "?user=u ", "?user=u&amp;"):
            yield f"jdbc:{scheme}://{CLOSED}/db{start}password={PLAIN}"
        yield f"jdbc:{scheme}://{CLOSED}/db?password:{PLAIN}"
        for start in (f"jdbc:{scheme}:/", f"jdbc:{scheme}//", f"jdbc:{scheme}x://", f"{scheme}:/"):
            yield f"{start}localhost:{PLAIN}@{CLOSED}/db"
    yield f"jdbc:sqlite:none.db?pasword={PLAIN}"
    yield f"jdbc:sqlserver://{CLOSED};user=u;pasword={PLAIN}"
    yield f"jdbc:sqlserver://{CLOSED};user=u;password={{{HEAD};{TAIL}}}"
    yield f"jdbc:oracle:thin:u/{PLAIN}@{CLOSED}:sid"
    yield f"jdbc:db2://{CLOSED}/db:user=u;password={PLAIN};"


def test_a_mistyped_url_shows_none(watch):
    for number, url in enumerate(list(mistyped_urls())[:: scale(7, 1)]):
        tool = ["import", "--connect", url, "--table", "t"]
        watch(*tool, succeeds=False)
        watch("copy", url.removeprefix("jdbc:"), "-", "--table", "t", succeeds=False)
        watch.look_at_ps("copy", url.removeprefix("jdbc:"), "-", "--table", "t")
        watch("job", "--create", number, "--", *tool)
        watch("job", "--show", number)


@pytest.mark.parametrize(
    "words",
    [
        ["--pasword", PLAIN],
        [f"--pasword={PLAIN}"],
        [f"--password{PLAIN}"],
        ["--password", HEAD, TAIL],
        ["--password", HEAD, "--password", TAIL],
        ["--password", f"-{PLAIN}"],
        ["-P", PLAIN],
        [f"-p{PLAIN}"],
        [f"\N{EN DASH}password={PLAIN}"],
        ["--username", "--password", PLAIN],
        ["--direct", "--", f"--password={PLAIN}"],
        ["--direct", "--", f"-p{PLAIN}"],
        ["--hs2-url", f"jdbc:hive2://{CLOSED}", "--hs2-password", PLAIN],
    ],
)
def test_a_mistyped_flag_shows_none(watch, words):
    tool = ["import", "--connect", f"jdbc:mysql://{CLOSED}/db", "--table", "t", *words]
    watch(*tool, succeeds=False)
    watch("job", "--create", "j", "--", *tool)
    watch("job", "--show", "j")
    watch("copy", f"mysql://{CLOSED}/db", "-", "--table", "t", *words, succeeds=False)


def test_reports_and_rows_set_aside_show_none(watch, account_on):
    password = awkward(2)
    database, user = account_on("postgres", password)
    url = f"{database.url}?user={user}&password={quote(password, safe='')}"
    bad = ["--table", "bad", "--max-bad-rows", 1]
    commands = [
        (["import", "--connect", url, *bad], True),
        (["import", "--connect", url + "x", *bad, "--append"], False),
        (["copy", url, "hive:default", "--table", "t", "--max-rate", "1000"], True),
        (["copy", url, url, "--table", "t", "--mode", "append"], False),
    ]
    for number, (command, succeeds) in enumerate(commands):
        watch(*command, "--report", f"{number}.json", succeeds=succeeds)
        assert (watch.ladle.folder / f"{number}.json").exists()
        watch("runs", "last", succeeds=True)
    assert list((watch.ladle.home / "bad-rows").iterdir())


def test_what_a_run_keeps_to_be_resumed_shows_none(watch, account_on):
    database, user = account_on("postgres", PLAIN)
    url = f"{database.url}?user={user}&password={PLAIN}"
    command = ["import", "--connect", url, "--table", "bad", "--resume"]
    watch(*command, succeeds=False)
    assert watch.leaks() == []
    database.execute("UPDATE bad SET v = 'mended'")
    watch(*command, succeeds=True)
