import collections

import databases
import pytest
from proofs.crashes import sabotage
from proofs.crashes.places import Home, without_tls
from proofs.crashes.trial import Trial
from thorough import IS_THOROUGH


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return sabotage.build(tmp_path_factory.mktemp("saboteur"))


@pytest.fixture
def saboteur(ladle, library):
    ladle.environment["LADLE_RETRY_SECONDS"] = "2"
    return sabotage.Saboteur(ladle, library)


@pytest.fixture
def prove(ladle, saboteur, request, record_property):
    """Holds a Way to its promises."""

    def run(way):
        ladle("fs", "-test", "-d", "ladle:/")
        trial = Trial(way, saboteur, Home(ladle.home), seed=request.node.name)
        broken = trial.run()
        record_property("crashes", dict(trial.counts))
        if broken:
            pytest.fail("\n".join(broken), pytrace=False)

    return run


@pytest.fixture
def target(request, database_on, tmp_path):
    if request.param != "sqlite":
        yield without_tls(database_on(request.param))
        return
    yield (database := databases.Sqlite(tmp_path / "target.db"))
    database.drop()


@pytest.fixture
def source(sqlite):
    """The table t, with the rows 1 to 4."""
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, v VARCHAR(9), k INTEGER)")
    sqlite.insert("t", [(number, "new", number % 2) for number in range(1, 5)])
    return sqlite


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    counts = {
        report.head_line: collections.Counter(value)
        for report in reports
        for name, value in report.user_properties
        if name == "crashes"
    }
    if not counts or not IS_THOROUGH:
        return
    total = sum(counts.values(), collections.Counter())
    for way, found in [*sorted(counts.items()), ("all", total)]:
        terminalreporter.line(
            f"{way}: " + ", ".join(f"{found[key]} {key}" for key in sorted(found))
        )
