"""The progress file, and `sentlib progress merge` and `export`."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentlib.paths import COPY_RECORD, COURSE
from sentlib.practice.progress import OUTCOMES, Answer, Store
from sentlib_tools.cli import main
from sentlib_tools.site.practice.worker import progress_file
from sentlib_tools.site.practice.worker.progress_file import (
    Draft,
    InvalidProgressFileError,
    NewerProgressFileError,
    ProgressFile,
    format_progress_file,
    merge_drafts,
    parse_progress_file,
)

SAMPLE_PATH = COURSE / "tests/stored_files/sentlib-progress.json"
SAMPLE = json.loads(SAMPLE_PATH.read_bytes())
PRIORS_SOURCE = "def priors(training):\n    return {}  # α ≥ 0"
NOTEBOOK = "exercises/02_naive_bayes.ipynb"
TIMESTAMPS = st.datetimes(datetime(2020, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))
ANSWERS = st.builds(Answer, TIMESTAMPS, st.just("card"), st.text(), st.sampled_from(OUTCOMES["card"]))
DRAFTS = st.builds(Draft, TIMESTAMPS, st.text("ab #\n=é", max_size=20))


def create_copy(directory):
    (directory / COPY_RECORD).parent.mkdir(parents=True)
    (directory / COPY_RECORD).write_text("{}")
    (directory / "exercises").mkdir()
    shutil.copy(COURSE / NOTEBOOK, directory / NOTEBOOK)
    return directory


@pytest.fixture
def copy_directory(tmp_path):
    return create_copy(tmp_path / "my-course")


def run_progress(action, path, copy_directory):
    return main(["progress", action, str(path), "--course", str(copy_directory)])


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def read_sources(copy_directory):
    notebook = nbformat.read(copy_directory / NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    return {cell.metadata.get("answer", cell.id): cell.source for cell in notebook.cells}


def edit_answer(copy_directory, exercise_id, source):
    notebook = nbformat.read(copy_directory / NOTEBOOK, as_version=4)
    next(cell for cell in notebook.cells if cell.metadata.get("answer") == exercise_id).source = source
    nbformat.write(notebook, copy_directory / NOTEBOOK)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_stored_sample_opens(encoding):
    loaded = parse_progress_file(SAMPLE_PATH.read_text().replace("\n", "\r\n").encode(encoding), "sample")
    assert loaded.answers[0] == (datetime(2027, 1, 4, 9, 30, 0, 250_000, UTC), "card", "02.prior", "good")
    assert loaded.drafts["02.priors"] == (datetime(2027, 1, 4, 9, 39, 50, tzinfo=UTC), PRIORS_SOURCE)


@given(st.lists(ANSWERS), st.dictionaries(st.sampled_from(["02.priors", "06p.classify"]), DRAFTS))
def test_a_file_round_trips(answers, drafts):
    original = ProgressFile(answers, drafts)
    assert parse_progress_file(format_progress_file(original).encode(), "file") == original


@given(DRAFTS, DRAFTS)
def test_merging_drafts_is_symmetric_and_idempotent_and_loses_no_line(first, second):
    merged = merge_drafts(first, second)
    assert merged == merge_drafts(second, first)
    assert merge_drafts(merged, first).source == merge_drafts(merged, second).source == merged.source
    assert first.timestamp == second.timestamp or merged.source.startswith(max(first, second).source.rstrip())
    assert all(line.strip("# ") in merged.source for line in f"{first.source}\n{second.source}".splitlines())


def test_the_older_draft_does_not_run():
    older, newer = (
        Draft(datetime(2027, 1, 1, tzinfo=UTC), "x = 1\ry = 1"),
        Draft(datetime(2027, 1, 2, tzinfo=UTC), "x = 2"),
    )
    exec(merge_drafts(older, newer).source, {}, names := {})
    assert names == {"x": 2}


@pytest.mark.parametrize(
    "change",
    [
        {"format": "other"},
        {"version": "1"},
        {"answers": {}},
        {"drafts": None},
        {"answers": [["card"]]},
        *(
            {"answers": [*SAMPLE["answers"], SAMPLE["answers"][0] | fields]}
            for fields in (
                {"outcome": "right"},
                {"kind": ["card"]},
                {"id": "\ud800"},
                {"at": "2027-01-04T09:30:00"},
                {"at": "9999-12-31T23:00:00-05:00"},
                {"at": "yesterday"},
            )
        ),
        {"drafts": {"../02.priors": SAMPLE["drafts"]["02.priors"]}},
        {"drafts": {"02.priors": "x = 1"}},
    ],
)
def test_an_invalid_file_changes_nothing(change, copy_directory, tmp_path):
    (path := tmp_path / "file.json").write_text(json.dumps(SAMPLE | change))
    with pytest.raises(InvalidProgressFileError):
        parse_progress_file(path.read_bytes(), "file")
    files = read_files(copy_directory)
    assert run_progress("merge", path, copy_directory) == 2
    assert read_files(copy_directory) == files


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"\xff\x00\x01", b"[" * 200_000, SAMPLE_PATH.read_bytes()[:-9]], ids=len
)
def test_other_content_is_rejected(content):
    with pytest.raises(InvalidProgressFileError):
        parse_progress_file(content, "file")


def test_a_newer_or_oversized_file_is_rejected(monkeypatch):
    with pytest.raises(NewerProgressFileError):
        parse_progress_file(json.dumps(SAMPLE | {"version": 2}).encode(), "file")
    monkeypatch.setattr(progress_file, "MAX_FILE_BYTES", 100)
    with pytest.raises(InvalidProgressFileError):
        parse_progress_file(SAMPLE_PATH.read_bytes(), "file")


def test_merge_keeps_stored_rows_fills_blank_cells_and_is_idempotent(copy_directory):
    store = Store(copy_directory)
    shutil.copy(COURSE / "tests/stored_files/progress.sqlite", store.path)
    stored_answers, sources = store.load_answers(), read_sources(copy_directory)
    assert run_progress("merge", SAMPLE_PATH, copy_directory) == 0
    sample_answers = parse_progress_file(SAMPLE_PATH.read_bytes(), "sample").answers
    assert sorted(store.load_answers()) == sorted(stored_answers + sample_answers)
    assert read_sources(copy_directory) == sources | {"02.priors": PRIORS_SOURCE, "02.huge_alpha": 'huge_alpha = "c"'}
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
    files = read_files(copy_directory)
    assert run_progress("merge", SAMPLE_PATH, copy_directory) == 0
    assert read_files(copy_directory) == files


def test_merge_overwrites_no_edited_cell_or_file(copy_directory):
    edit_answer(copy_directory, "02.priors", "local = 1")
    (conflict_directory := copy_directory / "web-answers").mkdir()
    (conflict_directory / "02.priors.py").write_text("earlier = 1")
    for _ in range(2):
        assert run_progress("merge", SAMPLE_PATH, copy_directory) == 0
    assert read_sources(copy_directory)["02.priors"] == "local = 1"
    expected = {"02.priors.py": "earlier = 1", "02.priors-2.py": PRIORS_SOURCE + "\n"}
    assert {path.name: path.read_text() for path in conflict_directory.iterdir()} == expected


def test_the_code_for_a_damaged_notebook_goes_to_files(copy_directory):
    (copy_directory / NOTEBOOK).write_text("<<<<<<< HEAD")
    assert run_progress("merge", SAMPLE_PATH, copy_directory) == 0
    assert (copy_directory / NOTEBOOK).read_text() == "<<<<<<< HEAD"
    assert {path.stem for path in (copy_directory / "web-answers").iterdir()} == set(SAMPLE["drafts"])


def test_a_damaged_store_is_reported_and_left(copy_directory):
    Store(copy_directory).path.write_text("not a database" * 20)
    files = read_files(copy_directory)
    assert run_progress("merge", SAMPLE_PATH, copy_directory) == 2
    assert read_files(copy_directory) == files


def test_the_copy_is_found_from_inside_or_beside_it_and_is_never_the_checkout(copy_directory, monkeypatch):
    for directory in (copy_directory / "exercises", copy_directory.parent):
        Store(copy_directory).path.unlink(missing_ok=True)
        monkeypatch.chdir(directory)
        assert main(["progress", "merge", str(SAMPLE_PATH)]) == 0
        assert len(Store(copy_directory).load_answers()) == 3
    assert run_progress("merge", SAMPLE_PATH, COURSE) == run_progress("merge", SAMPLE_PATH, copy_directory / "no") == 2


def test_export_carries_a_copy_to_another_and_overwrites_no_file(copy_directory, tmp_path):
    Store(copy_directory).add("card", "02.prior", "hard")
    edit_answer(copy_directory, "02.priors", "local = 1")
    path, other_directory = tmp_path / "file.json", create_copy(tmp_path / "other")
    assert [run_progress("export", path, copy_directory) for _ in range(2)] == [0, 2]
    assert list(json.loads(path.read_bytes())["drafts"]) == ["02.priors"]
    assert run_progress("merge", path, other_directory) == 0
    assert Store(other_directory).load_answers() == Store(copy_directory).load_answers()
    assert read_sources(other_directory) == read_sources(copy_directory)
