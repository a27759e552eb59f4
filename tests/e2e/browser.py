"""Real Chromium, used as a person uses it: by the words that it shows."""

import os

from selenium import webdriver
from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver.support.ui import Select, WebDriverWait

from devtools.chromium import chromium_programs

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--force-prefers-reduced-motion",  # Without a GPU, an animation takes a whole core.
]

# Looks in the open dialog if there is one, and else in the named section or the whole page.
FIND = """
const [selector, name, section] = arguments;
const scope = document.querySelector("dialog[open]") ??
  (section ? [...document.querySelectorAll("section")].find((one) => one.ariaLabel === section)
           : document);
const namesOf = (one) => [one.ariaLabel, one.labels?.[0]?.textContent, one.textContent];
return [...(scope?.querySelectorAll(selector) ?? [])].find((one) =>
  one.checkVisibility() && one.ariaDisabled !== "true" &&
  namesOf(one).some((text) => text?.trim() === name));
"""

ROWS = """
const scope = document.querySelector("dialog[open]") ?? document;
return [...scope.querySelectorAll(arguments[0] + " tbody tr")].map((row) =>
  [...row.querySelectorAll("td:not(.rest)")].map((cell) => cell.innerText.trim()));
"""


def start_chromium():
    program, driver = chromium_programs()
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    # With the driver's path, Selenium's manager is not started and fetches nothing.
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


class Console:
    def __init__(self, driver, url):
        self.driver = driver
        self.url = url
        self.resize(1280, 900)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, page=""):
        self.driver.get(f"{self.url}#/{page}")

    def script(self, text, *arguments):
        return self.driver.execute_script(text, *arguments)

    def wait(self, condition):
        """Returns the first true answer of `condition`."""
        passing = [StaleElementReferenceException, ElementClickInterceptedException]
        try:
            return WebDriverWait(self.driver, 60, 0.1, passing).until(lambda _: condition())
        except Exception as error:
            error.add_note(f"The page shows:\n{self.text()}")
            raise

    def text(self):
        return self.script("return document.body.innerText")

    def sees(self, *texts):
        self.wait(lambda: all(text in self.text() for text in texts))

    def _use(self, action, selector, name, section):
        def attempt():
            element = self.script(FIND, selector, name, section)
            if element:
                action(element)
            return element

        return self.wait(attempt)

    def click(self, name, section=None):
        self._use(lambda one: one.click(), "a[href], button, [type=checkbox]", name, section)

    def fill(self, name, text, section=None):
        def paste(field):
            self.script("arguments[0].focus(); arguments[0].select()", field)
            self.driver.execute_cdp_cmd("Input.insertText", {"text": text})

        self._use(paste, "input, textarea", name, section)

    def choose(self, name, option, section=None):
        self._use(lambda one: Select(one).select_by_visible_text(option), "select", name, section)

    def press(self, *keys):
        """On whatever has the focus."""
        self.driver.switch_to.active_element.send_keys(*keys)

    def focused(self):
        return self.driver.switch_to.active_element.accessible_name

    def rows(self, table=".grid", count=None):
        """The cells' texts, once there are any rows, or just `count`."""

        def ready():
            rows = self.script(ROWS, table)
            return rows if count in (None, len(rows)) else None

        return self.wait(ready)

    def lines(self):
        find = "return [...document.querySelectorAll('.lines li')].map((li) => li.textContent)"
        return self.wait(lambda: self.script(find))

    def faults(self):
        """Script errors, and what the Content-Security-Policy stopped. Refused calls are none."""
        log = self.driver.get_log("browser")
        return [entry["message"] for entry in log if entry["source"] != "network"]

    def add_link(self, name, connector, answers):
        self.click("Links")
        self.click("New link")
        self.fill("Name", name)
        self.choose("Connector", connector)
        for label, text in answers.items():
            self.fill(label, text)

    def add_database_link(self, name, database):
        answers = {"Driver class": "org.postgresql.Driver", "Connection String": database.url}
        self.add_link(name, "Generic JDBC Connector", answers | {"Username": "ladle"})
        self.fill("Password", "ladle")

    def run_query(self, text):
        self.fill("HiveQL", text)
        self.click("Run")
