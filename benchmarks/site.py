"""The web edition's headline lab in Chromium, from loopback, beside the same lab in JupyterLab."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.lab_latency import DISPLAY_SELECTOR, LAB_SOURCE, REFERENCE_LAB, TYPED_SENTENCES, measure_first_output
from benchmarks.timing import format_target, report_ratio
from sentlib_tools.development.browser import start_jupyterlab
from sentlib_tools.development.static_server import StaticServer, serve_directory
from sentlib_tools.site.output import write_site
from sentlib_tools.site.runtime.build import build_site

PAGE_PATH = "notebooks/02_naive_bayes.html#lab-naive-bayes"
ROUND_COUNT = 3
FIRST_VISIT_SECONDS, FIRST_VISIT_MEGABYTES, SECOND_VISIT_SECONDS = 5, 15, 2
# Resolves with the time just after the next paint.
PAINT_SCRIPT = """window.waitForPaint = () => new Promise(resolve => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => resolve(performance.now());
  channel.port2.postMessage(0);
}));"""
LIVE_SCRIPT = """window.liveTime = new Promise(resolve => new MutationObserver(changes => {
  if (changes.some(change => change.target.dataset.state === 'live')) resolve(waitForPaint());
}).observe(document, {attributeFilter: ['data-state'], subtree: true}));"""
KEY_SCRIPT = """display => {
  let pressed = 0, painted = 0;
  addEventListener('keydown', key => { pressed = key.timeStamp }, true);
  new MutationObserver(async () => { painted = await waitForPaint() })
    .observe(display, {childList: true, subtree: true});
  window.getLatency = async () => {
    await new Promise(resolve => setTimeout(resolve, 150 + 17 * Math.random()));  // jitter avoids the frame phase
    return painted > pressed ? painted - pressed : null;
  };
}"""


def visit_lab(page: Page, server: StaticServer) -> float:
    """Seconds from the start of navigation until the live lab has been painted."""
    page.add_init_script(PAINT_SCRIPT + LIVE_SCRIPT)
    page.goto(server.url + PAGE_PATH)
    page.wait_for_selector("[data-state=live]")
    return page.evaluate("liveTime") / 1000


def measure_visits(first_page: Page, server: StaticServer) -> tuple[float, float, float]:
    """The seconds and megabytes of a first visit, with all that it stores, and the seconds of a second one, offline."""
    server.byte_count = 0
    first_seconds = visit_lab(first_page, server)
    first_page.wait_for_function("navigator.serviceWorker.controller")
    first_page.wait_for_timeout(1000)
    second_page = first_page.context.new_page()
    first_page.close()
    server.is_online = False
    second_seconds = visit_lab(second_page, server)
    server.is_online = True
    return first_seconds, server.byte_count / 1e6, second_seconds


def measure_keystrokes(pages: list[Page]) -> list[float]:
    """Each page's median seconds from a key to its repaint. The pages take turns, word by word."""
    latencies: list[list[float]] = [[] for _ in pages]
    for page in pages:
        page.evaluate(f"() => {{ {PAINT_SCRIPT} }}")
        page.locator(DISPLAY_SELECTOR).evaluate(KEY_SCRIPT)
    for word in " ".join(TYPED_SENTENCES[:2]).split():
        for page, page_latencies in zip(pages, latencies, strict=True):
            page.bring_to_front()
            page.locator(".sl-controls textarea").first.press("Control+End")
            for key in f" {word}":
                page.keyboard.press(key)
                if (latency := page.evaluate("getLatency()")) is not None:
                    page_latencies.append(latency / 1000)
    return list(map(statistics.median, latencies))


def main() -> None:
    with tempfile.TemporaryDirectory() as directory, start_jupyterlab() as jupyter:
        write_site(Path(directory), build_site())
        chromium, lab_source = jupyter.context.browser, LAB_SOURCE.format(REFERENCE_LAB)
        assert chromium
        jupyter_seconds = measure_first_output(jupyter, lab_source, f"{DISPLAY_SELECTOR} .sl-card")
        with serve_directory(Path(directory), "/course/") as server:
            visits = []
            for _ in range(ROUND_COUNT):
                with chromium.new_context() as context:
                    visits.append(measure_visits(context.new_page(), server))
            first_seconds, megabytes, second_seconds = map(statistics.median, zip(*visits, strict=True))
            for title, value, target, unit in (
                ("First visit", first_seconds, FIRST_VISIT_SECONDS, "s"),
                ("First visit", megabytes, FIRST_VISIT_MEGABYTES, "MB"),
                ("Second visit, offline", second_seconds, SECOND_VISIT_SECONDS, "s"),
            ):
                print(f"{title:<24} {value:6.2f} {unit:<2}   target {target} {unit}: {format_target(value <= target)}")
            report_ratio("Second visit, against Run All in an open notebook", second_seconds, jupyter_seconds)
            with jupyter.run_cells(lab_source) as notebook_page, chromium.new_context() as context:
                visit_lab(site_page := context.new_page(), server)
                site_seconds, notebook_seconds = measure_keystrokes([site_page, notebook_page])
                report_ratio("Key to repaint, against JupyterLab", site_seconds, notebook_seconds, target=1)


if __name__ == "__main__":
    main()
