"""BackgroundLab, with a computation that the test can block."""

import subprocess
import sys
from threading import Event
from types import SimpleNamespace

import pytest

from sentlib.labs.background import BackgroundLab
from sentlib.labs.controls import create_text_box

TIMEOUT_SECONDS = 60
EXITING_SCRIPT = """
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from sentlib.labs.background import BackgroundLab
from sentlib.labs.controls import create_text_box


def compute_in_background(text):
    if text == "last":
        executor = ThreadPoolExecutor(1)
        with suppress(RuntimeError):  # submit raises it once the interpreter has begun to exit
            while executor.submit(int):
                time.sleep(0.01)
        print("finished during exit")
    return text


BackgroundLab(
    title="Echo",
    sections={"Text": {"text": create_text_box("Text", "start")}},
    compute_in_background=compute_in_background,
    compute=lambda request_result, text: {"title": request_result(text) or "waiting"},
    template="message.html",
    challenges=(),
).set(text="last")
"""


def create_lab(compute_in_background):
    return BackgroundLab(
        title="Echo",
        sections={"Text": {"text": create_text_box("Text", "start")}},
        compute_in_background=compute_in_background,
        compute=lambda request_result, text: {"title": request_result(text) or "waiting"},
        template="message.html",
        challenges=(),
    )


@pytest.fixture
def blocked():
    """A lab whose computation for the text "first" blocks until `release` is set."""
    started, release, requested_texts = Event(), Event(), []

    def compute_in_background(text):
        requested_texts.append(text)
        if text == "first":
            started.set()
            assert release.wait(TIMEOUT_SECONDS)
        if text == "invalid":
            raise ValueError("no result for that text")
        return text.upper()

    lab = create_lab(compute_in_background)
    yield SimpleNamespace(lab=lab, started=started, release=release, requested_texts=requested_texts)
    release.set()


def test_edits_do_not_block_and_only_the_latest_text_is_computed(blocked):
    lab, frames = blocked.lab, []
    assert "START" in lab.html
    lab.set(text="first")
    assert blocked.started.wait(TIMEOUT_SECONDS)
    for text in ("second", "third"):
        lab.set(text=text)
        assert "waiting" in lab.html and "START" not in lab.html

    redrawn = Event()
    lab.display.children[0].observe(lambda change: (frames.append(change.new), redrawn.set()), "value")
    blocked.release.set()
    assert redrawn.wait(TIMEOUT_SECONDS)  # with no further edit, and no call to wait
    assert len(frames) == 1 and "THIRD" in frames[0]
    assert blocked.requested_texts == ["start", "first", "third"]


def test_the_snapshot_waits_for_the_result_and_an_exception_is_displayed(blocked):
    blocked.lab.set(text="later")
    assert "LATER" in blocked.lab._repr_mimebundle_()["text/html"]
    blocked.lab.set(text="invalid")
    blocked.lab.wait()
    assert "no result for that text" in blocked.lab.html


def test_each_new_result_of_a_generator_is_displayed_and_a_superseded_generator_stops():
    started, release, completed_texts, frames = Event(), Event(), [], []

    def compute_in_background(text):
        draft = f"draft of {text}"
        yield draft
        if text == "first":
            started.set()
            assert release.wait(TIMEOUT_SECONDS)
        yield draft
        completed_texts.append(text)
        yield text.upper()

    lab = create_lab(compute_in_background)
    lab.set(text="first")
    assert started.wait(TIMEOUT_SECONDS) and "draft of first" in lab.html
    lab.set(text="second")
    lab.display.children[0].observe(lambda change: frames.append(change.new), "value")
    release.set()
    lab.wait()
    assert len(frames) == 2 and "draft of second" in frames[0] and "SECOND" in frames[1]
    assert completed_texts == ["start", "second"]


@pytest.mark.slow
def test_a_script_that_exits_during_a_computation_prints_no_traceback():
    process = subprocess.run(
        [sys.executable, "-c", EXITING_SCRIPT], capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
    )
    assert (process.returncode, process.stdout, process.stderr) == (0, "finished during exit\n", "")
