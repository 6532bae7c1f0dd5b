"""The live labs in Chromium give what the same labs give in CPython."""

import json

import ipywidgets as widgets
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from sentlib import labs
from sentlib_tools.site.runtime.worker.cells import evaluate_cell
from tests.sentlib_tools.site.conftest import open_page
from tests.sentlib_tools.site.practice_pages import PHONE, assert_usable

pytestmark = pytest.mark.slow
NAIVE_BAYES_PAGE = "notebooks/02_naive_bayes.html"
TYPED_TEXT = " but it isn’t très <b>fun</b> 🙂"


def open_lab(page, url, slug):
    page.goto(url)
    cell = page.locator(f".cell[data-lab={slug}]")
    cell.locator(".jupyter-widgets.sl-lab").or_(page.locator("[data-state=failed]")).wait_for()
    assert cell.get_attribute("data-state") == "live", cell.locator(".lab-status").text_content()
    return cell


def assert_same_display(cell, lab):
    """The results and the ticked challenges."""
    for selector, html in ((".sl-display", lab.html), (".sl-controls > :last-child", lab.checklist.value)):
        fragments = html.split("<!-- panel -->")
        expect(cell.locator(selector)).to_have_text("".join(BeautifulSoup(f, "html.parser").text for f in fragments))


def change_control(cell, control):
    """Make one change to `control`, and the same change in the page, as a user would."""
    element = cell.get_by_label(control.description, exact=True)
    if isinstance(control, widgets.Text | widgets.Textarea):
        element.press("Control+End")
        element.press_sequentially(TYPED_TEXT)
        control.value += TYPED_TEXT
    elif isinstance(control, widgets.Checkbox):
        element.click()
        control.value = not control.value
    elif isinstance(control, widgets.SelectionSlider):
        element.press("ArrowRight")
        control.index += 1
        expect(element).to_have_attribute("aria-valuetext", control.label)
    elif isinstance(control, widgets.Dropdown):
        control.index += 1
        element.select_option(label=control.label)
    else:
        control.value += 7
        element.fill(str(control.value))


def test_every_live_lab_agrees_with_cpython(page, site_url, site_files):
    manifest = next(content for path, content in site_files.items() if path.endswith("runtime/manifest.js")).decode()
    pages = {path: content for path, content in site_files.items() if path.startswith("notebooks/")}
    live_cells = {
        cell["data-lab"]: (path, cell["data-source"])
        for path, content in sorted(pages.items())
        for cell in BeautifulSoup(content, "html.parser").select(".cell[data-kind=lab]")
        if json.dumps(cell["data-source"]) in manifest
    }
    assert live_cells.keys() >= {"affective-states", "naive-bayes", "pmi", "opinions", "shares"}
    for slug, (path, source) in live_cells.items():
        cell, lab = open_lab(page, site_url + path, slug), evaluate_cell(source)
        for width, color_scheme in ((1280, "light"), (360, "dark")):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=color_scheme)
            initial_html = lab.html
            for control in lab.controls.values():
                if not isinstance(control, widgets.Box):  # the next test has the Naive Bayes lab's own controls
                    change_control(cell, control)
                    assert_same_display(cell, lab)
            assert lab.html != initial_html and "could not work this out" not in lab.html
            assert_usable(page, f".cell[data-lab={slug}]")
            cell.get_by_role("button", name="Reset").click()
            lab.reset()
            assert_same_display(cell, lab)


def test_typing_keeps_every_character_and_the_caret(chromium, site_url):
    with open_page(chromium, **PHONE) as page:
        cell, lab = open_lab(page, site_url + NAIVE_BAYES_PAGE, "naive-bayes"), labs.naive_bayes()
        documents, boxes = lab.controls["documents"], cell.get_by_label("Training document")
        boxes.first.press("Control+Home")
        for word in ["fun ", "no ", "surprises "] * 4:  # faster than Python, with pauses in which its replies arrive
            page.keyboard.type(word)
            page.wait_for_timeout(10)
        documents.rows[0].box.value = (prefix := "fun no surprises " * 4) + "just plain boring"
        assert_same_display(cell, lab)
        assert boxes.first.evaluate("box => [box.value, box.selectionStart]") == [documents.value[0][0], len(prefix)]

        cell.get_by_role("button", name="Add a document").tap()
        expect(boxes.nth(5)).to_be_focused()
        page.keyboard.type("predictable")
        cell.get_by_role("button", name="Labelled negative").nth(1).tap()
        cell.get_by_role("button", name="Remove this document").nth(3).tap()
        cell.get_by_label("Step by step").tap()
        cell.get_by_role("button", name="Next").tap()
        documents.add_document()
        documents.rows[5].box.value = "predictable"
        documents.rows[1].flip_label()
        documents.remove_row(documents.rows[3])
        lab.set(step=1)
        assert_same_display(cell, lab)
        assert [box.input_value() for box in boxes.all()] == [text for text, _ in documents.value]


def test_a_lab_that_needs_a_corpus_says_how_to_run_it(page, site_url):
    page.goto(site_url + "notebooks/03_negation.html")
    cell = page.locator(".cell[data-lab=repetition][data-state=still]")
    expect(cell.locator(".still-note:has(+ .outputs) a")).to_have_attribute("href", "../index.html#run")
    assert cell.locator(".sl-display").is_visible() and not cell.locator("input, textarea").count()


def test_a_failed_download_leaves_the_picture_and_is_not_stored(chromium, site_url):
    with open_page(chromium, service_workers="block") as page:
        page.context.route("**/archives/course-*", lambda route: route.fulfill(body="<p>Sign in to the wifi"), times=1)
        page.goto(site_url + NAIVE_BAYES_PAGE)
        cell = page.locator(".cell[data-lab=naive-bayes][data-state=failed]")
        expect(cell.locator(".sl-display")).to_contain_text("6.106e-5")
        open_lab(page, site_url + NAIVE_BAYES_PAGE, "naive-bayes")
