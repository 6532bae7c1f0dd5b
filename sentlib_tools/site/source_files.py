"""List and read the files that the site copies from a directory."""

from collections.abc import Collection
from pathlib import Path

CODE_SUFFIXES = {".py", ".html", ".css", ".js"}


def find_files(directory: Path, prefix: str, suffixes: Collection[str]) -> dict[str, Path]:
    """The files that have one of `suffixes` and are not hidden, by `prefix` and their path in `directory`."""
    paths = {path.relative_to(directory).as_posix(): path for path in directory.rglob("*") if path.suffix in suffixes}
    return {prefix + name: paths[name] for name in sorted(paths) if "/." not in f"/{name}" and paths[name].is_file()}


def read_directory(directory: Path, prefix: str, suffixes: Collection[str] = CODE_SUFFIXES) -> dict[str, bytes]:
    """The content of each file of `find_files`."""
    return {name: path.read_bytes() for name, path in find_files(directory, prefix, suffixes).items()}
