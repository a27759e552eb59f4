"""Saved jobs: their definitions, their passwords, where they are kept, and the history."""

import contextlib
import fcntl

import pytest
from terminal import Terminal


def create(shop, *flags, name="j", before=()):
    tool = ["import", *shop.flags, "--table", "t", "-m1"]
    return shop.ladle("job", *before, "--create", name, "--", *tool, *flags)


def shown(ladle, name="j", *flags):
    return dict(
        line.split(" = ", 1)
        for line in ladle("job", "--show", name, *flags).stdout.splitlines()[4:]
    )


def test_create_list_show_exec_delete(shop):
    ladle = shop.ladle
    create(shop, "--fields-terminated-by", r"\t", "--allow", "delimiters")
    create(shop, name="a b")
    assert not ladle.path("t").exists()
    assert ladle("job", "--list").stdout == "Available jobs:\n  a b\n  j\n"
    assert ladle("job", "--show", "j").stdout.startswith(
        "Job: j\nTool: import\nOptions:\n----------------------------\n"
    )
    assert {
        "db.connect.string": shop.database.url,
        "db.table": "t",
        "codegen.output.delimiters.field": "9",
        "hdfs.file.format": "TextFile",
        "ladle.allow": "delimiters",
    }.items() < shown(ladle).items()
    ladle("job", "--exec", "j")
    assert ladle.text("t") == "1\ta\n2\tnull\n"
    ladle("job", "--delete", "j")
    ladle("job", "--delete", "j")
    assert ladle("job", "--list").stdout == "Available jobs:\n  a b\n"


def test_overrides_hold_for_one_run(shop):
    ladle = shop.ladle
    create(shop, "--as-parquetfile", "--where", "id = 1", before=["-Dmapreduce.output.basename=a"])
    before = shown(ladle)
    overrides = ["--as-textfile", "--where", "id = 2", "--target-dir", "other"]
    ladle("job", "-Dmapreduce.output.basename=b", "--exec", "j", "--", *overrides)
    assert ladle.path("other/b-m-00000").read_text() == "2,null\n"
    ladle("job", "--exec", "j")
    assert [(file.name[0], file.suffix) for file in ladle.data_files("t")] == [("a", ".parquet")]
    assert shown(ladle) == before


def test_a_job_can_be_of_any_tool(shop):
    ladle = shop.ladle
    ladle.write("in/a", "3,c\n")
    for tool, *flags in [
        ["export", "--table", "t", "--export-dir", "in"],
        ["eval", "-e", "DELETE FROM t WHERE id < 3"],
        ["import-all-tables"],
    ]:
        ladle("job", "--create", tool, "--", tool, *shop.flags, *flags)
        ladle("job", "--exec", tool)
    assert ladle.text("t") == "3,c\n"


@pytest.mark.parametrize("dashes", [["--"], ["--", "--"]])
def test_a_schema_is_saved_after_one_pair_of_dashes_or_two(ladle, postgres, dashes):
    for schema in "ab":
        postgres.execute(f"CREATE SCHEMA {schema}", f"CREATE TABLE {schema}.t AS SELECT '{schema}'")
    tool = ["import", *postgres.flags(), "--table", "t", "--delete-target-dir"]
    ladle("job", "--create", "j", "--", *tool, *dashes, "--schema", "a")
    ladle("job", "--exec", "j", "--", "-m1")
    assert ladle.text("t") == "a\n"
    ladle("job", "--exec", "j", *dashes, "--schema", "b")
    assert ladle.text("t") == "b\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "give one of --create"),
        ("--list --show nightly", "give one of --create"),
        ("--create k", "No tool specified"),
        ("--create k -- improt", "Did you mean import?"),
        ("--create k -- job --list", "a job cannot run the tool job"),
        ("--create k -- import --connect u", "--table or --query is required"),
        ("--create k -- import --table t", "--connect is missing"),
        ("--create k -- import --tabel t", "did you mean --table?"),
        ("--create= -- list-tables --connect u", "the job's name is empty"),
        ("--create k -- eval --connect u -e \udcff", "not UTF-8"),
        ("--create nightly -- list-tables --connect u", "Job nightly already exists"),
        ("--exec nightyl", "No such job: nightyl; did you mean nightly?"),
        ("--show k", "No such job: k"),
        ("--exec nightly -- --export-dir d", "belongs to another tool"),
        ("--exec nightly --last-value 3", "come after -- and a space"),
        ("--create k --import --connect u", "come after -- and a space"),
        ("--delete nightly -- x", "only --create and --exec take words"),
    ],
)
def test_a_wrong_command_changes_no_job(shop, line, message):
    create(shop, name="nightly")
    assert message in shop.ladle.fails("job", *line.split())
    assert shop.ladle("job", "--list").stdout == "Available jobs:\n  nightly\n"


@contextlib.contextmanager
def running(shop, *words):
    """Runs job j, which cannot commit until the block ends."""
    ladle = shop.ladle
    with (ladle.home / "locks/commit").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = ladle.start("job", "--exec", "j", *words)
        shop.wait_until(lambda: any(ladle.path(".").glob(".ladle-staging-*")), process)
        yield process
    process.communicate()


def test_a_job_that_is_running_can_be_neither_run_nor_deleted(shop, history):
    ladle = shop.ladle
    create(shop, "--delete-target-dir")
    with running(shop) as process:
        for operation in ("--exec", "--delete"):
            assert "Job j is running" in ladle.fails("job", operation, "j")
        assert [run["outcome"] for run in history()] == ["running"]
        process.kill()
    ladle("job", "--exec", "j")
    assert [run["outcome"] for run in history()] == ["killed", "succeeded"]


def test_the_history_has_each_transfer(shop, history):
    create(shop, "--target-dir", "out")
    shop.ladle("job", "--exec", "j")
    assert "ERROR tool.ImportTool: Import failed" in shop.ladle.fails("job", "--exec", "j")
    shop.export("3,c\n")
    shop.ladle("list-tables", *shop.flags)
    shop.ladle("job", "--delete", "j")
    table = f"{shop.database.url} t"
    names = ("job", "tool", "outcome", "rows", "source", "target")
    assert [tuple(run[name] for name in names) for run in history()] == [
        ("j", "import", "succeeded", "2", table, "out"),
        ("j", "import", "failed", "0", table, "out"),
        ("-", "export", "succeeded", "1", "in1", table),
    ]
    (latest,) = history("--job", "j", "--limit", "1")
    assert "already exists" in latest["error"]
    assert "usage: ladle runs" in shop.ladle.fails("history", "--limit", "none")


def test_stored_passwords_log_in_and_are_written_nowhere_in_clear(ladle, login):
    url, user = login[1::2]
    (ladle.folder / "parameters").write_text("password=s3cret=pass word\n")
    ways = [
        [*login, "--password", "s3cret=pass word"],
        ["--connect", f"{url}?user={user}&password=s3cret%3Dpass%20word"],
        [*login, "--connection-param-file", "parameters"],
    ]
    for name, flags in enumerate(ways):
        secret = "-Dfs.s3a.secret.key=s3cret"
        ladle("job", secret, "--create", name, "--", "list-tables", *flags)
    (ladle.folder / "parameters").unlink()
    for name in range(len(ways)):
        assert ladle("job", "--exec", name).stdout == "seen\n"
        assert "s3cret" not in ladle("job", "--show", name).stdout
    assert not any(
        b"s3cret" in file.read_bytes() for file in ladle.home.glob("*") if file.is_file()
    )
    assert (ladle.home / "secret.key").stat().st_mode & 0o777 == 0o600


def test_the_login_in_a_directorys_url_is_written_nowhere_in_clear(shop, folder_on):
    ladle = shop.ladle
    target = (folder_on("s3a") / "out").replace("://", "://id:s3cret@")
    ladle(
        "job", "--create", "j", "--", "import", *shop.flags, "--table", "t", "--target-dir", target
    )
    for result in (ladle.run("job", "--exec", "j"), ladle("job", "--show", "j"), ladle("history")):
        assert "s3cret" not in result.stdout + result.stderr
    assert not any(b"s3cret" in file.read_bytes() for file in ladle.home.glob("ladle.db*"))


def test_without_its_key_a_job_can_be_shown_and_deleted_but_not_run(shop):
    ladle, key = shop.ladle, shop.ladle.home / "secret.key"
    create(shop, "--password", "x")
    key.chmod(0o644)
    assert "run chmod 600" in ladle.fails("job", "--exec", "j")
    key.chmod(0o600)
    for content, message in [("0" * 64, "is not the key"), ("0", "is damaged")]:
        key.write_text(content)
        assert message in ladle.fails("job", "--exec", "j")
    key.unlink()
    assert "the key to the stored passwords" in ladle.fails("job", "--exec", "j")
    assert shown(ladle)["db.password"] == "********"
    ladle("job", "--delete", "j")


@pytest.mark.parametrize("flags", [[], ["-P"], ["--password", "s3cret=pass word"]])
def test_a_job_with_no_stored_password_asks_for_it_at_each_run(ladle, login, flags):
    record = "-Dsqoop.metastore.client.record.password=false"
    ladle("job", record, "--create", "j", "--", "list-tables", *login, *flags)
    assert not (ladle.home / "secret.key").exists()
    terminal = Terminal(ladle, "job", "--exec", "j")
    terminal.wait_for("Enter password: ")
    terminal.type("s3cret=pass word\n")
    terminal.wait_for("seen")
    assert terminal.finish()[0] == 0
    ladle("job", "--exec", "j", env={"LADLE_PASSWORD": "s3cret=pass word"})
    ladle("job", "--exec", "j", "--", "--password", "s3cret=pass word")


METASTORE = "jdbc:hsqldb:hsql://127.0.0.1:16000/sqoop"


@pytest.mark.parametrize(
    "words",
    [["--meta-connect", METASTORE], [f"-Dsqoop.metastore.client.autoconnect.url={METASTORE}"]],
)
def test_a_metastore_is_refused_until_the_settings_map_it(shop, words):
    ladle = shop.ladle
    create(shop)
    assert f'"{METASTORE}" = "ladle:" under [metastores]' in ladle.fails("job", *words, "--list")
    (ladle.home / "settings.toml").write_text(f'[metastores]\n"{METASTORE}" = "ladle:"\n')
    assert ladle("job", *words, "--list").stdout == "Available jobs:\n  j\n"


def test_homes_that_map_a_metastore_to_one_folder_share_its_jobs(shop):
    ladle, meta = shop.ladle, ["--meta-connect", METASTORE]
    for home in (ladle.home, ladle.folder / "second"):
        home.mkdir()
        (home / "settings.toml").write_text(f'[metastores]\n"{METASTORE}" = "{ladle.folder}/jobs"')
    second = {"LADLE_HOME": str(ladle.folder / "second")}
    assert "No such file or directory" in ladle.fails("job", *meta, "--list")
    (ladle.folder / "jobs").mkdir()
    create(shop, "--password", "x", before=meta)
    assert ladle("job", "--list").stdout == "Available jobs:\n"
    with running(shop, *meta):
        assert "Job j is running" in ladle.fails("job", *meta, "--exec", "j", env=second)
    ladle("job", *meta, "--exec", "j", env=second)
    assert (ladle.folder / "second/fs/user/etl/t/_SUCCESS").exists()
