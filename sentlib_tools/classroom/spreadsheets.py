"""CSV files that a teacher opens in a spreadsheet, and the numbers in them."""

import contextlib
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sentlib.data.ambiguity import AmbiguousInputError
from sentlib.data.decoding import decode_text
from sentlib.data.export import escape_formula
from sentlib.data.source_table import check_size, is_blank
from sentlib.data.tables import WORKBOOK_SUFFIXES
from sentlib.files import write_atomically
from sentlib_tools.grading.report_files import back_up_file
from sentlib_tools.grading.reports import escape_control_characters

BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}"  # Excel needs it to read UTF-8
NUMBER = re.compile(r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)")

type Record = dict[str, str]


@dataclass
class Sheet:
    """A CSV file with known headings. Columns that the teacher added are kept."""

    path: Path
    columns: list[str]
    delimiter: str
    records: dict[int, Record] = field(default_factory=dict)  # by the row number that a spreadsheet shows

    def update(self, records: Sequence[Record]) -> None:
        """Replace the file's rows by `records`, after copying the file to the backup directory."""
        rows = [self.columns, *([record.get(column, "") for column in self.columns] for record in records)]
        if self.path.exists():
            back_up_file(self.path)
        write_atomically(self.path, BYTE_ORDER_MARK + format_csv(rows, self.delimiter), overwrite=True)
        self.records = dict(enumerate(records, 2))


def read_sheet(path: Path, columns: Sequence[str], default_delimiter: str) -> Sheet:
    """The sheet at `path`, or an empty one. Quoting is strict, so that a student's answer cannot form a row."""
    if not path.exists():
        return Sheet(path, list(columns), default_delimiter)
    for workbook in (path.with_suffix(suffix) for suffix in WORKBOOK_SUFFIXES):
        if workbook.exists() and workbook.stat().st_mtime > path.stat().st_mtime:
            raise ValueError(f"{workbook} is newer than {path.name}, but is not read. Save it as {path.name}.")
    check_size(path.name, path.stat().st_size)
    with explain_unknown_encoding(path):
        text = decode_text(path.read_bytes(), path.name)
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for header_number, row in enumerate(reader, 1):
            header = [name if (name := normalize_heading(cell)) in columns else cell for cell in row]
            if set(columns) <= set(header):
                reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
                return _create_sheet(path, header, header_number, reader, delimiter)
    raise ValueError(f"{path} has no row with the headings {', '.join(columns)}. Restore them.")


@contextlib.contextmanager
def explain_unknown_encoding(path: Path) -> Iterator[None]:
    """Replace the readers' AmbiguousInputError, which names an option that `sentlib grade` lacks."""
    try:
        yield
    except AmbiguousInputError:
        raise ValueError(f'The encoding of {path} is unknown. Save it as "CSV UTF-8".') from None


def _create_sheet(
    path: Path, header: list[str], header_number: int, reader: Iterable[list[str]], delimiter: str
) -> Sheet:
    try:
        rows = {number: row for number, row in enumerate(reader, 1) if number > header_number and not is_blank(row)}
    except csv.Error as error:
        raise ValueError(f"{path} has an unbalanced quotation mark: {error}.") from None
    width = max(map(len, [header, *rows.values()]))
    header += [""] * (width - len(header))
    columns = [
        name if name and name not in header[:index] else f"column {index + 1}" for index, name in enumerate(header)
    ]
    records = {
        number: dict.fromkeys(columns, "") | dict(zip(columns, map(_unescape_formula, row), strict=False))
        for number, row in rows.items()
    }
    return Sheet(path, columns, delimiter, records)


def _unescape_formula(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell and escape_formula(cell[1:]) == cell else cell


def normalize_heading(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())


def format_csv(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """CSV in which no cell is a formula. A lone "-", which is Moodle's empty date, is not one."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [cell if cell == "-" else escape_formula(_escape_lines(cell)) for cell in row] for row in rows
    )
    return text.getvalue()


def _escape_lines(text: str) -> str:
    """Escape the control characters of `text`, except for its line breaks."""
    return "\n".join(map(escape_control_characters, text.split("\n")))


def flatten_text(text: str) -> str:
    """A student's text on one line, which holds no formula even if the file is split at the wrong delimiter."""
    return re.sub(r'([,;]"*)(?=[-+=@])', r"\1 ", escape_control_characters(" ".join(text.split())))


def parse_number(cell: str) -> float | None:
    """The value of a number with a decimal point or a decimal comma, or None for any other `cell`."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def format_number(number: float | None, delimiter: str = ",") -> str:
    """At most two decimals, as Canvas and Moodle show. A file with semicolons has decimal commas."""
    text = "" if number is None else f"{number:z.2f}".rstrip("0").removesuffix(".")
    return text.replace(".", ",") if delimiter == ";" else text
