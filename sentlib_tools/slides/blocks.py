"""Read a built notebook as a flat list of blocks: headings, paragraphs, prompts, visuals, code and recall cards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup, Comment, Tag
from markupsafe import Markup
from nbformat import NotebookNode

from sentlib.practice.questions import Question
from sentlib_tools.site.cells import classify_cell, read_cells
from sentlib_tools.site.images import embed_images
from sentlib_tools.site.markup import render_markdown
from sentlib_tools.slides.outputs import convert_outputs, create_lab_picture
from sentlib_tools.slides.sentences import Sentence, parse_sentences
from sentlib_tools.slides.visuals import (
    BODY_HEIGHT,
    Visual,
    create_lists,
    create_quotation,
    create_tables,
    create_text_results,
)

SKIP_COMMENT = "no slide"
FORMULA_HEIGHT = 130


@dataclass(kw_only=True)
class Block:
    """A block of no subclass has only `notes`, and gets no slide."""

    notes: Markup


@dataclass
class Heading(Block):
    html: Markup
    level: int


@dataclass
class Paragraph(Block):
    sentences: list[Sentence]


@dataclass
class Prediction(Block):
    sentences: list[Sentence]


@dataclass
class Display(Block):
    """A formula, table, list, quotation or image of the prose; or a lab's picture, with the slug `lab`."""

    visuals: list[Visual]
    lab: str = ""


@dataclass
class Code(Block):
    source: str
    results: list[Visual] = field(default_factory=list)


@dataclass
class Recall(Block):
    questions: list[Question]


def read_blocks(notebook_path: Path, image_directory: Path) -> list[Block]:
    """The blocks of a notebook. `<!-- no slide -->` reduces the next block, or the next heading's section, to notes."""
    blocks: list[Block] = []
    is_next_skipped, skipped_level = False, 0
    for block in _read_cells(notebook_path, image_directory):
        if block is None:
            is_next_skipped = True
            continue
        if isinstance(block, Heading) and (not skipped_level or block.level <= skipped_level):
            skipped_level = block.level if is_next_skipped else 0
        blocks.append(Block(notes=block.notes) if is_next_skipped or skipped_level else block)
        is_next_skipped = False
    return blocks


def _read_cells(notebook_path: Path, image_directory: Path) -> Iterator[Block | None]:
    """Yield each block, and None for each SKIP_COMMENT."""
    for cell in read_cells(notebook_path):
        if cell.cell_type == "markdown":
            soup = BeautifulSoup(render_markdown(cell.source), "html.parser")
            _remove_external_references(soup, image_directory)
            for node in list(soup.children):
                if isinstance(node, Tag):
                    yield from _convert_element(node)
                elif isinstance(node, Comment) and node.strip().lower() == SKIP_COMMENT:
                    yield None
        elif cell.cell_type == "code":
            yield _convert_code_cell(cell)


def _convert_code_cell(cell: NotebookNode) -> Block:
    role, notes = classify_cell(cell, None), Markup("<pre>{}</pre>").format(cell.source)
    if role.kind == "recall":
        return Recall(role.create_questions(), notes=Markup())
    if role.kind == "lab":
        return Display([create_lab_picture(cell.outputs)], role.lab or "", notes=Markup())
    if role.kind == "other":
        return Code(cell.source, convert_outputs(cell.outputs), notes=notes)
    return Block(notes=notes)  # the map and the review show one learner's progress


def _convert_element(element: Tag) -> Iterator[Block]:
    html, text = Markup(element), " ".join(element.text.split())
    label = element.select_one(":scope > strong:first-child, :scope > p:first-child > strong:first-child")
    label_text = label.text if label and text.startswith(label.text) else ""
    if re.fullmatch("h[1-6]", element.name):
        yield Heading(Markup(element.decode_contents()), int(element.name[1]), notes=Markup())
    elif label and element.name == "blockquote" and label_text.rstrip(".:") == "Predict":
        label.decompose()
        yield Prediction(
            [sentence for part in element.select("p, li") for sentence in parse_sentences(part)], notes=html
        )
    elif label and element.name == "p" and label_text.endswith(":"):  # such as "**Next:**", which ends its section
        yield Heading(Markup(), 2, notes=Markup())
        yield Paragraph(parse_sentences(element), notes=html)
    elif element.select("img"):
        yield Display(
            [Visual("figure", Markup(image), BODY_HEIGHT - 100) for image in element.select("img")], notes=html
        )
    elif not text or (element.name == "p" and element.em and element.em.text.split() == text.split()):
        yield Block(notes=html)  # a paragraph in italics is an aside, such as the time that the lesson takes
    elif element.name == "p":
        yield Paragraph([part for part in parse_sentences(element) if not part.text.startswith("(")], notes=html)
    elif element.name == "table":
        yield Display(create_tables(element), notes=Markup())
    elif element.name in ("ul", "ol"):
        yield Display(create_lists(element), notes=html)
    elif element.name == "pre":
        yield Display(create_text_results(element.text), notes=Markup())
    elif "math" in element.get_attribute_list("class"):
        yield Display([Visual("formula", html, FORMULA_HEIGHT)], notes=html)
    else:
        paragraphs = [Markup(part.decode_contents()) for part in element.select("p, li:not(:has(p))") or [element]]
        yield Display([create_quotation(paragraphs)], notes=html)


def _remove_external_references(soup: BeautifulSoup, directory: Path) -> None:
    """Embed the images that are files relative to `directory`. Any other image, and every link, becomes its text."""
    for element in soup.select("script, iframe"):
        element.decompose()
    embed_images(soup, directory)
    for link in soup.select("a"):
        link.unwrap()
