"""The control that suits each thing that the bench offers."""

from __future__ import annotations

import math
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QSlider

from treewright.debugging.history import Message
from treewright.debugging.values import show_value
from treewright.model import ArgSpec, Json
from treewright.simulation.bench.starting import starting_value
from treewright_editor.i18n import tr
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.value_inputs import (
    CheckInput,
    ChoiceInput,
    JsonInput,
    NumberInput,
    TextInput,
    choice_label,
)

_USUAL_SECONDS = 2


def input_for(offer: Message) -> FieldInput:
    kind = offer["type"]
    if kind in ("action", "control", "condition"):
        options: list[tuple[str, Json]] = [(tr("Runs its own code"), "own")] if offer["has_code"] else []
        options += [(tr("Succeeds"), "success"), (tr("Fails"), "failure")]
        return ChoiceInput(options) if kind == "condition" else OutcomeInput(options, "success", "failure")
    if offer["part"] == "outcomes" and (kind == "any" or "running" in offer["choices"]):
        words = offer["choices"] or [None, True, False]
        names = {
            None: tr("Succeeds"),
            True: tr("Yes"),
            False: tr("No"),
            "success": tr("Succeeds"),
            "failure": tr("Fails"),
        }
        options = [(names.get(it) or choice_label(it), it) for it in words if it != "running"]
        if offer["choices"]:
            return OutcomeInput(options, "success", "failure")
        return OutcomeInput(options, True, False, takes_any=True)
    if offer["choices"]:
        nothing = [(tr("nothing"), None)] if offer["optional"] else []
        spec = ArgSpec(names=(offer.get("spec") or {}).get("names", {}))
        return ChoiceInput([*nothing, *((choice_label(spec.shown(it)), it) for it in offer["choices"])])
    if kind == "boolean":
        return CheckInput()
    if kind == "object":
        return OptionalInput(None, {})
    if kind not in ("number", "integer", "string", "key"):
        return _RoundedJson()
    spec = ArgSpec(kind, minimum=offer["minimum"], maximum=offer["maximum"])
    plain = RangeInput(spec) if kind in ("number", "integer") else TextInput()
    return OptionalInput(plain, starting_value(spec)) if offer["optional"] else plain


class _RoundedNumber(NumberInput):
    def to_text(self, value: Any) -> str:
        return show_value(value) if isinstance(value, float) else super().to_text(value)


class _RoundedJson(JsonInput):
    def to_text(self, value: Any) -> str:
        return super().to_text(float(show_value(value)) if isinstance(value, float) else value)


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the bench."""
        event.ignore()


class RangeInput(FieldInput):
    """A number, with a slider if it has both ends."""

    def __init__(self, spec: ArgSpec) -> None:
        super().__init__()
        self.number = _RoundedNumber(spec.type == "integer", spec.minimum, spec.maximum)
        self.number.edited.connect(self._typed)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.box.addLayout(hbox(self.slider, self.number))
        self._least, self._step = spec.minimum or 0, 1.0
        span = 0 if spec.minimum is None or spec.maximum is None else spec.maximum - spec.minimum
        if not 0 < span < math.inf:
            self.slider.hide()
            return
        self._step = max(10.0 ** math.floor(math.log10(span) - 2), spec.type == "integer")
        self.slider.setRange(0, int(span / self._step + 1e-6))
        self.slider.valueChanged.connect(self._slid)
        self.number.setMaximumWidth(56)

    def _typed(self, number: float | None) -> None:
        # An empty field is on its way to another number.
        if number is not None:
            self.report(number)
            self.display(number)

    def _slid(self, position: int) -> None:
        number = round(self._least + position * self._step, 9)
        self.report(int(number) if number % 1 == 0 else number)
        self.number.show_value(self.value)

    def display(self, value: Any) -> None:
        self.number.show_value(value)
        if isinstance(value, int | float):
            position = min(max((value - self._least) / self._step, 0), self.slider.maximum())
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(position))


class OptionalInput(FieldInput):
    """A check box for whether there is a value at all. It brings back the last one."""

    def __init__(self, plain: FieldInput | None, first: Json) -> None:
        super().__init__()
        self.plain, self._last = plain, first
        self.check = QCheckBox("" if plain else tr("is there"))
        self.check.setToolTip(tr("Clear this for nil"))
        self.check.clicked.connect(lambda checked: self._take(self._last if checked else None))
        self.box.addLayout(hbox(self.check, plain, grow=plain))
        if plain:
            plain.edited.connect(self._take)

    def _take(self, value: Json) -> None:
        self.report(value)
        self.display(value)

    def display(self, value: Any) -> None:
        self.check.setChecked(value is not None)
        if value is not None:
            self._last = value
        if self.plain:
            self.plain.setEnabled(value is not None)
            self.plain.show_value(self._last)


class OutcomeInput(FieldInput):
    """How something that may take time ends, and when. With `takes_any`, a value can be typed instead."""

    def __init__(
        self, options: list[tuple[str, Json]], success: Json, failure: Json, takes_any: bool = False
    ) -> None:
        super().__init__()
        self._takes_any = takes_any
        self._options = [
            *options,
            (tr("Keeps running"), "running"),
            (tr("Succeeds after"), {"result": success}),
            (tr("Fails after"), {"result": failure}),
        ]
        labels = [label for label, _ in self._options] + [tr("Returns")] * takes_any
        self.choice = ChoiceInput((label, row) for row, label in enumerate(labels))
        self.seconds, self.other = NumberInput(minimum=0), JsonInput()
        self.seconds.setFixedWidth(44)
        self.seconds.show_value(_USUAL_SECONDS)
        self.other.show_value(None)
        self._unit = plain_label(tr("s"), "caption")
        self.box.addLayout(hbox(self.choice, self.seconds, self._unit, grow=self.choice))
        self.box.addWidget(self.other)
        for part in (self.choice, self.seconds, self.other):
            part.edited.connect(self._take)

    def _take(self) -> None:
        row = self.choice.value
        value = self._options[row][1] if row < len(self._options) else self.other.value
        if row < len(self._options) and isinstance(value, dict):
            value = value | {"after_seconds": max(self.seconds.value or 0, 0)}
        self._show_parts(row)
        self.report(value)

    def display(self, value: Any) -> None:
        wanted = value
        if isinstance(value, dict) and "after_seconds" in value:
            self.seconds.show_value(value["after_seconds"])
            wanted = {"result": value.get("result")}
        rows = (n for n, (_, it) in enumerate(self._options) if type(it) is type(wanted) and it == wanted)
        row = next(rows, len(self._options))
        if row == len(self._options):
            self.other.show_value(value)
        self.choice.show_value(row if row < len(self._options) or self._takes_any else 0)
        self._show_parts(self.choice.value)

    def _show_parts(self, row: int) -> None:
        is_timed = row < len(self._options) and isinstance(self._options[row][1], dict)
        self.seconds.setVisible(is_timed)
        self._unit.setVisible(is_timed)
        self.other.setVisible(row == len(self._options))
