import uuid

import cluster
import pytest
from real_hive import TRANSACTIONS

from devtools.cluster import hive, kerberos

ROWS = [(1, "plain"), (2, "a,b\tc\\d"), (3, None)]
LINES = ["1\tplain", "2\ta,b\tc\\d", "3\tNULL"]


@pytest.fixture
def work(folder_on):
    return folder_on("hdfs")


@pytest.fixture
def command(sqlite, work, scratch):
    """The flags that import the table t into the database of the URL."""
    sqlite.execute('CREATE TABLE t (id INTEGER PRIMARY KEY, "odd name" TEXT)')
    sqlite.insert("t", ROWS)
    hive_flags = ["--hive-import", "--hs2-url", scratch.url, "--target-dir", work / "t"]
    yield ["import", *sqlite.flags(), "--table", "t", "-m", "2", *hive_flags]
    assert work.files() == []


@pytest.mark.parametrize("layout", ["--as-textfile", "--as-parquetfile"])
def test_creates_a_table_then_adds_and_replaces_rows(ladle, command, scratch, layout):
    ladle(*command, layout)
    assert sorted(scratch("select * from t")) == LINES
    ladle(*command)
    assert sorted(scratch("select * from t")) == sorted(LINES * 2)
    ladle(*command, "--hive-overwrite")
    assert sorted(scratch("select * from t")) == LINES
    assert "already exists" in ladle.fails(*command, "--create-hive-table")


@pytest.mark.parametrize(
    "storage",
    [
        "row format delimited fields terminated by ' ' null defined as ''",
        r"row format delimited fields terminated by '\t' escaped by '\\'",
        "stored as orc",
        "stored as avro",
    ],
)
def test_an_existing_tables_format_governs(ladle, command, scratch, storage):
    scratch(f"create table t (a bigint comment 'it\\'s', b varchar(20)) {storage}")

    ladle(*command, "--fields-terminated-by", "|")

    assert sorted(scratch("select * from t")) == LINES


def test_loads_a_transactional_table(ladle, command, scratch):
    scratch(
        f"{TRANSACTIONS}create table t (a int, b string) stored as orc "
        "tblproperties ('transactional'='true')"
    )
    settings = TRANSACTIONS.replace("set ", "").replace(" ", "")
    command[command.index(scratch.url)] += f"?{settings}"

    ladle(*command)

    assert sorted(scratch(f"{TRANSACTIONS}select * from t")) == LINES
    scratch(f"{TRANSACTIONS}drop table t")


@pytest.mark.parametrize(
    ("clauses", "message"),
    [
        ("row format delimited fields terminated by ','", "--allow delimiters"),
        ("clustered by (a) into 2 buckets", "INSERT ... SELECT"),
    ],
)
def test_loads_nothing_that_the_table_would_misread(ladle, command, scratch, clauses, message):
    scratch(f"create table t (a int, b string) {clauses}")

    assert message in ladle.fails(*command)

    assert scratch("select * from t") == []


def test_a_partitions_value_stays_text(ladle, command, scratch):
    command += ["--hive-partition-key", "day", "--hive-partition-value"]
    assert "for a variable" in ladle.fails(*command, "${env:HOME}")
    assert "would change" in ladle.fails(*command, "a\\")
    assert scratch("show tables") == []

    ladle(*command, "it's; 1/2")

    assert scratch("select day from t") == ["it's; 1/2"] * 3


def test_a_load_that_fails_leaves_no_table(ladle, command, scratch):
    command[command.index(scratch.url)] += "?hive.load.data.owner=nobody"

    assert "LOAD DATA" in ladle(*command, "--dry-run").stdout
    assert "MoveTask" in ladle.fails(*command)

    assert scratch("show tables") == []


def test_deleting_an_external_tables_own_directory_replaces_its_rows(ladle, command, scratch, work):
    command += ["--external-table-dir", work / "t", "--delete-target-dir"]
    ladle(*command)
    ladle(*command)
    assert sorted(scratch("select * from t")) == LINES

    ladle(*command, "--where", "id < 0")
    assert scratch("select * from t") == []
    ladle("fs", "-rm", "-r", "-skipTrash", work / "t")


def test_create_hive_table_and_refusals(ladle, command, scratch, sqlite):
    creation = ["create-hive-table", *sqlite.flags(), "--table", "t", "--hs2-url", scratch.url]
    ladle(*creation, "--hs2-user", "ann", "--hs2-password", "hush")

    assert scratch("describe t") == ["id\tbigint\t", "odd name\tstring\t"]
    changes = ["--incremental", "lastmodified", "--check-column", "id", "--merge-key", "id"]
    assert "cannot be merged" in ladle.fails(*command, *changes)
    assert "--hs2-url needs --hive-import" in ladle.fails("import", *creation[1:])
    assert "hush" not in ladle("history").stdout


def test_logs_in_with_a_keytab_of_its_own(ladle, sqlite, beeline_on, tmp_path):
    server = cluster.service(hive.secure_hive)
    kdc = server.storage.kdc
    url = f"jdbc:hive2://localhost:{server.ports['binary']}/;principal=hive/_HOST@{kerberos.REALM}"
    name = f"t_{uuid.uuid4().hex}"
    sqlite.execute("CREATE TABLE t (id INTEGER)")
    creation = ["create-hive-table", *sqlite.flags(), "--table", "t", "--hive-table", name]
    login = ["--hs2-url", url, "--hs2-user", "etl", "--hs2-keytab", kdc.keytab("etl")]

    ladle(*creation, *login, env={"KRB5_CONFIG": kdc.settings, "KRB5CCNAME": tmp_path / "none"})

    ticket = kdc.kinit(tmp_path / "ticket")
    assert beeline_on(url)(f"show tables '{name}'; drop table {name}", env=ticket) == [name]
