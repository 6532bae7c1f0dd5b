"""Key press to repaint in real JupyterLab: python -m benchmarks.lab_latency [LAB ...]

Each lab shares a page and a kernel with an echo widget, the baseline for any Python widget. Input alternates between
them, word by word. The page itself times each key to the frame that paints the last change which it causes. The
transformer's times end at its verdict, without the word effects that follow. Keys that change nothing are left out.
No text is typed into a lab twice, and a slider is timed on its first pass, so no result is cached. A labelling lab is
timed on its label keys, and a lab with no text box or slider on a checkbox, in the slider's column.
Pass `naive_bayes` to time that lab alone.
"""

import argparse
import os
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence

from playwright.sync_api import Locator, Page

from benchmarks.timing import format_target
from sentlib import labs
from sentlib_tools.development.browser import JupyterLab, execute_command, rerun_cell, start_jupyterlab
from sentlib_tools.development.neural import NEURAL_EXTRA, is_runnable

REFERENCE_LAB = "naive_bayes"
TARGETS = {REFERENCE_LAB: 1.15, "transformer": 4}  # times the echo's latency, for a letter, a new word or a slider step
REFERENCE_SLIDER_PASS_COUNT = 4  # that lab caches nothing, so it can be timed on more than the first pass
LABEL_KEYS = "npenppnenp" * 2
DISPLAY_SELECTOR = ".sl-display.jupyter-widgets"  # a lab's static snapshot has an .sl-display too
LAB_SOURCE = "from sentlib import labs\nlabs.{}()"
IMPORT_SOURCE = "import ipywidgets, pandas, matplotlib.pyplot\nprint('imported')"
ECHO_SOURCE = """
import ipywidgets as widgets
box, echo = widgets.Text("just plain boring"), widgets.HTML()
box.observe(lambda change: setattr(echo, "value", change.new), "value")
widgets.VBox([box, echo])
"""
INTERACT_SOURCE = """
from collections import Counter
import ipywidgets as widgets, matplotlib.pyplot as plt, pandas as pd, sentlib
toy = sentlib.load_corpus("toy")
@widgets.interact(first=toy.text[0])
def show(first):
    bags = {"negative": Counter(), "positive": Counter()}
    for text, label in zip([first, *toy.text[1:]], toy.label):
        bags[label].update(text.split())
    table = pd.DataFrame(bags).fillna(0) + 1
    table /= table.sum()
    plt.figure(figsize=(5, 2))
    plt.bar(table.columns, table.loc[["predictable", "no", "fun"]].prod() * [0.6, 0.4])
    plt.show()
    display(table)
"""
TYPED_SENTENCES = (
    "we saw it on a wet day and had no fun",
    "my son got up to go but he was too sad",
    "it is an odd bit of art",
)
BURSTS = (  # of 40 keys each
    " the cast tries hard with a feeble story",
    " lovely music and never one dull passage",
    " far too long but often strangely moving",
)
SLIDER_BURST = [key for key in ("ArrowRight", "ArrowLeft") * 3 for _ in range(8)][:40]
BURST_DELAY_MS = 10  # three times the key repeat rate
OBSERVER_SCRIPT = """() => {
  const pendingIds = new Set(), nextFrame = () => new Promise(requestAnimationFrame);
  let pressed = 0, painted = 0, active = 0, unpainted = 0, queue = 0, hadPendingDetails = false;
  addEventListener('keydown', key => { active = pressed = key.timeStamp }, true);
  jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect((_, {msg, direction}) => {
    active = performance.now();
    if (direction === 'send' && msg.header.msg_type === 'comm_msg') pendingIds.add(msg.header.msg_id);
    if (msg.content.execution_state === 'idle') pendingIds.delete(msg.parent_header.msg_id);
    queue = Math.max(queue, pendingIds.size);
  });
  const outputs = '.widget-html, .widget-output';
  new MutationObserver(async changes => {
    if (!changes.some(change => change.target.closest(outputs))) return;
    unpainted++;
    await nextFrame();
    const isDetailFrame = hadPendingDetails && !isModelRunning();
    hadPendingDetails = hasPendingDetails();
    const channel = new MessageChannel();  // its message arrives just after the paint
    channel.port1.onmessage = () => { unpainted--; active = performance.now(); if (!isDetailFrame) painted = active };
    channel.port2.postMessage(0);
  }).observe(document.querySelector('.jp-Notebook'), {childList: true, subtree: true});
  const isModelRunning = () =>
    [...document.querySelectorAll('.sl-title')].some(title => title.textContent === 'Reading…');
  const hasPendingDetails = () => document.querySelector('.sl-display [aria-busy]') !== null;
  window.waitUntilIdle = async () => {
    do await new Promise(resolve => setTimeout(resolve, 15 + 17 * Math.random()));  // jitter avoids the frame phase
    while (pendingIds.size || unpainted || performance.now() - active < 30 || isModelRunning() || hasPendingDetails());
    return painted > pressed ? painted - pressed : null;
  };
  window.popMaxQueueLength = () => { const longest = queue; queue = 0; return longest };
}"""
Latencies = dict[str, list[float]]  # milliseconds, by the kind of key


def press_keys(page: Page, latencies: list[float], keys: Sequence[str] = ()) -> None:
    """Press the keys, wait until the page is idle, and append the latency of the last key to `latencies`."""
    for key in keys:
        page.keyboard.press(key, delay=BURST_DELAY_MS if len(keys) > 1 else 0)
    if (latency := page.evaluate("waitUntilIdle()")) is not None:
        latencies.append(latency)


def fill_input(text_input: Locator, text: str) -> None:
    text_input.fill(text)
    press_keys(text_input.page, [])


def type_word(text_input: Locator, word: str, latencies: Latencies) -> None:
    text_input.focus()
    press_keys(text_input.page, [], ["Control+End", " "])
    for index, letter in enumerate(word):
        press_keys(text_input.page, latencies["letter" if index else "new word"], letter)


def time_keys(control: Locator, keys: Sequence[str], latencies: list[float]) -> None:
    control.focus()
    press_keys(control.page, [], ["Home"])
    for key in keys:
        press_keys(control.page, latencies, [key])


def measure_burst(control: Locator, text: str, display: Locator, latencies: Latencies) -> None:
    """Press 40 keys without waiting. The display must then equal that of a single change to the same value."""
    page, is_slider = control.page, control.get_attribute("role") == "slider"
    control.focus()
    press_keys(page, [], ["Home" if is_slider else "Control+End"])
    page.evaluate("popMaxQueueLength()")
    press_keys(page, latencies["burst"], SLIDER_BURST if is_slider else text)
    latencies["queue"].append(page.evaluate("popMaxQueueLength()"))
    displayed_text = display.text_content()
    if is_slider:
        for key in ("ArrowLeft", "ArrowRight"):
            press_keys(page, [], [key])
    else:
        typed_text = control.input_value()
        fill_input(control, "")
        fill_input(control, typed_text)
    if display.text_content() != displayed_text:
        raise AssertionError(f"A burst left a stale display: {displayed_text}")


def measure_widget(
    page: Page, code: str, sentences: Sequence[str], bursts: Sequence[str], slider_pass_count: int = 1
) -> tuple[Latencies, Latencies]:
    """The latencies of the widget that `code` displays, and of the echo widget above it."""
    rerun_cell(page, code, cell=1)
    echo, output_area = page.locator(".jp-Cell-outputArea").all()[:2]
    display = output_area.locator(f"{DISPLAY_SELECTOR}, .widget-output")
    display.locator(".sl, img").first.wait_for()
    page.wait_for_timeout(500)
    sentence_boxes = output_area.locator(".sl-sentence textarea")
    text_boxes = output_area.locator(":not(.sl-key-box) > textarea, input[type=text]")
    text_input = (sentence_boxes if sentence_boxes.count() else text_boxes).first
    handle, key_box = output_area.get_by_role("slider").first, output_area.locator(".sl-key-box textarea")
    lab_latencies: Latencies = defaultdict(list)
    echo_latencies: Latencies = defaultdict(list)
    inputs = [(echo.locator("input"), echo_latencies), *[(text_input, lab_latencies)] * text_input.count()]
    initial_values = [(field, field.input_value()) for field, _ in inputs]

    def reset_inputs() -> None:
        for field, text in initial_values:
            fill_input(field, text)

    for sentence in sentences:
        for word in sentence.split():
            for field, latencies in inputs:
                type_word(field, word, latencies)
        reset_inputs()
    if key_box.count():
        time_keys(key_box, LABEL_KEYS, lab_latencies["letter"])
    if handle.count():
        for _ in range(slider_pass_count):
            time_keys(handle, ["ArrowRight"] * 10, lab_latencies["slider"])
    elif not text_input.count() and not key_box.count():
        time_keys(output_area.get_by_role("checkbox").first, [" "] * 10, lab_latencies["slider"])
    for text in bursts if text_input.count() or handle.count() else ():
        measure_burst(echo.locator("input"), text, echo, echo_latencies)
        measure_burst(text_input if text_input.count() else handle, text, display, lab_latencies)
        reset_inputs()
    return lab_latencies, echo_latencies


def report_latencies(name: str, lab_latencies: Latencies, echo_latencies: Latencies) -> None:
    cells = []
    for kind, echo_kind in {"letter": "letter", "new word": "new word", "slider": "letter", "burst": "burst"}.items():
        if lab_latencies[kind]:
            median_ms = statistics.median(lab_latencies[kind])
            ratio = median_ms / statistics.median(echo_latencies[echo_kind])
            has_target = name in TARGETS and kind != "burst"
            verdict = f" ({format_target(ratio <= TARGETS[name])})" if has_target else ""
            cells.append(f"{kind} {median_ms:5.1f} ms {ratio:5.2f} x{verdict}")
        else:
            cells.append(" " * (len(kind) + 17))
    queue = f"longest queue {max(lab_latencies['queue'])}" if lab_latencies["queue"] else ""
    print(
        f"{name:<21}",
        *cells,
        queue,
        f"echo {statistics.median(echo_latencies['letter']):.1f} ms",
        sep="   ",
        flush=True,
    )


def time_labs(server: JupyterLab, names: Sequence[str]) -> None:
    print("Median lag, and how many times the echo's that is", flush=True)
    with server.run_cells(ECHO_SOURCE, "pass") as page:
        page.locator(".widget-text").wait_for()
        page.evaluate(OBSERVER_SCRIPT)
        for name in names:
            if not is_runnable(name):
                print(f"{name:<21}   skipped: needs {NEURAL_EXTRA}")
                continue
            pass_count = REFERENCE_SLIDER_PASS_COUNT if name == REFERENCE_LAB else 1
            lab_latencies, echo_latencies = measure_widget(
                page, LAB_SOURCE.format(name), TYPED_SENTENCES, BURSTS, pass_count
            )
            report_latencies(name, lab_latencies, echo_latencies)
            if name == REFERENCE_LAB:
                peer, echo_latencies = measure_widget(page, INTERACT_SOURCE, TYPED_SENTENCES[:1], ())
                report_latencies("interact + matplotlib", peer, echo_latencies)
                for kind in ("letter", "new word"):
                    speedup = statistics.median(peer[kind]) / statistics.median(lab_latencies[kind])
                    print(f"{name:<21}   {kind}: {speedup:.2f} x faster than interact", flush=True)


def measure_first_output(server: JupyterLab, code: str, selector: str) -> float:
    """Seconds from running the code, in a new page and kernel, until its output is on screen."""
    with server.open_notebook(server.write_notebook(code), run=False) as page:
        page.wait_for_timeout(1000)  # JupyterLab is still busy opening
        start = time.perf_counter()
        execute_command(page, "notebook:run-all-cells")
        page.wait_for_function("selector => document.querySelector(selector)?.offsetHeight", arg=selector)
        return time.perf_counter() - start


def time_fresh_kernel(server: JupyterLab, round_count: int = 3) -> None:
    cases = [
        (LAB_SOURCE.format(REFERENCE_LAB), f"{DISPLAY_SELECTOR} .widget-html .sl-card"),
        (IMPORT_SOURCE, ".jp-OutputArea-output pre"),
    ]
    seconds = [[measure_first_output(server, *case) for case in cases] for _ in range(round_count)]
    lab_seconds, import_seconds = map(statistics.median, zip(*seconds, strict=True))
    print(
        f"Fresh kernel: the headline lab {lab_seconds:.2f} s, "
        f"importing ipywidgets, pandas and pyplot {import_seconds:.2f} s"
    )


def main(names: Sequence[str] = ()) -> None:
    """Time the labs in `names`, or all labs. REFERENCE_LAB runs first, in a new kernel."""
    names = sorted(names or dir(labs), key=lambda name: name != REFERENCE_LAB)
    os.environ["SENTLIB_PROGRESS"] = "off"  # or the labelling lab would save the typed letters as labels
    with start_jupyterlab(height=1200) as server:
        time_labs(server, names)
        if REFERENCE_LAB in names:
            time_fresh_kernel(server)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labs", nargs="*")
    main(parser.parse_args().labs)
