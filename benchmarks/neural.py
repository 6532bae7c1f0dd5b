"""DistilBERT beside Transformers' pipeline, and `embed_texts` beside Sentence Transformers. It needs the neural extra.

Each peer runs the same weights and layers, in batches of 32. Every text fits in one of our windows, since the peers
truncate a longer text where we read all of it. The embedding rows need `pip install -r benchmarks/requirements.txt`.
"""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
lazy import sentence_transformers
lazy import transformers

from benchmarks.timing import format_target, measure_medians, report_ratio
from sentlib import load_corpus
from sentlib.data.emoji import spell_out_symbols
from sentlib.data.pretrained import fetch_model, find_missing_packages, silence_transformers
from sentlib.models import embeddings
from sentlib.models.encoder import E5, WINDOW_TOKEN_COUNT, load_encoder
from sentlib.models.transformer import Transformer

PEER_BATCH_SIZE = 32
SPEED_TARGET, AGREEMENT_TARGET = 2, 0.99
PREDICTION_INPUTS = {"product-sentences": 192, "tweets": 128, "imdb": 32}  # text counts, by corpus
EMBEDDING_INPUTS = {"product-sentences": 512, "tweets": 384, "imdb": 96}

type Method = Callable[[list[str]], Any]


def sample_reviews(corpus_name: str, text_count: int, tokenizer: Any, max_token_count: int) -> pd.DataFrame:
    """Distinct reviews of at most `max_token_count` tokens, with their emoji spelled out, as `embed_texts` does."""
    reviews = load_corpus(corpus_name).drop_duplicates("text").sample(frac=1, random_state=0).head(20 * text_count)
    reviews = reviews.assign(text=reviews.text.map(spell_out_symbols))
    token_ids = tokenizer(reviews.text.tolist(), verbose=False).input_ids
    return reviews[[len(ids) <= max_token_count for ids in token_ids]].head(text_count)


def compare_methods(title: str, our_method: Method, peer_method: Method, texts: list[str]) -> list[Any]:
    """Print the times of the two methods on `texts`, and return their results. A slow row is timed only once."""
    results: list[Any] = []
    tasks = [lambda method=method: results.append(method(texts)) for method in (our_method, peer_method)]
    our_seconds, peer_seconds = measure_medians(*tasks, round_count=1)
    report_ratio(f"{title}, {len(texts)} texts", our_seconds, peer_seconds, SPEED_TARGET)
    return results


def report_agreement(our_labels: NDArray[Any], peer_labels: NDArray[Any]) -> None:
    agreement = np.mean(our_labels == peer_labels)
    verdict = format_target(bool(agreement >= AGREEMENT_TARGET))
    print(f"    same verdicts: {agreement:.1%}   target {AGREEMENT_TARGET:.0%}: {verdict}", flush=True)


def compare_predictions() -> None:
    model = Transformer()
    pipeline = transformers.pipeline("text-classification", model.network, tokenizer=model.tokenizer, device="cpu")

    def predict_with_pipeline(texts: list[str]) -> NDArray[Any]:
        return np.array([answer["label"].lower() for answer in pipeline(texts, batch_size=PEER_BATCH_SIZE)])

    for method in (model.predict, predict_with_pipeline):
        method(["This reads the weights from disk."])
    for name, text_count in PREDICTION_INPUTS.items():
        texts = sample_reviews(name, text_count, model.tokenizer, model.tokenizer.model_max_length).text.tolist()
        report_agreement(*compare_methods(f"Transformer.predict, {name}", model.predict, predict_with_pipeline, texts))


def compare_embeddings() -> None:
    """A classifier is fitted to the peer's vectors of half the texts, and classifies the other half from both."""
    tokenizer, network = load_encoder(embeddings.DEFAULT_MODEL)
    with silence_transformers():
        peer = sentence_transformers.SentenceTransformer(
            fetch_model(E5), device="cpu", config_kwargs={"num_hidden_layers": network.config.num_hidden_layers}
        )
    encode = partial(peer.encode, batch_size=PEER_BATCH_SIZE, normalize_embeddings=True)
    for method in (embeddings.embed_texts, encode):
        method(["This reads the weights from disk."])
    for name, text_count in EMBEDDING_INPUTS.items():
        reviews = sample_reviews(name, text_count, tokenizer, WINDOW_TOKEN_COUNT)
        ours, theirs = compare_methods(f"embed_texts, {name}", embeddings.embed_texts, encode, reviews.text.tolist())
        classifier = make_pipeline(StandardScaler(), LogisticRegression()).fit(theirs[::2], reviews.label[::2])
        report_agreement(classifier.predict(ours[1::2]), classifier.predict(theirs[1::2]))


def main() -> None:
    if missing := find_missing_packages():
        print(f"Skipped: the neural extra is not installed ({', '.join(missing)}).")
        return
    compare_predictions()
    if find_spec("sentence_transformers"):
        compare_embeddings()
    else:
        print("Skipped embed_texts: its peer needs `pip install -r benchmarks/requirements.txt`.")


if __name__ == "__main__":
    main()
