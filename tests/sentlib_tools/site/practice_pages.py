"""Drive the exercises, cards and progress section of a page of the site."""

import json

from playwright.sync_api import expect

from tests.axe import AXE_PATH
from tests.conftest import require_dependency

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
EXERCISE_PAGE = "exercises/05_turney_pmi.html"
RIGHT_PMI = "def pmi(together, first, second, N):\n    return math.log2(together * N / first / second)"
AXE_SCRIPT = """async include => (await axe.run({include}, {resultTypes: ['violations']})).violations
  .filter(rule => ['serious', 'critical'].includes(rule.impact))
  .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 200)} ${node.failureSummary}`))"""
expect.set_options(timeout=120_000)


def find_exercise(page, exercise_id):
    return page.locator(f'.practice-exercise[data-exercise="{exercise_id}"]')


def start_check(page, exercise_id, source=None):
    exercise = find_exercise(page, exercise_id)
    if source is not None:
        exercise.get_by_role("textbox").fill(source)
    exercise.get_by_role("button", name="Check").click()
    return exercise


def check_answer(page, exercise_id, source=None):
    """The text of the result."""
    result = start_check(page, exercise_id, source).locator(".practice-result")
    expect(result).not_to_be_empty()
    return result.text_content()


def download_progress(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my progress").last.click()
    download.value.save_as(path)
    return json.loads(path.read_bytes())


def load_progress(page, path):
    """The message that the page shows."""
    page.locator("input[type=file]").set_input_files(path)
    expect(status := page.locator(".practice-transfer-status")).not_to_contain_text("Reading")
    return status.text_content()


def get_outcomes(document):
    return [(answer["id"], answer["outcome"]) for answer in document["answers"]]


def assert_usable(page, *selectors):
    """The elements have no serious accessibility violation, and the page does not scroll sideways."""
    require_dependency(AXE_PATH.exists(), "axe-core")
    page.evaluate(AXE_PATH.read_text())
    assert page.evaluate(AXE_SCRIPT, list(selectors)) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
