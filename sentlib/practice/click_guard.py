"""Absorbs the second click of a double click on a button that changes the layout."""

from collections.abc import Sequence

import ipywidgets as widgets

from sentlib.practice.timer import Timer, call_later

DOUBLE_CLICK_SECONDS = 0.5  # the default interval on Windows and macOS


class DoubleClickGuard(widgets.GridBox):
    """A column of `children` under a transparent overlay, which is displayed briefly after a click.

    The overlay keeps the column's previous height and receives pointer events. Without it, the second click would
    reach whatever has moved under the pointer: another button, or the next cell of the notebook.
    """

    def __init__(self, children: Sequence[widgets.Widget]) -> None:
        shared_cell = {"grid_area": "1 / 1", "margin": "0", "overflow": "visible"}
        # A grid item with `order` is painted, and hit-tested, after the others.
        self.overlay = widgets.HTML(layout=shared_cell | {"display": "none", "order": "1"})
        self._timer: Timer | None = None
        layout = {"grid_template_columns": "minmax(0, 1fr)", "overflow": "visible"}
        super().__init__([widgets.VBox(children, layout=shared_cell), self.overlay], layout=layout)

    def activate(self, placeholder_html: str) -> None:
        """Display the overlay for DOUBLE_CLICK_SECONDS. The invisible `placeholder_html` sets its minimum height."""
        if self._timer:
            self._timer.cancel()
        self.overlay.value = f'<div style="visibility: hidden">{placeholder_html}</div>'
        self.overlay.layout.display = None
        self._timer = call_later(DOUBLE_CLICK_SECONDS, self._hide_overlay)

    def _hide_overlay(self) -> None:
        self.overlay.layout.display, self.overlay.value = "none", ""
