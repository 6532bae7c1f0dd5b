"""One stored notebook as the body of a page."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import jinja2
from bs4 import BeautifulSoup
from markupsafe import Markup

from sentlib.discovery import find_lessons
from sentlib.views.html import create_environment, inline_code
from sentlib_tools.site.cells import classify_cell, convert_html_output, is_aligned, read_cells
from sentlib_tools.site.images import embed_images
from sentlib_tools.site.markup import InvalidFormulaError, format_anchor, highlight_code, render_markdown

GLOSSARY_NAME = "glossary"


@dataclass(frozen=True)
class Page:
    kind: str  # the directory: notebooks, exercises or solutions
    name: str
    title: str
    sections: dict[str, str]  # each heading, by its anchor
    body: Markup

    @property
    def path(self) -> str:
        return f"{self.kind}/{self.name}.html"


def read_page(path: Path) -> Page:
    cells = read_cells(path)
    image_directory = {lesson.notebook: lesson.directory for lesson in find_lessons().values()}.get(
        path.stem, path.parent
    )
    try:
        html = render_template("cells.html", cells=cells)
    except InvalidFormulaError as error:
        raise InvalidFormulaError(f"{path}: {error}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    # Only prose is parsed and changed. Outputs hold SVG, whose names an HTML parser would put in lower case.
    fragments, titles, anchor_counts = html.split("<!-- prose -->"), {}, Counter[str]()
    for index in range(1, len(fragments), 2):
        soup = BeautifulSoup(fragments[index], "html.parser")
        embed_images(soup, image_directory)
        for heading in soup.select("h1, h2, h3, h4"):
            anchor = format_anchor(heading.text)
            anchor_counts[anchor] += 1
            heading["id"] = anchor if anchor_counts[anchor] == 1 else f"{anchor}-{anchor_counts[anchor]}"
            if heading.name in ("h1", "h2"):
                titles[str(heading["id"])] = heading.text
        if path.stem == GLOSSARY_NAME:
            _mark_terms(soup)
        for link in soup.select("a[href]"):
            url = urlsplit(str(link["href"]))
            if not url.netloc and url.path.endswith(".ipynb"):
                link["href"] = url._replace(path=url.path.removesuffix(".ipynb") + ".html").geturl()
        for table in soup.select("table"):
            table.wrap(soup.new_tag("div", attrs={"class": "wide"}))
        fragments[index] = str(soup)
    title = titles.pop(next(iter(titles))) if titles else path.stem
    return Page(path.parent.name, path.stem, title, titles, Markup("".join(fragments)))


def render_template(template: str, **values: Any) -> str:
    return _get_environment().get_template(template).render(values)


def _mark_terms(soup: BeautifulSoup) -> None:
    """Give an anchor to each paragraph that starts with a bold term."""
    for paragraph in soup.select("p"):
        if paragraph.strong and paragraph.contents[0] is paragraph.strong:
            term = paragraph.strong.text.removesuffix(".")
            paragraph.attrs |= {"id": f"term-{format_anchor(term)}", "data-term": term}


@cache
def _get_environment() -> jinja2.Environment:
    environment = create_environment(Path(__file__).parent / "templates")
    environment.filters.update(prose=render_markdown, code=highlight_code, inline_code=inline_code)
    environment.globals.update(classify_cell=classify_cell, convert_html_output=convert_html_output)
    environment.tests["aligned"] = is_aligned
    return environment
