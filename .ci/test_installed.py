"""The course as its users meet it: installed elsewhere, in a directory with spaces and accents, in a legacy locale.

.ci/run makes the environment and names it in SENTLIB_INSTALLED, and the locale in SENTLIB_LOCALE.
The Python that runs this file only drives it.
"""

import codecs
import contextlib
import csv
import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import sentlib
from sentlib.discovery import find_lessons
from sentlib.paths import COURSE
from sentlib_tools.assignments.assignment import load_assignment
from sentlib_tools.assignments.handout import build_solved_handout
from sentlib_tools.development import browser

INSTALLED = Path(os.environ["SENTLIB_INSTALLED"])
LOCALE = os.environ["SENTLIB_LOCALE"]
SENTLIB = INSTALLED / "bin" / "sentlib"
COPY = "mon cours d'été"
EDITED, EXECUTED, UNTOUCHED = (
    "exercises/02_naive_bayes.ipynb",
    "notebooks/00_start_here.ipynb",
    "notebooks/review.ipynb",
)
COUNTS_AS_PRIORS = """def priors(training):  # by Beta
    labels = [label for _, label in training]
    return {label: labels.count(label) for label in labels}"""


@pytest.fixture(autouse=True)
def isolated_environment(tmp_path, monkeypatch):
    (tmp_path / "Études à faire").mkdir()
    monkeypatch.chdir(tmp_path / "Études à faire")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    directory_variables = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    if LOCALE != "C":
        language, encoding = LOCALE.split(".")
        subprocess.run(["localedef", "-i", language, "-f", encoding, tmp_path / LOCALE], check=True)
        monkeypatch.setenv("LOCPATH", str(tmp_path))
    no_utf8 = {"LC_ALL": LOCALE, "PYTHONCOERCECLOCALE": "0", "SENTLIB_PROGRESS": "on"}
    for name, value in (no_utf8 | {name: str(Path.cwd() / name) for name in directory_variables}).items():
        monkeypatch.setenv(name, value)


def run_command(*command, exit_status=0, **environment):
    process = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert process.returncode == exit_status, process.stdout[-4000:] + process.stderr[-4000:]
    return process.stdout


@contextlib.contextmanager
def open_first_page():
    """What `sentlib start` opens, once its kernel is ready."""
    port, token = browser.find_free_port(), secrets.token_hex(16)
    command = [SENTLIB, "start", COPY, "--no-browser", f"--port={port}"]
    environment = os.environ | {"JUPYTER_TOKEN": token}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, **output) as server, sync_playwright() as playwright:
        try:
            assert any(b"is running at" in line for line in server.stdout)
            page = playwright.chromium.launch(
                executable_path=browser.find_chromium(), args=browser.CHROMIUM_FLAGS
            ).new_page()
            page.set_default_timeout(240_000)
            expect.set_options(timeout=240_000)
            page.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), lambda route: route.abort())
            page.goto(f"http://127.0.0.1:{port}/?token={token}")
            expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
            yield page
        finally:
            server.terminate()
            print(server.communicate()[0].decode(errors="replace"))


def click_menu_item(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f".lm-Menu-item[data-command='{command}']").click()


def run_all_and_save(page, path):
    """Lesson 00's outputs as JupyterLab saves them, after its lab has answered a key."""
    click_menu_item(page, "Run", "runmenu:run-all")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Busy")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    page.get_by_role("tab", name="Table of Contents").click()
    page.locator(".jp-TableOfContents-content").get_by_text("A first taste").click()
    page.locator(".jp-WindowedPanel-outer").evaluate("notebook => notebook.scrollBy(0, 500)")
    lab = page.locator(".jp-OutputArea-output.jupyter-widgets, .jp-OutputArea-output > .jupyter-widgets").first
    lab.locator("input[type=text], textarea").first.fill("zucchini")
    expect(lab.locator(".widget-html", has_text="zucchini").first).to_be_attached()
    with page.expect_response(lambda response: response.request.method == "PUT" and EXECUTED in response.url):
        click_menu_item(page, "File", "docmanager:save")
    return json.dumps([cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"]], ensure_ascii=False)


def test_the_course_is_the_installed_one_and_the_locale_is_not_utf8():
    script = "import locale, sys, sentlib.paths as p; print(locale.getencoding(), p.COURSE.is_relative_to(sys.prefix))"
    encoding, is_installed = run_command(INSTALLED / "bin" / "python", "-c", script).split()
    assert codecs.lookup(encoding).name in ("ascii", "iso8859-1") and is_installed == "True"
    assert run_command(SENTLIB, "--version") == f"sentlib {sentlib.__version__}\n"


def test_start_serves_a_live_lesson_and_an_upgrade_keeps_only_what_was_typed():
    # An older course: this one, with another title in three notebooks.
    package = next(INSTALLED.glob("lib/*/site-packages/sentlib"))
    older = shutil.copytree(package, Path("older/sentlib").resolve())
    shutil.copytree(package.with_name("sentlib_lessons"), older.with_name("sentlib_lessons"))
    for name in (EDITED, EXECUTED, UNTOUCHED):
        set_title(older / "course" / name, "# First edition")
    run_command(SENTLIB, "init", COPY, PYTHONPATH=str(older.parent))
    copy = Path(COPY)
    set_title(copy / EDITED, "# My own notes")
    edited_content = (copy / EDITED).read_bytes()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(older.parent))
        with open_first_page() as page:
            expect(page.locator(".jp-Notebook h1")).to_contain_text("First edition")
            outputs = run_all_and_save(page, copy / EXECUTED)
            assert page.get_by_text("Jupyter news").count() == 0
        with open_first_page() as page:  # the saved lesson, on a new server
            page.set_viewport_size({"width": 1280, "height": 6000})  # JupyterLab draws only the visible cells
            expect(page.locator(".sl-still .sl-lab")).to_be_visible()
            expect(page.locator(".jp-Notebook")).not_to_contain_text("model not found", use_inner_text=True)
    assert "finds nothing wrong" in outputs and "positive ← A warm" in outputs and "jupyter.widget-view" in outputs
    assert "traceback" not in outputs and "stderr" not in outputs
    assert not list(Path("JUPYTER_CONFIG_DIR").rglob("notification.*"))

    stdout = run_command(SENTLIB, "init", COPY)
    assert f"kept your {EDITED}" in stdout and f"updated {EXECUTED}" in stdout and f"updated {UNTOUCHED}" in stdout
    assert (copy / EDITED).read_bytes() == edited_content
    assert all((copy / name).read_bytes() == (package / "course" / name).read_bytes() for name in (EXECUTED, UNTOUCHED))


def set_title(path, title):
    notebook = json.loads(path.read_bytes())
    notebook["cells"][0]["source"] = title
    path.write_text(json.dumps(notebook))


def test_grade_passes_every_solution():
    run_command(SENTLIB, "init", COPY)
    run_command(SENTLIB, "fetch")
    for lesson in find_lessons().values():
        if lesson.exercises_require_neural:  # this environment lacks the extra
            Path(COPY, "solutions", f"{lesson.notebook}.ipynb").unlink()
    stdout = run_command(SENTLIB, "grade", f"{COPY}/solutions", "--report", "résultats")
    count = sum(not lesson.exercises_require_neural for lesson in find_lessons("exercises.md").values())
    assert f"{count} of {count} passed" in stdout
    assert len(list(Path("résultats/feedback").iterdir())) == count


def test_starter_file_to_slides_as_in_the_teaching_guide():
    """The name begins with test_start, so that .ci/run runs it in the wheel step only."""
    routine = (COURSE / "docs/teaching.md").read_text(encoding="utf-8").partition("## Setting and marking work")[2]
    lines = re.search(r"```text\n(.*?)```", routine, re.DOTALL)[1].splitlines()
    starter, assign, grade, slides = ([SENTLIB, *shlex.split(line)[1:]] for line in lines)
    run_command(*starter)
    run_command(*assign)
    write_canvas_download()

    assert "missing" in run_command(*grade, exit_status=1)
    assert not Path("homework-marks/import.csv").exists()
    marks_path = Path("homework-marks/marks.csv")
    rows = list(csv.DictReader(marks_path.read_text(encoding="utf-8-sig").splitlines()))
    marks = {"shouting": "1,5", "(total)": "0", "(adjustment)": ""}
    with marks_path.open("w", encoding="cp1252", newline="") as file:  # as Excel saves it in France
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"mark": marks[row["question"]], "comment": "Très bien"} for row in rows)

    run_command(*grade)
    imported_rows = csv.reader(Path("homework-marks/import.csv").read_text(encoding="utf-8").splitlines())
    assert [row[-1] for row in imported_rows] == ["Homework 1 (71)", "12", "11.5", "9.5", "0"]
    with zipfile.ZipFile("homework-marks/feedback.zip") as archive:
        assert "Très bien" in archive.read("élèvebeta_LATE_102_2_homework.ipynb").decode()
    page = Path("homework-marks/class.html").read_text(encoding="utf-8")
    assert "sentlib present naive-bayes" in page and "Beta" not in page

    run_command(*slides)
    [deck] = Path().glob("*.slides.html")
    assert "Predict" in deck.read_text(encoding="utf-8")


def write_canvas_download():
    """Of three students, one is right, one is late with a known mistake, and one hands in nothing."""
    assignment = load_assignment(Path("homework.toml"))
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        for student_id, prefix in (("9001", "élèvealpha_101_1"), ("9002", "élèvebeta_LATE_102_2")):
            notebook = json.loads(Path("handout/homework.ipynb").read_bytes())
            solved_cells = build_solved_handout(assignment, student_id).cells
            for cell, solved_cell in zip(notebook["cells"], solved_cells, strict=True):
                answer_id = cell["metadata"].get("answer")
                if answer_id == "02.priors" and student_id == "9002":
                    cell["source"] = COUNTS_AS_PRIORS
                elif answer_id or re.search(r"(?m)^student_id =", solved_cell.source):
                    cell["source"] = solved_cell.source
            archive.writestr(f"{prefix}_homework.ipynb", json.dumps(notebook))
    roster = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (71)
    Points Possible,,,,,12.00
"Élève, Alpha",101,9001,alpha,A,
"Élève, Beta",102,9002,beta,A,
"Élève, Gamma",103,9003,gamma,A,
"""
    Path("roster.csv").write_text(roster, encoding="utf-8")
