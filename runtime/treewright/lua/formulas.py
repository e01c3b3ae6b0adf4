"""What a Lua expression stands for, as a formula that can be worked out, or solved for one name."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

Path: TypeAlias = tuple[str, ...]
# A Name, a Formula, a dict of terms for a table, a function, or a constant.
Term: TypeAlias = Any
# The part of a path that stands for any item of a list.
ITEM = "[]"
# The sign of a formula that is one of its operands.
EITHER = "either"
MOST_ALTERNATIVES = 32


@dataclass(frozen=True, slots=True)
class Name:
    """What a script gets from outside, as ("self", "target", "hp"). A method stands for its result."""

    path: Path


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    sign: str
    operands: tuple[Term, ...] = ()


UNKNOWN = Formula("?")
COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "~=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le,
    ">=": operator.ge,
}  # fmt: skip
CALCULATE: dict[str, Callable[..., float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv,
    "%": operator.mod, "^": math.pow, "abs": abs, "floor": math.floor, "ceil": math.ceil, "sqrt": math.sqrt,
    "min": lambda *all: min(all), "max": lambda *all: max(all),
    # Its largest value.
    "random": lambda *ends: ends[-1] if ends else 1,
}  # fmt: skip


def either(terms: list[Term]) -> Term:
    flat: list[Term] = []
    for term in terms:
        flat += term.operands if isinstance(term, Formula) and term.sign == EITHER else [term]
    return flat[0] if len(flat) == 1 else Formula(EITHER, tuple(flat[:MOST_ALTERNATIVES]))


def is_finite(value: Any) -> bool:
    """Whether it is a number that every Lua holds exactly enough."""
    return type(value) in (int, float) and abs(value) < 2**53


def names_in(term: Term) -> Iterator[Path]:
    if isinstance(term, Name):
        yield term.path
    elif isinstance(term, Formula):
        for operand in term.operands:
            yield from names_in(operand)


def worked_out(term: Term, value_of: Callable[[Path], Any]) -> Any:
    """None if it cannot be told."""
    if isinstance(term, Name):
        return value_of(term.path)
    if not isinstance(term, Formula):
        return term if isinstance(term, str | int | float) else None
    values = [worked_out(operand, value_of) for operand in term.operands]
    if term.sign == "#":
        return len(values[0]) if isinstance(values[0], str | list) else None
    if term.sign == ".." and all(type(each) in (str, int) for each in values):
        return "".join(map(str, values))
    if term.sign not in CALCULATE or not all(map(is_finite, values)):
        return None
    try:
        return CALCULATE[term.sign](*values)
    except (ArithmeticError, ValueError, TypeError):
        return None


def solutions(term: Term, wanted: Any, path: Path, value_of: Callable[[Path], Any]) -> Iterator[Any]:
    """Values of `path` at which the term is `wanted`. For a list whose length is taken, they are lengths."""
    if term == Name(path):
        yield wanted
    elif isinstance(term, Formula) and is_finite(wanted):
        values = [worked_out(operand, value_of) for operand in term.operands]
        for place, operand in enumerate(term.operands):
            if path not in names_in(operand):
                continue
            try:
                needed = _undone(term.sign, wanted, values, place)
            except (ArithmeticError, ValueError, TypeError):
                continue
            for each in needed:
                yield from solutions(operand, each, path, value_of)


def _undone(sign: str, wanted: float, values: list[Any], place: int) -> list[float]:
    """What the operand at `place` must be, given the others. Raises if one that it needs is no number."""
    other = values[-1 - place]
    match sign, place:
        case "+", _:
            return [wanted - other]
        case "-", 0:
            return [wanted + other]
        case "-", 1:
            return [other - wanted]
        case "*", _:
            return [wanted / other]
        case "/", 0:
            return [wanted * other]
        case "//", 0:
            return [wanted * other, (wanted + 1) * other]
        case "/" | "//", 1:
            return [other / wanted]
        case "%", 0:
            near = values[0] - values[0] % other if is_finite(values[0]) else 0
            return [near + wanted + turns * other for turns in (-1, 0, 1)]
        case "^", 0:
            return [math.pow(wanted, 1 / other)]
        case "abs", 0:
            return [wanted, -wanted]
        case "sqrt", 0:
            return [wanted * wanted]
        case "floor" | "ceil" | "min" | "max" | "#", _:
            return [wanted]
    return []
