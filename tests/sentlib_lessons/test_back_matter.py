"""The glossary and the formula sheet agree with the lessons."""

import re
import shutil
from urllib.parse import unquote

import nbformat
import pytest
from playwright.sync_api import expect

from sentlib.discovery import find_lessons
from sentlib.paths import COURSE

LESSON_LINK = re.compile(r"\[(?:[Ll]esson )?(\d+)\]\((\w+)\.ipynb(?:#([^)]+))?\)")


def read_source(name):
    return (find_lessons()[name.partition("_")[0]].directory / "lesson.md").read_text()


def read_sections(name):
    """Each section by JupyterLab's anchor: without the emphasis and the line breaks, in lower case."""
    source = re.sub(r"```.*?```", lambda code: " ".join(code[0].split()), read_source(name), flags=re.DOTALL)
    sections = re.split(r"^#+ ", source.replace("*", ""), flags=re.MULTILINE)[1:]
    return {section.partition("\n")[0].replace(" ", "-"): " ".join(section.lower().split()) for section in sections}


def read_glossary_entries():
    """Each term, with the lesson and anchor of each of its links."""
    matches = re.findall(r"^\*\*(.+?)\.\*\* (.+?)(?=\n\n|\Z)", read_source("glossary"), re.MULTILINE | re.DOTALL)
    return [(term, [(name, anchor) for _, name, anchor in LESSON_LINK.findall(text)]) for term, text in matches]


def test_each_term_occurs_in_the_sections_that_it_links_to():
    names = {name for _, links in read_glossary_entries() for name, _ in links}
    assert names == {lesson.notebook for lesson in find_lessons("cards.toml").values()}
    sections = {name: read_sections(name) for name in names}
    for term, links in read_glossary_entries():
        stem = re.escape(term.lower().removesuffix("y")).replace(r"\ ", "[ -]")  # "entries" counts for "entry"
        assert links, term
        for name, anchor in links:
            assert not re.search("%(?!25)", anchor), term  # JupyterLab would not follow the link
            assert re.search(rf"\b{stem}", sections[name][unquote(anchor)]), (term, anchor)


@pytest.mark.slow
def test_a_glossary_link_lands_on_its_section_in_jupyterlab(jupyter):
    """JupyterLab does not decode an anchor, so this one ends in a literal question mark."""
    name, anchor = dict(read_glossary_entries())["Bing Liu's lexicon"][0]
    shutil.copy(COURSE / "notebooks" / f"{name}.ipynb", jupyter.root_directory)
    notebook = nbformat.read(jupyter.root_directory / (path := jupyter.write_notebook()), as_version=4)
    notebook.cells = [nbformat.v4.new_markdown_cell(f"[The section]({name}.ipynb#{anchor})")]
    nbformat.write(notebook, jupyter.root_directory / path)
    with jupyter.open_notebook(path, run=False) as page:
        page.click("a:text('The section')")
        expect(page.locator(f"h2[data-jupyter-id='{anchor}']")).to_be_in_viewport(timeout=120_000)


def test_terms_are_in_alphabetical_order_and_listed_once():
    keys = [re.sub(r"^95%|[\W_]", "", term.lower()) for term, _ in read_glossary_entries()]
    assert keys == sorted(set(keys))


def test_a_link_leads_to_the_lesson_that_it_names():
    for page in ("glossary", "formulas"):
        links = LESSON_LINK.findall(read_source(page))
        assert links and all(int(number) == int(name[:2]) and read_source(name) for number, name, _ in links)
