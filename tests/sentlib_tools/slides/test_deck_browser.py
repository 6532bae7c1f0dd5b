"""The decks in Chromium: from a file, on paper, and from the projector with a live lab."""

import contextlib
import re

import pytest
from playwright.sync_api import expect

from sentlib_tools.slides.deck import find_lesson, render_deck
from tests.axe import AXE_PATH
from tests.conftest import require_dependency
from tests.sentlib_tools.slides.conftest import create_printing_cell
from tests.sentlib_tools.slides.test_composition import LESSON_IDS
from tests.sentlib_tools.test_projector_browser import VERDICT, browser, start_projector  # noqa: F401 (a fixture)

pytestmark = pytest.mark.slow
# Each slide's text that lies outside its body, or is smaller than 20px. The small print of the course's own displays
# may be 16px, as it is on the projector. Subscripts and labels inside a picture are not measured.
LAYOUT_FAULTS = """() => {
  document.documentElement.classList.add("measuring");
  return [...document.querySelectorAll(".slides > section")].flatMap((section, index) => {
    const page = section.querySelector(".page"), body = page.querySelector(".body") ?? page;
    const faults = page.offsetWidth === 1280 && page.offsetHeight === 720 ? [] : ["wrong size"];
    if (body.scrollHeight > body.clientHeight + 1 || body.scrollWidth > body.clientWidth + 1) faults.push("overflows");
    const walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const element = walker.currentNode.parentElement, size = parseFloat(getComputedStyle(element).fontSize);
      if (!walker.currentNode.data.trim() || element.closest("math *, svg, sup, sub, .sl-unseen")) continue;
      if (size < (element.closest(".sl") ? 16 : 20)) faults.push(`${size}px ${element.className || element.tagName}`);
    }
    return [...new Set(faults)].map(fault => `slide ${index + 1}: ${fault}`);
  });
}"""
# The serious violations in one slide of each layout. axe-core would skip the slides that reveal.js hides.
AXE_VIOLATIONS = """async () => {
  const describeLayout = slide => slide.dataset.kind + slide.querySelector(".visual")?.classList[1];
  const slides = [...new Map(Reveal.getSlides().map(slide => [describeLayout(slide), slide])).values()];
  for (const slide of slides) Object.assign(slide, {hidden: false, ariaHidden: null, inert: false});
  document.querySelector(".slides").replaceChildren(...slides);
  const {violations, passes} = await axe.run(".page", {resultTypes: ["violations"]});
  if (!passes.some(rule => rule.id === "color-contrast")) return ["no contrast was measured"];
  return violations.filter(rule => ["serious", "critical"].includes(rule.impact))
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}"""


@pytest.fixture
def open_deck(browser, tmp_path):  # noqa: F811
    """A function that opens a lesson's deck from a file. The page must raise no error, and request nothing else."""
    path, faults = tmp_path / "deck.html", []
    with contextlib.closing(browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)) as context:
        context.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
        context.on("weberror", lambda error: faults.append(error.error))

        def open_page(lesson, dark=False):
            path.write_text(render_deck(lesson, dark))
            page = context.new_page()
            page.goto(path.as_uri())
            page.wait_for_selector(".reveal.ready")
            return page

        yield open_page
    assert faults == []


def get_index(page):
    return page.evaluate("Reveal.getIndices().h")


def go_to(page, selector):
    """Show the first slide that matches `selector`, and return its index."""
    page.locator(f".slides > {selector}").first.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h)")
    return get_index(page)


@pytest.mark.parametrize("lesson_id", LESSON_IDS)
def test_every_slide_fits_in_legible_type(open_deck, lesson_id):
    assert open_deck(find_lesson(lesson_id)).evaluate(LAYOUT_FAULTS) == []


def test_a_teachers_text_stays_text_and_an_overfull_slide_is_detected(open_deck, create_lesson):
    printed = "</pre><script>document.title = 'changed'</script>"
    markdown = "![A remote chart](https://example.invalid/chart.png)\n\n> " + "word " * 900
    page = open_deck(create_lesson("# Shouting", markdown, create_printing_cell("%time shout()", printed)))
    assert page.title() == "Shouting" and page.locator(".result").text_content() == printed
    assert page.evaluate(LAYOUT_FAULTS) == ["slide 3: overflows"]


def test_the_clicker_the_lab_key_and_the_speaker_view(open_deck):
    page = open_deck(find_lesson("02"))
    for key, expected_index in [("PageDown", 1), ("PageDown", 2), ("PageUp", 1), ("ArrowRight", 2)]:
        page.keyboard.press(key)
        assert get_index(page) == expected_index
    for key in ("b", "."):
        page.keyboard.press(key)
        expect(page.locator(".pause-overlay")).to_be_visible()
        page.keyboard.press(key)
        expect(page.locator(".pause-overlay")).to_be_hidden()

    current_slide = page.locator("section.present .page")
    page.keyboard.press("l")
    expect(current_slide).to_contain_text(VERDICT)
    expect(current_slide).to_contain_text("sentlib present --slides 02")
    page.keyboard.press("l")
    assert get_index(page) == 2

    go_to(page, "[data-kind=predict]:has-text('What accuracy')")
    expect(current_slide).not_to_contain_text("right on")
    page.keyboard.press("PageDown")
    expect(current_slide).to_contain_text("right on")

    go_to(page, "[data-lab]")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    expect(popup.value.locator(".speaker-controls-notes")).to_contain_text("Demo (naive-bayes)")


def test_printing_gives_one_landscape_page_for_each_slide(open_deck):
    page = open_deck(find_lesson("00"))
    page.keyboard.press("End")
    pdf = page.pdf(prefer_css_page_size=True)
    assert re.findall(rb"/MediaBox \[0 0 (\d+) (\d+)\]", pdf) == [(b"960", b"540")] * page.locator(".page").count()
    page.emulate_media(media="print")
    assert page.locator(".page:visible").count() == page.locator(".page").count()


@pytest.mark.parametrize("dark", [False, True])
def test_a_deck_is_accessible(open_deck, dark):
    require_dependency(AXE_PATH.exists(), "axe-core")
    page = open_deck(find_lesson("02"), dark)
    page.emulate_media(media="print")
    page.evaluate(AXE_PATH.read_text())
    assert page.evaluate(AXE_VIOLATIONS) == []


def test_the_live_lab_is_one_key_away_and_the_clicker_works_inside_it(browser, tmp_path):  # noqa: F811
    with start_projector(browser, tmp_path, "--slides", "2") as (page, page_url, _):
        assert page.request.get(page_url.partition("?")[0]).status == 403
        page.goto(page_url)
        frame, lab = page.locator(".live-lab"), page.frame_locator(".live-lab")
        card, sentence = lab.locator(".sl-display .sl-card"), lab.get_by_label("Test sentence")
        expect(card).to_contain_text(VERDICT)
        lab_index = go_to(page, "[data-lab]")
        for key in ("l", "Escape"):
            expect(frame).to_be_hidden()
            page.keyboard.press("l")
            expect(frame).to_be_visible()
            page.keyboard.press(key)
        expect(frame).to_be_hidden()

        page.keyboard.press("l")
        for expected_class in ("pause-overlay", "live-lab"):
            page.keyboard.press("b")
            page.wait_for_function(
                "name => document.elementFromPoint(640, 360).classList.contains(name)", arg=expected_class
            )
        sentence.fill("")
        page.keyboard.type("bl. fun")  # in a text box these keys are text
        expect(sentence).to_have_value("bl. fun")
        expect(card).to_contain_text("Positive")
        assert get_index(page) == lab_index
        page.keyboard.press("PageDown")
        expect(frame).to_be_hidden()
        assert get_index(page) == lab_index + 1
        page.keyboard.press("PageUp")
        assert get_index(page) == lab_index

        page.keyboard.press("l")
        expect(sentence).to_have_value("bl. fun")
        sentence.fill("fun")
        lab.get_by_label("Step by step").check()
        expect(card).to_contain_text("Make your prediction")
        for expected_text in ("prior alone", "1 of 1", "Positive"):
            page.keyboard.press("PageDown")
            expect(card).to_contain_text(expected_text)
        expect(lab.locator(".sl-next")).to_contain_class("sl-exhausted")
        assert get_index(page) == lab_index
        page.keyboard.press("PageDown")
        expect(frame).to_be_hidden()
        assert get_index(page) == lab_index + 1
