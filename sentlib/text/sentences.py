"""Split a text into sentences, by a few rules that need no trained model.

Every line break ends a sentence, so join hard-wrapped lines first. A sentence that ends in `U.S.`, or has no space
after its full stop, runs on into the next.
"""

import re
from itertools import pairwise

from sentlib.text.validation import check_string

ABBREVIATIONS = {"mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr", "sr", "lt", "sgt", "capt", "vs", "cf", "vol"}
# Closing marks with any quotes, brackets or emoticon that trail them, and the space that follows.
SENTENCE_END = re.compile(r"""(?<![.!?…])(?P<marks>[.!?…]++)(?P<closers>["'”’)\]]*+)(?: [:;]-?[()DP](?!\S))?\s+""")
INITIALS = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|[A-HJ-Z]")  # e.g  U.S  the J of "J. Smith"
MAX_ABBREVIATION_LENGTH = 12


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, as they were written. Only the space between them is lost.

    A sentence ends at a line break, or at . ! ? followed by a space. It goes on after an abbreviation or an
    initial, and where a lower-case word follows "...", "etc." or a closing quote or bracket.
    """
    check_string("split_sentences", text)
    sentences = []
    for line in text.splitlines():
        boundaries = [match.end() for match in SENTENCE_END.finditer(line) if _ends_sentence(line, match)]
        sentences += [line[start:end].strip() for start, end in pairwise([0, *boundaries, len(line)])]
    return [sentence for sentence in sentences if sentence]


def _ends_sentence(line: str, match: re.Match[str]) -> bool:
    prefix = line[max(match.start() - MAX_ABBREVIATION_LENGTH, 0) : match.start()]
    word, marks = re.split(r"[^\w.]", prefix)[-1], match["marks"]
    next_character = line[match.end() : match.end() + 1]
    if next_character in tuple(".!?"):  # spaced dots: . . .
        return False
    if match["closers"] or marks.endswith(("..", "…")) or word.lower() == "etc":
        return not next_character.islower()
    is_list_number = word.isdecimal() and match.start() == len(word)
    return marks != "." or not (word.lower() in ABBREVIATIONS or INITIALS.fullmatch(word) or is_list_number)
