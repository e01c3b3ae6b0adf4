"""Measures in words."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence

from treewright.experiments.estimates import Estimate
from treewright.phrases import Phrase


def estimate_words(estimate: Estimate, is_share: bool = False) -> str:
    """With as many decimals as it takes to tell the interval's ends apart."""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean:.1%}" if is_share else f"{estimate.mean:.6g}"
    width = (estimate.high - estimate.low) * (100 if is_share else 1)
    decimals = min(12, max(is_share, 1 - math.floor(math.log10(width or 1))))
    style = f".{decimals:d}{'%' if is_share else 'f'}"
    mean, low, high = (format(each, style) for each in (estimate.mean, estimate.low, estimate.high))
    return Phrase("{mean} ({low} to {high})", mean=mean, low=low, high=high)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines for a terminal."""
    widths = [max(map(_columns, cells)) for cells in zip(*rows, strict=True)]
    return ["   ".join(map(_padded, row, widths)).rstrip() for row in rows]


def _columns(text: str) -> int:
    """A terminal gives a Chinese character two columns."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _columns(text))
