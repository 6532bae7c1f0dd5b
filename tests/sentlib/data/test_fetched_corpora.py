"""The real first-use data, which these tests fetch if they must, and the page that credits it."""

from statistics import fmean

import nltk
import pytest

from sentlib import load_corpus
from sentlib.data.cache import fetch_sources, nltk_folder
from sentlib.data.catalogue import DataError, load_catalogue, load_fetched_catalogue
from sentlib.data.corpora import CORPORA
from sentlib.paths import COURSE
from tests.conftest import require_dependency


@pytest.fixture(scope="module")
def fetched():
    try:
        fetch_sources()
    except DataError as error:
        require_dependency(False, f"the first-use data. {error}")


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("polarity-2", {"negative": 1000, "positive": 1000}),
        ("sentence-polarity", {"negative": 5331, "positive": 5331}),
        ("subjectivity", {"objective": 5000, "subjective": 5000}),
        ("pros-cons", {"negative": 22935 - 4, "positive": 22940 - 4}),  # four of each are empty
    ],
)
def test_sizes_are_the_published_ones_and_texts_are_clean(fetched, name, sizes):
    corpus = load_corpus(name)
    assert corpus.label.value_counts().to_dict() == sizes
    assert not corpus.text.str.contains(r"^\s|\s$|^$|\r|</?Pros>|</?Cons>").any()


def test_polarity_2_has_the_published_folds_and_its_lines(fetched):
    reviews = load_corpus("polarity-2")
    assert reviews.groupby(["fold", "label"]).size().tolist() == [100] * 20
    nltk_folder("movie_reviews")
    review = reviews.iloc[114]  # the corpus's README puts this file in the second fold
    assert (review.label, review.fold) == ("negative", 1) and "\n" in review.text
    assert review.text == nltk.corpus.movie_reviews.raw("neg/cv114_19501.txt").strip()


def test_nltk_reads_the_word_lists_with_no_other_download(fetched, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [])
    for name in ("opinion_lexicon", "sentiwordnet", "wordnet"):
        nltk_folder(name)
    assert len(set(nltk.corpus.opinion_lexicon.words())) == 6786
    assert [lemma.name() for lemma in nltk.corpus.wordnet.lemma("good.a.01.good").antonyms()] == ["bad"]
    assert nltk.corpus.sentiwordnet.senti_synset("estimable.a.01").pos_score() > 0.5


def test_the_manual_credits_every_source_and_lists_every_corpus():
    page = (COURSE / "docs" / "data.md").read_text()
    for name, source in (load_catalogue() | load_fetched_catalogue()).items():
        facts = (f"`{name}`", source.authors, source.terms)
        assert [fact for fact in facts if fact not in page] == []
    assert [name for name in CORPORA if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("name", "text_count", "mismatch_count"),
    [("tweets", 4200, 199), ("product-sentences", 3708, 0), ("editorials", 5190, 0)],
)
def test_rated_texts_have_their_own_ratings_and_the_label_of_their_mean(fetched, name, text_count, mismatch_count):
    corpus = load_corpus(name)
    assert len(corpus) == text_count and corpus.ratings.map(len).min() >= 20
    assert (abs(corpus.ratings.map(fmean) - corpus.rating) > 1e-6).sum() == mismatch_count
    ranges = corpus.groupby("label").rating.agg(["min", "max"])
    assert ranges["max"]["negative"] == -0.5 < ranges["min"]["neutral"]
    assert ranges["max"]["neutral"] < 0.5 == ranges["min"]["positive"]
    assert not corpus.text.str.contains("&amp;|&lt;|\r").any()


def test_emoticon_tweets_are_balanced_and_dated(fetched):
    corpus = load_corpus("emoticon-tweets")
    assert corpus.label.value_counts().tolist() == [5000, 5000] and set(corpus.date.dt.year) == {2015}
