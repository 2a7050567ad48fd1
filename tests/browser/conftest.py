import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 30_000  # milliseconds
PROGRAM = os.environ.get("TEST_BROWSER", "chromium")  # or firefox-esr


# Playwright runs an event loop in this thread, so it must stop before other tests start theirs.
@pytest.fixture(scope="module")
def browser():
    if (program := shutil.which(PROGRAM)) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the browser tests need {PROGRAM} on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        if PROGRAM.startswith("firefox"):  # this channel drives a stock build, through WebDriver BiDi
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@contextmanager
def serving(store, token):
    command = [sys.executable, "-m", "yomifuda", "serve", str(store), "--port", "0"]
    environment = {name: value for name, value in os.environ.items() if name != "YOMIFUDA_TOKEN"}
    command += ["--token", token] if token else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            line = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+/", line)
            assert address, line
            yield address[0]
        finally:
            server.terminate()
            print(server.communicate()[1])


@pytest.fixture(scope="module")
def serve(browser, tmp_path_factory):
    """Starts a server that has no collection yet, and gives its address."""
    with ExitStack() as stack:
        yield lambda token=None: stack.enter_context(
            serving(tmp_path_factory.mktemp("web") / "c.yomi", token)
        )


@contextmanager
def visiting(browser):
    """Gives a function that opens a page. Any error in a console fails, bar the refusals that were named."""
    problems = []

    def visit(address, refusals=(), **options):
        context = browser.new_context(**{"locale": "en-US", "reduced_motion": "reduce", **options})
        stack.callback(context.close)
        context.set_default_timeout(PATIENCE)
        page, origin = context.new_page(), address.partition("#")[0]

        def on_console(message):
            if message.type == "error" and not any(f"status of {code}" in message.text for code in refusals):
                problems.append(message.text)

        page.on("console", on_console)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda sent: origin in sent.url or problems.append(sent.url))
        page.goto(address)
        return page

    with ExitStack() as stack:
        yield visit
    assert problems == []


@pytest.fixture
def visit(browser):
    with visiting(browser) as visit:
        yield visit


@pytest.fixture(scope="module")
def visit_once(browser):
    """For a fixture that several tests share."""
    with visiting(browser) as visit:
        yield visit
