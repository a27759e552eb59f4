import pytest

from devtools.cluster.daemons import alone_with


@pytest.fixture
def divided(ladle, hbase):
    """The empty table of five regions."""
    with alone_with("hbase_divided"):
        ladle("hbase", "--connect", hbase.url, "truncate", "divided")
        yield "divided"


@pytest.fixture
def settled(ladle, hbase):
    """Names the gateway in the settings."""
    ladle.home.mkdir(exist_ok=True)
    (ladle.home / "settings.toml").write_text(f'[hbase]\ngateway = "{hbase.url}"\n')
