"""A control that walks through a calculation, one step at a time."""

from collections.abc import Callable

import ipywidgets as widgets
import traitlets

from sentlib.labs.controls import create_button, create_checkbox, describe_control
from sentlib.labs.serialization import format_json


class Stepper(widgets.HBox):
    """Its value is the number of steps revealed, from 0 to `get_last_step()`, or None while it is switched off."""

    value = traitlets.Int(None, allow_none=True, min=0)

    def __init__(self, get_last_step: Callable[[], int]) -> None:
        self.get_last_step = get_last_step
        self.switch = create_checkbox("Step by step")
        # Never disabled, not even at the ends: a disabled button would drop the keyboard's focus.
        self.back_button = create_button("Back", "Hide the last step", lambda: self.move_by(-1)).add_class("sl-back")
        self.next_button = create_button("Next", "Reveal the next step", lambda: self.move_by(1)).add_class("sl-next")
        self.buttons = widgets.HBox([self.back_button, self.next_button])
        self.buttons.layout = widgets.Layout(visibility="hidden", flex="none")
        super().__init__([self.switch, self.buttons], layout=widgets.Layout(align_items="center"))
        self.switch.observe(self._handle_switch, "value")

    def move_by(self, step_count: int) -> None:
        if self.value is not None:
            last_step = self.get_last_step()
            self.value = max(0, min(min(self.value, last_step) + step_count, last_step))

    def rewind(self) -> None:
        if self.value is not None:
            self.value = 0

    def describe(self) -> list[str]:
        return describe_control(self.switch)

    def serialize_value(self) -> int | None:
        return self.value

    def deserialize_value(self, value: object) -> int | None:
        if value is None or (type(value) is int and value >= 0):
            return value
        raise ValueError(f"null or a whole number from 0, not {format_json(value)}")

    def _handle_switch(self, _: object) -> None:
        self.value = (self.value or 0) if self.switch.value else None

    @traitlets.observe("value")
    def _update_widgets(self, _: object) -> None:
        self.switch.value = self.value is not None
        self.buttons.layout.visibility = "visible" if self.switch.value else "hidden"
        # In a slide show, a clicker passes over a button with this class and changes the slide.
        is_last_step = self.value is not None and self.value >= self.get_last_step()
        for button, is_exhausted in ((self.back_button, self.value == 0), (self.next_button, is_last_step)):
            (button.add_class if is_exhausted else button.remove_class)("sl-exhausted")
