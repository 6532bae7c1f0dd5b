"""Write the site. Only unmodified files of an earlier build are replaced or removed."""

import contextlib
import hashlib
import json
from pathlib import Path

from sentlib.files import write_atomically

RECORD_NAME = ".sentlib-site.json"
RECORD_VERSION = 1


class ModifiedFileError(ValueError):
    """A file to replace or remove differs from its digest in the build record."""


class MissingRecordError(ValueError):
    """The output directory is not empty, and has no build record."""


class InvalidRecordError(ValueError):
    """The build record cannot be parsed, or has another version."""


def write_site(output_directory: Path, contents: dict[str, bytes]) -> None:
    old_digests, new_digests = (
        _read_record(output_directory),
        {name: _compute_digest(content) for name, content in contents.items()},
    )
    for name in old_digests | new_digests:
        path = output_directory / name
        if path.exists() and _compute_digest(path.read_bytes()) not in (old_digests.get(name), new_digests.get(name)):
            raise ModifiedFileError(f"{path} has changed since the last build. Move it, or name another directory.")
    output_directory.mkdir(parents=True, exist_ok=True)
    _write_record(output_directory, new_digests | old_digests)  # the next build removes an interrupted one's files
    for name, content in contents.items():
        (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(output_directory / name, content, overwrite=True)
    for name in old_digests.keys() - new_digests.keys():
        _remove_file(output_directory, name)
    _write_record(output_directory, new_digests)


def _remove_file(output_directory: Path, name: str) -> None:
    """Remove the file `name`, and the directories that this leaves empty."""
    (output_directory / name).unlink(missing_ok=True)
    for parent in Path(name).parents[:-1]:
        with contextlib.suppress(OSError):  # it is not empty
            (output_directory / parent).rmdir()


def _read_record(output_directory: Path) -> dict[str, str]:
    if not (output_directory / RECORD_NAME).exists():
        if output_directory.exists() and (output_directory.is_file() or any(output_directory.iterdir())):
            raise MissingRecordError(f"{output_directory} is not an earlier build. Name a new or empty directory.")
        return {}
    try:
        record = json.loads((output_directory / RECORD_NAME).read_bytes())
        if record["version"] == RECORD_VERSION:
            return dict(record["files"])
    except ValueError, KeyError, TypeError:
        pass
    raise InvalidRecordError(
        f"{output_directory / RECORD_NAME} is damaged, or from a newer version. Name a new or empty directory."
    )


def _write_record(output_directory: Path, digests: dict[str, str]) -> None:
    write_atomically(
        output_directory / RECORD_NAME, json.dumps({"version": RECORD_VERSION, "files": digests}, indent=1), True
    )


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
