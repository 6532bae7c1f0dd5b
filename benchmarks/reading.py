"""Read a learner's file, against pandas when it is told the encoding, the separator and the columns."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import compare_times
from sentlib import load_corpus, read_reviews

TARGETS = {"short.csv": 0.5}  # times the speed of pandas


def main() -> None:
    sentences = load_corpus("rotten-tomatoes").sample(250_000, replace=True, random_state=0)
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        sentences.to_csv(directory / "short.csv", index=False)
        load_corpus("imdb").to_csv(directory / "long.csv", index=False)
        sentences.to_json(directory / "short.jsonl", orient="records", lines=True)
        sentences[:25_000].to_excel(directory / "short.xlsx", index=False, engine="xlsxwriter")
        cases: list[tuple[str, str, Callable[[Path], object]]] = [
            ("CSV, 250,000 sentences", "short.csv", partial(pd.read_csv, dtype=str, keep_default_na=False)),
            ("CSV, 25,000 full reviews", "long.csv", partial(pd.read_csv, dtype=str, keep_default_na=False)),
            ("JSON Lines, 250,000 sentences", "short.jsonl", partial(pd.read_json, lines=True, dtype=False)),
            ("XLSX, 25,000 sentences", "short.xlsx", partial(pd.read_excel, engine="calamine", dtype=str)),
        ]
        for title, name, peer in cases:
            path = directory / name
            compare_times(title, partial(read_reviews, path), partial(peer, path), target=TARGETS.get(name))


if __name__ == "__main__":
    main()
