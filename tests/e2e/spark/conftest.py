import pytest
from spark_jobs import Gate, spark_for
from tcp_proxy import TcpProxy


@pytest.fixture
def spark(ladle):
    with spark_for(ladle) as spark:
        yield spark


@pytest.fixture
def proxy(postgres):
    with TcpProxy(postgres.port) as proxy:
        yield proxy


@pytest.fixture
def gate(proxy):
    """Holds each connection that has read part of a split."""
    gate = Gate()
    proxy.always(gate, answers=True, byte=200_000)
    yield gate
    gate.opened.set()


@pytest.fixture
def orders(postgres):
    """The lines of a table of that name. A quarter of it is far more than `gate` lets by."""
    postgres.execute(
        "CREATE TABLE orders (id int PRIMARY KEY, note text)",
        "INSERT INTO orders SELECT n, repeat('x', 100) FROM generate_series(1, 40000) n",
        "ANALYZE orders",
    )
    return sorted(f"{n},{'x' * 100}" for n in range(1, 40_001))
