"""A figure suits both themes, and has a second rendering for phones."""

from base64 import b64decode
from io import BytesIO

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from sentlib.views import figures
from sentlib.views.narrow_layout import NARROW_WIDTH, apply_narrow_layout


@pytest.fixture(autouse=True)
def restore_style():
    with matplotlib.rc_context({"backend": "agg"}):
        yield
    figures.plt.close("all")


@pytest.fixture
def outputs(monkeypatch):
    displayed = []
    monkeypatch.setattr(figures, "display", lambda data, metadata=None, raw=False: displayed.append((data, metadata)))
    return displayed


def compute_contrast(*colors):
    """The contrast ratio of WCAG 2."""
    channels = np.array([to_rgb(color) for color in colors])
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    luminances = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return luminances.max() / luminances.min()


@pytest.mark.parametrize("color", [figures.NEGATIVE, figures.POSITIVE, figures.NEUTRAL, figures.INK, *figures.SERIES])
def test_colours_are_visible_in_both_themes_without_a_style_sheet(color):
    assert compute_contrast(color, "white") >= 4.5 and compute_contrast(color, "#111111") >= 3


def test_both_renderings_are_transparent_and_keep_their_colours(outputs):
    figure, axes = figures.subplots()
    axes.bar(["bad", "good"], [1, 2], color=[figures.NEGATIVE, figures.POSITIVE])
    figures.show(figure, "Good <beats> bad.")
    (data, metadata), (caption, _) = outputs
    assert metadata["image/png"] == {"alt": "Good <beats> bad.", "width": 672}
    assert "Good &lt;beats&gt; bad." in caption._repr_html_()
    for png, inches in ((data["image/png"], 7), (b64decode(metadata["sentlib"]["narrow_png"]), NARROW_WIDTH)):
        image = Image.open(BytesIO(png)).convert("RGBA")
        assert image.width == int(inches * figures.DPI)
        background, positive, negative = (color for _, color in sorted(image.getcolors(), reverse=True)[:3])
        assert background[3] == 0
        assert np.array([positive[:3], negative[:3]]) / 255 == pytest.approx(
            np.array([to_rgb(figures.POSITIVE), to_rgb(figures.NEGATIVE)]), abs=0.02
        )


def test_the_narrow_layout_stacks_panels_above_one_legend_and_cuts_nothing_off():
    figure, panels = figures.subplots(1, 2, sharey=True)
    for axes in panels:
        axes.barh(["a label that is much too long for one line", "short"], [1, 2], label="count")
        axes.set(xlabel="an axis label that is also much too long for the screen of a phone")
        axes.legend()
    assert apply_narrow_layout(figure)
    upper, lower, legend = (artist.get_window_extent() for artist in (*panels, *figure.legends))
    assert upper.y0 > lower.y1 > lower.y0 > legend.y1
    for axes in panels:
        assert len(axes.get_yticklabels()) == 2
        for text in (axes.xaxis.label, *axes.get_yticklabels()):
            assert 0 <= text.get_window_extent().x0 < text.get_window_extent().x1 <= figure.bbox.x1


def test_a_figure_whose_text_would_overlap_has_no_narrow_rendering(outputs):
    figure, axes = figures.subplots()
    for index in range(8):
        axes.text(index / 8, 0.5, "adjacent")
    figures.show(figure, "Eight words.")
    assert "sentlib" not in outputs[0][1]
