"""A running app in an empty folder, and a headless Chromium that watches it."""

import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil
import pytest


@contextmanager
def started(folder):
    pytest.importorskip("nicegui")
    command = [sys.executable, "-m", "mhbench", "app", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    process = psutil.Popen(command, cwd=folder, **pipes)
    try:
        address = re.search(r"http://\S+", process.stdout.readline())[0]
        yield SimpleNamespace(address=address, folder=folder, process=process)
    finally:
        process.terminate() if process.poll() is None else None
        assert "Traceback" not in process.communicate(timeout=20)[0]


@pytest.fixture
def app(tmp_path):
    with started(tmp_path) as running:
        yield running


@pytest.fixture
def held(app):
    """Suspends the app's job, so that it cannot finish before the clicks that need it running."""

    def find_job():
        for child in app.process.children():
            with suppress(psutil.NoSuchProcess):
                if "mhbench.app.work" in child.cmdline():
                    return child
        return None

    @contextmanager
    def hold():
        deadline = time.monotonic() + 120
        while not (job := find_job()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        job.suspend()
        try:
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                job.resume()

    return hold


@pytest.fixture(scope="module")
def idle_app(tmp_path_factory):
    with started(tmp_path_factory.mktemp("app")) as running:
        yield running


@pytest.fixture
def browse(app):
    """Opens a tab. No tab may log an error, show a dialog, or ask for anything outside the app."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    playwright.expect.set_options(timeout=120_000)
    faults, requests = [], []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )

        def tab(locale="en-US", path=""):
            page = browser.new_page(locale=locale, viewport={"width": 1280, "height": 640})
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
            for event in "pageerror", "dialog":
                page.on(event, lambda fault: faults.append(fault))
            for event in "request", "websocket":
                page.on(event, lambda request: requests.append(request.url))
            page.goto(app.address + path)
            page.wait_for_function("window.did_handshake")
            return page

        yield tab
        browser.close()
    assert faults == []
    own = app.address, app.address.replace("http", "ws"), "data:", "blob:"
    assert [url for url in requests if not url.startswith(own)] == []
