"""The learner's own file, as people really save it."""

import csv
import io
import json
import shutil
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import tests
from sentlib import read_reviews
from sentlib.data import delimited, source_table, tables
from sentlib.data.ambiguity import AmbiguousInputError, MissingColumnError
from sentlib.data.decoding import decode_text
from sentlib.data.reviews import SAMPLE, open_reviews
from sentlib.data.source_table import FileFormatError, FileTooLargeError

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
CLEAN_ROWS = [
    ("warm, tasty and the crème brûlée was “superb”", "positive"),
    ('the "fresh" bread was stale; never again', "negative"),
    ("it isn’t dear at £3", "positive"),
    ("slow service and cold tea", "negative"),
]
HEADER = ("text", "label")
INPUTS = Path(tests.__file__).parent / "failing_inputs"
CLASS_BY_SYMBOL = {"+": "positive", "-": "negative", "=": "neutral", " ": ""}


def format_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def build_workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return content.getvalue()


def format_json_lines(rows):
    return "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in rows)


def open_content(content, name="r.csv", **options):
    return open_reviews(name, content=content.encode() if isinstance(content, str) else content, **options)


def get_pairs(reviews):
    return list(getattr(reviews, "reviews", reviews).itertuples(index=False, name=None))


TABLE = format_csv([HEADER, *CLEAN_ROWS])
EQUIVALENT_FILES = {
    "clean.csv": TABLE.encode(),
    "mark.csv": TABLE.encode("utf-8-sig"),
    "utf16.csv": TABLE.encode("utf-16"),
    "windows.csv": TABLE.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": TABLE.replace("\n", "\r").encode(),
    "semicolons.csv": format_csv([HEADER, *CLEAN_ROWS], delimiter=";").encode(),
    "excel-unicode.txt": format_csv([HEADER, *CLEAN_ROWS], delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "empty-rows.csv": ("\n" + TABLE.replace("\n", "\n,\n\n")).encode(),
    "headings.csv": format_csv([("Review", "RATING "), *CLEAN_ROWS]).encode(),
    "no-header.csv": format_csv(CLEAN_ROWS).encode(),
    "label-first.tsv": "".join(f"__label__{label}\t{text}\n" for text, label in CLEAN_ROWS).encode(),
    "index.csv": format_csv(
        [("", "reviewText", "Sentiment"), *((i, *row) for i, row in enumerate(CLEAN_ROWS))]
    ).encode(),
    "book.XLSX": build_workbook(reviews=[HEADER, *CLEAN_ROWS]),
    "lines.jsonl": format_json_lines(CLEAN_ROWS).encode(),
    "array.json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in CLEAN_ROWS], indent=1).encode(),
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_the_same_as_the_clean_file(name, tmp_path):
    (tmp_path / name).write_bytes(EQUIVALENT_FILES[name])
    reviews = read_reviews(tmp_path / name)
    assert list(reviews.columns) == ["text", "label"] and get_pairs(reviews) == CLEAN_ROWS


@pytest.mark.parametrize("title", ["Reviews\n\n", "Customer reviews,\nExported 3 May, 2024\n", "sep=,\n"])
def test_title_rows_are_left_out_and_reported(title):
    file = open_content(title + TABLE)
    assert get_pairs(file) == CLEAN_ROWS and file.skipped["above the header"][0] == 1


def test_concatenated_files_skip_the_repeated_header():
    file = open_content(TABLE + TABLE)
    assert get_pairs(file) == CLEAN_ROWS * 2 and file.skipped == {"the header again": [6]}


def test_an_unfamiliar_header_is_a_reported_guess():
    file = open_content(format_csv([("Meinung", "Urteil"), *CLEAN_ROWS]))
    assert get_pairs(file) == CLEAN_ROWS and file.guesses == [
        "Row 1 is the header. If it is a review, pass header=False."
    ]


@pytest.mark.parametrize("header", ["text;stars\n", ""])
def test_a_comma_in_a_file_of_semicolons(header):
    assert get_pairs(open_content(header + "warm, tasty;5\n")) == [("warm, tasty", "positive")]


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("texts", [['"Great start', "fine", "dull"], ['a 12" pizza', '"Wow" he said', '"so slow']])
def test_a_stray_quotation_mark_merges_no_rows(texts, delimiter):
    rows = [(text, "positive") for text in texts]
    assert get_pairs(open_content("\n".join(map(delimiter.join, [HEADER, *rows])))) == rows


def test_two_stray_marks_in_a_tsv_do_not_pair_up_but_a_quoted_line_break_is_kept():
    rows = [('"Great start', "positive"), ("fine", "neutral"), ('it was 12"', "negative")]
    assert get_pairs(open_content("\n".join(map("\t".join, [HEADER, *rows])), "r.tsv")) == rows
    rows = [("two\nlines", "positive"), *CLEAN_ROWS]
    assert get_pairs(open_content(format_csv([HEADER, *rows], delimiter="\t"), "r.tsv")) == rows


@pytest.mark.parametrize(
    ("heading", "cells", "options", "expected"),
    [
        ("label", ["Positive", "positive ", "POSITIVE", "neg"], {}, "+++-"),
        ("label", ["0", "1", "1.0"], {}, "-++"),
        ("label", ["-1", "0", "1"], {}, "-=+"),
        ("stars", ["1", "2", "3", "4", "5", "4,5", "2 stars", "★★★★☆"], {}, "--=+++-+"),
        ("stars", ["1", "1"], {}, "--"),
        ("rating", ["4/10", "5/10", "7/10"], {}, "-=+"),
        ("rating", ["4", "5", "6", "7"], {"stars": 10}, "-==+"),
        ("stars", ["1", "5.0"], {"stars": False}, "15"),
        ("label", ["Positive.", "ｎｅｇａｔｉｖｅ"], {}, "+-"),
        ("Rating", ["0", "1"], {}, "-+"),
        ("Liked", ["0", "1"], {}, "-+"),
        ("rating", ["1", "2"], {"stars": 2}, "-+"),
        ("rating", ["1", "2", "3"], {"stars": 3}, "-=+"),
        ("rating", ["1", "2", "3", "4"], {"stars": 4}, "--++"),
        ("label", ["0", "1", "2"], {"stars": 2}, "-=+"),
        ("label", ["0", "1", "2", "3", "4"], {"stars": 4}, "--=++"),
        ("rating", ["0", "4", "5", "6", "7"], {"stars": 10}, "--==+"),
        ("rating", ["-2", "-1", "0", "1", "2"], {"stars": (-2, 2)}, "--=++"),
        ("label", ["-1", "0", "1"], {"stars": (0, 1)}, " -+"),
        ("Rating (1-10)", ["2", "4", "5"], {}, "--="),
        ("Score out of 3", ["1", "2", "3"], {}, "-=+"),
        ("rating", ["4/5", "4/10", "★★★☆"], {}, "+-+"),
        ("rating", ["0.5", "3", "5"], {}, "-=+"),
        ("Rating (1 = low, 7 = high)", ["2", "4", "5", "6"], {}, "-=++"),
        ("How would you rate us? 0 = bad, 5 = fair, 10 = good", ["2", "4", "5"], {}, "--="),
        ("label", ['["positive"]', '["neg"]', "[]"], {}, "+- "),
        ("Q1", ["1", "3", "3"], {"stars": 3}, "-++"),
    ],
)
def test_labels(heading, cells, options, expected):
    file = open_content(format_csv([("text", heading), *(("a review", cell) for cell in cells)]), **options)
    assert file.labels == [CLASS_BY_SYMBOL.get(c, c) for c in expected]
    assert not file.guesses


def test_every_skipped_row_is_reported_by_its_number(tmp_path):
    lines = ["text,stars", "good,5", ",4", "", "no stars,", "unsure,n/a", "warm, tasty,5", "odd,lots", "bad,1", "ok,3"]
    (tmp_path / "r.csv").write_text("\n".join(lines))
    with pytest.warns(UserWarning, match="Skipped rows 5, 6: no label"):
        reviews = read_reviews(tmp_path / "r.csv")
    assert list(reviews.text) == ["good", "bad", "ok"]
    assert sorted(reviews.attrs["skipped"].values()) == [[3], [5, 6], [7], [8]]


def test_a_broken_json_line_is_reported():
    file = open_content(
        format_json_lines(CLEAN_ROWS[:1]) + "{oops\n" + format_json_lines([(None, "positive"), *CLEAN_ROWS[1:]]),
        "r.jsonl",
    )
    assert get_pairs(file) == CLEAN_ROWS and sorted(file.skipped.values()) == [[2], [3]]


def test_reviews_that_look_like_other_things_stay_as_typed():
    texts = ["NA", "null", "nan", "None", "007", "1e3", "10/10", "TRUE", "=1+1", "<img src=x onerror=alert(1)>"]
    rows = [(text, "positive") for text in texts]
    files = {
        "r.csv": format_csv([HEADER, *rows]),
        "r.xlsx": build_workbook(a=[HEADER, *rows]),
        "r.jsonl": format_json_lines(rows),
    }
    for name, content in files.items():
        assert get_pairs(open_content(content, name)) == rows
    assert open_content('{"text": 1.50, "label": 1}', "r.jsonl").texts == ["1.50"]


@pytest.mark.parametrize("headings", [("pros", "cons"), ("review", "comment")])
def test_two_possible_text_columns_are_listed(headings):
    content = format_csv([(*headings, "stars"), ("the cake was very good", "the tea was far too cold", 4)])
    with pytest.raises(AmbiguousInputError) as caught:
        open_content(content)
    assert (caught.value.role, caught.value.options) == ("text", list(headings))
    for choice in (headings[1].upper(), 2):
        assert open_content(content, text=choice).texts == ["the tea was far too cold"]


def test_a_column_of_repeated_values_is_not_taken_for_the_label():
    content = format_csv([("id", "text", "town"), *((i, f"review {i}", "AB"[i % 2]) for i in range(6))])
    with pytest.raises(ValueError, match=r"'town'.*label=False"):
        open_content(content)
    assert open_content(content, label=False).labels is None
    assert open_content(content, label="town").labels == list("ababab")


@pytest.mark.parametrize("name", ["r.txt", "r.csv"])
def test_a_review_to_a_line_keeps_its_commas(name):
    lines = ["No comment", "Warm, tasty and cheap", "Slow, but worth the wait", "Good tea, poor cake"]
    assert get_pairs(open_content("\n".join(lines), name)) == [(line,) for line in lines]
    assert open_content("\n".join(["Review", *lines]), name).texts == lines


def test_a_directory_for_each_class_and_its_zip(tmp_path):
    directory = tmp_path / "reviews"
    for n, (text, label) in enumerate([*CLEAN_ROWS, ("\n", "positive")]):
        (directory / label[:3]).mkdir(parents=True, exist_ok=True)
        (directory / label[:3] / f"{n}.txt").write_text(text, encoding="utf-16" if n else "cp1252")
    (directory / "pos" / ".DS_Store").write_bytes(b"\0")
    (directory / "README.md").write_text("About")
    for path in (directory, shutil.make_archive(str(directory), "zip", tmp_path, "reviews")):
        file = open_reviews(path)
        assert sorted(get_pairs(file)) == sorted(CLEAN_ROWS)
        assert sorted(file.skipped.values()) == [["README.md"], ["pos/4.txt"]]


def test_a_file_for_each_class(tmp_path):
    for side in ("negative", "positive"):
        (tmp_path / f"{side}.txt").write_text("\n".join(t for t, label in CLEAN_ROWS if label == side))
    assert sorted(get_pairs(read_reviews(tmp_path))) == sorted(CLEAN_ROWS)


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("r.csv", "", {}, "holds no reviews"),
        ("r.csv", "text,label\n", {}, "holds no reviews"),
        ("r.csv", "text,label\nwarm, tasty,positive\n", {}, "row 2: too many cells"),
        ("r.csv", "id,stars\n11,5\n12,1\n", {}, "No column seems to hold text"),
        ("r.csv", b"\x89PNG\0\0", {}, "not text"),
        ("r.xlsx", TABLE, {}, "damaged"),
        ("r.json", "[{", {}, "not valid JSON"),
        ("r.csv", TABLE, {"text": "body"}, "no column 'body'"),
        ("r.csv", TABLE, {"text": 1, "label": 1}, "both"),
        ("r.csv", TABLE, {"stars": True}, "top of the scale"),
    ],
)
def test_a_refusal_names_its_cause(name, content, options, cause):
    with pytest.raises(ValueError, match=cause):
        open_content(content, name, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no file or directory .*gone\.csv"):
        read_reviews(tmp_path / "gone.csv")


def test_past_the_limit_nothing_is_decoded(monkeypatch):
    monkeypatch.setattr(tables, "decode_text", None)
    with pytest.raises(FileTooLargeError):
        open_content(b"a\n" * (source_table.MAX_LINE_COUNT + 1))
    monkeypatch.setattr(source_table, "MAX_BYTE_COUNT", 6000)
    with pytest.raises(FileTooLargeError):
        read_reviews(SAMPLE)
    with pytest.raises(FileTooLargeError):
        open_content(EQUIVALENT_FILES["book.XLSX"], "small-until-unpacked.xlsx")


TEXTS = st.text(st.sampled_from(list("ab é枫😀,;|\"'\t\n")), min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(TEXTS, st.sampled_from(["negative", "positive"])), min_size=1), st.sampled_from(",;"))
def test_whatever_the_csv_module_writes_is_read_back(rows, delimiter):
    assert get_pairs(open_content(format_csv([HEADER, *rows], delimiter=delimiter))) == rows


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_good_utf8_is_never_taken_for_another_encoding(text):
    assert decode_text(text.encode(), "r.txt") == text


@given(st.text(st.sampled_from(list('a1 ,;"\t\n{['))))
def test_any_text_is_read_or_refused_with_a_message(text):
    try:
        file = open_content(text)
    except ValueError as error:
        assert "r.csv" in str(error) or "column" in str(error)
    else:
        assert len(file.reviews) > 0


@given(st.lists(st.text(st.sampled_from(list('a1 ,"'))), max_size=8), st.integers(1, 3))
def test_the_block_size_does_not_change_the_parsed_rows(lines, block_line_count):
    expected = delimited._parse_rows(lines, ",")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(delimited, "BLOCK_LINE_COUNT", block_line_count)
        assert delimited._parse_rows(lines, ",") == expected


def test_an_empty_file_logs_no_encoding_warning(caplog):
    assert decode_text(b"", "r.txt") == "" and not caplog.records


def format_labelled_csv(heading, cells):
    return format_csv([("text", heading), *((f"review number {index}", cell) for index, cell in enumerate(cells))])


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("rating", [1, 2]),
        ("rating", [1, 2, 3]),
        ("Stars", [1, 2, 3, 4]),
        ("rating", [1, 1]),
        ("rating", [0, 3, 5]),
        ("score", [9, 2]),
        ("rating", [-2, 0, 2]),
        ("sentiment", [0.1, 0.8]),
        ("label", [-1, *[0, 1] * 10]),
        ("label", [-1, 0]),
    ],
)
def test_an_ambiguous_scale_raises_with_options_that_work(heading, cells):
    content = format_labelled_csv(heading, cells)
    with pytest.raises(AmbiguousInputError, match=f"'{heading}'.*stars=") as caught:
        open_content(content)
    assert caught.value.role == "stars"
    for option in caught.value.options:
        assert any(open_content(content, stars=option).labels)


def test_class_numbers_are_not_converted_without_a_warning():
    file = open_content(format_labelled_csv("label", [1, 2, 3, 4]))
    assert file.labels == ["1", "2", "3", "4"] and "stars=10" in file.guesses[0]
    assert "Out of 5 stars" in open_content("good\t5\nbad\t1\n").guesses[0]


def test_a_scale_from_zero_has_a_neutral_midpoint():
    assert list(read_reviews(INPUTS / "zero_two_four.csv", stars=4).label) == ["negative", "neutral", "positive"]


def test_a_label_column_of_placeholders_is_no_label():
    assert list(read_reviews(INPUTS / "unlabelled.jsonl")) == ["text"]


def test_an_unlabelled_file_keeps_its_other_columns():
    rows = [(f"2024-03-0{1 + index // 3}", str(1 + index % 5), f"stay number {index} was fine") for index in range(12)]
    for name, content in {"r.csv": format_csv, "r.xlsx": lambda table: build_workbook(a=table)}.items():
        reviews = open_content(content([("Date", "Nights", "Comment"), *rows]), name).reviews
        assert list(reviews) == ["text", "Date", "Nights"]
        assert get_pairs(reviews) == [(text, day, nights) for day, nights, text in rows]
    reviews = open_content(format_csv([("date", "comment"), *((row[0], row[2]) for row in rows)])).reviews
    assert get_pairs(reviews) == [(row[2], row[0]) for row in rows]
    assert list(open_content(TABLE, label=False).reviews) == ["text", "label-2"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (("text", "Class", "Verdict"), [("Economy", "negative"), ("Business", "positive")]),
        (("review", "positive", "nights"), [(0, 2), (1, 3)]),
    ],
)
def test_an_ambiguous_label_column_raises(header, cells):
    rows = [(f"flight number {index}", *cells[index % 2]) for index in range(6)]
    with pytest.raises(AmbiguousInputError, match=f"'{header[1]}', '{header[2]}'. Choose with label="):
        open_content(format_csv([header, *rows]))


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("qualtrics.csv", {}, "+-+-+-"),
        ("qualtrics.csv", {"text": "Q2", "label": "Q1"}, "+-+-+-"),
        ("qualtrics.csv", {"text": "Tell us about your visit", "label": "Q1"}, "+-+-+-"),
        ("qualtrics_without_progress.csv", {}, "+-+-+-"),
        ("surveymonkey.csv", {"label": False}, ""),
        ("google_forms.csv", {}, ""),
    ],
)
def test_a_surveys_header_rows_are_not_reviews(name, options, expected):
    reviews = read_reviews(INPUTS / name, **options)
    assert list(reviews.text) == list(pd.read_csv(INPUTS / "google_forms.csv").iloc[:, 1])
    assert list(reviews.get("label", [])) == [CLASS_BY_SYMBOL[symbol] for symbol in expected]


def test_a_row_of_questions_is_a_subheader_without_import_ids():
    lines = (INPUTS / "qualtrics.csv").read_text().splitlines()
    file = open_content("\n".join(lines[:2] + lines[3:]), text="Q2", label=False)
    assert len(file.texts) == 6 and file.skipped == {"a second header row": [2]}


def test_a_title_row_with_a_count_is_not_the_header():
    file = open_content("Responses,2\nwhen,thoughts\n2024-03-01,The room was lovely\n2024-03-02,Too loud at night\n")
    assert file.header == ["when", "thoughts"] and file.skipped == {"above the header": [1]}


def test_a_thousands_comma_is_not_a_delimiter():
    lines = ["Cost 1,000 dollars", "Paid 2,500 for it", "About 3,000 people"]
    assert open_content("\n".join(lines), "r.txt").texts == lines


def test_stray_quotation_marks_are_recognised_with_any_class_names():
    rows = [("a fine day", "joy"), ("so rude", "anger"), ('"Great start', "joy"), ("eek", "fear"), ('12"', "anger")]
    assert get_pairs(open_content("\n".join(map(",".join, [HEADER, *rows])))) == rows


@pytest.mark.parametrize("heading", ["What did you think?", "Opinion"])
def test_a_lone_heading_is_a_header_unless_header_is_false(heading):
    content = format_csv([(heading,), *((text,) for text, _ in CLEAN_ROWS)])
    assert open_content(content).texts == [text for text, _ in CLEAN_ROWS]
    assert len(open_content(content, header=False).texts) == 5
    assert open_content(content, header=3).texts == [text for text, _ in CLEAN_ROWS[2:]]


def test_a_review_that_resembles_a_heading_is_not_the_header():
    rows = [("2024-03-01", "The soup was warm and tasty"), ("2024-03-02", "No comment"), ("2024-03-03", "Too loud")]
    assert open_content(format_csv([("When", "Thoughts"), *rows]), text=2).texts == [text for _, text in rows]


@pytest.mark.parametrize(("last_row", "review_count"), [("Average,3.33", 3), ("Mean rating:,3.3", 3), ("Average,3", 4)])
def test_an_average_row_is_not_a_review(last_row, review_count):
    assert len(open_content(format_labelled_csv("rating", [1, 5, 4]) + last_row).reviews) == review_count


def test_a_reversed_scale_is_not_read_as_stars():
    content = format_labelled_csv("Rating (1 = best, 5 = worst)", [1, 5])
    with pytest.raises(AmbiguousInputError) as caught:
        open_content(content)
    assert (caught.value.role, caught.value.options) == ("stars", [False])
    assert open_content(content, stars=False).labels == ["1", "5"]


@pytest.mark.parametrize("cells", [["80%", "20%"], ["2024-04-05", "2024-01-05"]])  # Excel converts 4/5 to a date
def test_numbers_and_dates_that_are_not_ratings_give_a_warning(cells):
    content = format_labelled_csv("rating", cells)
    assert repr(cells[0]) in open_content(content).guesses[0]
    assert not open_content(content, stars=False).guesses


def test_a_prefix_that_every_line_shares_is_not_a_column():
    lines = ["Well, the room was clean", "Well, we queued for ages", "Well, it was fine"]
    assert open_content("\n".join(lines), "r.txt").texts == lines


def test_a_total_row_is_not_a_review():
    file = open_content(format_labelled_csv("rating", [1, 5, 4]) + "Total,10\n")
    assert file.labels == ["negative", "positive", "positive"] and file.skipped == {"a total": [5]}


def test_mixed_encodings_are_refused_by_line():
    with pytest.raises(ValueError, match="line 4 is not UTF-8"):
        read_reviews(INPUTS / "mixed_encoding.csv")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Очень вкусный суп"),
        ("cp1250", "Zupa była ciepła"),
        ("cp1253", "Πολύ καλό"),
        ("mac_roman", "It isn’t good"),
        ("shift_jis", "とても美味しい"),
        ("gb18030", "非常好吃"),
    ],
)
def test_another_encoding_is_refused_until_it_is_named(encoding, text):
    content = f"text,label\n{text},positive\n".encode(encoding)
    with pytest.raises(AmbiguousInputError, match=r"line 2 .*encoding="):
        open_content(content)
    assert open_content(content, encoding=encoding).texts == [text]


@pytest.mark.parametrize("text", ["„Zu groß“, süß", "Ação não, É ótimo…", "¡Qué año!", "Hyvää päivää", "ÉTÉ « café »"])
def test_western_text_in_windows_1252_is_decoded(text):
    assert decode_text(text.encode("cp1252"), "r.txt") == text


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (2, 0, 1)])
@pytest.mark.parametrize("last_index", [11, 90])
def test_two_stray_quotation_marks_merge_no_rows(delimiter, order, last_index):
    texts = [f"review number {index}" for index in range(100)]
    texts[10], texts[last_index] = '"Great start', 'the pizza was 12"'
    rows = [(text, CLEAN_ROWS[index % 2][1], str(1000 + index)) for index, text in enumerate(texts)]
    lines = [delimiter.join(row[index] for index in order) for row in [(*HEADER, "id"), *rows]]
    assert get_pairs(open_content("\n".join(lines))) == [row[:2] for row in rows]


def test_stray_quotation_marks_with_no_other_evidence_are_refused_by_line():
    lines = ["text", '"Great start', *(f"review number {index}" for index in range(80)), 'it was 12"']
    with pytest.raises(ValueError, match="lines 2 and 83"):
        open_content("\n".join(lines))


@pytest.mark.parametrize(
    "text", ["Warm, tasty\nand cheap", "Food, 4\nService, 5", "Paid 1,000\nfine", "One\n\n2, maybe 3, of us left"]
)
def test_a_quoted_line_break_beside_a_comma_is_one_review(text):
    for rows in ([("text", "stars"), (text, 5), ("bad", 1)], [("stars", "text"), (5, text), (1, "bad")]):
        assert open_content(format_csv(rows)).texts == [text, "bad"]


@pytest.mark.parametrize("template", ["{0}@{1}", "__label__{1} {0}", "{1}: {0}", "{0} - {1}"])
def test_an_inline_label_is_removed_from_the_text(template):
    rows = [*CLEAN_ROWS, ("write to help@example.org: no reply", "negative")]
    assert get_pairs(open_content("\n".join(template.format(*row) for row in rows), "r.txt")) == rows


def test_the_phrase_bank_and_fasttext_layouts():
    assert open_reviews(INPUTS / "at_separated.txt").labels == ["positive", "negative", "neutral"]
    assert get_pairs(open_reviews(INPUTS / "fasttext.txt"))[1] == ("Cold room: we left early", "1")


@pytest.mark.parametrize("name", ["nested.json", "reviews.parquet"])
def test_nested_json_and_parquet(name):
    expected = [("Warm soup and kind staff", "positive"), ("A cold and noisy room", "negative")]
    assert get_pairs(read_reviews(INPUTS / name)) == expected


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in CLEAN_ROWS]
JSON_DOCUMENTS = [
    *(pd.DataFrame(RECORDS).to_json(orient=each) for each in ("columns", "index", "split", "table", "records")),
    json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
    json.dumps({"count": 4, "result": {"items": RECORDS}}, indent=2),
    json.dumps([{"sku": "A1", "reviews": RECORDS[:2]}, {"sku": "B2", "reviews": RECORDS[2:]}]),
    json.dumps([{"review": {"body": text}, "label": label} for text, label in CLEAN_ROWS]),
    json.dumps({side: [text for text, label in CLEAN_ROWS if label == side] for side in ("negative", "positive")}),
]


@pytest.mark.parametrize("document", JSON_DOCUMENTS, ids=range(len(JSON_DOCUMENTS)))
def test_json_layouts(document):
    assert sorted(get_pairs(open_content(document, "r.json"))) == sorted(CLEAN_ROWS)


def test_two_json_arrays_raise_until_one_is_chosen():
    document = json.dumps({"train": RECORDS[:3], "test": RECORDS[3:]})
    with pytest.raises(AmbiguousInputError, match="'train', 'test'"):
        open_content(document, "r.json")
    assert get_pairs(open_content(document, "r.json", sheet="test")) == CLEAN_ROWS[3:]


def test_parquet_keeps_the_types_of_other_columns(tmp_path):
    pl.DataFrame({"day": [date(2024, 3, 1)], "comment": ["fine"]}).write_parquet(tmp_path / "r.parquet")
    assert get_pairs(read_reviews(tmp_path / "r.parquet")) == [("fine", date(2024, 3, 1))]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("sentences.xml", (INPUTS / "sentences.xml").read_text(), "markup"),
        ("r.txt", "<reviews>\n<review>Warm soup</review>\n</reviews>", "markup"),
        ("r.csv", "<!DOCTYPE html>\n<p>Please sign in</p>", "markup"),
        ("r.csv", (INPUTS / "no_text_column.csv").read_text(), "No column seems to hold text"),
        ("r.csv", "id,date,rating\n1,14 March 2024 at 10:00,5\n2,15 March 2024 at 11:30,1", "No column seems"),
        ("r.csv", "name,email,rating\nAnn Lee,ann@example.org,5\nBo Chen,bo@example.org,1", "No column seems"),
        ("r.jsonl", '{"text": ["warm", "soup"], "label": 1}', "No column seems"),
        ("r.json", "[" * 200_000 + "]" * 200_000, "nested too deeply"),
        ("r.jsonl", '{"text": "a"}\n' + '{"a":' * 200_000 + "1" + "}" * 200_000, "nested too deeply"),
        ("r.parquet", TABLE, "not a Parquet file"),
    ],
    ids=range(10),
)
def test_a_file_without_reviews_is_refused(name, content, cause):
    with pytest.raises(MissingColumnError if cause.startswith("No column") else FileFormatError, match=cause):
        open_content(content, name)


BOOKINGS = [("Guest", "Arrival", "Nights"), *((f"Guest {n}", "2024-03-01", 1 + n % 5) for n in range(30))]


def test_only_a_visible_sheet_with_reviews_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as workbook:
        sheets = {
            "cover": [["Survey"]],
            "old": [HEADER, *CLEAN_ROWS * 9],
            "bookings": BOOKINGS,
            "new": [HEADER, *CLEAN_ROWS],
        }
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
        workbook.get_worksheet_by_name("old").hide()
    file = open_reviews(tmp_path / "r.xlsx")
    assert get_pairs(file) == CLEAN_ROWS and (file.sheet, file.sheet_names) == ("new", ["cover", "bookings", "new"])
    assert len(read_reviews(tmp_path / "r.xlsx", sheet="old")) == 36


def test_two_sheets_with_reviews_raise_until_one_is_chosen():
    content = build_workbook(cover=[["Survey"]], answers=[HEADER, *CLEAN_ROWS], old=[HEADER, CLEAN_ROWS[0]])
    with pytest.raises(AmbiguousInputError, match=r": 'answers', 'old'\. Choose with sheet="):
        open_content(content, "r.xlsx")
    assert get_pairs(open_content(content, "r.xlsx", sheet="old")) == CLEAN_ROWS[:1]


def write_merged_workbook(path, stray_cell=None):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "warm soup", "kind staff", "fresh bread"])
        sheet.write("B1", "label")
        sheet.merge_range("B2:B4", "positive")
        sheet.merge_range("A5:A6", "cold tea")
        sheet.merge_range("B5:B6", "negative")
        if stray_cell:
            sheet.write(stray_cell, "x")


@pytest.mark.parametrize("stray_cell", [None, "XFD500"])
def test_a_merged_label_applies_to_every_row_and_a_merged_text_is_one_review(stray_cell, tmp_path):
    write_merged_workbook(tmp_path / "r.xlsx", stray_cell)
    assert list(open_reviews(tmp_path / "r.xlsx").reviews.label) == ["positive"] * 3 + ["negative"]


@pytest.mark.skipif(sys.platform != "linux", reason="Reads the peak memory from /proc.")
def test_a_stray_cell_needs_little_memory(tmp_path):
    write_merged_workbook(tmp_path / "r.xlsx", "XFD5000")
    script = (
        "import sys; from sentlib.data.reviews import open_reviews; file = open_reviews(sys.argv[1]);"
        "print(sum(map(bool, file.texts)), open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "r.xlsx"])
    review_count, peak_kilobytes = map(int, output.split())
    assert review_count == 4 and peak_kilobytes < 300_000


def build_ods(extra_rows=""):
    def format_cell(text, attributes=""):
        return f'<table:table-cell office:value-type="string" {attributes}><text:p>{text}</text:p></table:table-cell>'

    rows = [
        format_cell("text") + format_cell("label"),
        format_cell("warm soup") + format_cell("positive", 'table:number-rows-spanned="2"'),
        format_cell("kind staff") + "<table:covered-table-cell/>",
    ]
    prefixes = ("office", "table", "text")
    namespaces = " ".join(f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in prefixes)
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows) + extra_rows.format(format_cell("x"))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {namespaces}><office:body><office:spreadsheet><table:table table:name="a">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def test_ods_merged_labels_and_stray_cells():
    empty_rows = '<table:table-row table:number-rows-repeated="5000"><table:table-cell/></table:table-row>'
    assert open_content(build_ods(empty_rows), "r.ods").labels == ["positive", "positive"]
    stray_row = '<table:table-row><table:table-cell table:number-columns-repeated="1000"/>{}</table:table-row>'
    with pytest.raises(ValueError, match="row 5,004 and column 1,001"):
        open_content(build_ods(empty_rows + stray_row), "r.ods")
