"""The look of the lessons' static figures.

A figure is one transparent PNG in mid-tones, so it is legible on a light or a dark page wherever it is shown.
"""

from base64 import b64encode
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from cycler import cycler
from IPython.display import display
from markupsafe import Markup
from matplotlib.figure import Figure
from PIL import Image

from sentlib.views.html import Card
from sentlib.views.narrow_layout import apply_narrow_layout

# Orange and blue always mean negative and positive, so other series take the remaining colours.
NEGATIVE, POSITIVE, NEUTRAL = "#c24e00", "#0072b2", "#6b6b6b"
INK, FAINT, SHADE = "#767676", "#80808077", "#80808026"  # in place of black, light grey, and a tinted background
SERIES = ("#8552b8", "#007a5a", "#8a6a00", INK, "#c2478f")
STYLE: dict[Any, Any] = {
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "grid.color": SHADE,
    "legend.frameon": False,
} | dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK)
DPI, DISPLAY_DPI = 192, 96
DARK_FILTER = "invert(1) hue-rotate(180deg) brightness(1.15)"  # reverses lightness, and keeps hue
# JupyterLab gives an image no class of ours, so the rule finds it by the caption that follows it.
CAPTION = Markup(
    "<style>[data-jp-theme-light=false] .jp-OutputArea-child:has(+ * .sl-caption) img{{filter:{filter}}}</style>"
    '<div class="sl-note sl-caption">{description}</div>'
)


def subplots(*grid: int, size: tuple[float, float] = (7, 3.2), **options: Any) -> tuple[Figure, Any]:
    """Like plt.subplots, in the course's style."""
    plt.rcParams.update(STYLE)
    return plt.subplots(*grid, figsize=size, **options)


def show(figure: Figure, description: str) -> None:
    """Show a figure and say in words what it shows. JupyterLab ignores alt text, so it is a caption too.

    The output's metadata holds a second rendering for phones, which the site uses. That rearranges `figure`.
    """
    png = _render_png(figure)
    metadata: dict[str, Any] = {"image/png": {"alt": description, "width": round(figure.get_figwidth() * DISPLAY_DPI)}}
    if apply_narrow_layout(figure):
        metadata["sentlib"] = {"narrow_png": b64encode(_render_png(figure)).decode()}
    plt.close(figure)
    display({"image/png": png, "text/plain": "<Figure>"}, metadata=metadata, raw=True)
    display(Card(CAPTION.format(filter=DARK_FILTER, description=description), description))


def _render_png(figure: Figure) -> bytes:
    """A PNG with a palette, which is about a third of the size of one in full colour."""
    full_color, indexed = BytesIO(), BytesIO()
    figure.savefig(full_color, format="png", dpi=DPI, transparent=True, pil_kwargs={"compress_level": 0})
    Image.open(full_color).quantize(method=Image.Quantize.FASTOCTREE).save(indexed, "png", optimize=True)
    return indexed.getvalue()
