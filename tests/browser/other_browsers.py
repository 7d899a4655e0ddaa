"""Firefox and WebKit as installed, driven through Selenium. Nothing is downloaded for them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.app import HAS_SETTLED, PATIENCE_MS

# The app is at a numeric address, so without names Firefox can reach nothing else.
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


def _program(name):
    """Given a driver's path, Selenium never runs its Manager."""
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def _at_home(folder):
    """An environment in which a browser keeps all its files, downloads included, in `folder`."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return kept | {"HOME": str(folder)}


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox")
    options.add_argument("-headless")
    saving = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    for name, value in (QUIET_FIREFOX | saving).items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(_program("geckodriver"), env=_at_home(folder))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(folder):
    """WebKitGTK's bare browser, which has no services of its own to call. It needs a screen."""
    path, screen = _program("WebKitWebDriver"), ["-displayfd", "1", "-screen", "0", "1400x1800x24"]
    with subprocess.Popen([_program("Xvfb"), *screen, "-nolisten", "tcp"], stdout=subprocess.PIPE) as xvfb:
        try:
            display = {"DISPLAY": f":{int(xvfb.stdout.readline())}", "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(path, env=_at_home(folder) | display)
            with webdriver.WebKitGTK(service=service) as driver:
                yield driver
        finally:
            xvfb.terminate()


class Window:
    """As `App`, for Selenium. Each action waits until the page has answered."""

    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        driver.set_window_size(1280, 1000)

    def until(self, condition):
        redrawn = (StaleElementReferenceException, ElementClickInterceptedException)
        return WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.05, redrawn).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        return self.until(lambda: next((one for one in self.all(selector) if text in text_of(one)), None))

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)", selector
        )

    def settle(self):
        self.driver.execute_script("window.timesIdle = 0")
        self.until(lambda: self.driver.execute_script(f"return ({HAS_SETTLED})()"))
        assert not self.all("[data-testid=stException]"), "the page shows an exception"

    def open(self, path=""):
        self.driver.get(f"{self.url}/{path}")
        self.find("h1")
        self.settle()

    def click(self, selector, text=""):
        self.until(lambda: self.find(selector, text).click() or True)
        self.settle()

    def go(self, title):
        self.click("[data-testid=stSidebarNavLink]", title)
        self.find("h1", title)
        self.settle()

    def row(self, sheet, name):
        cells = f'table[aria-label="{sheet}"] th[aria-label="{name}"] ~ td'
        self.find(cells)
        return self.texts(cells)


def text_of(element):
    return element.get_property("textContent")
