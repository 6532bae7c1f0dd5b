"""A student's id selects the variant of each drawn question."""

import hashlib
import re
import unicodedata


def normalize_student_id(student_id: str | int) -> str:
    """Remove case, spaces and leading zeros, which a spreadsheet drops from a roster."""
    text = "".join(unicodedata.normalize("NFKC", str(student_id)).casefold().split())
    return re.sub(r"^0+(?=.)", "", text)


def compute_variant(student_id: str, item_id: str, variant_count: int) -> int:
    """A number below `variant_count`. Changing this function would change the answers of every existing handout."""
    key = f"{item_id} {normalize_student_id(student_id)}".encode(errors="replace")
    return int.from_bytes(hashlib.sha256(key).digest()) % variant_count
