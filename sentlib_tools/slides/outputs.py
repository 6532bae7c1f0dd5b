"""Convert a code cell's stored outputs to visuals."""

import base64
import re
from collections.abc import Sequence
from dataclasses import replace

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup
from nbformat import NotebookNode

from sentlib.views.html import wrap_html
from sentlib_tools.slides.visuals import (
    BODY_HEIGHT,
    MAX_LINE_COUNT,
    TABLE_ROW_HEIGHT,
    Visual,
    count_row_lines,
    create_tables,
    create_text_results,
)

MAX_NOTE_WORD_COUNT = 22
IMAGE_TYPES = ("image/svg+xml", "image/png", "image/jpeg")
NUMBER_PATTERN = re.compile(r"[-−+]?\d|NaN|$")
# Terminal colours, and the line that pandas prints under a Series.
NOISE_PATTERN = re.compile(r"\x1b\[[\d;]*m|\n(Name: .*, )?dtype: \w+$")


def convert_outputs(outputs: Sequence[NotebookNode]) -> list[Visual]:
    visuals: list[Visual] = []
    for output in outputs:
        data = output.get("data", {"text/plain": output.get("text", "")})
        if media_type := next((name for name in IMAGE_TYPES if name in data), None):
            visuals.append(_create_figure(output, media_type))
        elif "text/html" not in data:
            visuals += create_text_results(NOISE_PATTERN.sub("", data.get("text/plain", "")))
        elif (soup := _parse_html(data["text/html"])).select(".sl > .sl-note:only-child") and visuals:
            caption = Markup("<p>{}</p>").format(soup.text)  # `figures.show` puts it after the image
            visuals[-1] = replace(visuals[-1], html=visuals[-1].html + caption)
        elif table := soup.select_one("table.dataframe"):
            visuals += create_tables(_format_data_frame(table))
        else:
            visuals += _create_cards(soup)
    return visuals


def create_lab_picture(outputs: Sequence[NotebookNode]) -> Visual:
    """A lab's snapshot, without the challenges and the advice to run its cell."""
    soup = _parse_html("".join(output.get("data", {}).get("text/html", "") for output in outputs))
    for element in soup.select(".sl-heading:has(+ .sl-challenges), .sl-challenges,  .sl-controls > .sl-note"):
        element.decompose()
    return Visual("lab", Markup(soup), BODY_HEIGHT)


def _create_cards(soup: BeautifulSoup) -> list[Visual]:
    """One of the course's displays. If it is too tall, it is cut at a heading or a row."""
    line_count = sum(count_row_lines(soup.select("tr")))
    line_count += len(soup.select(".sl-card, .sl-heading, .sl-track, .sl-chips, .sl-note, .sl-shares, p"))
    if line_count > MAX_LINE_COUNT and (heading := soup.select(".sl > .sl-heading:not(:first-child)")[-1:]):
        remainder = "".join(str(element.extract()) for element in [heading[0], *heading[0].next_siblings])
        return _create_cards(soup) + _create_cards(_parse_html(wrap_html(remainder)))
    if line_count > MAX_LINE_COUNT and soup.table:
        return create_tables(soup, "card")
    return [Visual("card", Markup(soup), min(BODY_HEIGHT, (line_count + 1) * TABLE_ROW_HEIGHT))]


def _create_figure(output: NotebookNode, media_type: str) -> Visual:
    content = output.data[media_type]
    encoded = base64.b64encode(content.encode()).decode() if media_type == "image/svg+xml" else "".join(content.split())
    description = output.metadata.get(media_type, {}).get("alt", "A figure")
    image = Markup('<img src="data:{};base64,{}" alt="{}">').format(media_type, encoded, description)
    return Visual("figure", image, BODY_HEIGHT)


def _format_data_frame(table: Tag) -> Tag:
    """`table` without its border, and with its columns of words aligned to the left."""
    del table["border"]
    rows = [row.select("td, th") for row in table.select("tr")]
    for column in zip(*map(reversed, rows), strict=False):  # from the right, because an index may span rows
        texts = [cell.text for cell in column if cell.parent and cell.parent.parent is table.tbody]
        if not all(NUMBER_PATTERN.match(text) for text in texts):
            for cell in column:
                cell["class"] = "words"
    return table


def _parse_html(html: str) -> BeautifulSoup:
    """`html` without long small print, scripts and styles. The deck has the course's whole style sheet."""
    soup = BeautifulSoup(html, "html.parser")
    for element in soup.select("script, style, iframe"):
        element.decompose()
    for note in soup.select(".sl-note:not(:only-child, td, span)"):
        if len(note.text.split()) > MAX_NOTE_WORD_COUNT:
            note.extract()
    return soup
