"""Distinguish a copy of the course that this user made from a copy that someone else submitted."""

from pathlib import Path

from sentlib.discovery import NOTEBOOK_KINDS, find_notebooks
from sentlib.files import write_atomically
from sentlib.paths import COURSE
lazy from sentlib_tools.signing import create_notary

SIGNATURE_FILE = Path(".sentlib", "owner")


def record_ownership(copy_directory: Path) -> None:
    """Sign the path of `copy_directory`. The signature is invalid at another path and for another user."""
    (copy_directory / SIGNATURE_FILE).parent.mkdir(exist_ok=True)
    write_atomically(copy_directory / SIGNATURE_FILE, _sign_path(copy_directory), overwrite=True)


def is_own_notebook(path: Path) -> bool:
    """Whether `path` is one of the course's notebooks, in the course itself or in a copy that this user made."""
    path = path.resolve()
    course_names = {(kind, notebook.name) for kind in NOTEBOOK_KINDS for notebook in find_notebooks(kind)}
    return (path.parent.name, path.name) in course_names and is_own_copy(path.parent.parent)


def is_own_copy(copy_directory: Path) -> bool:
    """Whether `copy_directory` is the course itself, or a copy on which this user has run `sentlib init`."""
    signature_path = copy_directory / SIGNATURE_FILE
    return copy_directory == COURSE or (
        signature_path.is_file() and signature_path.read_bytes() == _sign_path(copy_directory)
    )


def _sign_path(directory: Path) -> bytes:
    with create_notary() as notary:  # it signs with Jupyter's per-user key for trusted notebooks
        return notary.compute_signature({"metadata": {}, "copy_directory": directory.resolve().as_uri()}).encode()
