"""Read, search and navigate the site in Chromium, on a phone and a laptop."""

import pytest
from playwright.sync_api import expect

from sentlib_tools.site.output import write_site
from tests.axe import AXE_PATH
from tests.conftest import require_dependency
from tests.sentlib_tools.site.conftest import open_page

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)
PHONE, LAPTOP = {"width": 375, "height": 720}, {"width": 1280, "height": 800}
# The on-screen size in px of each chart's text. A figure's is 10 points, and it has 192 pixels to the inch.
MEASURE_CHART_TEXT = """() => [
  ...[...document.querySelectorAll('.figure img')].map(image => 10 / 72 * 192 * image.width / image.naturalWidth),
  ...[...document.querySelectorAll('svg text:not(.sl-sentence-map g *)')]
    .filter(text => getComputedStyle(text).display !== 'none')
    .map(text => parseFloat(getComputedStyle(text).fontSize) *
      Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b))]"""
FIND_VIOLATIONS = """async () => (await axe.run({resultTypes: ['violations']})).violations
  .filter(rule => ['serious', 'critical'].includes(rule.impact))
  .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 200)}`))"""


@pytest.fixture(scope="module")
def disk_url(site_files, tmp_path_factory):
    """The site on a disk, where a browser runs no module, so Python does not start."""
    directory = tmp_path_factory.mktemp("disk") / "mon site é"
    write_site(directory, {name: content for name, content in site_files.items() if not name.startswith("archives/")})
    return f"{directory.as_uri()}/"


def expect_below_menu(page, heading):
    """`heading` has been scrolled to the top of the screen, and the menu does not cover it."""
    locator = page.get_by_role("heading", name=heading, exact=True)
    expect(locator).to_be_in_viewport()
    assert (48 if page.viewport_size == PHONE else 0) <= locator.bounding_box()["y"] < 100


def test_every_lesson_fits_a_phone_with_scripts_off(chromium, site_files, disk_url):
    with open_page(chromium, java_script_enabled=False, offline=True, viewport=PHONE) as page:
        text_sizes = []
        for name in (name for name in site_files if name.startswith(("index", "notebooks", "exercises/02"))):
            page.goto(disk_url + name)
            for width in (1280, 800, 360, PHONE["width"]):
                page.set_viewport_size({"width": width, "height": 720})
                assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)
            page.reload()  # a <picture> changes its source only after a delay
            text_sizes += [(size, name) for size in page.evaluate(MEASURE_CHART_TEXT)]
        assert min(text_sizes)[0] >= 11, min(text_sizes)
        page.goto(disk_url + "notebooks/02_naive_bayes.html")
        page.click(".recall summary")
        expect(page.locator(".recall details b").first).to_be_visible()
        page.get_by_role("button", name="Contents").click()
        page.click("#contents >> text=What did it learn?")
        expect_below_menu(page, "What did it learn?")


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_search_glossary_and_contents_land_on_the_section(chromium, disk_url, viewport):
    with open_page(chromium, offline=True, viewport=viewport) as page:
        page.goto(disk_url + "index.html")
        page.keyboard.press("/")
        page.keyboard.type("<img src=x> qqqq")
        expect(page.locator("#search [role=status]")).to_contain_text("<img src=x> qqqq")
        page.fill("#search input", "Add-one smothing")
        page.keyboard.press("Enter")
        page.click(":target >> text=Lesson 2")
        expect_below_menu(page, "One zero ruins everything")

        if viewport == PHONE:
            page.get_by_role("button", name="Contents").click()
        expect(page.locator("[aria-current=location]")).to_have_text("One zero ruins everything")
        page.click("#contents >> text=The verdict")
        expect_below_menu(page, "The verdict")
        expect(page.locator("#contents")).to_be_visible(visible=viewport == LAPTOP)

        page.get_by_role("button", name="Search").click()
        page.keyboard.type("when the numbers get too small")
        expect(page.locator("#search b").first).to_have_text("When the numbers get too small")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator("#search")).to_be_hidden()
        expect_below_menu(page, "When the numbers get too small")


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (LAPTOP, "light")], ids=["phone", "laptop"])
def test_pages_are_accessible(chromium, disk_url, viewport, scheme):
    require_dependency(AXE_PATH.exists(), "axe-core")
    with open_page(chromium, offline=True, viewport=viewport, color_scheme=scheme) as page:
        for name in ("notebooks/02_naive_bayes.html", "index.html"):
            page.goto(disk_url + name)
            page.evaluate(AXE_PATH.read_text())
            assert page.evaluate(FIND_VIOLATIONS) == []
        page.keyboard.press("/")
        page.keyboard.type("negation")
        page.wait_for_selector("#search mark")
        assert page.evaluate(FIND_VIOLATIONS) == []


def test_one_tap_leads_to_the_live_lab_and_search_then_works_offline(chromium, site_url):
    with open_page(chromium, viewport=PHONE) as page:
        page.goto(site_url)
        expect(page.locator(".begin")).to_be_in_viewport()
        page.click(".begin")
        expect(page.locator("[data-lab=naive-bayes][data-state=live] .outputs")).to_be_in_viewport()
        page.wait_for_function("navigator.serviceWorker.controller")
        page.context.set_offline(True)
        page.get_by_role("button", name="Search").click()
        page.keyboard.type("kappa")
        expect(page.locator("#search mark").first).to_be_visible()
