"""The keys of a trial file, which its reader and its schema share."""

from __future__ import annotations

from treewright.files.json.fields import LINES, NUMBER, OBJECT, TEXT, WRONG, Shape, is_number, whole_number
from treewright.phrases import Phrase

MOST_RUNS = 1_000_000
_SECONDS = Shape(Phrase("a number above 0"), lambda it: it if is_number(it) and it > 0 else WRONG)

TRIAL_SHAPES = {
    "$schema": TEXT,
    "format": TEXT,
    "name": TEXT,
    "note": LINES,
    "seconds": _SECONDS,
    "runs": whole_number(Phrase("a whole number from 1 to {most:,}", most=MOST_RUNS), 1, MOST_RUNS),
    "seed": whole_number(Phrase("a whole number"), -(2**63), 2**63),
    "drivers": OBJECT,
    "settings": OBJECT,
    "set": OBJECT,
    "bounds": OBJECT,
}
BOUND_SHAPES = {"minimum": NUMBER, "maximum": NUMBER}
