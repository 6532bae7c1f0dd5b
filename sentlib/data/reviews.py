"""Read the learner's own reviews in the shape that `load_corpus` returns, and report every skipped row."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import compress, count, repeat
from os import PathLike
from pathlib import Path
from typing import Literal

lazy import pandas as pd

from sentlib.data import cell_types, columns, headers, labels, tables
from sentlib.data.ambiguity import AmbiguousInputError, ColumnChoice
from sentlib.data.cell_types import CellType
from sentlib.data.columns import Column, Layout
from sentlib.data.source_table import Row, Table, count_filled_cells, get_column, is_blank
from sentlib.paths import DATA

SAMPLE = DATA / "cafe_reviews.csv"
MAX_LISTED_COUNT = 10  # row numbers in a message; `skipped` has them all
AVERAGE_CAPTION = re.compile(r"(?:average|mean)(?: rating| score)?:?", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class ReviewFile:
    """A file as it was interpreted. `table` is the whole source, for an export."""

    name: str
    table: Table
    layout: Layout
    text_index: int
    label_index: int | None
    row_indices: Sequence[int]  # the table's data rows: not blank, and not a title, header or total
    texts: list[str]  # one for each data row; "" if the row has none
    labels: list[str] | None  # likewise, or None if the file has no labels
    skipped: dict[str, list[int | str]]  # row numbers as a spreadsheet shows them, or file names, by reason
    notes: list[str]  # how the file was interpreted
    guesses: list[str]  # the notes that the learner should check
    sheet: str | None
    sheet_names: list[str]

    @property
    def header(self) -> list[str]:
        return self.layout.names

    @property
    def reviews(self) -> pd.DataFrame:
        """The usable rows: `text` and `label`, or for an unlabelled file `text` and its other columns."""
        texts = list(compress(self.texts, self.labels or self.texts))  # a row with no text has no label either
        if self.labels is not None:
            return pd.DataFrame({"text": texts, "label": list(filter(None, self.labels))})
        frame: dict[str, Sequence[object]] = {"text": texts}
        row_indices = list(compress(self.row_indices, self.texts))
        for column in self.layout.columns:
            if column.sample and column.index not in (self.text_index, self.label_index):
                cells = get_column(self.table.values or self.table.rows, column.index)
                cells = self.table.fill_merged_cells(cells, column.index)
                name = next(name for name in generate_names(column.name) if name not in (*frame, "label"))
                frame[name] = [_to_frame_value(cells[index]) for index in row_indices]
        return pd.DataFrame(frame)

    @property
    def skips(self) -> list[str]:
        """A sentence for each reason to skip a row."""
        return _describe_skipped(self.skipped)

    def __repr__(self) -> str:
        return "\n".join([f"{self.name}: {len(self.reviews):,} reviews.", *self.notes, *self.guesses, *self.skips])


def read_reviews(
    path: str | PathLike[str],
    text: ColumnChoice | None = None,
    label: ColumnChoice | Literal[False] | None = None,
    *,
    stars: labels.StarsOption = None,
    sheet: str | None = None,
    header: int | Literal[False] | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, JSON, Parquet or text file, or a directory. docs/own-data.md has the rules.

    text, label: a column's heading, or its number from 1. label=False reads no labels.
    stars: the top of the rating scale, a pair (bottom, top), or False to keep each number as a class.
    sheet: the name of a workbook's sheet, or the key of a JSON array.
    header: the header's row number from 1, or False if there is no header.
    encoding: a codec name, such as "cp1251".

    An ambiguous file raises AmbiguousInputError, which names the argument to pass. Skipped rows raise a warning, and
    the result's `attrs["skipped"]` lists them all.
    """
    file = open_reviews(path, text, label, stars=stars, sheet=sheet, header=header, encoding=encoding)
    if messages := file.guesses + file.skips:
        warnings.warn("\n".join([f"In {file.name}:", *messages]), stacklevel=2)
    reviews = file.reviews
    reviews.attrs["skipped"] = file.skipped
    return reviews


def open_reviews(
    path: str | PathLike[str],
    text: ColumnChoice | None = None,
    label: ColumnChoice | Literal[False] | None = None,
    *,
    stars: labels.StarsOption = None,
    sheet: str | None = None,
    header: int | Literal[False] | None = None,
    encoding: str | None = None,
    content: bytes | None = None,
) -> ReviewFile:
    """Like `read_reviews`, but keeps the whole file. With `content`, as from an upload, `path` is only a name."""
    labels.check_stars(stars)
    path = Path(path).expanduser()
    if content is None:
        source = tables.load_path(path, sheet, encoding)
    else:
        source = tables.load_bytes(content, path.name, sheet, encoding)
    sheet, table, layout = columns.select_table(path.name, source.tables, sheet, text, label, header)

    label_column = None if label is None or label is False else columns.get_chosen_column(layout, label, "label")
    text_column = columns.find_text_column(layout, text, label_column)
    if label is None:
        label_column = columns.find_label_column(layout, text_column, has_scale=stars is not None)
    if text_column is label_column:
        raise ValueError(f"The column {text_column.name!r} cannot be both the text and the label.")

    notes = [f"The sheet is {sheet!r}."] if len(source.sheet_names) > 1 else []
    notes.append(f"The text is {text_column.name!r}.")
    guesses = []
    if layout.is_header_guessed:
        guesses.append(f"Row {layout.header_indices[0] + 1} is the header. If it is a review, pass header=False.")
    row_indices, texts = _extract_texts(table, layout, text_column)
    classes = None
    if label_column is None:
        notes.append("There are no labels.")
    else:
        classes, mapping = _extract_labels(table, label_column, row_indices, texts, stars)
        subject = "There are no labels." if classes is None else f"The label is {label_column.name!r}."
        (guesses if mapping.is_guess else notes).append(f"{subject} {mapping.description}".strip())

    skipped = {reason: locations for reason, locations in table.skipped.items() if locations}
    if not any(texts if classes is None else classes):
        raise ValueError(" ".join([f"{path.name} holds no usable reviews.", *_describe_skipped(skipped)]))
    return ReviewFile(
        name=path.name,
        table=table,
        layout=layout,
        text_index=text_column.index,
        label_index=None if label_column is None else label_column.index,
        row_indices=row_indices,
        texts=texts,
        labels=classes,
        skipped=skipped,
        notes=notes,
        guesses=guesses,
        sheet=sheet if source.sheet_names else None,
        sheet_names=source.sheet_names,
    )


def generate_names(name: str) -> Iterator[str]:
    """Yield `name`, `name-2`, `name-3` and so on."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def _extract_texts(table: Table, layout: Layout, text_column: Column) -> tuple[Sequence[int], list[str]]:
    """Return the indices of the data rows, and each one's text: "" if the row is skipped."""
    rows, start, width = table.rows, layout.body_start, len(layout.columns)
    texts = list(map(str.strip, get_column(rows, text_column.index)))
    title_indices = range(layout.header_indices[0] if layout.header_indices else 0)
    _record_skipped(table, "above the header", [index for index in title_indices if not is_blank(rows[index])])

    if not any(headers.has_survey_subheading(rows[index]) for index in layout.header_indices):
        _record_skipped(table, "a second header row", layout.header_indices[1:])
    repeated_headers = sorted(
        index
        for header_index in layout.header_indices
        for index in _find_all(texts, texts[header_index], start)
        if _repeats_header(rows[index], rows[header_index])
    )
    _record_skipped(table, "the header again", repeated_headers)  # as when two files are concatenated
    excluded = {index for index in _find_all(texts, "", start) if is_blank(rows[index])}.union(repeated_headers)
    last_index = next(index for index in reversed(range(len(rows))) if not is_blank(rows[index]))
    if width > 1 and last_index > start and _is_summary_row(rows[last_index]):
        _record_skipped(table, "a total", [last_index])
        excluded.add(last_index)

    # An unquoted delimiter inside a review shifts the other cells of its row, so none of them can be trusted.
    overlong = set()
    if table.is_delimited and max(map(len, rows)) > width:
        overlong = {index for index in range(start, len(rows)) if not is_blank(rows[index][width:])} - excluded
    _record_skipped(table, "too many cells; put quotation marks round the text", sorted(overlong))
    _record_skipped(table, "no text", sorted(set(_find_all(texts, "", start)) - excluded - overlong))
    for index in overlong:
        texts[index] = ""
    if not excluded:
        return range(start, len(rows)), texts[start:]
    row_indices = [index for index in range(start, len(rows)) if index not in excluded]
    return row_indices, [texts[index] for index in row_indices]


def _extract_labels(
    table: Table, column: Column, row_indices: Sequence[int], texts: list[str], stars: labels.StarsOption
) -> tuple[list[str] | None, labels.LabelMapping]:
    """Return each data row's class ("" if it has none), or None if the column holds only placeholders."""
    all_cells = table.fill_merged_cells(get_column(table.rows, column.index), column.index)
    cells = [all_cells[index] if text else "" for index, text in zip(row_indices, texts, strict=True)]
    rating_noun = column.noun if column.noun in cell_types.RATING_NOUNS else ""
    if stars is None:
        heading = " ".join(column.headings)
        if cell_types.REVERSED_SCALE.search(heading):
            problem = f"In {heading!r}, 1 is the best rating, which is not supported. To keep the numbers, use"
            raise AmbiguousInputError(problem, "stars", [False])
        stars = cell_types.get_heading_scale(heading)
    mapping = labels.map_labels(cells, column.name, rating_noun, stars)
    if stars is not False and not mapping.description and column.cell_type in (CellType.NUMBER, CellType.DATE):
        description = f"Values such as {column.sample[0]!r} are not ratings, so each is a class."
        mapping = mapping._replace(description=description, is_guess=True)
    if mapping is labels.UNLABELLED:
        return None, mapping
    classes = list(map(mapping.class_by_cell.get, cells, repeat("")))
    for index in _find_all(classes, ""):
        if texts[index]:
            reason = "a label that is not on the scale" if labels.normalize_label(cells[index]) else "no label"
            _record_skipped(table, reason, [row_indices[index]])
    return classes, mapping


def _is_summary_row(row: Row) -> bool:
    """Return True for a total or an average. "Average" beside a whole or half rating is a review."""
    caption, *cells = filter(None, map(str.strip, row))
    has_fraction = any((labels.parse_number(cell) or 0) % 0.5 for cell in cells)
    return bool(cell_types.TOTAL_CAPTION.fullmatch(caption) or (has_fraction and AVERAGE_CAPTION.fullmatch(caption)))


def _repeats_header(row: Row, header: Row) -> bool:
    match_count = sum(cell == heading != "" for cell, heading in zip(row, header, strict=False))
    return match_count > count_filled_cells(header) / 2


def _to_frame_value(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else None if value == "" else value


def _find_all(cells: list[str], value: str, start: int = 0) -> Iterator[int]:
    """Yield each index of `value` from `start`. `list.index` is much faster than a loop in Python."""
    with suppress(ValueError):
        while True:
            start = cells.index(value, start) + 1
            yield start - 1


def _record_skipped(table: Table, reason: str, row_indices: list[int]) -> None:
    table.skipped.setdefault(reason, []).extend(index + 1 for index in row_indices)


def _describe_skipped(skipped: dict[str, list[int | str]]) -> list[str]:
    sentences = []
    for reason, locations in skipped.items():
        noun = ("row" if isinstance(locations[0], int) else "file") + ("s" if len(locations) > 1 else "")
        unlisted_count = len(locations) - MAX_LISTED_COUNT
        suffix = f" and {unlisted_count:,} more" if unlisted_count > 0 else ""
        sentences.append(f"Skipped {noun} {', '.join(map(str, locations[:MAX_LISTED_COUNT]))}{suffix}: {reason}.")
    return sentences
