"""What a tuning may change, and what it aims for."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Literal

from treewright.experiments.knobs import Knob
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

# By knob.
Values = dict[str, float]


@dataclass(frozen=True)
class Target:
    measure: str
    aim: float | Literal["max", "min"]


@dataclass(frozen=True)
class Range:
    knob: str
    low: float
    high: float
    # What the trial has now, which may lie outside the range. None if the knob has no number yet.
    start: float | None
    integer: bool = False

    def value_at(self, position: float) -> float:
        """For a position from 0 to 1. Beyond those it is the limit."""
        width = self.high - self.low
        if self.start is not None and position == self.start_position:
            value = self.start
        elif self.integer:
            value = self.low + math.floor(position * (width + 1))
        else:
            # To a thousandth of the range or better, as a person would type it.
            value = round(self.low + position * width, 3 - math.floor(math.log10(width))) + 0.0
        value = min(self.high, max(self.low, value))
        return round(value) if self.integer else value

    @property
    def start_position(self) -> float:
        if self.start is None:
            return 0.5
        above, width = min(self.high, max(self.low, self.start)) - self.low, self.high - self.low
        return (above + 0.5) / (width + 1) if self.integer else above / width


def range_of(knob: Knob, low: float | None = None, high: float | None = None) -> Range:
    """A limit that is not given is the declared one. Raises TreeError."""

    def refusal(message: str) -> TreeError:
        return TreeError(Problem(message, field=knob.name))

    if not knob.is_numeric:
        raise refusal(Phrase("only a number can be tuned; try a sweep of its values"))
    low = knob.spec.minimum if low is None else low
    high = knob.spec.maximum if high is None else high
    if low is None or high is None or not math.isfinite(high - low):
        raise refusal(Phrase("it declares no range, so give the lowest and highest values to try"))
    if low >= high:
        raise refusal(Phrase("the lowest value to try must be less than the highest"))
    if integer := knob.spec.type == "integer":
        low, high = math.ceil(low), math.floor(high)
        if low >= high:
            raise refusal(Phrase("it is an integer, and the range holds fewer than two"))
    knob.check(low)
    knob.check(high)
    return Range(knob.name, low, high, knob.value if type(knob.value) in (int, float) else None, integer)


def parse_vary(text: str) -> tuple[str, float | None, float | None]:
    """`KNOB=LOW:HIGH`, where either limit, or all from the `=` on, may be left out. Raises TreeError."""
    knob, equals, limits = text.rpartition("=")
    if not equals:
        return text.strip(), None, None
    try:
        low, high = (_number(part) if part.strip() else None for part in re.split("[:：]", limits))
    except ValueError:
        raise TreeError(Phrase('"{text}" should be KNOB=LOW:HIGH, with two numbers', text=text)) from None
    return knob.strip(), low, high


def parse_target(text: str) -> Target:
    """`NAME=VALUE`, `NAME=max` or `NAME=min`. Raises TreeError."""
    measure, _, aim = (part.strip() for part in text.rpartition("="))
    refusal = TreeError(Phrase('"{text}" should be MEASURE=NUMBER, MEASURE=max or MEASURE=min', text=text))
    if not measure:
        raise refusal
    if aim.lower() in ("max", "min"):
        return Target(measure, "max" if aim.lower() == "max" else "min")
    try:
        return Target(measure, _number(aim))
    except ValueError:
        raise refusal from None


def _number(text: str) -> float:
    text = text.strip()
    number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number
