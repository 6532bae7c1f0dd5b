"""Turn texts into the document-term matrix that Naive Bayes reads: a row for each text, a column for each feature."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sentlib.text.arrays import IntArray
from sentlib.text.batch_negation import mark_corpus_negation
from sentlib.text.count_matrix import Blocks, CountMatrix
from sentlib.text.tokens import Tokens, tokenize_all
from sentlib.text.vocabulary import Vocabulary
lazy from sentlib.models.lexicon import Lexicon

LEXICON_FEATURES = ("NEGATIVE_HIT", "POSITIVE_HIT")  # tokens are in lower case, so no word can have these names
MAX_EXPLAINED_FEATURE_COUNT = 50_000  # the cost of exact fractions grows with the square of their length
type OptionalLexicon = Lexicon | None  # an alias, so that the dataclass does not trigger the lazy import


@dataclass(eq=False)
class Vectorizer:
    """Like scikit-learn's CountVectorizer, but it yields the matrix in blocks of rows. NaiveBayes has the settings."""

    binary: bool
    negation: bool
    ngrams: int
    lexicon: OptionalLexicon

    def fit_transform(self, texts: Iterable[str]) -> Blocks:
        """Learn the vocabulary of `texts`, and return their matrix."""
        tokens, hits = self._preprocess_texts(texts)
        self.vocabulary_, blocks = Vocabulary.learn(tokens, self.ngrams)
        return self._postprocess_blocks(blocks, hits)

    def transform(self, texts: Iterable[str]) -> Blocks:
        """The matrix of new texts. Features that are not in the vocabulary are dropped."""
        tokens, hits = self._preprocess_texts(texts)
        return self._postprocess_blocks(self.vocabulary_.count(tokens), hits)

    def get_feature_names(self) -> list[str]:
        return self.vocabulary_.names() + ([] if self.lexicon is None else list(LEXICON_FEATURES))

    def count_features(self, text: str) -> Counter[tuple[str, int]]:
        """One text's row as {(name, column): count}, in reading order. A dropped feature has the column UNKNOWN."""
        tokens, hits = self._preprocess_texts([text])
        features = self.vocabulary_.list_features(tokens)
        if len(features) > MAX_EXPLAINED_FEATURE_COUNT:
            raise ValueError(
                f"explain takes up to {MAX_EXPLAINED_FEATURE_COUNT:,} features. Use predict for longer texts."
            )
        counts = Counter(dict.fromkeys(features, 1) if self.binary else features)
        if hits is not None:
            for offset, (name, count) in enumerate(zip(LEXICON_FEATURES, hits[0].tolist(), strict=True)):
                counts[name, len(self.vocabulary_) + offset] = count
        return +counts  # without the zeros

    def _preprocess_texts(self, texts: Iterable[str]) -> tuple[Tokens, IntArray | None]:
        """The tokens to count, and each text's number of negative and positive lexicon matches."""
        tokens = tokenize_all(texts)
        hits = None if self.lexicon is None else self.lexicon.hits(tokens, self.negation, self.binary)
        if self.ngrams == 0:
            return Tokens.of([[]] * len(tokens)), hits
        return mark_corpus_negation(tokens, overwrite=True) if self.negation else tokens, hits

    def _postprocess_blocks(self, blocks: Blocks, hits: IntArray | None) -> Blocks:
        """Clip the counts to 1 if `binary`, and append the two columns of `hits`."""
        for block in blocks:
            if self.binary:
                block = block.remove_duplicates()
            if hits is not None:
                block_hits, hits = np.split(hits, [block.shape[0]])
                block = block.append_columns(CountMatrix.from_dense(block_hits))
            yield block
