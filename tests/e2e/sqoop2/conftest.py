import pytest
from sqoop2_jobs import Jobs


@pytest.fixture
def jobs(server):
    return Jobs(server)


@pytest.fixture(params=["postgres", "mysql"])
def either(request, database_on):
    return database_on(request.param)
