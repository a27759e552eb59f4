import browser
import databases
import pytest


@pytest.fixture(scope="session")
def chromium():
    databases.require("chromium")
    with browser.start_chromium() as driver:
        yield driver


@pytest.fixture
def console(chromium, server):
    console = browser.Console(chromium, server.url)
    console.open()
    yield console
    faults = console.faults()
    chromium.get("about:blank")
    assert faults == []
