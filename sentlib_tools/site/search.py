"""The text that the site's search reads, and MiniSearch, which indexes it in the browser."""

import json
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from bs4 import BeautifulSoup

from sentlib_tools.site.notebook_page import GLOSSARY_NAME, Page
from sentlib_tools.web_packages import fetch_npm_package

MINISEARCH_PACKAGE = ("minisearch", "7.3.1", "aab09e58bcf0e4dc93f0bf7d53b2a10959be083bf8237bc094b754f8256d72c2")


def render_search_files(pages: Iterable[Page]) -> dict[str, bytes]:
    """The sections are a script rather than JSON, because a page opened from a disk cannot fetch."""
    sections = json.dumps([section for page in pages for section in extract_sections(page)], separators=(",", ":"))
    package = fetch_npm_package(*MINISEARCH_PACKAGE)
    return {
        "reading/sections.js": f"var SEARCH_SECTIONS = {sections};\n".encode(),
        "reading/minisearch.js": (package / "dist/umd/index.js").read_bytes(),
        "reading/minisearch-LICENSE.txt": (package / "LICENSE.txt").read_bytes(),
    }


def extract_sections(page: Page) -> Iterator[dict[str, str]]:
    """The prose and code under each heading, and each glossary entry. Outputs and cards' answers are left out."""
    sections: list[tuple[str, str, list[str], list[str]]] = [(page.path, page.title, [], [])]
    for cell in BeautifulSoup(page.body, "html.parser").find_all(class_=["prose", "cell"], recursive=False):
        if cell.get("data-kind") in ("other", "answer", "lab"):
            sections[-1][3].append(str(cell["data-source"]))
        elif not cell.has_attr("data-kind"):
            for element in cell.find_all(recursive=False):
                text = element.text
                if anchor := element.get("id"):
                    heading = str(element.get("data-term", text))
                    sections.append((f"{page.path}#{quote(str(anchor))}", heading, [], []))
                    text = text.removeprefix(heading).removeprefix(".")
                sections[-1][2].extend(text.split())
    for url, heading, words, sources in sections:
        if words or sources:
            kind = GLOSSARY_NAME if page.name == GLOSSARY_NAME else page.kind
            text, code = " ".join(words), " ".join(" ".join(sources).split())
            yield {"url": url, "kind": kind, "page": page.title, "heading": heading, "text": text, "code": code}
