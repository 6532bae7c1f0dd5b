"""A lexicon: words and phrases, each with a score and categories. A text scores the sum of its matches.

Entries and texts share the tokeniser, so `good-looking` does not match `good`, and no word matches inside a link. An
emoji also matches in another skin tone. With negation, a match changes sign if it starts after a negator.
"""

import math
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from numbers import Real
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd
lazy from scipy import sparse

from sentlib.data.lexicon_columns import ColumnChoice
from sentlib.data.lexicon_formats import read_lexicon_file
from sentlib.data.lexicon_rows import SIDES, Problem, Row
from sentlib.data.lexicon_tables import TableOptions
from sentlib.data.lexicons import NAMED_LEXICONS
from sentlib.models.lexicon_explanation import DIGITS, LexiconExplanation, Segment
from sentlib.text.arrays import IntArray
from sentlib.text.batch_negation import find_negated_positions
from sentlib.text.phrases import NO_MATCH, Matches, Pattern, PhraseMatcher
from sentlib.text.tokens import Tokens, as_tokens, tokenize, tokenize_all
from sentlib.text.validation import ParameterError

WILDCARD = re.compile(r"[^\W_]\*$")  # glad*, but not the kiss :*
WORDS = re.compile(r"[^\W\d_]+([ '’-][^\W\d_]+)*\*?")
MAX_WARNED_COUNT = 5


class Entry(NamedTuple):
    text: str
    score: float
    categories: frozenset[str]


class Lexicon:
    """Make one from {word or phrase: score}, or get one from `load_lexicon`.

    Whatever is listed more than once gets the mean of its scores and all of its categories.
    `problems` reports each such entry, except the senses of one word that agree, and each row that could not be used.
    """

    def __init__(self, scores: Mapping[str, float] | Iterable[Row | Problem], name: str = "lexicon") -> None:
        items = [_make_row(*pair) for pair in scores.items()] if hasattr(scores, "items") else list(scores)
        if not all(isinstance(item, Row | Problem) for item in items):
            raise TypeError('A Lexicon is made from a dict of scores, such as {"fun": 2, "no fun": -3}.')
        self.name = name
        self.problems = [item for item in items if isinstance(item, Problem)]
        rows = [item for item in items if isinstance(item, Row)]
        rows_by_pattern: dict[Pattern, list[Row]] = {}
        for row in rows:
            if (pattern := _parse_pattern(row.text)).tokens:
                rows_by_pattern.setdefault(pattern, []).append(row)
            else:
                self.problems.append(Problem(row.location, "skipped a score that has no word"))
        if not rows_by_pattern:
            raise ValueError(" ".join([f"{name} has no usable entries.", *map(str, self.problems[:1])]))
        self._entries = [self._merge_rows(pattern_rows) for pattern_rows in rows_by_pattern.values()]
        self._spellings = sorted(
            {_normalize_spelling(row.text) for pattern_rows in rows_by_pattern.values() for row in pattern_rows}
        )
        self._scores = np.array([entry.score for entry in self._entries])
        self._matcher = PhraseMatcher(list(rows_by_pattern))

    def __len__(self) -> int:
        return len(self._spellings)

    def __iter__(self) -> Iterator[str]:
        return iter(self._spellings)

    def __contains__(self, text: str) -> bool:
        return self.get(text) is not None

    def __getitem__(self, text: str) -> Entry:
        if (entry := self.get(text)) is None:
            raise KeyError(f"{text!r} is not in {self.name}.")
        return entry

    def get(self, text: str) -> Entry | None:
        """The entry that matches the whole of this word or phrase, if there is one."""
        pattern = _parse_pattern(text)
        i = self._matcher.stems.get(pattern.tokens, NO_MATCH) if pattern.wildcard else NO_MATCH
        if i == NO_MATCH and pattern.tokens:
            i = self._matcher.lookup(pattern.tokens)
        return None if i == NO_MATCH else self._entries[i]

    @property
    def scores(self) -> dict[str, float]:
        """The score of each entry whose score is not 0."""
        return {entry.text: entry.score for entry in self._entries if entry.score}

    @property
    def categories(self) -> dict[str, int]:
        """How many entries each category has, the largest first."""
        return dict(Counter(name for entry in self._entries for name in sorted(entry.categories)).most_common())

    def words(self, category: str) -> set[str]:
        """The entries that are listed in a category, such as "positive"."""
        if category not in self.categories and category not in SIDES:
            raise ValueError(f"{self.name} has no category {category!r}. Choose from {', '.join(self.categories)}.")
        return {entry.text for entry in self._entries if category in entry.categories}

    def score(self, texts: Iterable[str] | Tokens, negation: bool = False) -> NDArray[np.float64]:
        """The sum of the matches in each text. With `negation`, a match in a negator's scope changes sign."""
        tokens = as_tokens(texts)
        matches, scores = self._score_matches(tokens, negation)
        sums = np.bincount(matches.document, scores, minlength=len(tokens)).astype(np.float64)
        return sums.round(DIGITS) + 0.0  # adding turns -0.0 into 0.0

    def hits(self, texts: Iterable[str] | Tokens, negation: bool = False, binary: bool = False) -> IntArray:
        """For each text, its number of negative and of positive matches. `binary` counts an entry once per polarity."""
        tokens = as_tokens(texts)
        matches, scores = self._score_matches(tokens, negation)
        # Number the cells of the result row by row, and count the matches that fall in each.
        cells = (2 * matches.document + (scores > 0))[scores != 0]
        if binary:  # keep the distinct pairs of a cell and an entry
            cells = np.unique(cells * len(self._entries) + matches.pattern[scores != 0]) // len(self._entries)
        return np.bincount(cells, minlength=2 * len(tokens)).reshape(-1, 2)

    def count(self, texts: Iterable[str]) -> pd.DataFrame:
        """How many matches of each category each text has: a row for each text, a column for each category."""
        tokens, names = tokenize_all(texts), list(self.categories)
        matches = self._matcher.find(tokens)
        ones = np.ones(len(matches.start), dtype=np.int64)
        match_counts = sparse.csr_array(
            (ones, (matches.document, matches.pattern)), shape=(len(tokens), len(self._entries))
        )
        membership = np.array([[name in entry.categories for name in names] for entry in self._entries], dtype=np.int64)
        return pd.DataFrame(
            match_counts @ membership, columns=names, index=texts.index if isinstance(texts, pd.Series) else None
        )

    def explain(self, text: str | Tokens, negation: bool = False) -> LexiconExplanation:
        """One text, split into its matches and the tokens between them. In a notebook it draws itself."""
        tokens = text if isinstance(text, Tokens) else Tokens.of([tokenize(text)])
        words, (matches, scores) = tokens[0], self._score_matches(tokens, negation)
        segments, end = [], 0
        for start, length, i, score in zip(
            matches.start, matches.length, matches.pattern, scores.tolist(), strict=True
        ):
            segments += [Segment(word) for word in words[end:start]]
            end, entry = start + length, self._entries[i]
            segments.append(Segment(" ".join(words[start:end]), score, entry.categories, score != entry.score))
        return LexiconExplanation(self.name, segments + [Segment(word) for word in words[end:]])

    def __repr__(self) -> str:
        return f"<Lexicon {self.name}: {len(self):,} entries>"

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # it never changes, so scikit-learn's clones can share it

    def _score_matches(self, tokens: Tokens, negation: bool) -> tuple[Matches, NDArray[np.float64]]:
        matches = self._matcher.find(tokens)
        scores = self._scores[matches.pattern]
        if negation:
            scores[np.isin(matches.start, find_negated_positions(tokens), kind="table")] *= -1
        return matches, scores

    def _merge_rows(self, rows: list[Row]) -> Entry:
        """One entry from all the listings of a word."""
        scores = [row.score for row in rows if row.score is not None]
        polarities = {"positive" if score > 0 else "negative" for score in scores if score}
        categories = frozenset(polarities.union(*(row.categories for row in rows)))
        entry = Entry(_normalize_spelling(rows[0].text), round(fmean(scores), DIGITS) if scores else 0.0, categories)
        are_senses = all(row.is_sense for row in rows)
        if (has_both_polarities := categories.issuperset(SIDES)) or (len(rows) > 1 and not are_senses):
            description = f"{entry.text!r} is listed {'on both sides' if has_both_polarities else f'{len(rows)} times'}"
            is_expected = are_senses or len(rows) == 1
            self.problems.append(Problem(rows[-1].location, f"{description}, and scores {entry.score:g}", is_expected))
        return entry


def load_lexicon(
    source: str | PathLike[str],
    *more: str | PathLike[str],
    side: str | None = None,
    word: ColumnChoice | None = None,
    score: ColumnChoice | None = None,
    neutral: float | None = None,
    encoding: str | None = None,
) -> Lexicon:
    """A lexicon by its name, or from your own files. An error asks for an option if a file needs one.

    side: "positive" or "negative", for a plain word list or for strengths that have no sign.
    word, score: the heading, or the number from 1, of the column that holds them.
    neutral: the score of a neutral word, such as 5 for ratings from 1 to 9. It is subtracted from each score.
    encoding: a codec name, such as "cp1251".
    """
    if neutral is not None and not (isinstance(neutral, Real) and math.isfinite(neutral)):
        raise ParameterError("neutral", neutral, "a number")
    if side is not None and side not in SIDES:
        raise ParameterError("side", side, '"positive" or "negative"')
    options = TableOptions(side, word, score, neutral)
    if source in NAMED_LEXICONS and not more:
        if options != TableOptions():
            raise ValueError(f"side, word, score and neutral describe a file, but {source!r} is a named lexicon.")
        return _load_named_lexicon(source)
    rows: list[Row | Problem] = []
    paths = [Path(item).expanduser() for item in (source, *more)]
    for item, path in zip((source, *more), paths, strict=True):
        if isinstance(item, str) and item in NAMED_LEXICONS:
            rows += NAMED_LEXICONS[item]()
        elif path.is_file():
            rows += read_lexicon_file(path, options, encoding)
        else:
            raise ValueError(
                f"There is no lexicon or file called {str(item)!r}. Choose from {', '.join(NAMED_LEXICONS)}, "
                "or give the path of your own file."
            )
    lexicon = Lexicon(rows, " + ".join(path.name for path in paths))
    if problems := [problem for problem in lexicon.problems if not problem.is_expected]:
        lines = [str(problem) for problem in problems[:MAX_WARNED_COUNT]]
        if len(problems) > MAX_WARNED_COUNT:
            lines.append(f"...and {len(problems) - MAX_WARNED_COUNT:,} more in .problems")
        warnings.warn("\n".join(lines), stacklevel=2)
    return lexicon


@cache
def _load_named_lexicon(name: str) -> Lexicon:
    return Lexicon(NAMED_LEXICONS[name](), name)


def _make_row(text: Any, score: Any) -> Row:
    if not isinstance(text, str) or not isinstance(score, Real) or not math.isfinite(score):
        raise ValueError(f"Each entry needs a word and a number, but one is {text!r}: {score!r}.")
    return Row(text, float(score))


def _parse_pattern(text: str) -> Pattern:
    """Entries go through the same tokeniser as texts, so each entry matches itself."""
    is_wildcard = WILDCARD.search(text) is not None
    return Pattern(tuple(tokenize(text[:-1] if is_wildcard else text)), is_wildcard)


def _normalize_spelling(text: str) -> str:
    return text.lower() if WORDS.fullmatch(text) else text  # case distinguishes emoticons
