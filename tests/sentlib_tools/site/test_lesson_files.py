"""Which files and cells of a teacher's own lesson reach the site."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from sentlib.paths import COPY_RECORD, NO_SOLUTIONS
from sentlib_tools.added_lessons import use_lesson_directories
from sentlib_tools.cli import main
from sentlib_tools.site.practice.notebooks import read_runnable_cells
from sentlib_tools.site.runtime import bundle
from sentlib_tools.site.runtime.bundle import collect_course_files
from tests.submissions import write_files

PREFIX = "sentlib_lessons/shouting/"
PUBLIC_FILES = {
    "lesson.toml": b'notebook = "50_shouting"\n[labs.shouting]\ntitle = "Shouting"\ndescription = "Capitals."',
    "cards.toml": b"",
    "checks.py": b"from .counting import count  # unlike solution.py\nopen('LIWC.dic')",
    "counting.py": b"def count():\n    import sentlib_lessons.shouting.text.case",
    "text/case.py": b"open('tables/my words.csv')",
    "tables/my words.csv": b'word\n"marks.csv"',
    "lab.py": b"",
    "lab.html": b'{% include "shouting/parts.html" %}',
    "parts.html": b"",
    "setup_helpers.py": b"",
}
PRIVATE_NAMES = ("marks.csv", "solution.py", "exam.toml", "class/report.html", "LIWC.dic", "sentences.csv")


@pytest.fixture
def lesson_directory(tmp_path):
    directory = write_files(tmp_path / PREFIX, PUBLIC_FILES | dict.fromkeys(PRIVATE_NAMES, b"private"))
    shared_cells = [
        new_markdown_cell("# Shouting\n<!-- notebook only -->"),
        new_code_cell("open_widget()"),
        new_markdown_cell("<!-- end notebook only -->"),
        new_code_cell("from sentlib_lessons.shouting import setup_helpers"),
    ]
    for kind, extra_cells, source in [
        ("exercises", [], "count = ..."),
        ("solutions", [new_code_cell("from sentlib_lessons.shouting import solution")], "count = 2"),
    ]:
        cells = [*shared_cells, *extra_cells, new_code_cell(source, metadata={"answer": "50.count"}), new_code_cell()]
        (directory / "build" / kind).mkdir(parents=True)
        nbformat.write(new_notebook(cells=cells), directory / "build" / kind / "50_shouting.ipynb")
    with use_lesson_directories([directory.parent]):
        yield directory


def test_only_the_files_that_the_browser_code_refers_to_are_published(lesson_directory):
    names = {name.removeprefix(PREFIX) for name in collect_course_files(solutions=True) if name.startswith(PREFIX)}
    assert names == set(PUBLIC_FILES)


def test_the_probed_cells_are_those_of_the_exercise_page(lesson_directory):
    assert read_runnable_cells("solutions")["50"] == [
        {"exercise": None, "source": "from sentlib_lessons.shouting import setup_helpers"},
        {"exercise": "50.count", "source": "count = 2"},
    ]


@pytest.mark.parametrize("are_withheld", [False, True])
def test_the_command_lists_published_files_and_obeys_the_copy(
    are_withheld, lesson_directory, tmp_path, monkeypatch, capsys
):
    (tmp_path / COPY_RECORD.parent).mkdir()
    if are_withheld:
        (tmp_path / NO_SOLUTIONS).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "sentlib_tools.cli.site.build_site", lambda solutions: {"solutions.html": b""} if solutions else {}
    )
    assert main(["site", "site"]) == 0
    assert (tmp_path / "site/solutions.html").exists() != are_withheld
    assert "tables/my words.csv" in (output := capsys.readouterr().out) and "marks.csv" not in output


def test_a_users_file_beside_the_course_tables_is_not_published(tmp_path, monkeypatch):
    data_directory = bundle.DATA.copy(tmp_path / "data")
    (data_directory / "customers.csv").write_text("text\nprivate")
    monkeypatch.setattr(bundle, "DATA", data_directory)
    files = collect_course_files(solutions=True)
    assert "data/toy.csv" in files and "data/customers.csv" not in files
