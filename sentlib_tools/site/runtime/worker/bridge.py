"""Connect ipywidgets to widgets.js. Its messages are those of the Jupyter widget protocol, with no kernel between."""

import json
import pkgutil
from typing import Any

import comm
import ipywidgets as widgets
lazy import worker_scope  # worker.js registers it


class PageComm(comm.base_comm.BaseComm):
    def publish_msg(self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any) -> None:
        if msg_type != "comm_close" and data.get("method") != "echo_update":
            worker_scope.queueWidgetMessage(json.dumps({"id": self.comm_id, **data}))


def create_widget(name: str, *arguments: Any) -> str:
    """Call the function `name`, and return the model id of the widget that it returns."""
    comm.create_comm = PageComm
    return pkgutil.resolve_name(name)(*arguments).model_id


def update_widget(model_id: str, state: dict[str, Any]) -> dict[str, Any]:
    """Assign `state`, and return its keys' values after validation and the observers."""
    widget = _get_widget(model_id)
    widget.set_state(state)
    return widget.get_state(list(state))


def send_event(model_id: str, event: str) -> None:
    """`event` is "click" or "submit"."""
    data = {"method": "custom", "content": {"event": event}}
    _get_widget(model_id).comm.handle_msg({"content": {"data": data}, "buffers": []})


def _get_widget(model_id: str) -> widgets.Widget:
    return widgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
