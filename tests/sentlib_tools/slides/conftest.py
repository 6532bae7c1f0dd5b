import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from sentlib.discovery import Lesson


def create_printing_cell(source, text):
    return new_code_cell(source, outputs=[new_output("stream", text=text)])


@pytest.fixture
def create_lesson(tmp_path):
    """A function that writes a built lesson outside the checkout. A string is a Markdown cell."""

    def write_lesson(*cells, teaching=None):
        lesson = Lesson(tmp_path / "sentlib_lessons/lesson42", "42_shouting")
        path = lesson.get_notebook_path("notebooks")
        for directory in (lesson.directory, path.parent):
            directory.mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=[new_markdown_cell(c) if isinstance(c, str) else c for c in cells]), path)
        if teaching:
            (lesson.directory / "teaching.md").write_text(teaching, encoding="utf-8-sig", newline="\r\n")
        return lesson

    return write_lesson
