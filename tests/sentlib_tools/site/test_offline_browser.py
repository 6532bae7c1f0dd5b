"""The service worker: a second visit needs no network, and two builds never mix."""

import re

import pytest
from playwright.sync_api import expect

from sentlib import labs
from sentlib_tools.development.static_server import serve_directory
from sentlib_tools.site.output import write_site
from sentlib_tools.site.runtime.archive import pack_archive, unpack_archive
from sentlib_tools.site.runtime.versioning import version_site
from tests.sentlib_tools.site.conftest import open_page
from tests.sentlib_tools.site.practice_pages import LAPTOP
from tests.sentlib_tools.site.test_labs_browser import NAIVE_BAYES_PAGE, assert_same_display, change_control, open_lab

pytestmark = pytest.mark.slow
WAIT_FOR_STORED_PAGE_SCRIPT = """async () => {
  while (!await caches.match(location.href)) await new Promise(resolve => setTimeout(resolve, 50));
}"""
WAIT_FOR_UPDATE_SCRIPT = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  while (!registration.waiting) await new Promise(resolve => setTimeout(resolve, 50));
}"""
LIST_STORED_PATHS_SCRIPT = """async root => {
  const requests = await Promise.all((await caches.keys()).map(async name => (await caches.open(name)).keys()));
  return requests.flat().map(request => request.url.slice(root.length));
}"""


def create_next_build(site_files):
    """A build in which the page's title and the name of a challenge have changed."""
    (old_build,) = {path.partition("/")[0] for path in site_files if path.startswith("build-")}
    files = {
        path.removeprefix(f"{old_build}/"): re.sub(rf"{old_build}/|\?{old_build}".encode(), b"", content)
        for path, content in site_files.items()
        if path != "service-worker.js"
    }
    files[NAIVE_BAYES_PAGE] = files[NAIVE_BAYES_PAGE].replace(b"<title>", b"<title>Revised ")
    (old_path,) = (path for path in files if path.startswith("archives/course-"))
    course_files = unpack_archive(files.pop(old_path))
    course_files = {path: content.replace(b"Flip it", b"Turn it") for path, content in course_files.items()}
    files[new_path := "archives/course-revised.bin"] = pack_archive(course_files)
    files["runtime/manifest.js"] = files["runtime/manifest.js"].replace(old_path.encode(), new_path.encode())
    return version_site(files)


def reopen_page(page):
    """A new tab, after the site's only tab has closed, which lets a waiting service worker take over."""
    new_page = page.context.new_page()
    page.close()
    return new_page


def test_the_lab_works_offline_and_a_new_build_replaces_the_old_whole(chromium, site_files, tmp_path):
    write_site(tmp_path, site_files)
    with serve_directory(tmp_path, "/course/") as server, open_page(chromium, **LAPTOP) as page:
        url, lab = server.url + NAIVE_BAYES_PAGE, labs.naive_bayes()
        open_lab(page, url, "naive-bayes")
        page.evaluate(WAIT_FOR_STORED_PAGE_SCRIPT)
        assert server.byte_count <= 15_000_000

        server.is_online = False
        cell = open_lab(page := reopen_page(page), url, "naive-bayes")
        change_control(cell, lab.controls["sentence"])
        assert_same_display(cell, lab)
        assert page.goto(server.url + "notebooks/03_negation.html").status == 503

        write_site(tmp_path, new_files := create_next_build(site_files))
        server.is_online, server.byte_count = True, 0
        page.goto(server.url + "index.html")
        page.evaluate(WAIT_FOR_UPDATE_SCRIPT)
        assert server.byte_count < 4_000_000  # Pyodide is not downloaded again

        server.is_online, page = False, reopen_page(page)
        page.wait_for_timeout(1000)
        expect(open_lab(page, url, "naive-bayes")).to_contain_text("Turn it")
        assert page.title().startswith("Revised")
        paths = page.evaluate(LIST_STORED_PATHS_SCRIPT, server.url)
        assert paths and {path for path in paths if not path.endswith("/snapshot")} <= new_files.keys()
