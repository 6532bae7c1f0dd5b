"""Reading an assignment file."""

from datetime import UTC, datetime

import pytest

from sentlib_tools.assignments.assignment import MAX_MEGABYTES, load_assignment
from sentlib_tools.grading.grades import Verdict
from tests.sentlib_tools.assignments.fixtures import write_assignment

TITLE = 'title = "T"\n'
ITEM = '[[item]]\nid = "02.priors"\npoints = 1\n'


def load_text(directory, text, **options):
    (directory / "homework.toml").write_text(text, **options)
    return load_assignment(directory / "homework.toml")


def format_item(fields):
    return f"{TITLE}item = [{{ {fields} }}]"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (format_item('id = "02.priorrs", points = 1'), ["02.priorrs", "'02.priors'"]),
        (format_item('id = "02.qqq", points = 1'), ["02.qqq", "02.saboteur"]),
        (format_item('id = "2.priors", points = 1'), ["'2'", "'02'"]),
        (format_item('id = "../own.x", points = 1'), ["../own.x"]),
        (format_item('id = "essay", points = 1'), ["essay", "question"]),
        (format_item('id = "02.priors", pionts = 1'), ["pionts", "'points'"]),
        (format_item('id = "02.priors"'), ["points"]),
        *((format_item(f'id = "02.priors", points = {p}'), [p]) for p in ["-1", "0", "nan", "inf", "'2'"]),
        (format_item('id = "02.priors", points = true'), ["True"]),
        (format_item('id = "02.priors", points = { good = 1 }'), ["02.priors", "points"]),
        (format_item('id = "06p.classify", points = { baseline = 1, good = 2 }'), ["best reference"]),
        (format_item('id = "06p.classify", points = { baseline = 3, good = 2, "best reference" = 4 }'), ["good"]),
        (format_item('id = "02.by_hand", points = 1, hidden = ["by_hand(1)"]'), ["02.by_hand", "hidden"]),
        (format_item('id = "02.priors", points = 1, hidden = ["other([])"]'), ["other([])"]),
        (format_item('id = "02.priors", points = 1, hidden = ["priors(open(0))"]'), ["open(0)"]),
        (format_item('id = "02.priors", points = 1, hidden = ["priors(1, 2, 3)"]'), ["(1, 2, 3)", "TypeError"]),
        (format_item('id = "02.priors", points = 1, card = true'), ["'02.prior'"]),
        (format_item('id = "essay", points = 1, question = " "'), ["question"]),
        (format_item('id = "an essay", points = 1, question = "Why?"'), ["an essay"]),
        (TITLE + ITEM + ITEM, ["item 2", "02.priors"]),
        (TITLE + ITEM + "due = 2027-02-01", ["due", "[[item]]"]),
        (TITLE + ITEM.replace("item", "items"), ["items", "'item'"]),
        (TITLE + "item = [1]", ["item 1"]),
        (TITLE + "item = []", ["item"]),
        (ITEM, ["title"]),
        *((f"{TITLE}due = {due}\n{ITEM}", ["due", due]) for due in ["2027-02-30", "1/2/2027", "'Friday'", "2027"]),
    ],
)
def test_an_error_names_the_file_and_the_value(text, values, tmp_path):
    with pytest.raises(ValueError, match=r"homework\.toml") as error:
        load_text(tmp_path, text)
    assert all(value in str(error.value) for value in values), error.value


def test_every_invalid_item_is_reported_at_once(tmp_path):
    with pytest.raises(ValueError, match=r"(?s)02\.first.*03\.second"):
        load_text(tmp_path, TITLE + ITEM.replace("priors", "first") + ITEM.replace("02.priors", "03.second"))


def test_an_oversized_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match=f"{MAX_MEGABYTES} MB"):
        load_text(tmp_path, "#" * (MAX_MEGABYTES * 10**6 + 1))


def test_an_error_in_the_teachers_checks_gives_its_line(tmp_path):
    path = write_assignment(tmp_path)
    (tmp_path / "own/checks.py").write_text("\nundefined_name")
    with pytest.raises(ValueError, match=r"checks\.py, line 2.*undefined_name"):
        load_assignment(path)


@pytest.mark.parametrize(
    ("due", "expected"),
    [
        ("2027-02-01T17:00:00-05:00", datetime(2027, 2, 1, 22, tzinfo=UTC)),
        ("2027-02-01 17:00:00", datetime(2027, 2, 1, 17).astimezone()),
        ("'2027-02-01 17:00'", datetime(2027, 2, 1, 17).astimezone()),
        ("2027-02-01", datetime(2027, 2, 1, 23, 59, 59).astimezone()),
        ("'2027-02-01'", datetime(2027, 2, 1, 23, 59, 59).astimezone()),
    ],
)
def test_a_due_date_has_a_time_zone(due, expected, tmp_path):
    assert load_text(tmp_path, f"{TITLE}due = {due}\n{ITEM}", encoding="utf-8-sig", newline="\r\n").due == expected


@pytest.mark.parametrize("project_id", ["06p.classify", "18p.estimate_share"])
def test_a_project_earns_the_points_of_its_level(project_id, tmp_path):
    text = format_item(f'id = "{project_id}", points = {{ good = 4, baseline = 3, "best reference" = 5.5 }}')
    [item] = load_text(tmp_path, text).items
    verdicts = [Verdict("wrong"), *(Verdict("right", level=name) for name in ["baseline", "good", "best reference"])]
    assert list(map(item.compute_points, verdicts)) == [0, 3, 4, 5.5] and item.points == 5.5


def test_an_id_can_name_a_card(tmp_path):
    items = (
        '{ id = "05.pmi", points = 1, card = true }, { id = "02.bag", points = 1 }, { id = "05.polarity", points = 1 }'
    )
    drawn, open_card, exercise = load_text(tmp_path, f"{TITLE}item = [{items}]").items
    assert drawn.variant_count > 1 and exercise.card is None
    assert open_card.is_manual and "bag of words" in open_card.prompt
