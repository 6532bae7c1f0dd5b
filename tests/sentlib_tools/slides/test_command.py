"""`sentlib slides`: its arguments, and the file that it writes."""

import os
import shutil
import subprocess
import sys

import pytest

from sentlib.discovery import Lesson
from sentlib.paths import COURSE
from sentlib_tools.cli import main
from sentlib_tools.slides.deck import create_slides, find_lesson
from sentlib_tools.slides.deck_file import write_deck


@pytest.mark.parametrize("name", ["2", "02", "02_naive_bayes", "notebooks/02_naive_bayes.ipynb"])
def test_a_lesson_has_several_spellings(name):
    assert find_lesson(name).notebook == "02_naive_bayes"


@pytest.mark.parametrize("arguments", [["slides", "99"], ["slides", "06p"], ["present", "--slides", "99"]])
def test_an_unknown_lesson_is_refused(arguments, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    assert repr(arguments[-1]) in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_lesson_that_is_not_built_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"42_shouting\.ipynb"):
        create_slides(Lesson(tmp_path / "sentlib_lessons/lesson42", "42_shouting"))


def test_only_an_unmodified_deck_is_replaced(tmp_path):
    path = tmp_path / "deck.html"
    shutil.copy(COURSE / "tests/stored_files/slides.html", path)
    write_deck(path, "<p>second</p>")
    deck = path.read_bytes()
    assert deck.startswith(b"<p>second</p>")
    for content in (deck.replace(b"second", b"edited"), deck + b"<p>more</p>", b"my own page", b""):
        path.write_bytes(content)
        with pytest.raises(FileExistsError):
            write_deck(path, "<p>third</p>")
        assert path.read_bytes() == content


def test_a_teachers_own_lesson_gets_a_deck(create_lesson, tmp_path):
    directory = create_lesson("# 42. Shouting", "Capitals add **emphasis**.").directory
    (directory / "lesson.toml").write_text('notebook = "42_shouting"')
    (directory / "lesson.md").touch()
    environment = os.environ | {"SENTLIB_LESSONS": str(directory.parent)}
    command = [sys.executable, "-m", "sentlib", "slides", "42"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert "Capitals add <strong>emphasis</strong>." in (tmp_path / "42_shouting.slides.html").read_text()
