import os

import pytest
from django.conf import settings

from tests.support import program


@pytest.fixture(autouse=True)
def _committed_data(transactional_db):
    """The server's threads see only what is committed."""


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if os.environ.get("MEDSUM_TEST_BROWSER") == "firefox":
            firefox = program("firefox-esr", "firefox")
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            chromium = program("chromium", "chromium-browser", "google-chrome")
            launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser, live_server, client_for):
    """Open a path as a user. The test fails on a script error or a breach of the content policy."""
    from playwright.sync_api import expect

    expect.set_options(timeout=15_000)
    contexts, problems = [], []

    def open_as(user, path, language="en", width=1280):
        context = browser.new_context(
            base_url=live_server.url, viewport={"width": width, "height": 800}
        )
        contexts.append(context)
        cookies = {settings.LANGUAGE_COOKIE_NAME: language}
        if user:
            name = settings.SESSION_COOKIE_NAME
            cookies[name] = client_for(user).cookies[name].value
        context.add_cookies(
            [
                {"name": key, "value": value, "url": live_server.url}
                for key, value in cookies.items()
            ]
        )
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "console",
            lambda note: "Content Security Policy" in note.text and problems.append(note.text),
        )
        page.goto(path)
        return page

    yield open_as
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def assert_accessible():
    from axe_playwright_python.sync_playwright import Axe

    def check(page):
        page.wait_for_load_state()
        options = {"resultTypes": ["violations"], "preload": False}
        violations = Axe().run(page, options=options).response["violations"]
        serious = [
            (violation["id"], [node["html"] for node in violation["nodes"]][:3])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == []

    return check
