"""The class page: its counts, its anonymity and its demos."""

import re
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from sentlib.discovery import find_lessons
from sentlib.practice import syllabus
from sentlib_tools.classroom import lesson_demos
from sentlib_tools.classroom.anonymization import anonymize_code, collect_private_words
from sentlib_tools.classroom.class_page import compute_histogram
from sentlib_tools.classroom.lesson_demos import find_demos, read_demos
from sentlib_tools.development import browser
from tests.axe import AXE_PATH
from tests.conftest import require_dependency
from tests.sentlib_tools.classroom.synthetic_class import CANVAS_EXPORT, create_notebook, edit_marks, run_grade

SIGNED_ANSWER = '''%%time
author = "Nickname"  # Student Alpha, 0009001
def mark(tokens):
    """By Nickname."""
    print("Nickname was here")
    alphaResult = ["alpha@example.org", "</pre><script>", 9001, "DELTA", "my\\nbeta"]
    return alphaResult
'''


def create_wrong_notebook(mistake, answer):
    verdicts = {
        "02.priors": {"outcome": "not attempted" if mistake == "Rare" else "right"},
        "03.mark": {"outcome": "wrong", "mistake": mistake, "advice": "Stop at a `.`", "answer": answer},
        "why": {"outcome": "answered", "answer": "I am Nickname."},
    }
    return create_notebook(verdicts=verdicts)


FILES = {
    "alphastudent_101_1_a.ipynb": create_wrong_notebook("Rare", SIGNED_ANSWER),
    "betastudent_102_2_a.ipynb": create_wrong_notebook("Common", "def mark(tokens):\n  return tokens  # Beta"),
    "gammastudent_103_3_a.ipynb": create_wrong_notebook("Common", "def mark(tokens):\n  return list(tokens)"),
    "deltastudent_104_4_a.ipynb": create_notebook(),
    "studenttest_199_5_a.ipynb": create_wrong_notebook("Of the test student", ""),
}


def read_page():
    return BeautifulSoup(Path("week2-marks/class.html").read_text(), "html.parser")


def test_the_page_counts_and_ranks_and_names_nobody(grader_calls):
    run_grade(FILES, CANVAS_EXPORT)
    page = read_page()
    assert re.findall(r"(\d): ([1-9])", page.select_one(".histogram")["aria-label"]) == [
        ("0", "1"),
        ("2", "2"),
        ("7", "1"),
    ]
    assert [cell.text for cell in page.select("td.number")] == ["3 of 4", "1 of 4"]
    assert [card.h3.text for card in page.select(".mistake")] == ["Common 2 students", "Rare 1 student"]
    assert page.pre.text.strip() == "def mark(tokens):\n    return tokens"
    assert "</pre><script>" in page.select("pre")[1].text and not page.select("script, link, [src]")
    assert not re.search(r"alpha|beta|gamma|d[eé]lta|nickname|900\d|\b10[1-4]\b", str(page.body), re.IGNORECASE)
    assert "sentlib present negation" in page.select_one(".mistake").text
    assert "I was not disappointed" in page.select_one(page.select("a")[-1]["href"]).text

    edit_marks("why", "", mark="3")
    run_grade(FILES, CANVAS_EXPORT)
    assert "5 of 10" in read_page().text and len(read_page().select("td.number")) == 3


def test_an_open_question_is_missed_only_by_a_mark_under_half(grader_calls):
    run_grade(FILES, CANVAS_EXPORT)
    edit_marks("why", "", mark="2.5")
    edit_marks("why", "Beta", mark="1")
    run_grade(FILES, CANVAS_EXPORT)
    counts = {row.th.text: row.select_one("td.number").text for row in read_page().select("tbody tr")}
    assert counts["Why"] == "1 of 4"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("p = 3\nme = 'x'\nanswer = {}\nanswer['a'] = p\nprint(answer)", "p = 3\nanswer = {}\nanswer['a'] = p"),
        ("def answer(mark):\n    'Doc'", "def answer(mark):\n    pass"),
        (
            "answer = [0.101, 101, 'Li', 'like', 'xxgammaxx']",
            "answer = [0.101, redacted, 'redacted', 'like', 'redacted']",
        ),
        ("answer = (  # Gamma", ""),
    ],
)
def test_an_example_keeps_only_the_answers_own_code(source, expected):
    private_words = collect_private_words(["Mark Li", "Gamma", "00101"])
    assert anonymize_code(source, "answer", private_words, {"mark"}) == expected


@given(st.lists(st.integers(0, 100)), st.integers(1, 2000))
def test_the_histogram_agrees_with_numpy(percentages, half_points):
    maximum = half_points / 2
    marks = [round(maximum * percentage / 100, 2) for percentage in percentages]
    bins = compute_histogram(marks, maximum)
    edges = [int(label.partition("–")[0]) for label, _ in bins]
    assert len(bins) <= 11
    assert [count for _, count in bins] == list(np.histogram(marks, [*edges, maximum + 1])[0])


@pytest.mark.parametrize("lesson", find_lessons("teaching.md").values(), ids=lambda lesson: lesson.id)
def test_every_demo_of_the_teaching_notes_is_found(lesson):
    expected_count = len(re.findall(r"(?i)\*\*[^*]*demo\*\*", (lesson.directory / "teaching.md").read_text()))
    demos = read_demos(lesson.id)
    assert len(demos) == expected_count
    assert all(syllabus.find_exercise(exercise_id) for demo in demos for exercise_id in demo.exercise_ids)


def test_an_exercise_gets_the_demo_that_names_it_or_else_the_general_one(monkeypatch):
    assert [demo.lab.slug for demo in find_demos("06p", "06p.classify")] == ["hard-cases"]
    assert find_demos("", "own.exercise") == []
    notes = (
        "- **Demo** (`repetition`). One.\n- **Demo** (`negation`). Two. For `03.gap`, `03.mark`\n  and `03.twins`.\n"
    )
    monkeypatch.setattr(lesson_demos, "read_demos", lambda lesson_id: lesson_demos.parse_demos(notes))
    assert [demo.markdown for demo in find_demos("03", "03.twins")] == ["Two."]
    assert [demo.markdown for demo in find_demos("03", "03.dispute")] == ["One."]


@pytest.mark.slow
def test_both_pages_are_accessible_in_both_themes(grader_calls):
    require_dependency(browser.find_chromium() and AXE_PATH.exists(), "Chromium and axe-core")
    run_grade(FILES, CANVAS_EXPORT)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser.find_chromium(), args=browser.CHROMIUM_FLAGS)
        page = chromium.new_page(viewport={"width": 1280, "height": 720})
        for name in ("class.html", "answers.html"):
            page.goto(Path("week2-marks", name).resolve().as_uri())
            page.evaluate(AXE_PATH.read_text())
            for scheme in ("light", "dark"):
                page.emulate_media(color_scheme=scheme)
                assert page.evaluate("async () => (await axe.run()).violations.map(rule => rule.id)") == []
                assert page.evaluate("document.documentElement.scrollWidth") <= 1280
