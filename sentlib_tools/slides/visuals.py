"""What a slide shows besides sentences: code, results, tables, formulas, quotations, lists, figures and labs."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched, pairwise, zip_longest

from bs4 import Tag
from markupsafe import Markup

from sentlib.views.html import inline_code
from sentlib_tools.site.markup import highlight_code
from sentlib_tools.slides.sentences import parse_sentences, select_opening

# Estimates in pixels, for the middle of each range of type sizes in deck.css. deck.js then fits the type exactly.
BODY_HEIGHT = 560
MONOSPACE_COLUMN_COUNT, MONOSPACE_LINE_HEIGHT = 86, 30
PROSE_COLUMN_COUNT, PROSE_LINE_HEIGHT = 76, 41
TABLE_COLUMN_COUNT, TABLE_ROW_HEIGHT = 100, 37
BLOCK_MARGIN = 30
BODY_ROWS = "tr:not(thead > tr)"
MAX_LINE_COUNT = 16  # of a result or a table on one slide
MAX_LIST_HEIGHT, MAX_ITEM_WORD_COUNT = 450, 26


@dataclass(frozen=True)
class Visual:
    kind: str  # a class in deck.css
    html: Markup
    height: int


def estimate_prose_height(text: str) -> int:
    return math.ceil(len(text) / PROSE_COLUMN_COUNT) * PROSE_LINE_HEIGHT + 14


def count_wrapped_lines(text: str) -> int:
    return math.ceil(sum(math.ceil(len(line) / MONOSPACE_COLUMN_COUNT) or 0.5 for line in text.splitlines()))


def create_quotation(paragraphs: Sequence[str]) -> Visual:
    """Each of `paragraphs` is plain text, or else Markup."""
    html = Markup("<blockquote>{}</blockquote>").format(Markup().join(map(Markup("<p>{}</p>").format, paragraphs)))
    height = sum(estimate_prose_height(Markup.escape(paragraph).striptags()) for paragraph in paragraphs)
    return Visual("quotation", html, height + BLOCK_MARGIN)


def create_captioned_code(source: str, caption: str) -> Visual:
    code = create_code(source)
    html = Markup("<p>{}</p>").format(inline_code(caption)) + code.html
    return Visual("code", html, code.height + estimate_prose_height(caption)) if caption else code


def create_code(source: str) -> Visual:
    return _create_monospace("code", source, highlight_code(source))


def create_text_results(text: str) -> list[Visual]:
    """Preformatted `text`, in parts that each fit a slide."""
    format_line = Markup('<span class="line">{}</span>').format
    parts = _split_evenly(text.strip("\n").splitlines(), MAX_LINE_COUNT)
    return [_create_monospace("result", "\n".join(lines), Markup().join(map(format_line, lines))) for lines in parts]


def create_tables(element: Tag, kind: str = "table") -> list[Visual]:
    """`element`, which is or holds a table, in parts that each fit a slide and repeat the header."""
    rows, header_row_count = element.select(BODY_ROWS), len(element.select("thead > tr"))
    line_counts = count_row_lines(rows)
    group_starts = [index for index, row in enumerate(rows) if row.select("[rowspan]")] or list(range(len(rows)))
    row_groups = [range(start, end) for start, end in pairwise(sorted({0, *group_starts, len(rows)}))]
    visuals = []
    for groups in _split_evenly(row_groups, max(1, len(row_groups) * MAX_LINE_COUNT // max(sum(line_counts), 1))):
        indices = range(groups[0].start, groups[-1].stop)
        part = copy.copy(element)
        for index, row in enumerate(part.select(BODY_ROWS)):
            if index not in indices:
                row.decompose()
        line_count = header_row_count + sum(line_counts[index] for index in indices)
        visuals.append(Visual(kind, Markup(part), line_count * TABLE_ROW_HEIGHT + BLOCK_MARGIN))
    return visuals


def count_row_lines(rows: Sequence[Tag]) -> list[int]:
    """An estimate for each row. In a table that is too wide, every row is taken to wrap."""
    lengths = [[len(cell.text) + 2 for cell in reversed(row.select("td, th"))] for row in rows]
    wrapped_line_count = math.ceil(sum(map(max, zip_longest(*lengths, fillvalue=0))) / TABLE_COLUMN_COUNT)
    return [
        2 + bool(row.select(".sl-breakable")) if row.select("td div, .sl-fraction") else max(wrapped_line_count, 1)
        for row in rows
    ]


def create_lists(list_element: Tag) -> list[Visual]:
    """The opening of each item of `list_element`, in parts that each fit a slide."""
    items = [
        select_opening(parse_sentences(item.find("p", recursive=False) or item), MAX_ITEM_WORD_COUNT)
        for item in list_element.find_all("li", recursive=False)
    ]
    heights = [estimate_prose_height(" ".join(sentence.text for sentence in item)) for item in items]
    visuals = []
    for indices in _split_evenly(range(len(items)), max(1, len(items) * MAX_LIST_HEIGHT // sum(heights))):
        contents = (Markup(" ").join(sentence.html for sentence in items[index]) for index in indices)
        html = Markup('<{0} start="{1}">{2}</{0}>').format(
            list_element.name, indices[0] + 1, Markup().join(map(Markup("<li>{}</li>").format, contents))
        )
        visuals.append(Visual("list", html, sum(heights[index] for index in indices)))
    return visuals


def group_visuals(visuals: Sequence[Visual]) -> list[list[Visual]]:
    """`visuals` in groups that each fit a slide. They are filled from the end, so code stays with its result."""
    groups: list[list[Visual]] = []
    for visual in reversed(visuals):
        is_full = not groups or sum(part.height for part in [visual, *groups[0]]) > BODY_HEIGHT
        if is_full or visual.kind == groups[0][0].kind:
            groups.insert(0, [])
        groups[0].insert(0, visual)
    return groups


def _create_monospace(kind: str, text: str, lines: Markup) -> Visual:
    height = count_wrapped_lines(text) * MONOSPACE_LINE_HEIGHT + BLOCK_MARGIN + 10
    return Visual(kind, Markup("<pre>{}</pre>").format(lines), height)


def _split_evenly[T](items: Sequence[T], max_length: int) -> list[tuple[T, ...]]:
    if not items:
        return []
    return list(batched(items, math.ceil(len(items) / math.ceil(len(items) / max_length)), strict=False))
