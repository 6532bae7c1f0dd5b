"""The site's cards, review and map, and progress across builds, browsers and a local copy."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from sentlib.practice.progress import Answer, Store
from sentlib.practice.schedule import compute_due_dates
from sentlib_tools.cli import main
from sentlib_tools.development.static_server import serve_directory
from sentlib_tools.site.output import write_site
from sentlib_tools.site.practice.worker.progress_file import Draft, ProgressFile, format_progress_file
from sentlib_tools.site.runtime.build import build_site
from tests.sentlib_tools.site.conftest import open_page
from tests.sentlib_tools.site.practice_pages import (
    EXERCISE_PAGE,
    LAPTOP,
    PHONE,
    RIGHT_PMI,
    assert_usable,
    check_answer,
    download_progress,
    find_exercise,
    get_outcomes,
    load_progress,
)

pytestmark = pytest.mark.slow


def open_widget(page, selector):
    cell = page.locator(f".cell{selector}").first
    cell.scroll_into_view_if_needed()
    cell.locator(".sl.sl-recall").wait_for()
    return cell


def answer_prior_card(cell):
    negative_count, _, positive_count, _ = re.findall(r"\d+", cell.locator(".sl-question").first.inner_text())
    field = cell.get_by_role("textbox")
    field.fill(f"{negative_count}/({negative_count}+{positive_count})")
    field.press("Enter")
    expect(cell).to_contain_text("✓ Right")
    return int(re.search(r"in your review in (\d+) days", cell.inner_text())[1])


def test_progress_survives_a_rebuild_and_merges_into_a_local_copy(chromium, site_files, tmp_path):
    write_site(site_directory := tmp_path / "site", site_files)
    with serve_directory(site_directory, "/course/") as server, open_page(chromium, **PHONE) as page:
        page.goto(server.url + "notebooks/02_naive_bayes.html")
        cell = open_widget(page, '[data-cards^="02.prior"]')
        interval_days = answer_prior_card(cell)
        cell.get_by_role("button", name="Next").click()
        cell.get_by_role("button", name="I don’t know").click()  # waits for the double-click guard's timer
        expect(cell).to_contain_text("tomorrow")
        assert_usable(page, '.cell[data-cards^="02.prior"]')
        cell = open_widget(page, '[data-cards^="02.bag"]')
        cell.get_by_role("textbox").fill("<b>counts</b>")
        cell.get_by_role("button", name="Show the answer").click()
        expect(cell.locator(".sl-typed").first).to_have_text("<b>counts</b>")
        cell.get_by_role("button", name="Hard").click()
        expect(cell).to_contain_text("comes back in your review")
        page.goto(server.url + EXERCISE_PAGE)
        find_exercise(page, "05.pmi").get_by_role("textbox").fill(RIGHT_PMI)
        script = page.locator("script[type=module]")
        old_script_url = script.get_attribute("src")

        write_site(site_directory, build_site(solutions=False))
        page.reload()
        expect(script).not_to_have_attribute("src", old_script_url)
        assert "✓ Right" in check_answer(page, "05.pmi")
        result = check_answer(page, "05.polarity")
        assert "Hint 1" in result and "Show the solution" not in result
        download_progress(page, path := tmp_path / "progress.json")

    copy_directory = tmp_path / "copy"
    assert main(["init", str(copy_directory)]) == 0
    assert main(["progress", "merge", str(path), "--course", str(copy_directory)]) == 0
    answers = Store(copy_directory).load_answers()
    expected = [("02.prior", "good"), ("02.naive", "forgot"), ("02.bag", "hard"), ("05.pmi", "right")]
    assert [answer[2:] for answer in answers] == expected
    assert (compute_due_dates(answers)["02.prior"] - answers[0].timestamp.astimezone().date()).days == interval_days
    assert RIGHT_PMI.splitlines()[1] in (copy_directory / "exercises/05_turney_pmi.ipynb").read_text()


def test_a_loaded_file_reaches_the_review_the_map_and_the_editor(chromium, site_url, tmp_path):
    last_month = datetime.now(UTC) - timedelta(days=30)
    answers = [Answer(last_month, "card", "02.prior", "good"), Answer(last_month, "exercise", "05.pmi", "right")]
    path, invalid_path = tmp_path / "progress.json", tmp_path / "invalid.json"
    path.write_text(format_progress_file(ProgressFile(answers, {"05.pmi": Draft(last_month, "older = 1")})))
    invalid_path.write_text(path.read_text().replace('"right"', '"other"'))
    with open_page(chromium, **LAPTOP) as page:
        exercise_tab = page.context.new_page()
        exercise_tab.goto(site_url + EXERCISE_PAGE)
        (editor := find_exercise(exercise_tab, "05.pmi").get_by_role("textbox")).fill("newer = 1")
        page.goto(site_url + "notebooks/review.html")
        expect(review := open_widget(page, "[data-kind=review]")).to_contain_text("No cards yet")
        assert load_progress(page, invalid_path).startswith("Nothing was loaded")
        assert [re.findall(r"\d+", load_progress(page, path)) for _ in range(2)] == [["2", "1"], ["0", "0"]]
        expect(editor).to_have_value(re.compile(r"^newer = 1\n.*\n# older = 1$", re.DOTALL))
        expect(review).to_contain_text("prior of the negative class")
        answer_prior_card(review)
        assert get_outcomes(download_progress(exercise_tab, tmp_path / "file"))[2:] == [("02.prior", "good")]

        practice_cell = page.locator(".cell[data-kind=review]").last
        practice_cell.get_by_label("Lessons").fill("3, 99")
        practice_cell.get_by_label("Lessons").press("Enter")
        expect(practice_cell.locator(".practice-note")).to_contain_text("'99'")
        assert_usable(page, ".cell", ".practice-transfer")

        page.goto(site_url + "notebooks/00_start_here.html")
        row = open_widget(page, "[data-kind=map]").locator("tr", has=page.locator("a[href*='05_turney']"))
        page.set_viewport_size(PHONE["viewport"])
        assert_usable(page, "[data-kind=map]")
        row.get_by_role("link", name=re.compile(r"^1 of")).click()
        expect(find_exercise(page, "05.pmi")).to_contain_text("Passed earlier")
