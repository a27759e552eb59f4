import pytest

POSTGRES = "SELECT current_setting('application_name') AS name"
MYSQL = (
    "SELECT attr_value AS name FROM performance_schema.session_account_connect_attrs "
    "WHERE processlist_id = connection_id() AND attr_name = 'program_name'"
)


@pytest.mark.parametrize(
    ("kind", "parameters", "environment", "name"),
    [
        ("postgres", "", {}, "ladle"),
        ("postgres", "ApplicationName=nightly", {"PGAPPNAME": "other"}, "nightly"),
        ("postgres", "options=-c+application_name=nightly", {}, "nightly"),
        ("postgres", "", {"PGAPPNAME": "nightly"}, "nightly"),
        ("mysql", "", {}, "ladle"),
        ("mysql", "connectionAttributes=team:etl,program_name:nightly", {}, "nightly"),
        ("odbc_postgres", "", {}, "ladle"),
    ],
)
def test_a_connection_has_a_name(ladle, database_on, kind, parameters, environment, name):
    flags = database_on(kind).flags(parameters)
    query = ["--query", f"{MYSQL if kind == 'mysql' else POSTGRES}", "-m", 1]
    query[1] = f"SELECT * FROM ({query[1]}) AS own WHERE $CONDITIONS"
    ladle("import", *flags, *query, "--target-dir", "out", env=environment)
    assert ladle.text("out") == f"{name}\n"
