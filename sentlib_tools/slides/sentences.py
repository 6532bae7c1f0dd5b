"""Select the sentences of a paragraph that a slide shows. The whole paragraph goes in the speaker notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, zip_longest

from bs4 import Comment, Tag
from markupsafe import Markup, escape

from sentlib.text.sentences import split_sentences

MAX_WORD_COUNT = 36

MAX_INTRODUCTION_WORD_COUNT = 26
MIN_WORD_COUNT = 10
# While a paragraph is split, a private-use character replaces each inline element, so that no element is cut.
FIRST_PLACEHOLDER = 0xF0000
BACK_REFERENCE = re.compile(
    r"(This|That|These|Those|It|Its|They|Their|Them|Such|So|Then|But|And|Or|Yet|Both|Neither|Each|Either|There|Here,"
    r"|What is left|The (other|rest|result|second|first|last|same)|Otherwise|Instead|Ours"
    r"|Many|Another|The \w+est|(\w+ ){1,2}(that|this|these|those|it|its))\b"
)
# A sentence that only points at what comes next, and the start of a paragraph that changes the subject.
NARRATION = re.compile(r"(\w+, )?([Hh]ere (is|are|it is|they are|comes)|[Ll]et us|But first)\b|.*\bfrom memory\b")
TRANSITION = re.compile(
    r"(Now (we|for|let|take|to|suppose|try)|Next|Finally|Last|One more|Take|Suppose|Picture|Imagine"
    r"|We (must |can )?also|Let us|Here (is|are)|To)\b"
)


@dataclass(frozen=True, eq=False)
class Sentence:
    html: Markup
    text: str
    is_key: bool = False  # it has a bold term, or is in italics as a whole

    @property
    def word_count(self) -> int:
        return len(self.text.split())

    @property
    def is_complete(self) -> bool:
        """False if it runs on into a formula or a list."""
        return self.text.rstrip('"”)').endswith((".", "?", "!"))


def parse_sentences(element: Tag) -> list[Sentence]:
    """The sentences of a paragraph or a list item, with their inline markup."""
    inline_elements: list[Tag] = []
    text = ""
    for child in element.children:
        if isinstance(child, Tag):
            ends_sentence = child.name in ("em", "strong") and child.text.endswith((".", "?", "!"))
            text += chr(FIRST_PLACEHOLDER + len(inline_elements)) + ("\0." if ends_sentence else "")
            inline_elements.append(child)
        elif not isinstance(child, Comment):
            text += child.text
    parts: list[str] = []
    for part in split_sentences(" ".join(text.split())):
        if parts and (part[0].islower() or _has_open_delimiter(parts[-1])):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    return [_restore_elements(part.replace("\0.", ""), inline_elements) for part in parts]


def count_words(sentences: Iterable[Sentence]) -> int:
    return sum(sentence.word_count for sentence in sentences)


def select_opening(sentences: Sequence[Sentence], max_word_count: int = MAX_WORD_COUNT) -> list[Sentence]:
    """The first sentence, and as many of the next as `max_word_count` allows."""
    selected = list(sentences[:1])
    for sentence in sentences[1:]:
        limit = max_word_count if count_words(selected) >= MIN_WORD_COUNT else max_word_count + MIN_WORD_COUNT
        if count_words([*selected, sentence]) > limit:
            break
        selected.append(sentence)
    is_unanswered = 1 < len(selected) < len(sentences) and selected[-1].text.endswith("?")
    return selected[:-1] if is_unanswered else selected


def select_context(sentences: Sequence[Sentence]) -> list[Sentence]:
    """As many of the last sentences as fit above a Predict prompt."""
    return select_opening(sentences[::-1])[::-1]


def detach_sentences(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The part of a paragraph's last `sentences` that makes sense without the earlier ones. It may be empty."""
    selected = list(dropwhile(lambda sentence: BACK_REFERENCE.match(sentence.text), sentences))
    return selected if count_words(selected) > MIN_WORD_COUNT + 2 else []


def select_key_sentences(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences that the author emphasised, each with the one that it refers back to."""
    return _add_antecedents(
        sentences,
        [index for index, sentence in enumerate(sentences) if sentence.is_key],
    )


def select_statement(sentences: Sequence[Sentence]) -> list[Sentence]:
    """What a paragraph says on a slide of its own: its key sentences, then its first ones, as far as they fit."""
    if not (selected := select_key_sentences(sentences)):
        return select_opening(sentences)
    for sentence in sentences:
        if sentence not in selected:
            if count_words([*selected, sentence]) > MAX_WORD_COUNT + MIN_WORD_COUNT // 2:
                break
            selected.append(sentence)
    return [sentence for sentence in sentences if sentence in selected]


def select_introduction(sentences: Sequence[Sentence]) -> list[Sentence]:
    """What a paragraph says of the table, formula or result that follows it."""
    if count_words(sentences) <= MAX_INTRODUCTION_WORD_COUNT:
        return list(sentences)
    selected = select_key_sentences(sentences) or select_topic(sentences)
    if not sentences[-1].is_complete:  # a formula needs the sentences that define its symbols
        selected += [sentence for sentence in sentences if "<math" in sentence.html]
    if not sentences[-1].is_complete or NARRATION.match(sentences[-1].text):
        selected += (
            _add_antecedents(sentences, [len(sentences) - 1])
            if BACK_REFERENCE.match(sentences[-1].text)
            else sentences[-1:]
        )
    return [sentence for sentence in sentences if sentence in selected]


def select_topic(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The fewest first sentences that make a point, with any that qualifies or names it."""
    selected = list(sentences[:1])
    for sentence in sentences[1:]:
        is_needed = count_words(selected) < MIN_WORD_COUNT or selected[-1].text.endswith("?")
        is_related = sentence.is_key or sentence.text.startswith(("But ", "So ", "Yet "))
        if NARRATION.match(sentence.text) or not sentence.is_complete:
            break
        if not (is_needed or (is_related and count_words([*selected, sentence]) <= MAX_WORD_COUNT + MIN_WORD_COUNT)):
            break
        selected.append(sentence)
    return selected


def remove_narration(sentences: Sequence[Sentence]) -> list[Sentence]:
    """`sentences` without those that only point at a visual, unless the next one refers back to them."""
    return [
        sentence
        for sentence, next_sentence in zip_longest(sentences, sentences[1:])
        if sentence.is_key
        or not NARRATION.match(sentence.text)
        or (next_sentence and BACK_REFERENCE.match(next_sentence.text))
    ]


def group_sentences(sentences: Sequence[Sentence], max_word_count: int) -> list[list[Sentence]]:
    """`sentences` in groups of about `max_word_count` words. One that refers back stays with its predecessor."""
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        is_full = not groups or count_words([*groups[-1], sentence]) > max_word_count
        if not groups or (is_full and not BACK_REFERENCE.match(sentence.text)):
            groups.append([])
        groups[-1].append(sentence)
    return groups


def _add_antecedents(sentences: Sequence[Sentence], indices: Sequence[int]) -> list[Sentence]:
    selected = set(indices)
    for index in indices:
        antecedent_index = index
        while antecedent_index and (
            BACK_REFERENCE.match(sentences[antecedent_index].text)
            or count_words(sentences[antecedent_index : index + 1]) < MIN_WORD_COUNT
            or (
                len(indices) == 1
                and antecedent_index == index
                and count_words(sentences[index - 1 : index + 1]) <= MAX_WORD_COUNT
            )
        ):
            antecedent_index -= 1
            if antecedent_index < index - 1 and count_words(sentences[antecedent_index : index + 1]) > MAX_WORD_COUNT:
                break
            selected.add(antecedent_index)
    return [sentences[index] for index in sorted(selected)]


def _has_open_delimiter(text: str) -> bool:
    return text.count('"') % 2 == 1 or text.count("“") > text.count("”") or text.count("(") > text.count(")")


def _restore_elements(part: str, inline_elements: Sequence[Tag]) -> Sentence:
    elements = {chr(FIRST_PLACEHOLDER + index): element for index, element in enumerate(inline_elements)}
    html = "".join(str(elements.get(character) or escape(character)) for character in part)
    text = "".join(elements[character].text if character in elements else character for character in part)
    is_italic = part in elements and elements[part].name == "em"
    return Sentence(Markup(html), text, is_italic or "<strong>" in html)
