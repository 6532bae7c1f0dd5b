"""`sentlib assign`, as docs/assignments.md shows it."""

import re
import shlex
from pathlib import Path

import pytest

from sentlib.paths import COURSE
from sentlib_tools.assignments import output
from sentlib_tools.assignments.assignment import load_assignment
from sentlib_tools.assignments.handout import build_handout, build_solved_handout
from sentlib_tools.cli import main
from tests.sentlib_tools.assignments.fixtures import create_assignment, save_notebook


@pytest.fixture(autouse=True)
def enter_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_example(language):
    return re.search(rf"```{language}\n(.*?)```", (COURSE / "docs/assignments.md").read_text(), re.DOTALL)[1]


@pytest.mark.slow
def test_the_documented_commands_and_file_work(capsys):
    commands = [shlex.split(line)[1:] for line in read_example("sh").splitlines()]
    assert list(map(main, commands)) == [0, 0]
    Path("homework.toml").write_text(read_example("toml"))
    assert main(commands[1]) == 0
    assert [path.name for path in Path("handout").iterdir()] == ["homework.ipynb"]
    assert "Homework 2" in Path("handout/homework.ipynb").read_text()

    save_notebook(build_solved_handout(load_assignment(Path("homework.toml")), "s1"), Path("homework.ipynb"))
    capsys.readouterr()
    assert main(["grade", "homework.ipynb"]) == 0
    assert "3/3" in capsys.readouterr().out


@pytest.mark.slow
def test_nothing_is_written_if_a_solution_fails_or_a_blank_passes(capsys):
    assert main(["assign", "--starter", "homework.toml"]) == 0
    path = Path("own/exercises.md")
    text = path.read_text()
    solution = text.splitlines()[-2].strip()
    # The solution now fails only a hidden case, and the blank is right.
    path.write_text(text.replace("len(token) > 1 and ", "").replace("return ...", solution))
    assert main(["assign", "homework.toml", "handout"]) == 2
    assert capsys.readouterr().err.count("own.shouted_share") == 2 and not Path("handout").exists()


def test_a_second_starter_gets_its_own_directory_and_overwrites_nothing():
    names = ["first.toml", "first.toml", "second.toml", "third.txt"]
    assert [main(["assign", "--starter", name]) for name in names] == [0, 2, 0, 2]
    assert sorted(path.name for path in Path().iterdir()) == ["first.toml", "own", "own2", "second.toml"]
    assert "own2.shouted_share" in [item.id for item in load_assignment(Path("second.toml")).items]


def test_an_edited_handout_is_never_replaced(tmp_path):
    assignment = create_assignment(tmp_path, "02.priors")
    path = output.write_handout(assignment, build_handout(assignment), tmp_path)
    path.write_text(edited := path.read_text().replace("return ...", "return 1"))
    with pytest.raises(FileExistsError, match=path.name):
        output.write_handout(assignment, build_handout(assignment), tmp_path)
    assert path.read_text() == edited
