"""Rearrange a figure for a phone's width, with its text at the same size."""

import textwrap
import warnings
from collections.abc import Iterable
from itertools import combinations

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

NARROW_WIDTH = 3.85  # inches; on a screen 375 px wide, 9-point text is then 11 px
LINE_HEIGHT = 0.22  # inches
X_AXIS_LINE_COUNT = 3
MAX_TICK_LABEL_LENGTH = 20  # characters on a line
MAX_LEGEND_LABEL_LENGTH = 42


def apply_narrow_layout(figure: Figure) -> bool:
    """Change `figure` in place. Return whether the result is legible: if not, its text overlaps or is cut off."""
    panel_height = _stack_panels(figure)
    line_count = sum(map(_wrap_labels, figure.axes))
    height = max(panel_height, LINE_HEIGHT * line_count) + LINE_HEIGHT * _move_legends_below(figure)
    figure.set_size_inches(NARROW_WIDTH, height)
    for axes in figure.axes:
        if axes.texts:  # bar labels keep their size, so they need a larger share of the axis
            axes.set_xmargin(2 * axes.get_xmargin())
    with warnings.catch_warnings(record=True, action="always") as layout_warnings:
        figure.draw_without_rendering()
        for axes in figure.axes:
            if _has_overlap(axes.get_xticklabels()):
                axes.tick_params(axis="x", rotation=90)
        figure.draw_without_rendering()
    texts = [text for axes in figure.axes for text in axes.texts if text.get_text()]
    is_cut_off = any(text.get_window_extent().x1 > figure.bbox.x1 for text in texts)
    return not (layout_warnings or is_cut_off or _has_overlap(texts))


def _stack_panels(figure: Figure) -> float:
    """Turn a row of panels into a column. Return the height that the panels need, in inches."""
    panel_count = len(figure.axes)
    geometries = [spec and spec.get_geometry() for spec in map(Axes.get_subplotspec, figure.axes)]
    if panel_count < 2 or geometries != [(1, panel_count, index, index) for index in range(panel_count)]:
        return figure.get_figheight()
    grid, first_axes = figure.add_gridspec(panel_count, 1), figure.axes[0]
    for index, axes in enumerate(figure.axes):
        axes.set_subplotspec(grid[index])
        if axes.get_shared_y_axes().joined(axes, first_axes):
            axes.tick_params(labelleft=True)
            axes.set_ylabel(first_axes.get_ylabel())
    return 0.9 * panel_count * figure.get_figheight()


def _move_legends_below(figure: Figure) -> int:
    """Replace every legend with one below the panels, where it covers no data. Return its row count."""
    handles = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    entries, title = {}, ""
    for legend in filter(None, [*figure.legends, *map(Axes.get_legend, figure.axes)]):
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
            if (artist := handles.get(text.get_text(), handle)) is not None:
                entries[textwrap.fill(text.get_text(), MAX_LEGEND_LABEL_LENGTH)] = artist
        title = legend.get_title().get_text()
        legend.remove()
    if entries:
        figure.legend(entries.values(), entries, title=title, loc="outside lower left", alignment="left")
    return len(entries) + bool(title)


def _wrap_labels(axes: Axes) -> int:
    """Return the height in lines that `axes` needs for its wrapped y tick labels, or 0 if none was wrapped."""
    for text in (*axes.get_children(), axes.xaxis.label, axes.yaxis.label):  # the titles are among the children
        if isinstance(text, Text) and text not in axes.texts:
            text.set_wrap(True)
    labels = [
        textwrap.fill(label.get_text(), MAX_TICK_LABEL_LENGTH, break_long_words=False)
        for label in axes.get_yticklabels()
    ]
    if not (break_count := max((label.count("\n") for label in labels), default=0)):
        return 0
    axes.set_yticks(axes.get_yticks(), labels)
    return (break_count + 1) * len(labels) + X_AXIS_LINE_COUNT


def _has_overlap(texts: Iterable[Text]) -> bool:
    boxes = [text.get_window_extent().padded(2, -1) for text in texts if text.get_text()]
    return any(first.overlaps(second) for first, second in combinations(boxes, 2))
