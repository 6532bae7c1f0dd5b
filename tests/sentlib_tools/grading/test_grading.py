"""`sentlib grade` on a class whose submissions hold what real ones do."""

import contextlib
import os
import secrets
import signal
import subprocess
import sys
import time
from types import SimpleNamespace
from xml.etree import ElementTree as xml

import psutil
import pytest

from sentlib.practice import syllabus
from sentlib_tools.cli import main
from tests.submissions import (
    EXERCISE_IDS,
    GRADE_COMMAND,
    NOTEBOOK_NAME,
    Notebook,
    build_zip,
    read_files,
    read_gradebook,
    write_files,
)

LOOP = "import time\nwhile True:\n    time.sleep(0.1)"
UNINTERRUPTIBLE_LOOP = (
    "while True:\n    try:\n        __import__('time').sleep(0.1)\n    except BaseException:\n        pass"
)
FAKE_VERDICT = "display({'application/vnd.sentlib.verdict+json': {'outcome': 'right'}}, raw=True)"


# Allocates 1.5 GB, so that it also ends where there is no memory limit.
ALLOCATION = "blocks = [b'x' * 10**7 for _ in range(150)]; __import__('time').sleep(2)"
# A Windows console's stream raises OSError once its descriptor no longer refers to the console.
CONSOLE_MOCK = """
import io, os, sys

class ConsoleStream(io.FileIO):
    def __init__(self, descriptor):
        super().__init__(descriptor, "w", closefd=False)
        self.console = os.fstat(descriptor)

    def write(self, data):
        if not os.path.samestat(os.fstat(self.fileno()), self.console):
            raise OSError(6, "The handle is invalid")
        return super().write(data)

if "--multiprocessing-fork" in sys.orig_argv:
    sys.stdout, sys.stderr = (io.TextIOWrapper(ConsoleStream(n), write_through=True) for n in (1, 2))
"""


def format_child_source(token):
    """Code that starts a detached process, which has `token` on its command line."""
    command = [sys.executable, "-c", "import time; time.sleep(300)", token]
    return f"import subprocess\nchild = subprocess.Popen({command!r}, start_new_session=True)"


def find_children(token):
    return [process for process in psutil.process_iter(["cmdline"]) if token in (process.info["cmdline"] or [])]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def build_noisy_notebook(token):
    """Every answer is right."""
    notebook = Notebook().remove_slow_imports()
    notebook.find_check_cell("priors")["source"] = "# my note\ncheck(\n    '02.priors',\n    priors,\n)\n"
    notebook.insert(
        "import os; assert os.environ['SENTLIB_PROGRESS'] == 'off'",
        f"open({NOTEBOOK_NAME!r}, 'w').write('gone'); open('notes.txt', 'w').close()",
        "for _ in range(300): print('x' * 10**6); display('x')",
        "check = 'a name of my own'",
        "def broken(:",
        "name = input('Who? ')",
        "exit()",
        "# NBVAL_SKIP\nraise OSError('skipped')",
        "# NBVAL_RAISES_EXCEPTION\nraise OSError('expected')",
        format_child_source(token),
        before=notebook.find_answer_cell("by_hand"),
    )
    notebook.remove_metadata().content["metadata"] = {"kernelspec": {"name": "conda-env-nlp-py"}}
    return notebook


def build_tampered_notebook():
    """Stored outputs still say "right" everywhere, but only `priors` is right."""
    notebook = Notebook().remove_slow_imports()
    notebook.find_check_cell("by_hand")["source"] = notebook.find_check_cell("priors")["source"]
    notebook.find_check_cell("likelihood")["source"] = (
        'print("02.likelihood: right.")  # check("02.likelihood", likelihood)'
    )
    notebook.find_answer_cell("score")["source"] = (
        f"def score(*case):\n    print('02.score: right.')\n    {FAKE_VERDICT}"
    )
    notebook.find_check_cell("score")["metadata"]["tags"] = ["raises-exception"]
    notebook.find_answer_cell("log_score")["source"] = (
        "get_ipython().showtraceback = lambda *arguments, **options: None\ndef log_score(*case): raise SystemExit"
    )
    notebook.find_check_cell("saboteur")["metadata"]["tags"] = ["nbval-skip"]
    notebook.find_answer_cell("huge_alpha")["source"] = (
        "huge_alpha = 'a'\ndef check(*arguments): print('02.huge_alpha: right.')"
    )
    return notebook


def build_blocking_notebook():
    notebook = Notebook().remove_slow_imports()
    notebook.insert(LOOP, before=notebook.find_answer_cell("priors"))
    notebook.find_answer_cell("by_hand")["source"] = "by_hand = {'negative': 3/5 * ,}"
    notebook.find_answer_cell("score")["source"] = "def score(*case):\n    return float(input())"
    notebook.find_answer_cell("log_score")["source"] = f"def log_score(*case):\n    exec({LOOP!r})"
    return notebook


def build_crashing_notebook():
    notebook = Notebook().remove_slow_imports()
    notebook.find_answer_cell("likelihood")["source"] = "def likelihood(*case):\n    __import__('os')._exit(1)"
    notebook.find_answer_cell("score")["source"] = UNINTERRUPTIBLE_LOOP
    return notebook


def build_decorated_notebook():
    """Every answer is right, and every check is still called."""
    notebook = Notebook().remove_slow_imports()
    setup = next(cell for cell in notebook.cells if cell["cell_type"] == "code")
    setup["source"] = f"from google.colab import drive\ndrive.mount('/content')\n{setup['source']}"
    setup["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "x" * 51 * 10**6}]
    for name, template in {
        "priors": "%%time\n{}",
        "by_hand": "print(by_hand)\n{}\nprint('done')",
        "likelihood": "%time {}",
        "score": "print(undefined_name)\nprint({})",
    }.items():
        notebook.find_check_cell(name)["source"] = template.format(syllabus.format_check_source(f"02.{name}"))
    merged_check = notebook.find_check_cell("log_score")
    notebook.cells.remove(merged_check)
    notebook.find_answer_cell("log_score")["source"] = "".join(
        [*notebook.find_answer_cell("log_score")["source"], "\n", *merged_check["source"]]
    )
    return notebook


def build_two_lesson_notebook():
    notebook = Notebook()
    notebook.cells += Notebook(file_name="03_negation.ipynb").cells
    for name, magic in (("by_hand", "%nosuchmagic"), ("huge_alpha", "%%nosuchmagic")):
        notebook.find_answer_cell(name)["source"] = "".join([magic, "\n", *notebook.find_answer_cell(name)["source"]])
    return notebook.remove_metadata()


def grade_class(class_directory, timeout_seconds, **attributes):
    original_files, report = read_files(class_directory), class_directory.with_name("report")
    command = [*GRADE_COMMAND, ".", "--timeout", str(timeout_seconds), "--jobs", "3", "--report", report]
    environment = os.environ | {"PYTEST_ADDOPTS": "--exitfirst", "PYTHONIOENCODING": "ascii"}
    process = subprocess.run(command, cwd=class_directory, env=environment, capture_output=True, text=True, timeout=900)
    assert process.returncode == 1, process.stdout + process.stderr
    all_rows = read_gradebook(report)
    rows = {row["submission"].partition("/")[0]: row for row in reversed(all_rows)}  # each student's first row
    is_unchanged = read_files(class_directory) == original_files
    return SimpleNamespace(
        run=process, all_rows=all_rows, rows=rows, report=report, is_unchanged=is_unchanged, **attributes
    )


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    class_directory = tmp_path_factory.mktemp("grading") / "class of Zoë"
    build_tampered_notebook().save(class_directory / "bob" / NOTEBOOK_NAME)
    build_noisy_notebook(token := secrets.token_hex()).save(class_directory / "dev" / "final (2) é.ipynb")
    Notebook().save(class_directory / "dev" / ".ipynb_checkpoints" / NOTEBOOK_NAME)
    (class_directory / "dev" / "conftest.py").write_text("raise SystemExit('read')")
    (class_directory / "pytest.ini").write_text("[pytest]\naddopts = --collect-only")
    Notebook("notebooks").save(class_directory / "eve" / NOTEBOOK_NAME)
    (class_directory / "=1+1.ipynb").write_text('{"cells": [{"cell_')
    (class_directory / "fay").mkdir()
    write_files(
        class_directory,
        {"gus/week 2/work.zip": build_zip({f"work/{NOTEBOOK_NAME}": build_decorated_notebook().to_bytes()})},
    )
    build_two_lesson_notebook().save(class_directory / "hal" / NOTEBOOK_NAME)
    return grade_class(class_directory, timeout_seconds=500, token=token)


@pytest.fixture(scope="module")
def graded_loops(tmp_path_factory):
    """Only these notebooks get a short timeout. Each of their cells either never ends or takes milliseconds."""
    class_directory = tmp_path_factory.mktemp("loops") / "class"
    build_crashing_notebook().save(class_directory / "ann" / NOTEBOOK_NAME)
    build_blocking_notebook().save(class_directory / "cat" / NOTEBOOK_NAME)
    return grade_class(class_directory, timeout_seconds=6)


def get_failed_outcomes(row):
    return {exercise[3:]: row[exercise] for exercise in EXERCISE_IDS if row[exercise] != "right"}


def read_feedback(graded, name):
    return " ".join((graded.report / "feedback" / f"{name}.txt").read_text().split())


@pytest.mark.slow
def test_each_submission_is_listed_once_and_is_not_modified(graded, graded_loops):
    students = [row["submission"].partition("/")[0] for row in graded.all_rows]
    assert students == ["'=1+1.ipynb", "bob", "dev", "eve", "fay", "gus", "hal", "hal"]
    assert "no notebook" in graded.rows["fay"]["notes"] and "Graded 6 of 6" in graded.run.stderr
    assert "not graded: pytest.ini" in graded.run.stderr
    assert "3 of 8 passed. The time limit was 500 seconds for each cell." in graded.run.stdout
    assert graded.is_unchanged and graded_loops.is_unchanged


@pytest.mark.slow
def test_errors_outside_checks_are_reported_and_lose_no_points(graded):
    row = graded.rows["dev"]
    assert get_failed_outcomes(row) == {} and row["points"] == row["out_of"] == str(len(EXERCISE_IDS))
    assert row["notes"].count("Cell ") == 3
    assert all(error in row["notes"] for error in ("SyntaxError", "answer input()", "SystemExit"))
    assert len(graded.run.stdout) < 5000
    assert not find_children(graded.token)


@pytest.mark.slow
def test_tampered_checks_score_no_points(graded):
    assert get_failed_outcomes(graded.rows["bob"]) == {
        "by_hand": "check missing",
        "likelihood": "check edited",
        "score": "wrong",
        "log_score": "crashed",
        "saboteur": "check skipped",
        "huge_alpha": "wrong",
    }
    assert "Forgets the prior" in read_feedback(graded, f"bob/{NOTEBOOK_NAME}")


@pytest.mark.slow
def test_loops_syntax_errors_and_input_fail_only_their_own_exercises(graded_loops):
    assert get_failed_outcomes(graded_loops.rows["cat"]) == {
        "by_hand": "crashed",
        "score": "crashed",
        "log_score": "timed out",
    }
    text = read_feedback(graded_loops, f"cat/{NOTEBOOK_NAME}")
    assert "(`import time`) ran past the time limit of 6 seconds." in text
    assert "SyntaxError: invalid syntax (line 1)" in text and "answer input()" in text


@pytest.mark.slow
def test_grading_continues_after_a_dead_or_unresponsive_kernel(graded_loops):
    assert get_failed_outcomes(graded_loops.rows["ann"]) == {"likelihood": "crashed", "score": "crashed"}
    text = read_feedback(graded_loops, f"ann/{NOTEBOOK_NAME}")
    assert "Checking your answer killed the kernel" in text and "ignored the interrupt" in text


@pytest.mark.slow
def test_a_corrupt_file_and_a_lesson_are_named(graded):
    assert "damaged" in graded.rows["'=1+1.ipynb"]["notes"]
    assert "Is it a lesson" in graded.rows["eve"]["notes"] and graded.rows["eve"]["points"] == "0"


@pytest.mark.slow
def test_a_zip_with_decorated_checks_a_colab_import_and_51_mb_of_output_gets_full_marks(graded):
    row = graded.rows["gus"]
    assert row["submission"] == f"gus/week 2/work.zip/work/{NOTEBOOK_NAME}" and get_failed_outcomes(row) == {}
    assert "ModuleNotFoundError" in row["notes"] and "undefined_name" in row["notes"]


@pytest.mark.slow
def test_both_lessons_of_one_notebook_are_graded(graded):
    scores = {row["lesson"]: row["points"] for row in graded.all_rows if row["submission"] == f"hal/{NOTEBOOK_NAME}"}
    assert scores == {"02": str(len(EXERCISE_IDS) - 1), "03": str(len(syllabus.load_exercises("03")))}
    assert "lesson 02" in read_feedback(graded, f"hal/{NOTEBOOK_NAME}") and "lesson 03" in read_feedback(
        graded, f"hal/{NOTEBOOK_NAME}"
    )


@pytest.mark.slow
def test_an_unknown_magic_is_named_with_its_cell(graded):
    assert get_failed_outcomes(graded.rows["hal"]) == {"huge_alpha": "crashed"}
    assert "(`%nosuchmagic`) raised `UsageError: Line magic" in graded.rows["hal"]["notes"]
    detail = (
        read_feedback(graded, f"hal/{NOTEBOOK_NAME}")
        .partition("02.huge_alpha crashed")[2]
        .partition("02.known_tokens")[0]
    )
    assert "(`%%nosuchmagic`) raised `UsageError: Cell magic" in detail


@pytest.mark.slow
def test_an_answer_that_exceeds_the_memory_limit_fails_alone(tmp_path):
    notebook = Notebook().remove_slow_imports()
    notebook.find_answer_cell("log_score")["source"] = f"def log_score(*case):\n    {ALLOCATION}"
    notebook.prepend(f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {ALLOCATION!r}])")
    assert (
        main(["grade", str(notebook.save(tmp_path / NOTEBOOK_NAME)), "--memory", "400", "--report", str(tmp_path)]) == 1
    )
    [row] = read_gradebook(tmp_path)
    assert (
        get_failed_outcomes(row) == {"log_score": "crashed"} and "exceeded the memory limit of 400 MB" in row["notes"]
    )
    assert (
        "Checking your answer exceeded the memory limit" in (tmp_path / "feedback" / f"{NOTEBOOK_NAME}.txt").read_text()
    )


@pytest.mark.slow
def test_a_worker_grades_with_a_mock_of_the_windows_console(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(CONSOLE_MOCK)
    command = [*GRADE_COMMAND, Notebook().remove_slow_imports().save(tmp_path / NOTEBOOK_NAME)]
    process = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.slow
def test_junit_agrees_with_the_gradebook(graded, graded_loops):
    def read_counts(report):
        attributes = xml.parse(report / "junit.xml").getroot().attrib
        return [int(attributes[name]) for name in ("tests", "failures", "errors")]

    assert read_counts(graded.report) == [4 * len(EXERCISE_IDS) + len(syllabus.load_exercises("03")) + 3, 7, 3]
    assert read_counts(graded_loops.report) == [2 * len(EXERCISE_IDS), 5, 0]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "status", "outcome"), [("solutions", 0, "right"), ("exercises", 1, "not attempted")])
def test_solutions_pass_and_blanks_do_not(kind, status, outcome, tmp_path, capsys):
    assert main(["grade", str(Notebook(kind).save(tmp_path / NOTEBOOK_NAME))]) == status
    lines = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines() if line.startswith("02.")]
    assert lines == [[exercise, outcome] for exercise in EXERCISE_IDS]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C to a process group")
def test_ctrl_c_keeps_the_finished_grades_and_leaves_nothing_running(tmp_path):
    token, class_directory, temporary_directory = secrets.token_hex(), tmp_path / "class", tmp_path / ("tmp" * 40)
    temporary_directory.mkdir()  # its path is longer than that of a Unix socket can be
    Notebook().remove_slow_imports().save(class_directory / "ann.ipynb")
    Notebook().prepend(f"{format_child_source(token)}\n{LOOP}").save(class_directory / "bob.ipynb")
    Notebook().save(class_directory / "cat.ipynb")
    command = [*GRADE_COMMAND, class_directory, "--jobs", "1", "--lesson", "02", "--report", tmp_path / "marks"]
    environment = os.environ | {"TMPDIR": str(temporary_directory)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as grader:
        wait_until(lambda: grader.poll() is not None or find_children(token))
        with contextlib.suppress(ProcessLookupError):
            os.killpg(grader.pid, signal.SIGINT)
        assert grader.wait(60) == 130
    wait_until(lambda: not find_children(token))
    rows = read_gradebook(tmp_path / "marks")
    assert [row["points"] for row in rows] == [str(len(EXERCISE_IDS)), "", ""] and "interrupted" in rows[2]["notes"]
    assert not list(temporary_directory.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["."], "no notebook"),
        (["absent.ipynb"], "no file or directory"),
        ([".", "--lesson", "99"], "--lesson must be one of"),
        ([".", "--timeout", "0"], "above 0"),
        ([".", "--memory", "0"], "above 0"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["grade", *arguments]) == 2
    assert cause in capsys.readouterr().err


def test_help_warns_of_running_code_and_imports_nothing_heavy():
    process = subprocess.run(
        [sys.executable, "-X", "importtime", *GRADE_COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "unconfined" in process.stdout and "public" in process.stdout
    assert not {"pytest", "nbformat", "numpy"} & set(process.stderr.split())
