"""DistilBERT, fine-tuned for sentiment, behind the same `predict` as the course's other models.

It has no neutral class, and `fit` only names the two classes. It was fine-tuned on the snippets of `sentence-polarity`
and `rotten-tomatoes`, so do not test it on either.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from math import ceil
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
lazy import torch

from sentlib.data.pretrained import load_distilbert
from sentlib.models.encoder import batch_by_length
from sentlib.models.estimator import Classifier, get_polarity_classes
from sentlib.models.polarity import CLASSES
from sentlib.text.validation import as_strings
from sentlib.views.progress import progress

type Window = list[int]  # the ids of [CLS], of as many word pieces as the network takes at most, and of [SEP]


@dataclass(eq=False)
class Transformer(Classifier):
    """A pretrained classifier, which can predict without `fit`.

    The network takes 510 word pieces at most. A longer text is split into the fewest equal windows that fit,
    and its scores and its vector are the means over those windows.
    """

    def __post_init__(self) -> None:
        self.tokenizer, self.network = load_distilbert()
        self.classes_ = np.array(CLASSES, dtype=object)

    def fit(self, X: Iterable[str], y: Iterable[Any] | None = None) -> Self:
        """Train nothing, and return the model. `y` only names the two classes, such as 0 and 1."""
        self.classes_ = get_polarity_classes(y, len(as_strings(X)))
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: Iterable[str]) -> NDArray[np.float64]:
        """A row for each text, and a column for each of `classes_`."""
        logits = self._average_windows(X, len(self.classes_), self._compute_logits)
        return softmax(logits, axis=1)

    def vectors(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """A row for each text: the last vector of its [CLS], which is all that the classifier on top sees."""
        return self._average_windows(texts, self.network.config.dim, self._compute_cls_vectors)

    def _split_into_windows(self, text: str) -> list[Window]:
        cls_id, *piece_ids, sep_id = self.tokenizer(text, verbose=False)["input_ids"]  # verbose warns of the length
        window_count = max(1, ceil(len(piece_ids) / (self.network.config.max_position_embeddings - 2)))
        return [[cls_id, *part.tolist(), sep_id] for part in np.array_split(piece_ids, window_count)]

    def _average_windows(
        self, texts: Iterable[str], column_count: int, compute_rows: Callable[[list[Window]], Any]
    ) -> NDArray[np.float64]:
        """A row for each text: the mean of the rows that `compute_rows` returns for its windows."""
        windows_by_text = [self._split_into_windows(text) for text in as_strings(texts)]
        windows = list(chain.from_iterable(windows_by_text))
        window_counts = np.array(list(map(len, windows_by_text)), dtype=int)
        text_indices = np.arange(len(window_counts)).repeat(window_counts)
        sums = np.zeros((len(window_counts), column_count))
        batches = batch_by_length(windows) if windows else []
        with torch.inference_mode():
            for batch in progress(batches, "Reading", unit="batch") if len(batches) > 3 else batches:
                np.add.at(sums, text_indices[batch], compute_rows([windows[index] for index in batch]).numpy())
        return sums / window_counts[:, None]

    def _compute_logits(self, windows: list[Window]) -> torch.Tensor:
        return self.network.classifier(self.network.pre_classifier(self._compute_cls_vectors(windows)).relu())

    def _compute_cls_vectors(self, windows: list[Window]) -> torch.Tensor:
        """Equal to `last_hidden_state[:, 0]` of the network's own forward pass, with less arithmetic.

        The windows are concatenated instead of padded, and the last layer computes only the rows of [CLS].
        """
        encoder, lengths = self.network.distilbert, list(map(len, windows))
        states = torch.cat([encoder.embeddings(torch.tensor([window]))[0] for window in windows])
        *layers, last_layer = encoder.transformer.layer
        for layer in layers:
            states = _apply_layer(layer, states, lengths, states, lengths)
        cls_states = torch.stack([window_states[0] for window_states in states.split(lengths)])
        return _apply_layer(last_layer, cls_states, [1] * len(windows), states, lengths)


def _apply_layer(
    layer: Any, states: torch.Tensor, lengths: list[int], context: torch.Tensor, context_lengths: list[int]
) -> torch.Tensor:
    """The output of one DistilBERT layer for `states`, each of which attends to its own window's rows of `context`.

    Both matrices have a row for each token. `lengths` and `context_lengths` are their row counts for each window.
    """
    attention = layer.attention

    def split_heads(rows: torch.Tensor, row_counts: list[int]) -> tuple[torch.Tensor, ...]:
        """A tensor for each window, of shape (1, heads, tokens, head size)."""
        return rows.view(1, len(rows), attention.n_heads, -1).transpose(1, 2).split(row_counts, dim=2)

    queries = split_heads(attention.q_lin(states), lengths)
    keys, values = (split_heads(linear(context), context_lengths) for linear in (attention.k_lin, attention.v_lin))
    outputs = map(torch.nn.functional.scaled_dot_product_attention, queries, keys, values, strict=True)
    attended = torch.cat([output[0].transpose(0, 1) for output in outputs]).flatten(1)
    states = layer.sa_layer_norm(attention.out_lin(attended).add_(states))
    return layer.output_layer_norm(layer.ffn(states).add_(states))
