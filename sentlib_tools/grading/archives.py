"""Extract the notebooks of zip and tar archives. A member's name is never used as a path on disk."""

import contextlib
import lzma
import os
import shutil
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")
MAX_EXTRACTED_BYTES = 4 * 10**9
# A nested archive can use this fraction of its parent's limit. That bounds the nesting depth too.
NESTED_LIMIT_FRACTION = 0.1
MIN_MEMBER_BYTES = 100_000  # each extracted file counts as at least this size, which bounds the file count
ARCHIVE_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, tarfile.TarError)
DECOMPRESSION_ERRORS = (zlib.error, lzma.LZMAError)


class Entry(NamedTuple):
    """A file, directory or archive among the submissions."""

    name: PurePosixPath
    path: Path | None = None  # where its content is, if it is a notebook
    problem: str = ""  # why it cannot be read
    is_directory: bool = False  # true of an archive too


class Member(NamedTuple):
    name: str
    is_directory: bool
    byte_count: int
    modification_time: float
    open_stream: Callable[[], Any]


def is_archive(path: PurePath) -> bool:
    return path.name.lower().endswith(ARCHIVE_SUFFIXES)


def is_notebook(path: PurePath) -> bool:
    return path.suffix.lower() == ".ipynb"


def is_ignored(name: str) -> bool:
    """True of .ipynb_checkpoints, .venv, and the other files and directories that programs add."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini")


def extract_archive(path: Path, name: PurePosixPath, output_directory: Path) -> list[Entry]:
    """The entries of the archive at `path`, named below `name`. Its notebooks are copied to `output_directory`."""
    return _extract_within_limit(path, name, output_directory, MAX_EXTRACTED_BYTES)[0]


def _extract_within_limit(path: Path, name: PurePosixPath, parent: Path, byte_limit: int) -> tuple[list[Entry], int]:
    """Also returns the number of bytes extracted. A damaged or oversized archive gives one entry, with the problem."""
    directory = Path(tempfile.mkdtemp(dir=parent))
    entries, byte_count = [Entry(name, is_directory=True)], 0
    try:
        for index, member in enumerate(_list_members(path, byte_limit)):
            parts = [part for part in member.name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
            if not parts or any(map(is_ignored, parts)):
                continue
            member_name = name.joinpath(*parts)
            if member.is_directory or not (is_notebook(member_name) or is_archive(member_name)):
                entries.append(Entry(member_name, is_directory=member.is_directory))
                continue
            byte_count += max(member.byte_count, MIN_MEMBER_BYTES)
            _check_size(byte_count, byte_limit)
            output_path = directory / str(index)
            with member.open_stream() as source, output_path.open("xb") as output:
                shutil.copyfileobj(source, output)
            if is_notebook(member_name):
                with contextlib.suppress(OverflowError, ValueError):  # a tar file can hold any number
                    os.utime(output_path, (member.modification_time,) * 2)
                entries.append(Entry(member_name, output_path))
                continue
            nested_limit = min(int(byte_limit * NESTED_LIMIT_FRACTION), byte_limit - byte_count)
            nested_entries, nested_byte_count = _extract_within_limit(output_path, member_name, directory, nested_limit)
            output_path.unlink()
            entries += nested_entries
            byte_count += nested_byte_count
    except (*ARCHIVE_ERRORS, *DECOMPRESSION_ERRORS) as error:
        shutil.rmtree(directory)
        return [Entry(name, problem=f"The archive cannot be extracted: {error}.")], byte_count
    return entries, byte_count


def _list_members(path: Path, byte_limit: int) -> Iterator[Member]:
    """Regular files and directories only. Both libraries read at most a member's declared size."""
    if tarfile.is_tarfile(path):  # first, since a tar file that ends with a zip file passes `is_zipfile`
        with tarfile.open(path) as tar_archive:
            for item in tar_archive:
                _check_size(item.offset_data + item.size, byte_limit)  # skipping a member decompresses it
                if item.isfile() or item.isdir():
                    yield Member(item.name, item.isdir(), item.size, item.mtime, partial(tar_archive.extractfile, item))
    else:
        with zipfile.ZipFile(path) as zip_archive:
            for info in zip_archive.infolist():
                modification_time = time.mktime((*info.date_time, 0, 0, -1))
                open_stream = partial(_open_zip, zip_archive, info)
                yield Member(_decode_name(info), info.is_dir(), info.file_size, modification_time, open_stream)


def _decode_name(info: zipfile.ZipInfo) -> str:
    """Many programs write a name in UTF-8 without the flag that says so, and zipfile then reads it as CP437."""
    with contextlib.suppress(UnicodeError):
        return info.filename.encode("cp437").decode()
    return info.filename


def _open_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise ValueError(f"{info.filename} needs a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others decompress without a bound
        raise ValueError(f"{info.filename} uses compression method {info.compress_type}, and not Deflate")
    return archive.open(info)


def _check_size(byte_count: int, byte_limit: int) -> None:
    if byte_count > byte_limit:
        raise ValueError(f"its contents exceed the limit of {byte_limit / 10**6:g} MB")
