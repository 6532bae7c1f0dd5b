"""The benchmarks' corpora.

The tokeniser was profiled on all of them but "20 classes", and its batch size was chosen on IMDB.
"""

import pickle
import re
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase

from sentlib import load_corpus

Corpus = tuple[list[str], list[str]]  # texts and labels
CYRILLIC = str.maketrans(ascii_lowercase + "'", "абцдефгхийклмнопярстувшжыз’")


def load_columns(name: str, step: int = 1) -> Corpus:
    reviews = load_corpus(name)[::step]
    return reviews.text.tolist(), reviews.label.tolist()


def make_cyrillic_corpus() -> Corpus:
    texts, labels = load_columns("polarity-2")
    return [text.translate(CYRILLIC).replace("!", "😀") for text in texts], labels


def make_typeset_corpus() -> Corpus:
    """IMDB with curly quotes, dashes and accents, so that nearly every review has characters outside ASCII."""
    texts, labels = load_columns("imdb")
    quoted_texts = (re.sub(r'"([^"]*)"', r"“\1”", text) for text in texts)
    return [text.replace("'", "’").replace("--", "—").replace("ee", "ée") for text in quoted_texts], labels


def make_multiclass_corpus() -> Corpus:
    texts, _ = load_columns("polarity-2")
    return texts, [f"class {index % 20}" for index in range(len(texts))]


def repeat_corpus(reviews: Corpus, copy_count: int) -> Corpus:
    """Copy n repeats each letter v n times, so that the vocabulary grows with the corpus, as in real text."""
    texts, labels = reviews
    return [
        text.replace("v", "v" * copy_number) for copy_number in range(1, copy_count + 1) for text in texts
    ], labels * copy_count


INPUTS: dict[str, Callable[[], Corpus]] = {
    "IMDB": lambda: load_columns("imdb"),
    "long reviews": lambda: load_columns("polarity-2"),
    "curly quotes": make_typeset_corpus,
    "non-ASCII": make_cyrillic_corpus,
    "20 classes": make_multiclass_corpus,
    "short sentences": lambda: load_columns("pros-cons"),
    "200 sentences": lambda: load_columns("subjectivity", step=50),
    "200 tweets": lambda: load_columns("tweets", step=21),
}


def store_corpus(reviews: Corpus, path: Path) -> Path:
    """For a fresh process to `load_stored_corpus`: reading a corpus there would leave freed memory to reuse."""
    path.write_bytes(pickle.dumps(reviews))
    return path


def load_stored_corpus(path: Path) -> Corpus:
    with path.open("rb") as file:
        return pickle.load(file)
