"""Load a file or a directory as tables, with the parser for its format."""

import io
import re
import zipfile
import zlib
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from sentlib.data.decoding import decode_text
from sentlib.data.delimited import parse_delimited
from sentlib.data.labels import is_sentiment
from sentlib.data.records import parse_json, parse_parquet
from sentlib.data.source_table import MAX_LINE_COUNT, FileFormatError, Row, Table, check_size
from sentlib.data.workbooks import parse_workbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
MARKUP_SUFFIXES = (".xml", ".html", ".htm", ".rtf", ".pdf", ".arff", ".yaml", ".yml")
JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
MARKUP_START = re.compile(r"\s*(?:<\?xml|<!doctype|<html|\{\\rtf|%PDF-|<[a-z][^<>\n]*>\s*\n\s*<[a-z])", re.IGNORECASE)


class Source(NamedTuple):
    tables: dict[str, Table]  # by sheet name or JSON key path; the only table of any other format is named ""
    sheet_names: list[str]


def load_path(path: Path, sheet: str | None, encoding: str | None) -> Source:
    try:
        if path.is_dir():
            return Source({"": _load_directory(path, encoding)}, [])
        check_size(path.name, path.stat().st_size)
        return load_bytes(path.read_bytes(), path.name, sheet, encoding)
    except FileNotFoundError:
        raise FileNotFoundError(f"There is no file or directory {str(path)!r}, relative to {Path.cwd()}.") from None


def load_bytes(data: bytes, name: str, sheet: str | None, encoding: str | None) -> Source:
    check_size(name, len(data))
    suffix = Path(name).suffix.lower()
    if suffix in (*WORKBOOK_SUFFIXES, ".zip"):
        try:
            if suffix != ".xls":
                archive = zipfile.ZipFile(io.BytesIO(data))
                check_size(name, sum(member.file_size for member in archive.infolist()))
            if suffix == ".zip":
                return Source({"": _load_directory(zipfile.Path(archive), encoding)}, [])
            return Source(*parse_workbook(data, name, suffix, sheet))
        except zipfile.BadZipFile, zlib.error, RuntimeError:
            raise FileFormatError(
                f"{name} is damaged, has a password or is not a {suffix} file. Save it again."
            ) from None
    tables = parse_parquet(data, name) if suffix == ".parquet" else _parse_text(data, name, suffix, encoding)
    return Source(tables, list(tables) if len(tables) > 1 else [])


def _parse_text(data: bytes, name: str, suffix: str, encoding: str | None) -> dict[str, Table]:
    if len(data) > MAX_LINE_COUNT:
        check_size(name, line_count=data.count(b"\n") or data.count(b"\r"))
    if suffix not in MARKUP_SUFFIXES:
        text = decode_text(data, name, encoding)
        if suffix in JSON_SUFFIXES or JSON_START.match(text):
            return parse_json(text, name)
        if not MARKUP_START.match(text):
            return {"": parse_delimited(text, name, is_quoted=suffix in (".csv", ".tsv"))}
    raise FileFormatError(f"{name} holds markup, not a table of reviews. Convert it to CSV, Excel, JSON or plain text.")


def _load_directory(directory: Traversable, encoding: str | None) -> Table:
    """Load a subdirectory for each class with a review to a file, or a file for each class with a review to a line."""
    entries = _list_entries(directory)
    if len(entries) == 1 and entries[0].is_dir() and not is_sentiment(entries[0].name):  # a zip's top directory
        return _load_directory(entries[0], encoding)
    is_nested = any(entry.is_dir() for entry in entries)
    files = [(entry.name, file) for entry in entries if entry.is_dir() for file in _list_entries(entry)]
    files += [("", file) for file in entries if not file.is_dir()]
    check_size(directory.name, sum(file.stat().st_size for _, file in files if isinstance(file, Path)), len(files))
    stems = [Path(file.name).stem for _, file in files]
    is_file_per_class = not is_nested and all(is_sentiment(stem) and not stem.isdecimal() for stem in stems)
    rows: list[Row] = []
    table = Table(rows, ("file", "text", "label"))
    for label, file in files:
        relative_path = f"{label}/{file.name}".lstrip("/")
        if file.is_dir() or not file.name.lower().endswith(".txt") or (is_nested and not label):
            table.skipped.setdefault("not a .txt file in a class's directory", []).append(relative_path)
        elif not (text := decode_text(file.read_bytes(), relative_path, encoding)).strip():
            table.skipped.setdefault("no text", []).append(relative_path)
        elif is_file_per_class:
            rows += [(relative_path, line, Path(file.name).stem) for line in text.split("\n") if line.strip()]
        else:
            rows.append((relative_path, text, label))
    return table


def _list_entries(directory: Traversable) -> list[Traversable]:
    visible = (entry for entry in directory.iterdir() if not entry.name.startswith((".", "__MACOSX")))
    return sorted(visible, key=lambda entry: entry.name)
