"""Debian's Chromium and its driver, for the console's tests."""

import shutil

from devtools.environment import locked
from devtools.servers import install_debian


def chromium_programs() -> tuple[str, str]:
    """The browser and the driver on the PATH, which are installed if they are not there."""
    names = ("chromium", "chromedriver")
    with locked("chromium"):
        if not all(map(shutil.which, names)):
            install_debian(["--no-install-recommends", "chromium", "chromium-driver"])
    browser, driver = map(shutil.which, names)
    if not (browser and driver):
        raise RuntimeError("chromium and chromedriver are installed, but not on the PATH")
    return browser, driver
