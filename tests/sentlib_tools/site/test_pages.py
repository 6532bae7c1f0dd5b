"""The site has the whole course, with no broken link and no dead end."""

import base64
import json
import posixpath
import re
import shutil
import subprocess
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from sentlib import discovery
from sentlib.paths import COURSE
from sentlib.practice import cards, syllabus
from sentlib_tools.site.markup import InvalidFormulaError, highlight_code, render_markdown
from sentlib_tools.site.pages import render_pages
from tests.conftest import require_dependency

NOTEBOOK_PATHS = [path for kind in discovery.NOTEBOOK_KINDS for path in (COURSE / kind).glob("*.ipynb")]


def parse_sections(files):
    return json.loads(files["reading/sections.js"].partition(b"=")[2].strip().removesuffix(b";"))


@pytest.fixture(scope="module")
def pages(site_files):
    return {
        name: BeautifulSoup(html.decode(), "html.parser") for name, html in site_files.items() if name.endswith(".html")
    }


def test_every_link_and_search_result_resolves_and_every_page_can_be_reached(site_files, pages):
    anchors = {name: {tag["id"] for tag in page.find_all(id=True)} for name, page in pages.items()}
    links = [
        (name, tag.get("href") or tag["src"]) for name, page in pages.items() for tag in page.select("[href], [src]")
    ]
    linked_files = set()
    for name, url in [*links, *(("", section["url"]) for section in parse_sections(site_files))]:
        if not (link := urlsplit(url)).scheme:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link.path)) if link.path else name
            assert target in site_files, (name, url)
            assert not link.fragment or unquote(link.fragment) in anchors[target], (name, url)
            linked_files |= {target} - {name} if name else set()
    assert linked_files >= set(pages) and len(pages) == len(NOTEBOOK_PATHS) + 1


def test_maths_is_mathml_and_no_tex_is_left(pages):
    for name, page in pages.items():
        words = [text for block in page.select(".prose") for text in block.strings if text.parent.name != "code"]
        assert not re.findall(r"\$(?!\d)|\\[a-zA-Z]+", " ".join(words)), name
    assert pages["notebooks/02_naive_bayes.html"].select("math[display=block] mfrac")


def test_every_figure_lab_and_card_is_there(pages):
    for path in NOTEBOOK_PATHS:
        page, cells = pages[f"{path.parent.name}/{path.stem}.html"], json.loads(path.read_bytes())["cells"]
        texts = [
            "".join(output["data"]["text/plain"])
            for cell in cells
            for output in cell.get("outputs", [])
            if "data" in output
        ]
        assert len(page.select(".figure img:not([alt='A figure'])")) == texts.count("<Figure>")
        assert len(page.select(".recall details")) == sum(t.count(",") + 1 for t in texts if t.startswith("<recall"))
        assert len(page.select("[data-lab] .sl-lab .still-note")) == sum(text.endswith(" lab>") for text in texts)
    answers = [answer.text for answer in pages["notebooks/02_naive_bayes.html"].select(".recall details b")]
    assert cards.find_card("02.naive").create_example().answer in answers


def test_each_answer_is_followed_by_its_check(pages):
    cells = pages["exercises/02_naive_bayes.html"].select("[data-exercise]")
    assert [(cell["data-exercise"], cell["data-kind"]) for cell in cells] == [
        (exercise_id, kind) for exercise_id in syllabus.load_exercises("02") for kind in ("answer", "check")
    ]


def test_no_lesson_tells_the_reader_to_use_jupyterlab_controls(pages):
    for name, page in pages.items():
        if name.startswith("notebooks/"):
            assert not re.findall(r"Run (?:the|this) cell|Shift\+Enter|Run ▸", page.text), name


@pytest.fixture
def write_lesson(tmp_path, monkeypatch):
    """Write the cells of a course's only lesson. Its solutions hold one secret word."""
    monkeypatch.setattr(discovery, "COURSE", tmp_path)

    def write_cells(*cells):
        for kind in discovery.NOTEBOOK_KINDS:
            (tmp_path / kind).mkdir()
            secret_cells = [new_markdown_cell("xyzzy"), new_code_cell("xyzzy")] * (kind == "solutions")
            nbformat.write(nbformat.v4.new_notebook(cells=[*cells, *secret_cells]), tmp_path / kind / "01_a.ipynb")

    return write_cells


def test_code_and_printed_text_stay_text_and_solutions_can_be_left_out(write_lesson):
    source = "if a:\n    print(\"<s>\", '&amp;')"
    prose = new_markdown_cell("# A\n\n[here](01_a.ipynb#A) [there](https://example.org/b.ipynb)")
    write_lesson(prose, new_code_cell(source, outputs=[new_output("stream", text="<s>$x$</s>")]))
    files = render_pages(solutions=False)
    page = BeautifulSoup(files["notebooks/01_a.html"], "html.parser")
    assert [pre.text.strip() for pre in page.select("pre")] == [source, "<s>$x$</s>"]
    assert page.select_one(".cell")["data-source"] == source
    assert [link["href"] for link in page.select(".prose a")] == ["01_a.html#A", "https://example.org/b.ipynb"]
    assert not re.search(b"solutions/|xyzzy", " ".join(files).encode() + b"".join(files.values()))


def test_a_local_image_is_embedded_and_a_remote_one_becomes_a_link(write_lesson, tmp_path, monkeypatch):
    lesson = discovery.Lesson(tmp_path, "01_a")
    monkeypatch.setattr("sentlib_tools.site.notebook_page.find_lessons", lambda: {"01": lesson})
    write_lesson(new_markdown_cell("![Ours](my%20chart.png) ![Theirs](https://example.invalid/b.png)"))
    with pytest.raises(FileNotFoundError, match=r"my chart\.png"):
        render_pages()
    (tmp_path / "my chart.png").write_bytes(b"picture")
    page = BeautifulSoup(render_pages()["notebooks/01_a.html"], "html.parser")
    assert [image["src"] for image in page.select("img")] == ["data:image/png;base64,cGljdHVyZQ=="]
    assert [(link.text, link["href"]) for link in page.select(".prose a")] == [
        ("Theirs", "https://example.invalid/b.png")
    ]


def test_svg_and_jpeg_outputs_are_shown(write_lesson):
    contents = {"image/svg+xml": '<svg><g fill="#fff"/></svg>', "image/jpeg": base64.b64encode(b"photo").decode()}
    write_lesson(new_code_cell(outputs=[new_output("display_data", {key: contents[key]}) for key in contents]))
    page = BeautifulSoup(render_pages()["notebooks/01_a.html"], "html.parser")
    for image, expected in zip(page.select("img"), [contents["image/svg+xml"].encode(), b"photo"], strict=True):
        with urlopen(image["src"]) as response:
            assert response.read() == expected


def test_search_has_each_section_and_no_solution(write_lesson):
    write_lesson(
        new_markdown_cell("# A\n\nOne.\n\n## Why 9%?\n\nTwo"), new_code_cell("f(x)"), new_markdown_cell("*three*")
    )
    files = render_pages()
    assert [(s["url"], s["heading"], s["text"], s["code"]) for s in parse_sections(files)] == [
        section
        for kind in ("notebooks", "exercises")
        for section in [
            (f"{kind}/01_a.html#A", "A", "One.", ""),
            (f"{kind}/01_a.html#Why-9%25%3F", "Why 9%?", "Two three", "f(x)"),
        ]
    ]
    assert [name for name, content in files.items() if b"xyzzy" in content] == ["solutions/01_a.html"]


def test_notebook_only_text_is_left_out_within_and_across_cells(write_lesson):
    start, end = "<!-- notebook only -->", "<!-- end notebook only -->"
    write_lesson(
        new_markdown_cell(f"one{start} a{end} two\n\n{start}\n\nb"),
        new_code_cell("c"),
        new_markdown_cell(f"d\n\n{end}\n\nthree"),
        new_code_cell("four"),
    )
    page = BeautifulSoup(render_pages()["notebooks/01_a.html"], "html.parser")
    assert [word for cell in page.select(".prose, .cell") for word in cell.text.split()] == [
        "one",
        "two",
        "three",
        "four",
    ]


@pytest.mark.parametrize(
    ("source", "error_type"), [(r"$\frakture{1}$", InvalidFormulaError), ("a <!-- notebook only -->", ValueError)]
)
def test_bad_prose_stops_the_build_and_its_notebook_is_named(source, error_type, write_lesson):
    write_lesson(new_markdown_cell(source))
    with pytest.raises(error_type, match=r"01_a\.ipynb"):
        render_pages()


def test_a_formula_can_wrap_only_between_equations_and_their_sides():
    tex = r"$$P(c = 1) = \sum_{i=1} x \qquad\qquad \left. a = b \right\} = \begin{cases} 1 & y = 0 \end{cases}$$"
    whole, wrapped = (BeautifulSoup(render_markdown(tex, wrap), "html.parser") for wrap in (False, True))
    assert [len(span.select("math")) for span in wrapped.select("span")] == [2, 2]
    assert wrapped.text == whole.text


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("ab '\"\n#<&\\(", min_size=1))
def test_highlighting_keeps_each_line_and_its_indentation(source):
    spans = BeautifulSoup(f"<pre>{highlight_code(source)}</pre>", "html.parser").select(".line")
    lines = source.removesuffix("\n").split("\n")
    assert [span.text for span in spans] == [f"{line}\n" for line in lines]
    assert [span["style"] for span in spans] == [f"--indent:{re.match(' *', line).end()}" for line in lines]


def test_the_pages_workflow_passes_actionlint():
    require_dependency(shutil.which("actionlint"), "actionlint on PATH")
    process = subprocess.run(["actionlint", ".github/workflows/pages.yml"], cwd=COURSE, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
