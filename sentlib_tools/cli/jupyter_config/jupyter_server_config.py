"""Load the course's `custom/custom.css` in JupyterLab."""

from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.LabApp.custom_css = True
c.ServerApp.tornado_settings = {"static_custom_path": [str(Path(__file__).with_name("custom"))]}
