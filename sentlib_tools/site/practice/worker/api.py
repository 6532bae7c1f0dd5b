"""The functions that the page calls. Arguments and results are JSON values."""

from pathlib import Path
from typing import Any

from sentlib.practice import progress
from sentlib_tools.site.practice.worker import progress_file
from sentlib_tools.site.practice.worker.store import BrowserStore
from sentlib_tools.site.runtime.worker.calls import dispatch_event
lazy from sentlib_tools.site.practice.worker.cells import CellResult, Session, discard_output

type Record = dict[str, str]

_store = BrowserStore(lambda answer: dispatch_event("answer", progress_file.format_answer(answer)))
_session: Session


def add_stored_answers(records: list[Record]) -> None:
    """Make the cards and the map use the browser's log, which has `records`."""
    _store.answers.update(map(progress_file.parse_answer, records))
    progress.install_store(_store)


def start_session() -> None:
    global _session
    _session = Session()


def run_cell(source: str, exercise_id: str | None, is_output_shown: bool) -> CellResult:
    return _session.run_cell(source, exercise_id, _send_output if is_output_shown else discard_output)


def check_answer(exercise_id: str) -> CellResult:
    return _session.check_answer(exercise_id, _send_output)


def read_progress_file(path: str, file_name: str) -> dict[str, Any]:
    """The file's validated answers and drafts, with each timestamp in its canonical form."""
    loaded = progress_file.parse_progress_file(Path(path).read_bytes(), file_name)
    drafts = {id: progress_file.format_draft(draft) for id, draft in loaded.drafts.items()}
    return {"answers": list(map(progress_file.format_answer, loaded.answers)), "drafts": drafts}


def merge_drafts(stored: dict[str, Record], loaded: dict[str, Record]) -> dict[str, Record]:
    """Each draft of `loaded`, merged with the draft of `stored` for the same exercise id."""
    merged = {}
    for id, record in loaded.items():
        drafts = (progress_file.parse_draft(id, version) for version in (record, stored.get(id, record)))
        merged[id] = progress_file.format_draft(progress_file.merge_drafts(*drafts))
    return merged


def _send_output(text: str) -> None:
    dispatch_event("output", text)
