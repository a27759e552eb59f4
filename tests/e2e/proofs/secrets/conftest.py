import uuid

import pytest
from proofs.secrets.planted import Watch


@pytest.fixture
def watch(ladle):
    """Fails the test if the password has shown anywhere."""
    watch = Watch(ladle)
    yield watch
    if leaks := watch.leaks():
        pytest.fail("\n".join(leaks), pytrace=False)


@pytest.fixture
def account_on(database_on):
    """Makes a database with the tables t and bad, and a user of it who has a password."""
    made = []

    def create(kind, password):
        database, user = database_on(kind), f"user_{uuid.uuid4().hex[:12]}"
        text = password.replace("'", "''")
        if database.kind == "postgres":
            database.execute(f"CREATE USER {user} SUPERUSER PASSWORD '{text}'")
        else:
            text = text.replace("\\", "\\\\")
            database.execute(
                f"CREATE USER {user} IDENTIFIED BY '{text}'",
                f"GRANT ALL ON {database.name}.* TO {user}",
            )
        made.append((database, user))
        for name, value in {"t": "a", "bad": "a,b"}.items():
            database.execute(f"CREATE TABLE {name} (id INT PRIMARY KEY, v VARCHAR(9))")
            database.insert(name, [(1, value)])
        return database, user

    yield create
    for database, user in made:
        if database.kind == "postgres":
            database.execute(f"DROP OWNED BY {user}")
        database.execute(f"DROP USER {user}")
