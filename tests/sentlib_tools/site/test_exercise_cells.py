"""The code that runs a learner's cells in the browser, here under CPython."""

import json

import pytest

from sentlib.practice import progress
from sentlib.practice.map_panel import Map
from sentlib.practice.progress_summary import load_lesson_contents
from sentlib_tools.site.practice.bundle import get_bundle_files
from sentlib_tools.site.practice.notebooks import read_runnable_cells
from sentlib_tools.site.practice.worker.cells import MAX_OUTPUT_LENGTH, TRUNCATION_NOTE, Session
from sentlib_tools.site.practice.worker.probe import probe_notebooks
from sentlib_tools.site.practice.worker.store import BrowserStore

PRIORS = next(cell["source"] for cell in read_runnable_cells("solutions")["02"] if cell["exercise"] == "02.priors")


def check_priors(source):
    """The result and the printed text."""
    session, chunks = Session(), []
    session.run_cell("from collections import Counter\nimport no_such_package", None, chunks.append)
    result = session.run_cell(source, "02.priors", chunks.append)
    return result or session.check_answer("02.priors", chunks.append), "".join(chunks)


def test_a_right_answer_may_print_and_is_returned_for_the_page_to_store():
    result, output = check_priors(PRIORS.replace("    return", "    print('called')\n    return") + "\n6 * 7")
    assert output.startswith("42\ncalled\n")
    assert [(answer["id"], answer["outcome"]) for answer in result["answers"]] == [("02.priors", "right")]
    assert progress.find_store() is None


@pytest.mark.parametrize("line", ["1 / 0", "def broken(:", "raise SystemExit", "input()", "import nil; nil.name"])
def test_an_error_shows_its_line_and_is_not_recorded(line):
    result, _ = check_priors(f"x = 1\n{line}\nx = 2")
    assert list(result) == ["error"]
    assert "line 2" in result["error"] and line in result["error"] and "cells.py" not in result["error"]


def test_an_error_in_a_checked_function_shows_its_line():
    result, _ = check_priors("def priors(training):\n    return training.no_such_attribute")
    assert result["outcome"] == "crashed" and "return training.no_such_attribute" in result["summary"]


def test_an_unused_import_of_a_missing_package_is_harmless():
    result, _ = check_priors(f"from no_such_package.module import name\nfrom math import *\n{PRIORS}")
    assert result["outcome"] == "right"


def test_an_answer_that_defines_no_name_is_not_recorded():
    assert list(check_priors("# empty")[0]) == ["error"]


def test_output_is_truncated_once():
    _, output = check_priors("for _ in range(50_000): print('x', end='')")
    assert output == "x" * MAX_OUTPUT_LENGTH + TRUNCATION_NOTE


@pytest.mark.parametrize("source", ["bytes(2**60)", "def priors(training):\n    return bytes(2**60)"])
def test_memory_exhaustion_is_no_verdict(source):
    with pytest.raises(MemoryError):
        check_priors(source)


def test_a_cell_that_is_not_live_leaves_no_name_for_later_cells():
    cells = [(None, "letter = 'c'\n1 / 0"), ("02.huge_alpha", "huge_alpha = letter")]
    cells += [("02.huge_alpha", "huge_alpha = 'a'"), (None, "letter = 'c'\nletter"), cells[1]]
    statuses = probe_notebooks({"02": [{"exercise": id, "source": source} for id, source in cells]})["02"]
    assert [bool(status["problem"]) for status in statuses] == [True, True, True, False, False]
    assert statuses[3]["output"] == "'c'\n"


def test_the_output_of_a_setup_cell_has_no_value_of_a_solution():
    cells = [{"exercise": "02.huge_alpha", "source": "huge_alpha = 'c'"}, {"exercise": None, "source": "huge_alpha"}]
    statuses = probe_notebooks({"02": cells})["02"]
    assert [(status["problem"], status["output"]) for status in statuses] == [("", ""), ("", "")]


def test_the_bundle_has_solutions_only_on_request():
    encoded_source = json.dumps(PRIORS).encode()
    assert any(encoded_source in content for content in get_bundle_files(solutions=True).values())
    assert not any(encoded_source in content for content in get_bundle_files(solutions=False).values())


def test_the_map_suggests_an_exercise_that_cannot_be_run_only_when_nothing_else_is_left(monkeypatch):
    store, deferred_id = BrowserStore(lambda answer: None), "01.verdict"
    monkeypatch.setattr(progress, "find_store", lambda: store)
    first_lesson, *other_lessons = load_lesson_contents()

    def complete_lessons(*lessons):
        for lesson in lessons:
            for card_id in lesson.cards:
                store.add("card", card_id, "good")
            for exercise_id in set(lesson.exercises) - {deferred_id}:
                store.add("exercise", exercise_id, "right")

    complete_lessons(first_lesson)
    assert "Solve 1 exercise of lesson 1." in Map().html
    assert "Start lesson 2." in Map([deferred_id]).html
    complete_lessons(*other_lessons)
    assert "Solve 1 exercise of lesson 1." in Map([deferred_id]).html
