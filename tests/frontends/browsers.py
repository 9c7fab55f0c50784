"""Open Firefox and WebKit, and wait for their pages."""

import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


def program(name):
    """Given no path, Selenium would try to download one."""
    path = shutil.which(name)
    assert path, f"{name} is not on PATH"
    return path


def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    """It has no headless mode, so with no screen, run pytest under `xvfb-run`."""
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


def until(browser, condition):
    wait = WebDriverWait(browser, 90, 0.1, ignored_exceptions=[StaleElementReferenceException])
    return wait.until(lambda _: condition())


def find(browser, xpath):
    return until(browser, lambda: browser.find_element(By.XPATH, xpath))
