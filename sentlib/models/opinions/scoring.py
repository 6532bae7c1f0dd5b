"""Score aspects, their polarity and comparisons against published annotations, beside simpler methods."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
import pandas as pd
from nltk.stem import PorterStemmer
from numpy.typing import NDArray

from sentlib.data.comparatives import load_comparative_keywords
from sentlib.models.evaluation import bootstrap_interval
from sentlib.models.intervals import Interval
from sentlib.models.lexicon import Lexicon
from sentlib.models.opinions.comparatives import comparison_kind
from sentlib.models.opinions.extractor import OpinionExtractor
from sentlib.text.clauses import find_noun_runs, get_head_noun, tag_words
from sentlib.text.validation import as_strings
from sentlib.views.progress import progress

# On product_reviews_1, shares of 1% and 2% tie for the baseline's best F1, so both are reported.
MIN_NOUN_SHARE, STRICT_MIN_NOUN_SHARE = 0.01, 0.02
CONTEXT_SENTENCE_COUNT = 3  # how many earlier sentences can supply the polarity


def find_frequent_nouns(sentences: Iterable[str], min_share: float = MIN_NOUN_SHARE) -> list[set[str]]:
    """The baseline: for each sentence, those of its nouns that are in at least `min_share` of all the sentences."""
    tagged = map(tag_words, as_strings(sentences))
    nouns = [{get_head_noun(words[run[-1]].text) for run in find_noun_runs(words)} for words in tagged]
    counts = Counter(noun for found in nouns for noun in found)
    return [{noun for noun in found if counts[noun] >= min_share * len(nouns)} for found in nouns]


def extract_aspects(extractor: OpinionExtractor, sentences: Iterable[str]) -> list[set[str]]:
    """For each sentence, the head of every target and implicit aspect on which it gives an opinion."""
    found = map(extractor.extract, as_strings(sentences))
    return [
        {get_head_noun(opinion.aspect if opinion.implicit else opinion.target or "") for opinion in opinions} - {""}
        for opinions in found
    ]


def count_aspects(found: Iterable[set[str]], products: pd.DataFrame) -> NDArray[np.int64]:
    """A row for each sentence: how many aspects were right, how many were found, and how many were annotated."""
    truth = ({get_head_noun(aspect.name) for aspect in aspects} for aspects in products.aspects)
    return np.array(
        [
            (len(predicted & expected), len(predicted), len(expected))
            for predicted, expected in zip(found, truth, strict=True)
        ]
    )


def compute_f1(counts: NDArray[np.int64]) -> float:
    """F1 from rows of `count_aspects`."""
    right, found, annotated = counts.sum(axis=0)
    return float(2 * right / (found + annotated))


def f1_gain(counts: NDArray[np.int64], baseline: NDArray[np.int64]) -> Interval:
    """One method's F1 minus another's, with an interval from resampling the sentences."""
    return bootstrap_interval(lambda rows: compute_f1(counts[rows]) - compute_f1(baseline[rows]), range(len(counts)))


def table(methods: Mapping[str, NDArray[np.int64]]) -> pd.DataFrame:
    """Each method's precision, recall and F1, in percent."""
    totals = pd.DataFrame({name: counts.sum(axis=0) for name, counts in methods.items()}, ["right", "found", "all"]).T
    shares = {"precision": totals.right / totals.found, "recall": totals.right / totals["all"]}
    return (100 * pd.DataFrame(shares).assign(F1=[compute_f1(counts) for counts in methods.values()])).round(1)


def score_aspects(products: pd.DataFrame, lexicon: str | Lexicon = "vader") -> dict[str, NDArray[np.int64]]:
    """`count_aspects` for each method. Every method sees a product's sentences, and never its annotations."""
    parts: dict[str, list[NDArray[np.int64]]] = {}
    extractor = OpinionExtractor(lexicon)
    for _, rows in progress(products.groupby("product", sort=False), "Extracting", unit="product"):
        frequent = find_frequent_nouns(rows.sentence)
        has_opinion = [any(extractor.scores.get(word.text) for word in tag_words(s)) for s in rows.sentence]
        methods = {
            "nouns in 1% of sentences": frequent,
            "nouns in 2% of sentences": find_frequent_nouns(rows.sentence, STRICT_MIN_NOUN_SHARE),
            "1%, and an opinion word": [
                nouns if is_opinionated else set() for nouns, is_opinionated in zip(frequent, has_opinion, strict=True)
            ],
            "patterns": extract_aspects(OpinionExtractor(lexicon), rows.sentence),
            "patterns, fitted": extract_aspects(extractor.fit(rows.sentence), rows.sentence),
        }
        for name, found in methods.items():
            parts.setdefault(name, []).append(count_aspects(found, rows))
    return {name: np.concatenate(counts) for name, counts in parts.items()}


def score_polarity(products: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """A row for each annotated aspect, and whether each method has the right sign. A score of 0 has none."""
    extractor = OpinionExtractor(lexicon)
    sentences, reviews = products.sentence.tolist(), list(zip(products["product"], products.review, strict=True))
    lexicon_scores = lexicon.score(sentences, negation=True)
    rows = []
    for i, aspects in enumerate(progress(products.aspects.tolist(), "Scoring", unit="sentence")):
        earlier = [sentences[j] for j in range(max(i - CONTEXT_SENTENCE_COUNT, 0), i) if reviews[j] == reviews[i]]
        for aspect in aspects:
            scores = {
                "always positive": 1.0,
                "whole sentence, lexicon": lexicon_scores[i],
                "whole sentence, our word rules": extractor.score_text(sentences[i]),
                "own clause": extractor.score_aspect(sentences[i], aspect.name),
                "own clause, then context": extractor.score_aspect(sentences[i], aspect.name, earlier),
            }
            right = {name: score * aspect.score > 0 for name, score in scores.items()}
            rows.append({"sentence": i, "mixed": len({a.score > 0 for a in aspects}) > 1, **right})
    return pd.DataFrame(rows)


def score_comparisons(sentences: pd.DataFrame) -> dict[str, NDArray[np.int64]]:
    """Counts like those of `count_aspects`, for the question "does this sentence compare anything?"."""
    stem, keywords = cache(PorterStemmer().stem), load_comparative_keywords()
    tags = {entry.split()[-1] for entry in keywords if entry.startswith("POS tag")}
    phrases = [" ".join(map(stem, entry.split())).replace("<word>", r"\S+") for entry in keywords]
    keyword = re.compile(f" (?:{'|'.join(phrases)}) ")
    tagged = [tag_words(sentence) for sentence in sentences.sentence]
    methods = {
        "the word than": [any(word.text == "than" for word in words) for words in tagged],
        "any keyword": [
            any(word.tag in tags for word in words)
            or bool(keyword.search(f" {' '.join(stem(w.text) for w in words)} "))
            for words in tagged
        ],
        "patterns": [comparison_kind(sentence) is not None for sentence in sentences.sentence],
    }
    truth = (sentences.kind != "none").to_numpy()
    return {
        name: np.column_stack([truth & predictions, predictions, truth]).astype(np.int64)
        for name, predictions in methods.items()
    }
