"""The values that one input may have, and those among them that are worth trying."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from treewright.lua.formulas import is_finite
from treewright.model import Json

_LONGEST_LIST = 200
_USUAL: dict[str, tuple[Json, ...]] = {"string": ("",), "list": (0, 1, 2), "object": ({},)}


@dataclass(frozen=True, slots=True)
class Domain:
    # "number", "integer", "choice", "string", "list" or "object".
    kind: str
    choices: tuple[Json, ...] = ()
    least: float = -math.inf
    most: float = math.inf
    optional: bool = False
    # Whether the kind, and that it may be nil, are only gathered from how scripts use it.
    guessed: bool = False
    nil_guessed: bool = False

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "integer")

    def around(self, limits: Iterable[Json]) -> list[Json]:
        """Values just below, at and above each of those that scripts compare with. A list's are lengths."""
        if self.kind == "string":
            return distinct(each for each in limits if isinstance(each, str))
        if self.kind == "choice":
            return distinct(choice for each in limits for choice in self.choices if choice == each)
        numbers = sorted({each for each in limits if is_finite(each)})
        if self.kind == "number":
            near = [_plain(each) for each in numbers]
            for each in numbers:
                step = 1 if abs(each) > 2 and self.most - self.least > 10 else 0.01
                near += [_plain(round(each + offset, 9)) for offset in (-step, step)]
            near += [_plain((low + high) / 2) for low, high in pairwise(numbers) if high - low <= 1]
        else:
            near = [whole for it in numbers for whole in range(math.ceil(it - 1), math.floor(it + 1) + 1)]
        if self.kind == "list":
            return sorted({each for each in near if 0 <= each <= _LONGEST_LIST})
        return sorted({each for each in near if self.least <= each <= self.most})

    def usual(self) -> list[Json]:
        """Values to try whatever the scripts compare with. A list's are lengths."""
        if not self.is_numeric:
            return list(_USUAL.get(self.kind, self.choices))
        ends = [each for each in (1, 0, self.least, self.most) if is_finite(each)]
        if self.kind == "integer":
            ends = [rounded(each) for each in ends for rounded in (math.floor, math.ceil)]
        return distinct(_plain(each) for each in ends if self.least <= each <= self.most)

    def any_number(self, telling: list[float], rng: Random) -> float:
        """Where no end is declared, it keeps near the telling values, and is negative only if they are."""
        low, high = min(telling), max(telling)
        low = self.least if is_finite(self.least) else low
        high = self.most if is_finite(self.most) else high + max(high - low, rng.choice((10, 100)))
        if self.kind == "integer":
            return rng.randint(math.ceil(low), math.floor(high))
        return _plain(min(max(round(rng.uniform(low, high), 2), low), high))


def distinct(values: Iterable[Json]) -> list[Json]:
    """In order. True is not 1 here."""
    return list({repr(value): value for value in values}.values())


def _plain(number: float) -> float:
    return int(number) if number % 1 == 0 else number
