"""Write a deck. Its last line is a digest of the rest, so only an unmodified deck is ever replaced."""

import hashlib
from pathlib import Path

from sentlib.files import write_atomically

FORMAT_VERSION = 1


def write_deck(path: Path, html: str) -> None:
    """Raises FileExistsError if `path` holds anything but a deck as this function wrote it."""
    if path.is_file() and not _is_unmodified(path.read_bytes()):
        raise FileExistsError(f"{path} is not a deck, or has been edited. Move it, or name another file with --output.")
    content = f"{html}\n".encode()
    write_atomically(path, content + _format_digest_line(content), overwrite=True)


def _is_unmodified(file_content: bytes) -> bool:
    content = file_content[: -len(_format_digest_line(b""))]
    return file_content == content + _format_digest_line(content)


def _format_digest_line(content: bytes) -> bytes:
    return f"<!-- sentlib slides {FORMAT_VERSION} sha256:{hashlib.sha256(content).hexdigest()} -->\n".encode()
