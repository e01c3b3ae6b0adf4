"""Choosing a knob from all that the project has, and the values worth trying for one."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from treewright.experiments.knobs import Knob
from treewright.model import Json
from treewright.problems import Problem, TreeError
from treewright.rosters import cell_text
from treewright.table import Table
from treewright_editor.i18n import tr
from treewright_editor.shell.picker import Choice, Picker
from treewright_editor.trials.setup import TrialSetup
from treewright_editor.widgets.typed_values import Mistyped, may_be_share, read_number, shortened

_STEPS = 4


def value_words(knob: Knob, value: Json) -> str:
    """As `Knob.parse` reads it."""
    return cell_text(knob.spec.shown(value), Table())


def pick_knob(
    setup: TrialSetup, parent: QWidget, suits: Callable[[Knob], bool], take: Callable[[Knob], object]
) -> None:
    with setup.shell.reporting():
        choices = [
            Choice(
                it.name,
                partial(take, it),
                shortened(value_words(it, it.value)),
                alias=tr(it.spec.translated(tr).doc).casefold(),
            )
            for it in setup.knobs().all()
            if suits(it)
        ]
        if not choices:
            raise TreeError(
                tr("There is nothing to vary yet. Give a tree a parameter, and use it in a node.")
            )
        Picker(parent.window(), tr("Type the name of a parameter, a row or a setting"), choices)


def usual_limits(knob: Knob) -> tuple[float, float]:
    """The declared ones. Where there is none, half of the present value away from it."""
    spec = knob.spec
    now = knob.value if type(knob.value) in (int, float) else spec.minimum or spec.maximum or 0
    reach = abs(now) / 2 or 1
    if spec.type == "integer":
        reach = max(round(reach), 1)
    low = _tidy(now - reach if now or spec.maximum == 0 else 0) if spec.minimum is None else spec.minimum
    return low, _tidy(now + reach) if spec.maximum is None else spec.maximum


def usual_values(knob: Knob) -> list[Json]:
    spec = knob.spec
    if spec.many or not (knob.is_numeric or spec.choices or spec.type == "boolean"):
        return [knob.value]
    if not knob.is_numeric:
        return list(spec.choices or (False, True))
    low, high = usual_limits(knob)
    between = (low + (high - low) * step / _STEPS for step in range(1, _STEPS))
    values = {low, high, *map(round if spec.type == "integer" else _tidy, between)}
    return sorted(values | {knob.value} if type(knob.value) in (int, float) else values)


def read_values(knob: Knob, typed: str) -> list[Json]:
    """Each once, and numbers in order. Raises TreeError."""
    # Whoever writes 0,5 for a half separates with semicolons.
    mark = "[;；]" if re.search("[;；]", typed) else "[,，、]"
    values: list[Json] = []
    for part in filter(None, map(str.strip, re.split(mark, typed))):
        value = read_value(knob, part)
        if value not in values:
            values.append(value)
    if len(values) < 2:
        raise TreeError(tr("Give two values or more, with commas between them."))
    return sorted(values) if all(type(value) in (int, float) for value in values) else values


def read_value(knob: Knob, typed: str) -> Json:
    """Raises TreeError."""
    if not knob.is_numeric:
        return knob.parse(typed)
    try:
        value = read_number(typed, may_be_share(knob.value))
    except Mistyped as error:
        raise TreeError(Problem(str(error), field=knob.name)) from None
    knob.check(value)
    return value


def _tidy(number: float) -> float:
    return float(f"{number:.6g}")
