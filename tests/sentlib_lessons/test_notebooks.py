"""The generated notebooks: up to date, free of local paths and errors, and reproducible."""

import json
import re

import nbformat
import pytest

from sentlib.paths import COURSE
from sentlib.practice import syllabus
from sentlib_tools.builder.source import (
    IGNORE_OUTPUT_TAG,
    fill_placeholders,
    find_placeholders,
    find_targets,
    insert_probes,
    is_hidden,
    parse_source,
)
from tests.conftest import require_packages
from tests.nbval_runner import run_nbval

STALE_MESSAGE = "stale: run `sentlib build`"


def parametrize_targets(*kinds):
    targets = [target for target in find_targets() if target.kind in kinds]
    return pytest.mark.parametrize("target", targets, ids=str)


for_all_targets = parametrize_targets("notebooks", "exercises", "solutions")


def read_stored_notebook(target):
    return nbformat.read(target.path, as_version=4)


def test_every_notebook_has_a_source():
    paths = [path for kind in ("notebooks", "exercises", "solutions") for path in (COURSE / kind).glob("*.ipynb")]
    assert sorted(paths) == sorted(target.path for target in find_targets())


@for_all_targets
def test_notebook_matches_its_source(target):
    expected, notebook = parse_source(target), read_stored_notebook(target)
    cells = [cell for cell in expected.cells if not is_hidden(cell)]
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in cells], STALE_MESSAGE
    for cell, built in zip(cells, notebook.cells, strict=True):
        if find_placeholders(cell):
            fill_placeholders(cell, built.metadata.filled)
        assert (built.source, built.metadata) == (cell.source, cell.metadata), STALE_MESSAGE
    assert notebook.metadata == expected.metadata, STALE_MESSAGE


@pytest.mark.slow
@parametrize_targets("notebooks", "solutions")
def test_notebook_passes_strict_nbval(target, tmp_path):
    """Hidden cells are reinserted, so one run also checks each claim and each number in the prose."""
    require_packages(str(target))
    notebook = read_stored_notebook(target)
    built = {cell.id: cell for cell in notebook.cells}
    notebook.cells = [built.get(cell.id, cell) for cell in insert_probes(parse_source(target)).cells]
    for probe, prose in zip(notebook.cells, notebook.cells[1:], strict=False):
        if "filled" in prose.metadata:
            probe.outputs = [nbformat.v4.new_output("stream", text="\n".join(prose.metadata.filled) + "\n")]
    for cell in filter(is_hidden, notebook.cells):
        cell.execution_count = 1  # nbval does not compare the output of a cell that was never run
    nbformat.write(notebook, tmp_path / target.path.name)
    process = run_nbval(tmp_path / target.path.name, "--nbval")
    code = sum(cell.cell_type == "code" for cell in notebook.cells)
    assert process.returncode == (0 if code else pytest.ExitCode.NO_TESTS_COLLECTED), process.stdout[-6000:]
    assert not code or f" {code} passed" in process.stdout


@pytest.mark.slow
@parametrize_targets("exercises")
def test_every_blank_check_fails_under_nbval_and_nothing_else_does(target, tmp_path):
    require_packages(str(target))
    (tmp_path / target.path.name).write_bytes(target.path.read_bytes())
    process = run_nbval(tmp_path / target.path.name, "--nbval-lax", "-rf")
    code = [cell.source for cell in read_stored_notebook(target).cells if cell.cell_type == "code"]
    failed = [code[int(number)] for number in re.findall(r"^FAILED .*::Cell (\d+)", process.stdout, re.MULTILINE)]
    exercise_ids = syllabus.load_exercises(target.lesson.id)
    assert failed == [syllabus.format_check_source(exercise_id) for exercise_id in exercise_ids]
    assert all(f"{exercise_id}: not attempted" in process.stdout for exercise_id in exercise_ids)


@parametrize_targets("exercises")
def test_no_answer_is_left_in_an_exercise(target):
    cells = read_stored_notebook(target).cells
    assert not any(cell.get("outputs") for cell in cells)
    for exercise_id in syllabus.load_exercises(target.lesson.id):
        solution = syllabus.read_solution_source(exercise_id)
        assert solution and not any(solution in cell.source for cell in cells)


@for_all_targets
def test_stored_notebook_is_clean(target):
    notebook = read_stored_notebook(target)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"]
    for output in outputs:
        output.get("data", {}).pop("image/png", None)
        output.get("metadata", {}).pop("sentlib", None)  # the narrow PNG
    text = json.dumps(notebook).replace(IGNORE_OUTPUT_TAG, "")
    assert not re.search(r"jupyter\.widget|NBVAL_|nbval-|site-packages|/tmp/|/home/|/root/", text)
    assert str(COURSE) not in text


@for_all_targets
def test_relative_links_resolve(target):
    prose = "\n".join(cell.source for cell in read_stored_notebook(target).cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (target.path.parent / link).exists()] == []
