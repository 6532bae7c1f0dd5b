"""files.csv, in which the teacher names the student of an unmatched file, or the one of several notebooks to grade."""

from collections.abc import Mapping, Sequence

from sentlib_tools.classroom.matching import Match
from sentlib_tools.classroom.spreadsheets import Record, Sheet, flatten_text
from sentlib_tools.classroom.students import Roster

COLUMNS = ("file", "student", "problem", "fingerprint")
IGNORE = "ignore"


def apply_choices(matches: Sequence[Match], sheet: Sheet, roster: Roster) -> list[Match]:
    """`matches` as the teacher corrected them, without the ignored files. A choice lapses if its file changes."""
    corrected_matches = []
    for match in matches:
        rows = {number: record for number, record in sheet.records.items() if _is_about(record, match)}
        choices = {record["student"]: number for number, record in rows.items() if record["student"]}
        if len(choices) > 1:
            raise ValueError(f"{sheet.path}, rows {sorted(choices.values())}: one file has different students.")
        if not choices:
            corrected_matches.append(match)
        for choice, number in choices.items():
            if choice.casefold() == IGNORE:
                continue
            if len(students := roster.find_students(choice)) != 1:
                raise ValueError(
                    f"{sheet.path}, row {number}: {choice!r} names {len(students)} students. "
                    f"Give an id from the roster, or {IGNORE!r}."
                )
            corrected_matches.append(Match(match.file, students[0], is_chosen=True))
    return corrected_matches


def update_sheet(sheet: Sheet, problems: Mapping[Match, str]) -> None:
    """Keep the rows with a choice, and give each match in `problems` a row."""
    old_records = list(sheet.records.values())
    records = [record for record in old_records if record["student"]]
    for match, problem in problems.items():
        cells = {"file": flatten_text(match.file.name), "fingerprint": match.file.fingerprint}
        record = next((record for record in old_records if _is_about(record, match)), cells | {"student": ""})
        if not record["student"]:
            records.append(record | {"problem": flatten_text(problem)})
    if len(records) != len(old_records) or any(record not in old_records for record in records):
        sheet.update(records)


def _is_about(record: Record, match: Match) -> bool:
    """A row that the teacher added has no fingerprint."""
    return record["file"] == flatten_text(match.file.name) and record["fingerprint"] in ("", match.file.fingerprint)
