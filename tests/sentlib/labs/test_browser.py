"""Real keys in real JupyterLab."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from sentlib import labs
from sentlib.data.cache import fetch_sources
from sentlib.paths import COURSE
from sentlib.practice import syllabus
from sentlib_tools.development.browser import KERNEL_IS_IDLE, execute_command, rerun_cell
from tests.axe import assert_accessible, find_violations
from tests.conftest import require_packages

expect.set_options(timeout=60_000)
PRACTICE = """
from sentlib.practice import check, course_map, recall
display(recall("02.probability"), recall("02.naive"), recall("02.bag"), course_map())
def priors(training):
    return {label: sum(given == label for _, given in training) / len(training) for _, label in training}
for answer in (priors, lambda training: {}, lambda training: 1 / 0, lambda training: ...):
    check("02.priors", answer)
"""


@pytest.fixture(scope="module")
def page(jupyter):
    """One page and kernel for many tests, each of which runs its own code in the first cell."""
    fetch_sources()  # a first download could exceed the browser's timeout
    with jupyter.run_cells("from sentlib import labs") as page:
        yield page


def run_code(page, code):
    page.set_viewport_size({"width": 1280, "height": 800})
    rerun_cell(page, code)


def assert_fits(page):
    for width in (1280, 800):
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function("lab => lab.scrollWidth <= lab.clientWidth + 1", arg=page.query_selector(".sl-lab"))


@pytest.mark.slow
@pytest.mark.parametrize("name", dir(labs))
def test_every_lab_answers_the_keyboard_fits_a_narrow_window_and_is_accessible(page, name):
    require_packages(name)
    run_code(page, f"labs.{name}()")
    display = page.locator(".sl-display.jupyter-widgets")  # not the still picture's
    display.locator(".sl").first.wait_for()
    before = display.text_content()
    if (boxes := page.locator(".sl-controls :is(textarea, input[type=text])")).count():
        boxes.first.press("Control+End")
        page.keyboard.insert_text(" " + "w" * 200)
        page.keyboard.type(" not a very good film")
    elif (handles := page.locator(".sl-controls .noUi-handle")).count():
        handles.first.press("ArrowRight")
    else:
        page.locator(".sl-controls").get_by_role("button", name="positive").press("Space")
    expect(display).not_to_have_text(before)
    expect(display).not_to_contain_text("Reading…")  # a slow answer must arrive with no further key
    expect(display).not_to_contain_text("could not work this out")
    assert_fits(page)
    assert_accessible(page)


@pytest.mark.slow
def test_cards_checks_and_the_map_are_accessible(page):
    run_code(page, PRACTICE)
    card = page.locator(".sl.sl-recall").first
    card.get_by_role("textbox").press_sequentially("7\n")
    for text in ("Not quite", "Your map", "✓ Right", "✗ Wrong", "! Crashed", "○ Not attempted"):
        expect(page.locator(".jp-OutputArea").first).to_contain_text(text)
    page.get_by_text("Hint 1").first.click()
    assert_accessible(page)


@pytest.mark.slow
def test_the_accessibility_check_can_fail(page):
    run_code(page, '%%html\n<div class="sl"><input><p style="color:#ccc;background:#fff">faint</p></div>')
    page.locator(".sl input").wait_for()
    assert [finding.split(":")[0] for finding in find_violations(page)] == ["color-contrast", "label"]


@pytest.mark.slow
def test_typing_flips_the_verdict_and_leaves_the_caret_alone(page):
    run_code(page, "labs.naive_bayes()")
    page.get_by_label("Test sentence").wait_for()
    verdict = page.locator(".sl-display .sl-card")
    expect(verdict).to_contain_text("Negative 6.106e-5 against 3.280e-5")
    assert page.locator(".sl-lab").bounding_box()["height"] < 600

    box = page.get_by_label("Training document").nth(3)
    box.press("Home")
    page.keyboard.type("fun no less ", delay=20)
    expect(verdict).to_contain_text("Positive")
    expect(box).to_have_value("fun no less very powerful")
    expect(box).to_be_focused()
    assert box.evaluate("box => box.selectionStart") == len("fun no less ")
    expect(page.get_by_role("img", name="Done")).to_have_count(1)

    page.get_by_role("button", name="Add a document").click()
    page.get_by_label("Training document").nth(5).fill("<b id=planted>bold</b>")
    expect(page.locator(".sl-likelihoods")).to_contain_text("planted")
    expect(page.locator("#planted")).to_have_count(0)

    page.get_by_role("button", name="Reset").click()
    expect(verdict).to_contain_text("Negative 6.106e-5 against 3.280e-5")
    expect(page.get_by_label("Training document")).to_have_count(5)

    page.set_viewport_size({"width": 800, "height": 800})
    page.wait_for_function("display => display.offsetLeft < 200", arg=page.query_selector(".sl-display"))


@pytest.mark.slow
def test_run_all_goes_past_unsolved_checks_and_hints_open_one_at_a_time(jupyter):
    (jupyter.root_directory / "blank.ipynb").write_bytes((COURSE / "exercises/02_naive_bayes.ipynb").read_bytes())
    with jupyter.open_notebook("blank.ipynb") as page:
        cards = page.locator(".sl-card", has_text="Not attempted")
        expect(cards).to_have_count(len(syllabus.load_exercises("02")))
        expect(cards.first.get_by_text("Hint 2")).to_be_hidden()
        cards.first.get_by_text("Hint 1").click()
        expect(cards.first.get_by_text("Hint 2")).to_be_visible()
        expect(cards.first.get_by_text("Show the solution")).to_be_hidden()


def assert_only_snapshots(page):
    expect(page.locator(".jp-OutputArea-output.jupyter-widgets").nth(2)).to_be_attached()  # lookups have failed
    assert not re.search("model not found|Loading widget", page.locator(".jp-Notebook").text_content())
    for text in ("Run the cell to bring the lab", "Run the cell to answer", "Run this cell to see"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator(".sl-display .sl-card")).to_contain_text("Negative 6.106e-5 against 3.280e-5")
    expect(page.locator(".sl-lab")).to_have_css("display", "flex")
    bar_cell = page.locator(".jp-Cell", has_text="time.sleep")
    expect(bar_cell).to_be_visible()
    assert bar_cell.locator(".jp-OutputArea-child").all_inner_texts() in ([], [""])


def save_notebook(page):
    page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")


def reload_page(page):
    page.reload()
    page.wait_for_function(KERNEL_IS_IDLE)


@pytest.mark.slow
def test_a_saved_notebook_is_live_while_its_kernel_runs_and_shows_stills_afterwards(jupyter):
    name = jupyter.write_notebook(
        "from sentlib import labs\nlabs.naive_bayes()",
        "from sentlib.practice import course_map, recall\nrecall('02.bag')",
        "course_map()",
        "import time\nfrom sentlib.views.progress import progress\nfor _ in progress(range(3)):\n    time.sleep(0.3)",
    )
    with jupyter.open_notebook(name) as page:
        page.set_viewport_size({"width": 1280, "height": 2400})  # JupyterLab draws only the cells near the viewport
        expect(page.get_by_role("button", name="Refresh", exact=True).last).to_be_visible()
        expect(page.locator(".sl-still")).to_have_count(0)
        save_notebook(page)
        (bar_output,) = nbformat.read(jupyter.root_directory / name, as_version=4).cells[3].outputs
        assert bar_output.data == {}

        reload_page(page)
        page.get_by_label("Test sentence").fill("fun fun")
        expect(page.locator(".sl-display .sl-card")).to_contain_text("Positive")
        expect(page.locator(".sl-still")).to_have_count(0)

        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        page.wait_for_function(
            "lab => getComputedStyle(lab, '::before').content.includes('Run the notebook again')",
            arg=page.query_selector(".sl-lab"),
        )
        reload_page(page)
        assert_only_snapshots(page)

    jupyter.restart_server()
    with jupyter.open_notebook(name, run=False) as page:
        page.set_viewport_size({"width": 1280, "height": 2400})
        assert_only_snapshots(page)
        execute_command(page, "notebook:run-all-cells")
        expect(page.get_by_label("Test sentence")).to_be_editable()
        expect(page.locator(".sl-still")).to_have_count(0)


def test_the_tabs_of_a_lesson_and_its_exercises_differ(jupyter):
    name = jupyter.write_notebook("pass")
    (jupyter.root_directory / "exercises").mkdir()
    (jupyter.root_directory / name).copy_into(jupyter.root_directory / "exercises")
    with jupyter.open_notebook(name, run=False) as page:
        execute_command(page, "docmanager:open", path=f"exercises/{name}")
        labels = page.locator(".lm-DockPanel-tabBar .lm-TabBar-tabLabel", has_text=name)
        expect(page.locator(f".lm-DockPanel-tabBar .lm-TabBar-tab[title*='{name}']")).to_have_count(2)
        prefixes = labels.evaluate_all("labels => labels.map(label => getComputedStyle(label, '::before').content)")
    assert prefixes == ["none", '"Exercises: "']
