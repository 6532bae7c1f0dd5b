"""A page for each stored notebook, and a home page. The site mirrors the course's directories, so links stay valid."""

from pathlib import Path

from bs4 import BeautifulSoup
from markupsafe import Markup

import sentlib
from sentlib.discovery import NOTEBOOK_KINDS, find_labs, find_notebooks
from sentlib.views.figures import DARK_FILTER
from sentlib.views.html import embed_styles, render
from sentlib_tools.site.markup import get_code_styles
from sentlib_tools.site.notebook_page import Page, read_page, render_template
from sentlib_tools.site.practice.assets import render_practice_files
from sentlib_tools.site.search import render_search_files
from sentlib_tools.site.source_files import read_directory

SITE_DIRECTORY = Path(__file__).parent
FEATURED_LAB = "naive-bayes"
FEATURED_TEXT = "predictable with no fun"


def render_site(solutions: bool = True) -> dict[str, bytes]:
    """The content of each file of the site but the Python runtime, by its relative path."""
    return render_pages(solutions) | render_practice_files()


def render_pages(solutions: bool = True) -> dict[str, bytes]:
    """The files for reading and searching, by relative path."""
    kinds = [kind for kind in NOTEBOOK_KINDS if solutions or kind != "solutions"]
    pages = {kind: {path.stem: read_page(path) for path in find_notebooks(kind)} for kind in kinds}
    first_pages = dict(sorted((pages["exercises"] | pages["notebooks"]).items()))  # a project has only exercises
    lessons = [page for name, page in first_pages.items() if name[0].isdigit()]
    others = [page for page in first_pages.values() if page not in lessons]
    context = {"pages": pages, "lessons": lessons, "others": others}
    files = {
        "index.html": render_template(
            "home.html",
            root="",
            page=None,
            questions=_extract_lesson_questions(lessons[0]),
            lab_url=f"notebooks/{find_labs()[FEATURED_LAB].lesson.notebook}.html#lab-{FEATURED_LAB}",
            featured_text=FEATURED_TEXT,
            verdict=_render_featured_verdict(),
            **context,
        ),
        "site.css": (SITE_DIRECTORY / "site.css").read_text()
        + get_code_styles()
        + f":root {{ --dark-filter: {DARK_FILTER}; }}",
    }
    for pages_by_name in pages.values():
        sorted_pages = sorted(pages_by_name.values(), key=lambda page: page.name)
        for previous_page, page, next_page in zip(
            [None, *sorted_pages[:-1]], sorted_pages, [*sorted_pages[1:], None], strict=True
        ):
            files[page.path] = render_template(
                "page.html", root="../", page=page, previous_page=previous_page, next_page=next_page, **context
            )
    return (
        {path: text.encode() for path, text in files.items()}
        | read_directory(SITE_DIRECTORY / "static", "reading/")
        | render_search_files([*pages["notebooks"].values(), *pages["exercises"].values()])
    )


def _render_featured_verdict() -> Markup:
    """The verdict on FEATURED_TEXT of the model that the featured lab starts with."""
    toy = sentlib.load_corpus("toy")
    explanation = sentlib.NaiveBayes().fit(toy.text, toy.label).explain(FEATURED_TEXT)
    return Markup(embed_styles(render("explanation_summary.html", why=explanation)))


def _extract_lesson_questions(first_lesson: Page) -> dict[str, str]:
    """The question that each lesson answers, from the table in `first_lesson`."""
    rows = [row.select("td") for row in BeautifulSoup(first_lesson.body, "html.parser").select(".prose tbody tr")]
    return {Path(str(row[0].a["href"])).stem: row[1].text for row in rows if row[0].a and len(row) > 1}
