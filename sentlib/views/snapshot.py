"""Show a widget in a notebook so that a saved copy reopens on a static snapshot.

JupyterLab prefers an output's widget view to its HTML even when the widget's kernel has stopped, and then shows an
error. So the view and the snapshot are two outputs, and `still_switch.js` shows the one that works.
"""

from typing import Any

lazy from IPython.display import display

from sentlib.views.html import VIEWS_DIRECTORY, embed_styles

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Other front ends have no switch. There, a live widget hides the snapshots of its page.
LIVE_STYLE = "<style>.sl-still:not(.jp-OutputArea *){display:none}</style>"


class SnapshotFallback:
    """A mixin for a widget. `summary` is its plain-text form."""

    summary: str

    def render_snapshot(self) -> str:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        view = super()._repr_mimebundle_(**options)[WIDGET_VIEW]  # type: ignore[misc]
        return {WIDGET_VIEW: view, "text/html": embed_styles(self.render_snapshot()), "text/plain": self.summary}

    def _ipython_display_(self) -> None:
        bundle = self._repr_mimebundle_()
        script = " ".join((VIEWS_DIRECTORY / "still_switch.js").read_text().split())
        bundle["text/html"] = f'<div class="sl-still">{bundle["text/html"]}</div><script>{script}</script>'
        display({WIDGET_VIEW: bundle.pop(WIDGET_VIEW)}, bundle, raw=True)
