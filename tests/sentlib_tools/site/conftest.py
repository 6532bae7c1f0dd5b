"""The site, built once and served on loopback under a prefix, and a browser that can reach only loopback."""

import contextlib
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from sentlib_tools.development import browser
from sentlib_tools.development.static_server import serve_directory
from sentlib_tools.site.output import write_site
from sentlib_tools.site.runtime.build import build_site
from tests.conftest import require_dependency

pytest.register_assert_rewrite("tests.sentlib_tools.site.practice_pages")
URL_PREFIX = "/teacher/my%20course/"


@pytest.fixture(scope="session")
def site_files():
    return build_site()


@pytest.fixture(scope="session")
def site_server(site_files, tmp_path_factory):
    write_site(directory := tmp_path_factory.mktemp("site"), site_files)
    with serve_directory(directory, URL_PREFIX) as server:
        yield server


@pytest.fixture(scope="session")
def site_url(site_server):
    return site_server.url


@pytest.fixture(scope="module")
def chromium():
    require_dependency(browser.find_chromium(), "Chromium on PATH, or named by SENTLIB_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser.find_chromium(), args=browser.CHROMIUM_FLAGS)


@contextlib.contextmanager
def open_page(chromium, **context_options):
    """A page in a new context. An uncaught error, or a request to another host, fails the test."""
    with chromium.new_context(**context_options) as context:
        errors, urls = [], []
        context.set_default_timeout(120_000)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda request: urls.append(request.url))
        yield context.new_page()
    assert errors == []
    assert [url for url in urls if urlsplit(url).hostname not in (None, "127.0.0.1")] == []


@pytest.fixture
def page(chromium):
    with open_page(chromium) as page:
        yield page
