"""`sentlib present` itself, in Chromium, with every other host blocked."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from sentlib.discovery import find_labs
from sentlib_tools.development.browser import CHROMIUM_FLAGS, find_chromium, find_free_port
from tests.conftest import require_dependency

expect.set_options(timeout=120_000)
VERDICT = "Negative 6.106e-5 against 3.280e-5"
# The page, and anything in it that has more content than it shows.
SCROLLING = """() => [document.documentElement, ...document.querySelectorAll(".sl-stage *")]
  .filter(e => e === document.documentElement || /auto|scroll/.test(getComputedStyle(e).overflow))
  .filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
  .map(e => e.className || e.tagName)"""
SVG_FONT_SIZE = "svg => parseFloat(getComputedStyle(svg).fontSize) * svg.getScreenCTM().a"
BOUNDING_BOXES = """() => [...document.querySelectorAll(".sl-steps tr, .sl-steps th, .sl-next, .sl-display .sl-card")]
  .map(e => e.getBoundingClientRect()).map(box => [box.x, box.y, box.width, box.height].map(Math.round))"""


@pytest.fixture(scope="module")
def browser():
    require_dependency(find_chromium(), "Chromium on PATH, or named by SENTLIB_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@contextlib.contextmanager
def start_projector(browser, directory, *arguments, **environment):
    """A blank page, the address that the command printed, and its process. Nothing may be asked of another host."""
    command = [sys.executable, "-c", "from sentlib_tools.cli import main; main()", "present", *arguments]
    port = find_free_port()
    command += ["--no-browser", "--port", str(port), "--demos", "démos"]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | environment
    with (
        socket.create_server(("127.0.0.1", port)),  # the command must go on to another port
        subprocess.Popen(command, cwd=directory, env=environment, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            page_url = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
                external_urls, server_host = [], urlsplit(page_url).netloc
                context.set_default_timeout(120_000)
                context.route(
                    lambda url: urlsplit(url).netloc != server_host,
                    lambda r: (external_urls.append(r.request.url), r.abort()),
                )
                yield context.new_page(), page_url, psutil.Process(server.pid)
                assert external_urls == []
        finally:
            server.terminate()


@pytest.mark.slow
def test_from_the_menu_through_every_step_to_a_demo_that_opens_the_next_day(browser, tmp_path):
    with start_projector(browser, tmp_path) as (page, page_url, server):
        page.goto(page_url)
        expect(page.get_by_role("listitem")).to_have_count(len(find_labs()))
        expect(page.get_by_role("navigation").get_by_role("link", name="02")).to_have_attribute("href", "/slides/02")
        assert page.evaluate(SCROLLING) == []
        page.get_by_role("link", name="Naive Bayes Lesson 2").click()
        card = page.locator(".sl-display .sl-card")
        expect(card).to_contain_text(VERDICT)
        assert card.evaluate("card => getComputedStyle(card).fontSize") == "20px"
        assert page.evaluate(SCROLLING) == [] and "import" not in page.inner_text("body")

        page.get_by_label("Step by step").press("Space")
        expect(card).to_contain_text("Make your prediction")
        assert not re.search(r"e-5|%|/34", page.inner_text("body"))
        places = page.evaluate(BOUNDING_BOXES)
        page.get_by_role("button", name="Next").focus()
        steps = ["prior alone", "1 of 4", "2 of 4", "3 of 4", "4 of 4", VERDICT]
        for key, shown in zip(["Enter", "Space", "PageDown", "ArrowRight", "Enter", "Enter"], steps, strict=True):
            page.keyboard.press(key)
            expect(card).to_contain_text(shown)
            assert page.evaluate(SCROLLING) == [] and page.evaluate(BOUNDING_BOXES) == places
        page.keyboard.press("PageUp")
        expect(card).to_contain_text("4 of 4")
        alpha = page.get_by_role("slider")
        alpha_index = alpha.get_attribute("aria-valuenow")
        for control in (page.get_by_label("Test sentence"), alpha, page.get_by_label("Name this demo")):
            control.press("PageUp")
            expect(card).to_contain_text("3 of 4")
            control.press("PageDown")
            expect(card).to_contain_text("4 of 4")
        assert alpha.get_attribute("aria-valuenow") == alpha_index

        page.get_by_label("Test sentence").fill("the most boring film of the summer and no fun")
        expect(card).to_contain_text("Make your prediction")
        assert page.evaluate(SCROLLING) == []
        page.get_by_label("Name this demo").fill("Tuesday & café")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".sl-notice")).to_contain_text("Tuesday & café.json")

        (kernel,) = server.children()
        page.get_by_role("link", name="All labs").click()
        expect(page.get_by_role("link", name="Tuesday & café")).to_be_visible()
        kernel.wait(60)  # or a lecture's worth of labs would fill the memory

        page.get_by_role("link", name="Growing lexicon").click()
        page.get_by_role("slider").press("End")
        expect(page.locator(".sl-growth")).to_contain_text("Round 5")
        page.wait_for_function(f"() => ({SCROLLING})().length === 0")
        assert page.locator(".sl-growth").evaluate(SVG_FONT_SIZE) >= 16

    with start_projector(browser, tmp_path, "naive_bayes", "--load", "Tuesday & café", "--dark") as (
        page,
        page_url,
        server,
    ):
        page.goto(page_url)
        expect(page.get_by_label("Test sentence")).to_have_value("the most boring film of the summer and no fun")
        expect(page.locator(".sl-display")).to_contain_text("Make your prediction")
        expect(page.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")
        page.get_by_label("Test sentence").fill("fun")
        expect(page.locator(".sl-steps")).not_to_contain_text("summer")
        page.get_by_role("button", name="Open").click()
        expect(page.locator(".sl-steps")).to_contain_text("boring")

        page.get_by_label("Step by step").uncheck()
        page.get_by_label("Training document").first.fill("just plain boring from the first scene to the very last")
        page.get_by_label("Test sentence").fill("the most boring film of the summer and no fun, very predictable")
        page.get_by_role("slider").press("PageDown")
        for logs in (False, True):
            page.get_by_label("Show logarithms").set_checked(logs)
            expect(page.locator(".sl-display")).to_contain_text("3 more" if logs else "very")
            page.wait_for_function(f"() => ({SCROLLING})().length === 0")
        expect(page.locator(".widget-readout")).to_have_text("1")

        expect(page.get_by_role("alert")).to_be_hidden()
        server.terminate()
        expect(page.get_by_role("alert")).to_contain_text("The server has stopped")
        page.get_by_label("Test sentence").focus()
        page.keyboard.type("ignored")
        expect(page.get_by_label("Test sentence")).not_to_have_value(re.compile("ignored"))


@pytest.mark.slow
def test_it_is_private_and_says_plainly_what_is_wrong(browser, tmp_path):
    (tmp_path / "photo.png").write_text("private")
    (tmp_path / "voila.json").write_text('{"Voila": {"token": ""}}')
    demo = {"version": 1, "lab": "naive-bayes", "values": {"alpha": 7}}
    (tmp_path / "bad.json").write_text(json.dumps(demo))
    no_data = {"SENTLIB_DATA": str(tmp_path / "empty"), "SENTLIB_DATA_SOURCE": "offline", "HOME": str(tmp_path)}
    with start_projector(browser, tmp_path, "--load", "bad.json", **no_data) as (page, page_url, server):
        root = f"http://{urlsplit(page_url).netloc}"
        assert {c.laddr.ip for c in server.net_connections() if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        for path in ("/", "/naive-bayes", "/naive-bayes?token=wrong"):
            assert page.goto(root + path).status == 403
        assert not server.children()

        page.goto(page_url)
        expect(page.locator(".sl-notice")).to_contain_text('bad.json: "alpha" must be one of')
        expect(page.locator(".sl-display")).to_contain_text(VERDICT)
        for path in ("/photo.png", "/voila/files/photo.png", "/voila/tree", "/voila/api/contents", "/api/contents"):
            assert page.request.get(root + path).status == 404

        page.goto(root)
        expect(page.locator("main")).to_contain_text("Run sentlib fetch before class")
        page.get_by_role("link", name="Threshold").click(no_wait_after=True)
        expect(page.get_by_text("Loading the lab")).to_be_visible()
        expect(page.get_by_text("Could not get movie_reviews")).to_be_visible()
        assert "Traceback" not in page.inner_text("body")
