"""The checks of your own exercises. Keep this directory private: students get only the handout."""

from sentlib.practice.exercise import Function, Mistake


def compute_shouted_share(tokens: list[str], min_length: int = 2) -> float:
    shouted = [token for token in tokens if token.isupper() and len(token) >= min_length]
    return len(shouted) / len(tokens) if tokens else 0


EXERCISES = [
    Function(
        name="shouted_share",
        title="How much is shouted?",
        right=compute_shouted_share,
        cases=[(["SO", "good"],), (["a", "Fine", "film"],), (["NEVER", "EVER", "again", "!"],)],
        hints=["`str.isupper` says whether a string is in capitals."],
        explanation="Capitals carry emphasis, which is lost when a text is lower-cased.",
        mistakes=[
            Mistake(
                "A count, not a share",
                "Divide by the number of tokens.",
                lambda tokens: compute_shouted_share(tokens) * len(tokens),
            ),
            Mistake(
                "One letter counted",
                "A shouted token has at least two characters.",
                lambda tokens: compute_shouted_share(tokens, min_length=1),
            ),
        ],
    ),
]
