"""Lesson 12's models and lab. Those tests that take `model` run the real DistilBERT."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
lazy import torch
lazy from transformers import pipeline

import sentlib
from sentlib import labs
from sentlib.data import downloads, pretrained
from sentlib.data.catalogue import DataError
from sentlib.models.transformer import Transformer
from sentlib_lessons.lesson12.occlusion import occlude_incrementally, occlude_words
from sentlib_tools.development import neural
from tests.conftest import require_packages

NOT_INSTALLED = SimpleNamespace(util=SimpleNamespace(is_package=lambda name: False))


@pytest.fixture(scope="module")
def model():
    require_packages("transformer")
    return Transformer()


def test_without_the_extra_the_error_says_what_to_run_and_only_the_lesson_and_lab_skip(monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    with pytest.raises(ModuleNotFoundError, match=r"python3 start\.py --neural"):
        pretrained.require_neural()
    assert not neural.is_runnable("transformer") and not neural.is_runnable("notebooks/12_beyond_the_bag.ipynb")
    assert neural.is_runnable("naive_bayes") and neural.is_runnable("solutions/12_beyond_the_bag.ipynb")


def test_the_parser_is_fetched_once_and_never_when_offline(tmp_path, monkeypatch):
    def install_package(package, directory, notice):
        (directory / "env/en_core_web_sm/en_core_web_sm-3.8.0").mkdir(parents=True)
        return directory / "env"

    monkeypatch.setattr(downloads, "install_conda_package", install_package)
    monkeypatch.setenv("SENTLIB_DATA", str(tmp_path))
    monkeypatch.setenv("SENTLIB_DATA_SOURCE", "offline")
    with pytest.raises(DataError):
        pretrained._find_parser(NOT_INSTALLED)
    monkeypatch.setenv("SENTLIB_DATA_SOURCE", "conda-forge")
    model_directory = pretrained._find_parser(NOT_INSTALLED)
    assert list((tmp_path / "models").iterdir()) == [model_directory]
    monkeypatch.setenv("SENTLIB_DATA_SOURCE", "offline")
    assert pretrained._find_parser(NOT_INSTALLED) == model_directory


def test_a_failure_of_spacys_own_download_is_an_error_and_not_an_exit(tmp_path, monkeypatch):
    def download(*arguments):
        raise SystemExit(1)

    monkeypatch.setenv("SENTLIB_DATA", str(tmp_path))
    monkeypatch.setenv("SENTLIB_DATA_SOURCE", "auto")
    with pytest.raises(DataError, match="python -m spacy download en_core_web_sm"):
        pretrained._find_parser(SimpleNamespace(util=NOT_INSTALLED.util, cli=SimpleNamespace(download=download)))


def test_a_words_contribution_in_naive_bayes_is_its_log_likelihood_ratio():
    toy = sentlib.load_corpus("toy")
    result = occlude_words(sentlib.NaiveBayes().fit(toy.text, toy.label), "predictable with no fun")
    negative_ratio, positive_ratio = math.log((1 / 29) / (2 / 34)), math.log((2 / 29) / (1 / 34))
    assert result.label == "negative"
    expected = {"predictable": negative_ratio, "with": 0, "no": negative_ratio, "fun": positive_ratio}
    assert dict(result.contributions) == pytest.approx(expected)


def test_incremental_occlusion_yields_the_verdict_before_each_batch_and_then_the_complete_result():
    toy, text = sentlib.load_corpus("toy"), "very predictable with no fun"
    bayes = sentlib.NaiveBayes().fit(toy.text, toy.label)
    expected = occlude_words(bayes, text)
    assert list(occlude_incrementally(bayes, text, 2)) == [expected._replace(contributions=[])] * 3 + [expected]


@pytest.mark.slow
def test_a_vector_equals_the_librarys_forward_pass_on_that_text_alone(model):
    texts = ["not bad", "", "a long and rather dull film , " * 12, "superb", "odd 😀 [SEP] [PAD] ending"]
    for text, vector in zip(texts, model.vectors(texts), strict=True):
        states = model.network.distilbert(model.tokenizer(text, return_tensors="pt").input_ids).last_hidden_state
        assert vector == pytest.approx(states[0, 0].numpy(), abs=1e-4)


@pytest.mark.slow
def test_batches_agree_with_the_librarys_own_pipeline(model):
    texts = [f"{'rather ' * (n % 5)}{word}" for n, word in enumerate(["dull", "fine", "long", "", "odd 😀"] * 4)][::-1]
    oracle = pipeline("text-classification", model=model.network, tokenizer=model.tokenizer, device="cpu")(texts)
    assert model.predict(texts).tolist() == [answer["label"].lower() for answer in oracle]
    assert model.predict_proba(texts).max(axis=1) == pytest.approx([answer["score"] for answer in oracle], abs=1e-4)


@pytest.mark.slow
def test_the_classifier_on_top_needs_only_a_texts_vector(model):
    texts = ["a long and rather dull film", "", "superb"]
    hidden = model.network.pre_classifier(torch.tensor(model.vectors(texts), dtype=torch.float32)).relu()
    assert model.network.classifier(hidden).softmax(1).numpy() == pytest.approx(model.predict_proba(texts), abs=1e-5)


@pytest.mark.slow
def test_empty_and_invalid_input(model):
    assert model.vectors([]).shape == (0, 768)
    assert model.predict([]).tolist() == []
    with pytest.raises(TypeError):
        model.predict("good")


@pytest.mark.parametrize(("piece_count", "window_count"), [(0, 1), (510, 1), (511, 2), (1020, 2), (1021, 3)])
@pytest.mark.slow
def test_a_text_is_split_into_the_fewest_windows_and_loses_no_piece(model, piece_count, window_count):
    windows = model._split_into_windows("good " * piece_count)
    good_id = model.tokenizer.convert_tokens_to_ids("good")
    assert (sum(window.count(good_id) for window in windows), len(windows)) == (piece_count, window_count)


@pytest.mark.slow
def test_the_end_of_a_long_text_counts(model):
    first_half, second_half = "the film is fine . " * 52, "the film is awful . " * 52  # 260 pieces each
    texts = [first_half + second_half, "superb", first_half, second_half]
    log_odds = np.diff(np.log(model.predict_proba(texts)))[:, 0]
    assert log_odds[2] > 0 > log_odds[3] and log_odds[0] == pytest.approx(log_odds[2:].mean(), abs=1e-3)
    vectors = model.vectors(texts)
    assert vectors[0] == pytest.approx(vectors[2:].mean(axis=0), abs=1e-4)


@pytest.mark.slow
def test_the_transformer_works_in_scikit_learns_cross_validation(model):
    texts, labels = ["awful", "superb", "dull", "lovely"], [0, 1, 0, 1]
    assert Transformer().fit(X=texts, y=labels).predict(X=texts).tolist() == labels
    assert cross_val_score(model, texts, labels, cv=2).tolist() == [1, 1]


@pytest.mark.slow
def test_the_lab_marks_a_verdict_only_against_the_label_chosen_for_that_sentence(model):
    lab = labs.transformer()
    assert "✓" not in lab.html and "✗" not in lab.html
    lab.controls["meant"].value = "negative"
    assert "✓ as you meant" in lab.html
    lab.controls["sentence"].value = "The acting is dull but the plot is good."
    lab.wait()
    assert "Positive" in lab.html and "✗" not in lab.html and not lab.solved
    lab.set(meant="positive", sentence="The plot is dull but the acting is good.")
    lab.wait()
    assert "✓ as you meant" in lab.html


@pytest.mark.parametrize(
    ("challenge", "sentence", "meant"),
    [
        ("Context wins", "The plot is dull but the acting is good.", "positive"),
        ("Fool them both", "Thanks so much for losing my luggage.", "negative"),
        ("Sure of nothing", "The box contains a cable.", "neutral"),
    ],
)
@pytest.mark.slow
def test_each_challenge_can_be_solved(model, challenge, sentence, meant):
    lab = labs.transformer()
    lab.set(sentence=sentence, meant=meant)
    lab.wait()
    assert [solved.name for solved in lab.solved] == [challenge]


def test_the_lab_rejects_an_unfitted_model():
    with pytest.raises(ValueError):
        labs.transformer(sentlib.NaiveBayes())
