"""A teacher's own lesson: `sentlib build DIR` adds it to a copy, and so to its map, projector, grader and site."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from sentlib.discovery import DIRECTORIES_VARIABLE
from sentlib_tools import added_lessons
from sentlib_tools.cli import main
from sentlib_tools.development.browser import find_free_port
from tests.submissions import Notebook, create_code_cell, read_files, write_files

pytestmark = pytest.mark.slow
NOTEBOOK = "42_shouting.ipynb"
LESSON_FILES = {
    "lesson.toml": """notebook = "42_shouting"
[labs.shouting]
title = "Shouting"
description = "Count the capitals."
""",
    "lesson.md": """# 42. Shouting

```python
from sentlib_lessons.shouting.lab import shouting
from sentlib import labs
from sentlib.practice import recall

labs.shouting()
```

```python
recall("42.capitals")
```
""",
    "exercises.md": """# Exercises

```python
from sentlib.practice import check
```

How many capitals has `SO good`?

```python tags=["blank"] answer="count"
count = ...
```

```python tags=["solution"] answer="count"
count = 2
```
""",
    "checks.py": """from sentlib.practice.exercise import Value
EXERCISES = [Value(name="count", title="Count", hints=["Look."], explanation="S and O.", right=2)]
""",
    "cards.toml": '[capitals]\nkind = "open"\nquestion = "Why count capitals?"\nanswer = "They add emphasis."\n',
    "lab.py": """from sentlib.labs.controls import create_text_box
from sentlib.labs.lab import Lab

def shouting():
    def compute(text):
        return {"count": sum(map(str.isupper, text))}

    return Lab("Shouting", {"Text": {"text": create_text_box("Text", "SO good")}}, compute, "shouting/lab.html", [])
""",
    "lab.html": "<p>{{ count }} capitals</p>",
}


def write_lesson(directory, changes=()):
    files = LESSON_FILES | dict(changes)
    return write_files(directory, {name: text.encode() for name, text in files.items() if text is not None})


def run_sentlib(working_directory, *arguments, status=0):
    command = [sys.executable, "-m", "sentlib", *arguments]
    result = subprocess.run(command, cwd=working_directory, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """The default copy, to which the lesson in the directory beside it has been added."""
    root = tmp_path_factory.mktemp("teacher") / "cours d'été"
    source_files = read_files(write_lesson(root / "shouting"))
    run_sentlib(root, "build", "shouting")
    assert read_files(root / "shouting") == source_files
    return root / "my-course"


@pytest.fixture
def handout(copy, tmp_path):
    run_sentlib(copy, "init", tmp_path / "handout", "--no-solutions")
    return tmp_path / "handout"


def test_the_lesson_is_in_the_map_of_its_copy_only(copy):
    command = [sys.executable, "-c", "from sentlib.practice import course_map; print(course_map().html)"]
    assert NOTEBOOK in subprocess.check_output(command, cwd=copy / "notebooks", text=True)
    assert NOTEBOOK not in subprocess.check_output(command, cwd=copy.parent, text=True)


def test_the_grader_grades_the_lesson_and_hides_its_solutions(copy, tmp_path):
    notebook = json.loads((copy / "solutions" / NOTEBOOK).read_bytes())
    names = ["checks.py", "exercises.md", f"build/solutions/{NOTEBOOK}"]
    notebook["cells"][:0] = [create_code_cell(f"open({str(copy / 'sentlib_lessons/shouting' / n)!r})") for n in names]
    (tmp_path / NOTEBOOK).write_text(json.dumps(notebook))
    output = run_sentlib(copy, "grade", tmp_path / NOTEBOOK)
    assert "1 of 1 passed" in output and output.count("PermissionError") == 2


def test_the_lesson_is_in_the_site(copy, tmp_path):
    run_sentlib(copy, "site", tmp_path / "site")
    assert "notebooks/42_shouting.html" in (tmp_path / "site/index.html").read_text()
    page = (tmp_path / "site/notebooks/42_shouting.html").read_text()
    assert "2 capitals" in page and "They add emphasis." in page


def test_the_projector_lists_the_lesson_and_shows_its_lab(copy):
    command = [
        sys.executable,
        "-m",
        "sentlib",
        "present",
        "--no-browser",
        f"--port={find_free_port()}",
        "--demos=demos",
    ]
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    with subprocess.Popen(command, cwd=copy, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(match[0] for line in server.stdout if (match := re.search(r"http://\S+", line)))
            with opener.open(url, timeout=120) as menu:
                assert "<b>Shouting</b><small>Lesson 42</small>" in menu.read().decode()
            with opener.open(url.replace("/?", "/shouting?"), timeout=120) as page:
                assert "jupyter.widget-view" in page.read().decode()
        finally:
            server.terminate()


def test_a_handout_has_no_solution_and_works_in_jupyterlab(handout, jupyter):
    files = read_files(handout)
    with zipfile.ZipFile(handout / ".github/course.zip") as archive:
        assert {"sentlib_lessons/shouting/checks.py", f"exercises/{NOTEBOOK}"} <= set(archive.namelist())
    assert [name for name, content in files.items() if b"\ncount = 2" in content or b'"count = 2"' in content] == []
    shutil.copytree(handout, jupyter.root_directory / "copy")
    with jupyter.open_notebook(f"copy/notebooks/{NOTEBOOK}") as page:
        page.get_by_role("textbox", name="Text").fill("VERY good")
        expect(page.get_by_text("4 capitals")).to_be_visible(timeout=60_000)
        expect(page.get_by_role("textbox", name="Your answer")).to_be_visible(timeout=60_000)
    with jupyter.open_notebook(f"copy/exercises/{NOTEBOOK}") as page:
        expect(page.locator(".jp-OutputArea .sl").first).to_contain_text("Count", timeout=60_000)


def test_no_code_is_imported_from_a_submitted_copy(handout, tmp_path):
    marker = tmp_path / "imported"
    write_files(handout, {"sentlib_lessons/shouting/checks.py": f"open({str(marker)!r}, 'w').close()".encode()})
    submission = handout.rename(tmp_path / "student")  # as on another computer, its signature is now invalid
    assert "are not loaded" in run_sentlib(submission, "grade", f"exercises/{NOTEBOOK}", status=1)
    run_sentlib(tmp_path, "grade", submission / "exercises" / NOTEBOOK, status=1)
    assert not marker.exists()


def test_an_upgrade_keeps_the_lesson_and_restores_its_notebook(copy, tmp_path):
    upgraded = shutil.copytree(copy, tmp_path / "upgraded")
    lesson_files = read_files(upgraded / "sentlib_lessons")
    (upgraded / "exercises" / NOTEBOOK).unlink()
    assert main(["init", str(upgraded)]) == 0 and DIRECTORIES_VARIABLE not in os.environ
    assert "count = ..." in (upgraded / "exercises" / NOTEBOOK).read_text()
    assert "kept your sentlib_lessons/shouting/exercises.md" in run_sentlib(upgraded, "init", ".", "--no-solutions")
    assert read_files(upgraded / "sentlib_lessons") == lesson_files


def test_a_rebuild_updates_the_copy_and_keeps_edited_notebooks(copy, tmp_path):
    rebuilt = shutil.copytree(copy, tmp_path / "rebuilt")
    edited_paths = [Notebook().save(rebuilt / kind / NOTEBOOK) for kind in ("notebooks", "exercises")]
    changes = {"lesson.md": "# 42. Second edition", "exercises.md": LESSON_FILES["exercises.md"] + "Second edition"}
    write_lesson(tmp_path / "shouting", changes | {"cards.toml": None})
    assert f"kept your exercises/{NOTEBOOK}" in run_sentlib(rebuilt, "build", "../shouting")
    assert [path.read_bytes() for path in edited_paths] == [Notebook().to_bytes()] * 2
    for name in ("notebooks/42_shouting.new.ipynb", f"solutions/{NOTEBOOK}"):
        assert "Second edition" in (rebuilt / name).read_text()
    assert not (rebuilt / "sentlib_lessons/shouting/cards.toml").exists()


def test_a_lesson_written_inside_the_copy_is_built_by_id_and_never_replaced(tmp_path):
    files = {"lesson.toml": b'notebook = "50_prose"', "lesson.md": b"# 50. Original"}
    assert main(["init", str(tmp_path / "copy")]) == 0
    write_files(tmp_path / "copy/sentlib_lessons/prose", files)
    run_sentlib(tmp_path / "copy", "build", "50")
    assert "Original" in (tmp_path / "copy/notebooks/50_prose.ipynb").read_text()
    write_files(tmp_path / "prose", files | {"lesson.md": b"# 50. Another"})
    assert "kept your sentlib_lessons/prose/lesson.md" in run_sentlib(tmp_path / "copy", "build", "../prose")
    assert (tmp_path / "copy/sentlib_lessons/prose/lesson.md").read_bytes() == files["lesson.md"]


@pytest.mark.parametrize(
    ("changes", "expected_values"),
    [
        ({"lesson.toml": None}, ["lesson.toml"]),
        ({"lesson.toml": "notebook = "}, ["{source}/lesson.toml"]),
        ({"lesson.toml": 'notebook = "../50_a"'}, ["../50_a"]),
        ({"lesson.toml": 'notebook = "02_mine"'}, ["lesson02/lesson.toml", "{source}/lesson.toml", "id 02"]),
        ({"lesson.md": None, "exercises.md": None}, ["lesson.md"]),
        ({"checks.py": "\nEXERCISES = ["}, ['{source}/checks.py", line 2', "SyntaxError"]),
        ({"cards.toml": "[capitals]"}, ["{source}/cards.toml", "capitals"]),
        ({"checks.py": "EXERCISES = []"}, ["42.count"]),
        ({"lesson.md": "# 42.", "exercises.md": LESSON_FILES["exercises.md"].replace("= 2", "= 3")}, ["42.count"]),
    ],
)
def test_a_broken_lesson_is_refused_with_the_cause(changes, expected_values, tmp_path, capsys):
    source = write_lesson(tmp_path.resolve() / "shouting", changes)
    assert main(["build", str(source), "--output", str(tmp_path / "copy")]) == 2
    message = capsys.readouterr().err
    assert all(value.format(source=source) in message for value in expected_values), message
    assert not (tmp_path / "copy").exists()


def test_an_oversized_lesson_and_a_copy_inside_the_lesson_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(write_lesson(tmp_path / "shouting"))
    assert main(["build", "."]) == 2
    monkeypatch.setattr(added_lessons, "MAX_LESSON_MEGABYTES", 0)
    assert main(["build", ".", "--output", "../copy"]) == 2
    assert read_files(tmp_path).keys() == {f"shouting/{name}" for name in LESSON_FILES}


def test_a_build_of_the_course_never_writes_into_a_learners_copy(tmp_path):
    write_files(tmp_path, {".sentlib/copied.json": b"{}", "exercises/02_naive_bayes.ipynb": b"my answers"})
    assert "learner's copy" in run_sentlib(tmp_path, "build", "02", "--output", tmp_path, status=2)
    assert (tmp_path / "exercises/02_naive_bayes.ipynb").read_bytes() == b"my answers"
