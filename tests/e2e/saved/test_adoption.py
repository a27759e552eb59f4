"""Files that real Sqoop and Hadoop wrote: a metastore, and a store of passwords."""

import shutil
from pathlib import Path

import pytest

RECORDED = Path(__file__).parent / "recorded"


@pytest.fixture
def metastore(ladle):
    folder = ladle.folder / ".sqoop"
    folder.mkdir()
    return Path(shutil.copy(RECORDED / "metastore.db.script", folder))


def test_an_adopted_job_goes_on_from_sqoops_last_value(shop, metastore):
    ladle = shop.ladle
    assert f"ladle job --adopt {metastore.parent}" in ladle.fails("job", "--exec", "nightly")
    result = ladle.run("job", "--adopt", metastore.parent)
    assert "Adopted nightly, with last value 2\n" in result.stdout
    assert "nightly does not exist, so it will lack the earlier ones" in result.stderr
    assert result.returncode == 0
    assert ladle("job", "--list").stdout.split()[2:] == [
        "back",
        "everything",
        "nightly",
        "quoted'é",
        "to-hbase",
    ]
    assert "hbase.col.family = f" in ladle("job", "--show", "to-hbase").stdout
    assert "db.password = ********" in ladle("job", "--show", "nightly").stdout

    shop.insert("t", [(3, "c")])
    for _ in range(2):
        ladle("job", "--exec", "nightly", "--", *shop.flags)
        assert ladle.path("nightly/day-m-00000").read_text() == ladle.text("nightly") == "3,c\n"
        assert "Kept nightly" in ladle.run("job", "--adopt", metastore).stdout


def test_a_job_that_merges_is_adopted_only_with_its_directory(ladle, metastore):
    script = metastore.read_text().replace("'AppendRows'", "'DateLastModified'")
    script = script.replace("'hdfs.append.dir','true'", "'merge.key.col','id'")
    metastore.write_text(script)
    message = ladle.fails("job", "--adopt", metastore)
    assert "nightly: it merges onto ladle:/user/etl/nightly, which does not exist" in message
    assert "nightly" not in ladle("job", "--list").stdout
    ladle.write("nightly/part-m-00000", "1,a\n")
    assert "Adopted nightly" in ladle.run("job", "--adopt", metastore).stdout


def test_adopted_jobs_keep_their_flags(ladle, postgres, metastore):
    postgres.execute("CREATE TABLE t (id INT PRIMARY KEY, name TEXT)", "CREATE TABLE u (n INT)")
    postgres.insert("t", [(1, "old"), (2, "it's 中😀 \\u0041")])
    ladle.write("secret", "ladle")
    ladle.write("in/a", '1|a"b\n3|c\n')
    ladle.run("job", "--adopt", ".sqoop/metastore.db")
    ladle("job", "--exec", "back", "--", "--connect", postgres.url)
    for name in ("quoted'é", "everything"):
        ladle("job", "--exec", name, "--", *postgres.flags())
    assert sorted(ladle.text("quoted").splitlines()) == ['"a\\"b"\t"1"', '"c"\t"3"']
    assert ladle("hive", "-e", "show tables; select count(*) from t").stdout == "t\n3\n"


def test_the_jobs_of_a_server_that_is_running_are_in_its_log(ladle):
    result = ladle("job", "--adopt", RECORDED / "shared-metastore.db")
    assert result.stdout == "Adopted shared, with last value 2\n"
    assert "holds 2 databases" in ladle.fails("job", "--adopt", RECORDED)


def test_adoption_replaces_no_job(shop, metastore):
    shop.ladle("job", "--create", "back", "--", "list-tables", *shop.flags)
    assert "back: another job here has this name" in shop.ladle.fails("job", "--adopt", metastore)
    assert shop.ladle("job", "--exec", "back").stdout == "t\n"


def test_a_damaged_metastore_gives_no_job(ladle, metastore):
    whole = metastore.read_text()
    for content, message in [
        (whole[: whole.rindex("','")], "it is cut short or damaged"),
        ("", "is not a Sqoop metastore"),
    ]:
        metastore.write_text(content)
        assert message in ladle.fails("job", "--adopt", ".sqoop")
    assert "cannot read none.script" in ladle.fails("job", "--adopt", "none")
    assert ladle("job", "--list").stdout == "Available jobs:\n"


PROVIDERS = "hadoop.security.credential.provider.path"


def test_a_password_alias_logs_in(ladle, login):
    ladle.write("/keys/a.jceks", (RECORDED / "passwords.jceks").read_bytes())
    tool = ["list-tables", *login, "--password-alias", "shop.DB"]
    for provider in (f"localjceks://file{RECORDED}/passwords.jceks", "jceks://hdfs/keys/a.jceks"):
        assert ladle(tool[0], f"-D{PROVIDERS}={provider}", *tool[1:]).stdout == "seen\n"
    ladle("job", f"-D{PROVIDERS}={provider}", "--create", "j", "--", *tool)
    assert ladle("job", "--exec", "j").stdout == "seen\n"
    (ladle.folder / "core-site.xml").write_text(
        f"<configuration><property><name>{PROVIDERS}</name><value>{provider}</value></property>"
        "</configuration>"
    )
    assert ladle(*tool, env={"HADOOP_CONF_DIR": str(ladle.folder)}).stdout == "seen\n"


def test_a_password_alias_that_cannot_be_read(shop):
    def failure(alias, *flags, env=None):
        provider = f"-D{PROVIDERS}=jceks://hdfs/a.jceks"
        words = ["list-tables", provider, *shop.flags, "--password-alias", alias, *flags]
        return shop.ladle.fails(*words, env=env)

    whole = (RECORDED / "passwords.jceks").read_bytes()
    assert "No such file" in failure("other")
    shop.ladle.write("/a.jceks", whole)
    assert 'there is no alias "none"' in failure("none")
    assert "excludes every other way" in failure("other", "-P")
    assert "is not its password" in failure("other", env={"HADOOP_CREDSTORE_PASSWORD": "wrong"})
    shop.ladle.write("/a.jceks", whole[:-30])
    assert "it is damaged" in failure("other")
