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
def browser():
    if not CHROMIUM:
        give_up = pytest.fail if os.environ.get("CI_REQUIRES_BROWSER") else pytest.skip
        give_up("no Chromium on PATH, so the browser tests did not run")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # for a loaded machine; only a failure waits this long
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_FLAGS)


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error, or on a request to another host."""
    context = browser.new_context(reduced_motion="reduce")
    context.add_init_script(HURRY)
    problems = []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or problems.append(r.url))
    yield context.new_page()
    context.close()
    assert problems == []
