"""The site's exercises, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from sentlib.paths import COURSE
from sentlib_tools.site.practice.availability import PROBE_FUNCTION, find_cell_statuses
from sentlib_tools.site.practice.notebooks import read_runnable_cells
from sentlib_tools.site.practice.worker.cells import MAX_OUTPUT_LENGTH, TRUNCATION_NOTE
from sentlib_tools.site.runtime.native import call_natively
from tests.sentlib_tools.site.conftest import open_page
from tests.sentlib_tools.site.practice_pages import (
    EXERCISE_PAGE,
    LAPTOP,
    PHONE,
    RIGHT_PMI,
    assert_usable,
    check_answer,
    download_progress,
    find_exercise,
    get_outcomes,
    start_check,
)

pytestmark = pytest.mark.slow

# Each needs a corpus, a model, a lexicon that the site does not carry, pandas or PyTorch.
LOCAL_EXERCISES = """
02.classify_snippets 03.beat_counts 04.double_agent 04.misleading 05.polarities 06.slice_accuracy 06p.classify
07.estimate_accuracy 07.score_articles 08.classify_reviews 08.find_negative_words 09.lexicon_accuracy
10.classify_sentences 10p.classify 11.complaint_shares 12.count_leaked 13.flip_rate 14.build_model
15.one_against_rest 15.find_suspects 16.mean_pool 16.train_epoch 16.classify_phrases 16p.classify 17.score_words
17.injection 17.classify_editorials 18.cross_fit 18.estimate_by_quarter 18p.estimate_share
"""
MISTAKES_MODULE = b"""
from sentlib.practice.syllabus import find_exercise

def name_mistakes(ids):
    judged = [(id, m.name, find_exercise(id).judge(m.answer)) for id in ids for m in find_exercise(id).mistakes]
    return [(id, name, result.mistake.name if result.mistake else result.detail) for id, name, result in judged]
"""
CALL_SCRIPT = """async ([name, argument]) => {
  const { getSharedPython } = await import(new URL("python.js", document.querySelector("script[type=module]").src));
  return getSharedPython().call(name, argument);
}"""


def get_problems(statuses):
    """The problem of each exercise, by id."""
    return {cell["exercise"]: cell["problem"] for cells in statuses.values() for cell in cells if cell["exercise"]}


def test_only_the_listed_exercises_are_local():
    problems = get_problems(find_cell_statuses())
    assert {id for id in problems if problems[id]} == set(LOCAL_EXERCISES.split())


def test_each_mistake_of_a_live_exercise_is_named_with_only_the_browsers_packages():
    live_ids = [id for id, problem in get_problems(find_cell_statuses()).items() if not problem]
    names = call_natively("mistakes:name_mistakes", live_ids, extra_files={"mistakes.py": MISTAKES_MODULE})
    assert len(names) > len(live_ids) and [row for row in names if row[1] != row[2]] == []


def test_each_live_solution_passes_in_the_browser_and_each_blank_does_not(page, site_url):
    page.goto(site_url + EXERCISE_PAGE)
    live_ids = {id for id, problem in get_problems(find_cell_statuses()).items() if not problem}
    solved, blank = (
        get_problems(page.evaluate(CALL_SCRIPT, [PROBE_FUNCTION, read_runnable_cells(kind)]))
        for kind in ("solutions", "exercises")
    )
    assert live_ids and {id: solved[id] for id in live_ids if solved[id]} == {}
    assert {id: blank[id] for id in live_ids if not blank[id].startswith(f"{id}: not attempted")} == {}


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_failing_and_solving_an_exercise(chromium, site_url, device, tmp_path):
    with open_page(chromium, **device) as page:
        page.goto(site_url + EXERCISE_PAGE)
        result = check_answer(page, "05.pmi", RIGHT_PMI.replace("log2", "log") + "\nprint('<b>text</b>')")
        assert all(text in result for text in ("Wrong", "Natural logs", "Hint 1", "Show the solution"))
        expect(find_exercise(page, "05.pmi").locator(".practice-output")).to_have_text("<b>text</b>")
        assert "line 2" in check_answer(page, "05.phrases", "x = 1\nx +")
        assert "exercises/05_turney_pmi.ipynb" in page.locator(".practice-install").inner_text()
        assert_usable(page, ".cell", ".practice-transfer")

        assert "✓ Right" in check_answer(page, "05.pmi", RIGHT_PMI)
        check_answer(page, "05.polarity", "pmi(32, 40, 200, 1000)")
        expect(find_exercise(page, "05.polarity").locator(".practice-output")).to_have_text("2.0")
        page.reload()
        expect(find_exercise(page, "05.pmi").get_by_role("textbox")).to_have_value(RIGHT_PMI)
        expect(find_exercise(page, "05.pmi")).to_contain_text("Passed earlier")
        assert get_outcomes(download_progress(page, tmp_path / "file")) == [("05.pmi", "wrong"), ("05.pmi", "right")]


def test_runaway_code_costs_nothing(page, site_url, tmp_path):
    page.goto(site_url + EXERCISE_PAGE)
    endless_function = "def pmi(*counts):\n    while True:\n        print('x' * 99)"
    endless_cell = "print('started')\nwhile True:\n    pass"
    for exercise_id, source, expected_output in [
        ("05.pmi", endless_function, ("x" * 99 + "\n") * (MAX_OUTPUT_LENGTH // 100) + TRUNCATION_NOTE),
        ("05.by_hand", endless_cell, "started"),
    ]:
        exercise = start_check(page, exercise_id, source)
        expect(exercise.locator(".practice-output")).to_have_text(expected_output)
        exercise.get_by_role("button", name="Stop").click()
        expect(exercise.locator(".practice-result")).to_contain_text("Stopped")
        expect(exercise.get_by_role("textbox")).to_have_value(source)

    page.reload()
    assert "RecursionError" in check_answer(page, "05.phrases", "def recurse():\n    recurse()\nrecurse()")
    expect(find_exercise(page, "05.by_hand").get_by_role("textbox")).to_have_value(endless_cell)
    growing_function = "def pmi(*counts):\n    items = []\n    while True:\n        items.append(bytes(10**8))"
    assert "out of memory" in check_answer(page, "05.pmi", growing_function)
    assert "✓ Right" in check_answer(page, "05.pmi", RIGHT_PMI)  # although the cell above it is still endless
    assert get_outcomes(download_progress(page, tmp_path / "file")) == [("05.pmi", "right")]


def test_the_editor_indents_and_does_not_trap_the_keyboard(page, site_url):
    page.goto(site_url + EXERCISE_PAGE)
    exercise = find_exercise(page, "05.pmi")
    editor, check_button = exercise.get_by_role("textbox"), exercise.get_by_role("button", name="Check")
    blank_source = editor.input_value()
    editor.press("Tab")
    expect(check_button).to_be_focused()
    expect(editor).to_have_value(blank_source)

    editor.clear()
    editor.press_sequentially("if True:\nx = “a”\n")
    editor.press("Tab")
    expect(editor).to_have_value('if True:\n    x = "a"\n        ')
    editor.press("Escape")
    editor.press("Tab")
    expect(check_button).to_be_focused()
    editor.press("Shift+Enter")
    expect(exercise.locator(".practice-result")).to_contain_text("NameError")

    page.once("dialog", lambda dialog: dialog.accept())
    exercise.get_by_role("button", name="Start over").click()
    page.reload()
    expect(editor).to_have_value(blank_source)


def test_stored_items_are_read_and_shared_by_tabs_but_not_by_sites(page, site_server):
    page.goto(site_server.url + EXERCISE_PAGE)
    sample = (COURSE / "tests/stored_files/browser_storage.json").read_text()
    other_site_sample = sample.replace("SITE_PATH", site_server.prefix + "other/").replace("05.hotels", "05.pmi")
    items = json.loads(sample.replace("SITE_PATH", site_server.prefix)) | json.loads(other_site_sample)
    page.evaluate("items => Object.assign(localStorage, items) && null", items)
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(find_exercise(other_tab, "05.hotels").get_by_role("textbox")).to_have_value("hotels = 'stored'")
    expect(find_exercise(other_tab, "05.hotels")).to_contain_text("Passed earlier")
    assert "stored" not in find_exercise(other_tab, "05.pmi").get_by_role("textbox").input_value()
    find_exercise(other_tab, "05.pmi").get_by_role("textbox").fill("typed = 1")
    expect(find_exercise(page, "05.pmi").get_by_role("textbox")).to_have_value("typed = 1")


@pytest.mark.parametrize(
    ("problem", "script"),
    [
        (
            "blocked",
            "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})",
        ),
        ("full", "for (let n = 2 ** 22; n >= 1; n /= 2) try { localStorage.setItem(n, 'x'.repeat(n)) } catch {}"),
    ],
    ids=["blocked", "full"],
)
def test_refused_storage_is_reported_and_the_work_can_be_downloaded(page, site_url, problem, script, tmp_path):
    page.add_init_script(script)
    page.goto(site_url + EXERCISE_PAGE)
    find_exercise(page, "05.pmi").get_by_role("textbox").fill(RIGHT_PMI)
    expect(page.get_by_role("alert")).to_have_attribute("data-problem", problem)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert download_progress(page, tmp_path / "file")["drafts"]["05.pmi"]["source"] == RIGHT_PMI
