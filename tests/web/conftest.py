import os

import pytest

from edamame.settings import Settings
from edamame.testing import StandInServer
from tests.web.serving import CHROMIUM, KEY, QUIET_FLAGS, Site

# The page paces an AI's moves for a person's eyes. Its idle poll, at 1.5 s, is hurried less.
HURRY = """
const wait = window.setTimeout;
window.setTimeout = (action, ms) => wait(action, ms === 1500 ? 400 : ms < 5000 ? ms / 25 : ms);
"""


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "data") as running:
        yield running


@pytest.fixture
def model():
    with StandInServer() as running:
        yield running


@pytest.fixture
def keyed_site(tmp_path, model):
    with Site(tmp_path / "keyed", Settings(api_key=KEY, base_url=model.url)) as running:
        yield running


@pytest.fixture(scope="module")
def window():
    """One for all of a file's tests, since a window costs far more to open than a tab."""
    if not CHROMIUM:
        give_up = pytest.fail if os.environ.get("CI_REQUIRES_BROWSER") else pytest.skip
        give_up("no Chromium on PATH, so the browser tests did not run")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # for a loaded machine; only a failure waits this long
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_FLAGS)
        context = browser.new_context(reduced_motion="reduce")
        context.add_init_script(HURRY)
        context.new_page()  # keeps the window open
        yield context


@pytest.fixture
def page(window):
    """A page that fails its test on a script error, or on a request to another host."""
    errors, origins = [], set()
    listeners = {
        "weberror": lambda error: errors.append(error.error),
        "request": lambda request: origins.add("/".join(request.url.split("/")[:3])),
    }
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window.new_page()
    first, *opened = window.pages
    for tab in opened:
        tab.close()
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    tools = window.new_cdp_session(first)
    for origin in origins:  # a later test's server may get the same port
        tools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    tools.detach()
    assert errors == [] and all(origin.startswith("http://127.0.0.1:") for origin in origins)
