"""Parse CSV, TSV and text files that have one review to a line."""

import csv
import re
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import batched, repeat
from operator import add

from sentlib.data.cell_types import SCALAR_TYPES, CellType, count_known_headings, get_cell_type, is_categorical
from sentlib.data.headers import MAX_HEADER_INDEX
from sentlib.data.labels import is_sentiment
from sentlib.data.source_table import SAMPLE_SIZE, Row, Table, get_column, sample_evenly

DELIMITERS = "\t;|,"  # a tie goes to the one that is least likely inside a review
NO_DELIMITER = "\0"  # decoded text never contains it
MAX_UNBROKEN_LINE_COUNT = 20  # in a quoted cell whose every line could be a row
BLOCK_LINE_COUNT = 1000
THOUSANDS_COMMA = re.compile(r",(?<=\d,)\d{3}\b")
POLARITY = r"(?P<label>pos(?:itive)?|neg(?:ative)?|neu(?:tral)?)"
INLINE_LABEL_PATTERNS = [
    re.compile(r"(?P<label>__label__[^\s,;|]++(?: __label__\S++)*+) (?:, )?(?P<text>.*)"),  # fastText
    re.compile(rf"(?P<text>.*)(?:[@#:~]| -) ?{POLARITY}\s*", re.IGNORECASE),
    re.compile(rf"{POLARITY}(?: ?[@#:~]+| - )(?P<text>.*)", re.IGNORECASE),
]
csv.field_size_limit(2**31 - 1)  # the default would reject a long review


def parse_delimited(text: str, name: str, is_quoted: bool) -> Table:
    """`is_quoted` means that even a single column follows CSV's quoting rules."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    if table := _parse_inline_labels(lines):
        return table
    scores = {delimiter: _score_delimiter(lines[:SAMPLE_SIZE], delimiter) for delimiter in DELIMITERS}
    delimiter = max(scores, key=scores.__getitem__) if any(scores.values()) else NO_DELIMITER
    if delimiter == NO_DELIMITER and not is_quoted:
        return Table(list(zip(lines)), is_delimited=True, is_plain_text=True)

    return Table(_parse_rows(lines, delimiter, name), is_delimited=True)


def _parse_inline_labels(lines: list[str]) -> Table | None:
    """Parse lines such as `__label__1 text` and `text@positive`, if most of the lines have one such form."""
    sample = [line for line in sample_evenly(lines, 50) if line.strip()]
    for pattern in INLINE_LABEL_PATTERNS:
        if sum(1 for line in sample if pattern.fullmatch(line)) > 0.6 * len(sample):
            matches = zip(lines, map(pattern.fullmatch, lines), strict=True)
            rows = [(match["text"], match["label"]) if match else (line, "") for line, match in matches]
            return Table(rows, header=("text", "label"))
    return None


def _parse_rows(lines: list[str], delimiter: str, name: str | None = None) -> list[Row]:
    """Parse CSV, except that a stray quotation mark is literal. With `name`, an ambiguous one raises ValueError."""
    create_reader = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=True)
    rows: list[Row] = []  # of tuples, which the garbage collector stops scanning
    with suppress(csv.Error):  # while every line is a valid record, no row needs inspection
        for block in batched(lines, BLOCK_LINE_COUNT, strict=False):
            if len(block_rows := list(map(tuple, create_reader(block)))) < len(block):
                break
            rows += block_rows
    suspect_spans, multiline_count = [], 0
    line_index = len(rows)
    while line_index < len(lines):  # the reader restarts after each line with a stray quotation mark
        start = line_index
        remaining_lines = map(add, map(lines.__getitem__, range(start, len(lines))), repeat("\n"))
        reader = create_reader(remaining_lines)
        with suppress(csv.Error):
            for cells in reader:
                stop = start + reader.line_num
                if stop - line_index > 1:
                    record_lines = lines[line_index:stop]
                    could_be_rows = _could_be_rows(record_lines, cells, delimiter)
                    if could_be_rows and _encloses_other_columns(record_lines, cells, delimiter, rows):
                        break
                    multiline_count += 1
                    if could_be_rows and len(record_lines) > MAX_UNBROKEN_LINE_COUNT and all(record_lines):
                        suspect_spans.append(f"lines {line_index + 1} and {stop}")
                rows.append(tuple(cells))
                line_index = stop
        if line_index < len(lines):
            rows.append(tuple(lines[line_index].split(delimiter)))
            line_index += 1
    if name and 0 < multiline_count == len(suspect_spans):  # no other cell of the file has a line break
        raise ValueError(
            f"In {name}, the quotation marks on {suspect_spans[0]} make one cell of the lines between them. "
            "Delete them if they are stray, or else save the file as .xlsx."
        )
    return rows


def _could_be_rows(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """Return True if most `lines` of the record `cells`, including both ends, have a whole row's delimiters."""
    first, last = lines[0], lines[-1]
    if len(cells) > 1:
        # "Tea, 4" inside a review is not a row of a file that writes "Tea,4". This quickly rules out most prose.
        find = str.find if "\n" in cells[-1] else str.rfind
        offset = find(first, delimiter)
        if offset < 0 or first.startswith(" ", offset + 1) != last.startswith(" ", find(last, delimiter) + 1):
            return False
    are_rows = [line.count(delimiter) >= len(cells) - 1 for line in lines if line]
    return are_rows[0] and are_rows[-1] and sum(are_rows) > 0.8 * len(are_rows)


def _encloses_other_columns(lines: list[str], cells: list[str], delimiter: str, rows: list[Row]) -> bool:
    """Return True if the quoted cell encloses values of other columns. `rows` are the preceding records."""
    if delimiter == "\t" and len(cells) > 1:  # a review has no tabs
        return True
    quoted_index = next(index for index, cell in enumerate(cells) if "\n" in cell)
    first_row, last_row = lines[0].split(delimiter), lines[-1].split(delimiter)
    indices = [*range(quoted_index), *range(quoted_index + 1 - len(cells), 0)]  # from the left, then from the right
    if scalar_indices := [index for index in indices if get_cell_type(cells[index]) in SCALAR_TYPES]:
        return all(_are_similar(first_row[index], last_row[index]) for index in scalar_indices)
    other_rows = [row for row in (*rows[-SAMPLE_SIZE:], cells) if len(row) == len(cells)]
    enclosed_cells = {index: last_row[index] if index >= 0 else first_row[index] for index in indices}
    return any(cell and cell in get_column(other_rows, index) for index, cell in enclosed_cells.items())


def _are_similar(cell: str, other: str) -> bool:
    """Return True for cells of one type. The `000` of "1,000" is not similar to a rating."""
    cell_type = get_cell_type(cell)
    return cell_type is get_cell_type(other) and (cell_type is not CellType.NUMBER or abs(len(cell) - len(other)) < 2)


def _score_delimiter(lines: list[str], delimiter: str) -> float:
    """Return a score above 0 if `delimiter` makes a table. csv.Sniffer is misled by titles, and by commas in prose."""
    if not any(delimiter in line for line in lines):
        return 0
    rows = [row for row in _parse_rows(lines, delimiter) if any(row)]
    split_rows = [row for row in rows if len(row) > 1]
    if not split_rows:
        return 0
    share = max(Counter(map(len, split_rows)).values()) / len(rows)
    header_candidates = [row for row in split_rows[:MAX_HEADER_INDEX] if _is_terse(row)]
    heading_counts = [count_known_headings(row) for row in header_candidates if not any(map(is_sentiment, row))]
    heading_count = max(heading_counts, default=0)
    if heading_count > 1 or (heading_count and share >= 0.5 and _is_terse(split_rows[0])):
        return 1 + share
    outer_columns = [[row[index] for row in split_rows] for index in (0, -1)]
    if len(split_rows) >= len(rows) / 2 and any(map(_is_metadata, outer_columns)):
        return 0.5 + share / 2
    text = "\n".join(lines)
    punctuation_count = text.count(delimiter + " ") + (len(THOUSANDS_COMMA.findall(text)) if delimiter == "," else 0)
    is_punctuation = delimiter != "\t" and punctuation_count > 0.9 * text.count(delimiter)
    return share if share >= (0.5 if delimiter == "\t" else 0.8) and not is_punctuation else 0


def _is_metadata(cells: list[str]) -> bool:
    """Return True for a column of labels, numbers or dates. Its first cell may be a heading."""
    is_scalar = all(get_cell_type(cell) in SCALAR_TYPES for cell in (cells[1:] if len(cells) > 2 else cells))
    return is_scalar or (is_categorical(cells) and _is_terse(cells) and len(set(cells)) > 1)


def _is_terse(cells: Row) -> bool:
    return sum(len(cell.split()) for cell in cells) <= 2.5 * len(cells)
