import pytest
from plain_tasks import PlainTasks
from tcp_proxy import TcpProxy


@pytest.fixture(scope="session")
def packed(tmp_path_factory):
    """So that the program is packed once."""
    return tmp_path_factory.mktemp("packed")


@pytest.fixture
def tasks(ladle, packed):
    started = PlainTasks(ladle, packed)
    yield started
    started.close()
    assert list(started.folder.iterdir()) == []


@pytest.fixture
def hdfs(folder_on):
    return folder_on("hdfs")


@pytest.fixture(params=["hdfs", "s3a"])
def shared(request, folder_on):
    return folder_on(request.param)


@pytest.fixture
def orders(postgres):
    """PostgreSQL with 6000 rows in the table orders, and an empty one like it named back."""
    postgres.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, name text, total numeric(9,2), at timestamptz, "
        "part int)",
        "INSERT INTO orders SELECT i, CASE WHEN i % 7 > 0 THEN '张' || md5(i::text) END, i / 4.0, "
        "timestamptz '2020-01-01 00:00Z' + i * interval '1 h', i % 3 "
        "FROM generate_series(1, 6000) i",
        "CREATE TABLE back (LIKE orders INCLUDING ALL)",
    )
    return postgres


@pytest.fixture
def proxy(postgres):
    """Its `flags` and `side` lead to PostgreSQL, in plain text."""
    with TcpProxy(postgres.port) as proxy:
        url = postgres.url.replace(str(postgres.port), str(proxy.port), 1) + "?sslmode=disable"
        proxy.flags = ["--connect", url, *postgres.flags()[2:]]
        proxy.side = url.removeprefix("jdbc:").replace("://", "://ladle:ladle@")
        yield proxy
