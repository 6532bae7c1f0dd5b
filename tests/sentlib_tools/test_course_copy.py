"""`sentlib init` and `sentlib start`: the learner's copy, and the workflow that grades it."""

import importlib.util
import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import time
import urllib.error
import urllib.request
import venv
import zipfile

import nbformat
import psutil
import pytest
import yaml
from nbformat.sign import NotebookNotary

from sentlib import discovery
from sentlib.practice import checking
from sentlib_tools import course_archive, course_copy
from sentlib_tools.cli import main
from sentlib_tools.development.browser import find_free_port
from tests.conftest import require_dependency
from tests.submissions import EXERCISE_IDS, NOTEBOOK_NAME, Notebook

WORKFLOW = ".github/workflows/grade.yml"
EXERCISE, LESSON, SOLUTION = "exercises/01_a.ipynb", "notebooks/01_a.ipynb", "solutions/01_a.ipynb"


def write_notebook(path, cell_source, outputs=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell_source, outputs=list(outputs))]), path
    )


def read_source(path):
    return nbformat.read(path, as_version=4).cells[0].source


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course of two notebooks, which a test can update."""
    for module in (course_archive, course_copy, discovery):
        monkeypatch.setattr(module, "COURSE", tmp_path.resolve() / "course")
    for name in (EXERCISE, LESSON):
        write_notebook(course_copy.COURSE / name, "first edition")
    return course_copy.COURSE


@pytest.fixture
def copy_directory(course, tmp_path):
    directory = tmp_path / "Mes cours d'été" / "my course"
    assert main(["init", str(directory)]) == 0
    return directory


def test_a_copy_is_whole_and_trusted_and_a_second_init_changes_nothing(course, copy_directory):
    assert (copy_directory / LESSON).read_bytes() == (course / LESSON).read_bytes()
    with NotebookNotary() as notary:
        assert notary.check_signature(nbformat.read(copy_directory / LESSON, as_version=4))
    assert course_copy.copy_course(copy_directory) == course_copy.CopyReport()


def test_a_copy_from_another_computer_is_trusted_except_where_it_was_changed(copy_directory, tmp_path, monkeypatch):
    write_notebook(copy_directory / EXERCISE, "somebody's answer")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "another computer"))
    course_copy.copy_course(copy_directory)
    with NotebookNotary() as notary:
        assert notary.check_signature(nbformat.read(copy_directory / LESSON, as_version=4))
        assert not notary.check_signature(nbformat.read(copy_directory / EXERCISE, as_version=4))


def test_an_update_keeps_edited_files_refreshes_the_rest_and_reports_both(course, copy_directory, capsys):
    write_notebook(copy_directory / EXERCISE, "my answer")
    write_notebook(copy_directory / LESSON, "first edition", [nbformat.v4.new_output("stream", text="only run")])
    assert course_copy.copy_course(copy_directory) == course_copy.CopyReport()
    for name in (EXERCISE, LESSON, "notebooks/02_b.ipynb"):
        write_notebook(course / name, "second edition")
    assert main(["init", str(copy_directory)]) == 0
    assert [read_source(copy_directory / name) for name in (EXERCISE, LESSON)] == ["my answer", "second edition"]
    stdout = capsys.readouterr().out
    assert f"kept your {EXERCISE}" in stdout and f"updated {LESSON}" in stdout and "1 file added" in stdout


def test_a_new_edition_goes_beside_an_edited_lesson_and_can_be_edited_or_deleted(course, copy_directory):
    new_edition = copy_directory / "notebooks/01_a.new.ipynb"
    write_notebook(copy_directory / LESSON, "my notes")
    for edition in ("second edition", "third edition"):
        write_notebook(course / LESSON, edition)
        assert course_copy.copy_course(copy_directory).new_editions == ["notebooks/01_a.new.ipynb"]
        assert (read_source(copy_directory / LESSON), read_source(new_edition)) == ("my notes", edition)
    new_edition.unlink()
    assert course_copy.copy_course(copy_directory).new_editions == []
    write_notebook(new_edition, "more notes")
    write_notebook(course / LESSON, "fourth edition")
    course_copy.copy_course(copy_directory)
    assert read_source(new_edition) == "more notes"


def test_a_renamed_notebook_is_added_again(copy_directory):
    write_notebook(copy_directory / EXERCISE, "my answer")
    (copy_directory / EXERCISE).rename(copy_directory / "exercises/old.ipynb")
    assert course_copy.copy_course(copy_directory).added == [EXERCISE]
    assert read_source(copy_directory / "exercises/old.ipynb") == "my answer"


def test_a_corrupt_notebook_and_edited_settings_are_kept(course, copy_directory):
    changed = {EXERCISE: b'{"cells": [{"my ans', ".gitignore": b"secret.txt", WORKFLOW: b"name: mine"}
    for name, content in changed.items():
        (copy_directory / name).write_bytes(content)
    write_notebook(course / EXERCISE, "second edition")
    course_copy.copy_course(copy_directory)
    assert {name: (copy_directory / name).read_bytes() for name in changed} == changed


@pytest.mark.parametrize("record", [b"", b'{"version": 1, "fi', b"[]", b"\xff\xfe\x00", b'{"version": 1, "files": 3}'])
def test_a_damaged_record_loses_no_work_and_is_rebuilt(record, course, copy_directory):
    write_notebook(copy_directory / EXERCISE, "my answer")
    (copy_directory / course_copy.COPY_RECORD).write_bytes(record)
    assert course_copy.copy_course(copy_directory).kept == [EXERCISE]
    write_notebook(course / LESSON, "second edition")
    assert course_copy.copy_course(copy_directory).refreshed == [LESSON]
    assert read_source(copy_directory / EXERCISE) == "my answer"


def test_invalid_directories_are_rejected_with_the_cause(course, copy_directory, capsys):
    (copy_directory / course_copy.COPY_RECORD).write_text('{"version": 2}')
    for directory, cause in [
        (course, "the course itself"),
        (copy_directory / LESSON, "is a file"),
        (copy_directory, "a newer sentlib"),
    ]:
        assert main(["init", str(directory)]) == 2
        assert cause in capsys.readouterr().err
    for directory, error_type in [
        (course, course_copy.CourseDirectoryError),
        (copy_directory, course_copy.NewerRecordError),
    ]:
        with pytest.raises(error_type, match=re.escape(str(directory))):
            course_copy.copy_course(directory)


def test_a_copy_to_hand_out_has_no_solutions_and_no_dead_links(tmp_path):
    assert main(["init", str(tmp_path), "--no-solutions"]) == 0
    with zipfile.ZipFile(tmp_path / ".github/course.zip") as archive:
        assert not [name for name in archive.namelist() if re.search(r"solutions/|^sentlib_lessons/.*\.md", name)]
    assert not (tmp_path / "solutions").exists()
    links = [
        path.parent / link
        for path in tmp_path.glob("*/*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "markdown"
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", "".join(cell["source"]))
    ]
    assert links and [link for link in links if not link.exists()] == []


def test_solutions_are_restored_only_on_request_even_without_the_record(course, tmp_path):
    write_notebook(course / SOLUTION, "the answer")
    directory = tmp_path / "handout"
    assert main(["init", str(directory), "--no-solutions"]) == 0
    shutil.rmtree(directory / ".sentlib")  # as in a clone
    for options, expected_to_exist in [([], False), (["--solutions"], True), ([], True), (["--no-solutions"], False)]:
        assert main(["init", str(directory), *options]) == 0
        assert (directory / "solutions").exists() == expected_to_exist


def test_removing_solutions_keeps_and_reports_edited_ones(course, copy_directory, capsys):
    edited_solution = "solutions/02_b.ipynb"
    for name in (SOLUTION, edited_solution):
        write_notebook(course / name, "the answer")
    course_copy.copy_course(copy_directory)
    write_notebook(copy_directory / edited_solution, "the answer, with my notes")
    write_notebook(course / SOLUTION, "a newer answer")
    assert main(["init", str(copy_directory), "--no-solutions"]) == 0
    assert [read_source(path) for path in (copy_directory / "solutions").iterdir()] == ["the answer, with my notes"]
    stdout = capsys.readouterr().out
    assert f"removed {SOLUTION}" in stdout and f"kept your {edited_solution}" in stdout


@pytest.mark.parametrize("solutions", [True, False])
def test_a_check_offers_its_solution_only_in_a_copy_that_has_them(solutions, tmp_path, monkeypatch):
    course_copy.copy_course(tmp_path, solutions)
    monkeypatch.chdir(tmp_path / "exercises")
    cards = []
    monkeypatch.setattr(checking, "display", cards.append)
    checking.check(EXERCISE_IDS[0], ...)
    assert ("Show the solution" in cards[0]._repr_html_()) == solutions


def test_init_accepts_a_non_ascii_directory_in_an_ascii_locale(tmp_path):
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "sentlib", "init", "été"]
    stdout = subprocess.check_output(command, cwd=tmp_path, env=os.environ | ascii_locale, text=True)
    assert "Your course is in été" in stdout and (tmp_path / "été" / "exercises" / NOTEBOOK_NAME).exists()


def test_the_workflow_passes_actionlint(copy_directory):
    require_dependency(shutil.which("actionlint"), "actionlint on PATH")
    process = subprocess.run(["actionlint", WORKFLOW], cwd=copy_directory, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the workflow runs on Linux")
def test_the_workflow_installs_the_course_and_grades_a_pushed_copy(tmp_path):
    """Its own commands, on a clone, in a Python that has the course's dependencies but not the course."""
    require_dependency(shutil.which("git") and shutil.which("bash"), "git and bash")
    require_dependency(
        all(map(importlib.util.find_spec, ["pip", "hatchling", "editables"])), "pip, hatchling and editables"
    )
    copy_directory, clone, python, summary = (
        tmp_path / name for name in ("my course", "clone", "python", "summary.md")
    )
    course_copy.copy_course(copy_directory)
    Notebook().save(copy_directory / "exercises" / NOTEBOOK_NAME)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Work"], ["clone", ".", clone]):
        subprocess.run([*git, *arguments], cwd=copy_directory, check=True, capture_output=True)
    assert not (clone / ".sentlib").exists()

    venv.create(python, symlinks=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": python})
    (python / packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    environment = os.environ | {
        "PATH": f"{python / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": "",
        "GITHUB_STEP_SUMMARY": str(summary),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "false",  # pip reads this one backwards: it builds with the hatchling that is here
    }
    steps = yaml.safe_load((clone / WORKFLOW).read_bytes())["jobs"]["grade"]["steps"]
    for script in [*(step["run"] for step in steps if "run" in step), "python -c 'import sentlib; print(sentlib)'"]:
        process = subprocess.run(["bash", "-ec", script], cwd=clone, env=environment, capture_output=True)
        assert process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
    assert os.fsencode(clone / ".course") in process.stdout
    assert "1 of 1 passed" in summary.read_text()


def test_a_copy_with_no_work_yet_has_nothing_to_fail(tmp_path, capsys):
    Notebook("exercises").save(tmp_path / NOTEBOOK_NAME)
    assert main(["grade", str(tmp_path), "--skip-untouched"]) == 0
    assert "left out: 1 of 1" in capsys.readouterr().out


def list_listening_addresses(server):
    assert server.poll() is None, server.stdout.read()
    process = psutil.Process(server.pid)  # on Windows a virtual environment's python.exe only starts the real one
    sockets = [connection for member in (process, *process.children()) for connection in member.net_connections()]
    return [connection.laddr.ip for connection in sockets if connection.status == psutil.CONN_LISTEN]


@pytest.mark.slow
def test_start_serves_lesson_00_on_loopback_only_to_the_holder_of_the_token(tmp_path):
    port = find_free_port()
    command = [sys.executable, "-m", "sentlib", "start", "mon cours d'été", "--no-browser", f"--port={port}"]
    environment = {name: value for name, value in os.environ.items() if name != "JUPYTER_TOKEN"}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace"}
    open_url = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **output) as server:
        try:
            matches = (re.search(r"(http://127\.0\.0\.1:\d+)(/\S*)\?token=(\w{32,})", line) for line in server.stdout)
            address, page, token = next(filter(None, matches)).groups()
            assert page == "/lab/tree/notebooks/00_start_here.ipynb"
            while not list_listening_addresses(server):  # the address is printed a moment early
                time.sleep(0.1)
            assert list_listening_addresses(server) == ["127.0.0.1"]
            assert b"jupyter-config-data" in open_url(f"{address}{page}?token={token}", timeout=60).read()
            lesson = f"{address}/api/contents/notebooks/00_start_here.ipynb"
            assert json.load(open_url(f"{lesson}?token={token}", timeout=60))["content"]["cells"]
            with pytest.raises(urllib.error.HTTPError, match="403") as error:
                open_url(lesson, timeout=60)
            error.value.close()
        finally:
            server.terminate()
    assert (tmp_path / "mon cours d'été" / "exercises" / NOTEBOOK_NAME).exists()
