"""A lab with one result that is too slow to compute between two keystrokes."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import RLock
from typing import Any

from sentlib.labs.lab import Lab


@dataclass
class _Job:
    text: str
    result: Any = None
    error: Exception | None = None


class BackgroundLab(Lab):
    """`compute` receives `request_result` as well as the controls' values.

    `request_result(text)` never blocks. It returns `compute_in_background(text)` if that is ready. Otherwise it returns
    None, and the lab is redrawn on completion. A result is shown only for its own text; superseded texts are skipped.

    `compute_in_background` may be a generator of increasingly complete results. Each new one is displayed, and a
    superseded generator is stopped at its next `yield`.
    """

    def __init__(
        self, *, compute_in_background: Callable[[str], Any], compute: Callable[..., dict[str, Any]], **options: Any
    ) -> None:
        self._compute_in_background = compute_in_background
        self._executor = ThreadPoolExecutor(max_workers=1)  # so that jobs run in submission order
        self._redraw_lock = RLock()
        self._job: _Job | None = None
        super().__init__(compute=lambda **values: compute(request_result=self._request_result, **values), **options)
        self.wait()

    def redraw(self, edited: Any = None) -> None:
        with self._redraw_lock:  # the worker thread redraws too
            super().redraw(edited)

    def wait(self) -> None:
        """Return when the display is complete."""
        self._executor.submit(self.redraw).result()

    def _request_result(self, text: str) -> Any:
        if self._job is None or text != self._job.text:
            self._job = _Job(text)
            self._executor.submit(self._run_job, self._job)
        if self._job.error:
            raise self._job.error
        return self._job.result

    def _run_job(self, job: _Job) -> None:
        if job is not self._job:
            return
        try:
            output = self._compute_in_background(job.text)
            for result in output if isinstance(output, Generator) else [output]:
                if job is not self._job:
                    return
                if result is not job.result:
                    job.result = result
                    self.redraw()
        except Exception as error:  # `_request_result` raises it inside `redraw`, which displays it
            job.error = error
            self.redraw()

    def render_snapshot(self) -> str:
        self.wait()
        return super().render_snapshot()
