"""A teacher's directory with an exercise of every type, and functions that edit a handout as a student does."""

import json

from sentlib_tools.assignments.assignment import load_assignment
from sentlib_tools.assignments.output import write_starter
from tests.submissions import create_code_cell

# Appended to the starter's files.
CHECKS = """
import pandas as pd

from sentlib.practice.card_exercise import from_card
from sentlib.practice.exercise import Choice, Puzzle, Result, Value
from sentlib.practice.measured import Classification, Measured

MIN_LENGTH = 5


def validate_palindrome(text):
    if len(text) < MIN_LENGTH:
        return "It is too short.", "Too short"
    return None if text == text[::-1] else "It differs from its reverse."


def measure_growth(function):
    return Result("right" if function(MIN_LENGTH) > 9 else "wrong")


def load_rows():
    rows = pd.DataFrame({"text": ["good", "bad", "fine", "poor"] * 5, "label": ["positive", "negative"] * 10})
    return rows.head(4), rows


SHARED = {"hints": ["A hint."], "explanation": "An explanation."}
EXERCISES += [
    Value(
        name="odds", title="Odds", right={"ratio": 0.73519, "word": "marvellous"}, hints=["A hint."],
        explanation="Dividing gives 0.73519.",
        mistakes=[Mistake("Inverted", "Swap them.", {"ratio": 1.3602, "word": "marvellous"})],
    ),
    Choice(name="letter", title="A letter", right="b", mistakes=[Mistake("The first", "Read on.", "a")], **SHARED),
    Puzzle(
        name="palindrome", title="A palindrome", validate=validate_palindrome,
        mistakes=[Mistake("Too short", "Add letters.", "aa")], **SHARED,
    ),
    Classification(
        name="classify", title="Four words", load_data=load_rows, metric="accuracy", ceiling=1,
        thresholds={"low": 0.7, "high": 0.9},
        mistakes=[Mistake("Constant", "Read the texts.", lambda train, texts: ["positive"] * len(texts))], **SHARED,
    ),
    Measured(name="grow", title="Growth", measure=measure_growth, **SHARED),
    from_card("own.lexicon_score", title="A mean score", hints=["Add, then divide."]),
]
"""
BLOCKS = {
    "odds": ("odds = ...", 'odds = {"ratio": 0.73519, "word": "marvellous"}'),
    "letter": ("letter = ...", 'letter = "b"'),
    "palindrome": ("palindrome = ...", 'palindrome = "redivider"'),
    "grow": ("def grow(size):\n    return ...", "def grow(size):\n    return size * 2"),
    "classify": (
        "def classify(train, texts):\n    return ...",
        "def classify(train, texts):\n    return [dict(zip(rows.text, rows.label))[text] for text in texts]",
    ),
}
SETUP = '```python\nfrom sentlib.practice import load_training_data\nrows = load_training_data("own.classify")\n```\n'
ASSIGNMENT = """title = "Every type"
item = [
  { id = "02.by_hand", points = 1 },
  { id = "02.score", points = 2, hidden = ['score(["zeugma"], "x", [(["zeugma"], "x"), (["b"], "y")], 3)'] },
  { id = "03.by_hand", points = 1 },
  { id = "04.sum", points = 1 },
  { id = "03.binary_counts", points = 2 },
  { id = "own.shouted_share", points = 3, hidden = ['shouted_share(["I", "QUAGMIRE", "it"])', 'shouted_share([])'] },
  { id = "own.odds", points = 1 },
  { id = "own.letter", points = 0.25 },
  { id = "own.grow", points = 0.25 },
  { id = "own.palindrome", points = 1 },
  { id = "own.classify", points = { low = 1, high = 2.5 } },
  { id = "own.lexicon_score", points = 1 },
  { id = "essay", points = 4, question = "Why?" },
]
"""


def write_assignment(directory, text=ASSIGNMENT):
    path = directory / "homework.toml"
    own_directory = write_starter(path)
    path.write_text(text)
    with (own_directory / "checks.py").open("a") as file:
        file.write(CHECKS)
    with (own_directory / "exercises.md").open("a") as file:
        for number, (name, (blank, solution)) in enumerate(BLOCKS.items(), start=2):
            file.write(f"\n## {number}. A task\n\nDo it.\n\n{SETUP if name == 'classify' else ''}\n")
            for tag, source in [("blank", blank), ("solution", solution)]:
                file.write(f'```python tags=["{tag}"] answer="{name}"\n{source}\n```\n\n')
    return path


def create_assignment(directory, *item_ids):
    """An assignment of exercises from the course, at one point each."""
    items = "".join(f'[[item]]\nid = "{item_id}"\npoints = 1\n' for item_id in item_ids)
    (directory / "course.toml").write_text(f'title = "Course"\n{items}')
    return load_assignment(directory / "course.toml")


def find_answer_cell(notebook, item_id):
    return next(cell for cell in notebook["cells"] if cell["metadata"].get("answer") == item_id)


def insert_code(notebook, source, before):
    notebook["cells"].insert(notebook["cells"].index(find_answer_cell(notebook, before)), create_code_cell(source))


def list_code(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def save_notebook(notebook, path):
    path.write_text(json.dumps(notebook))
    return path
