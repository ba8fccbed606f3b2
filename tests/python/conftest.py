"""The browser that the tests of pages share."""

import os
import shutil

import pytest
from selenium import webdriver


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH")


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in ["headless", "no-first-run", "window-size=1300,900"]:
        options.add_argument(f"--{flag}")
    for feature in ["gpu", "quic", "background-networking", "component-update", "sync"]:
        options.add_argument(f"--disable-{feature}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver
