"""Names for the kinds of array that the arena keeps. A point is a complex number, x + yj, in tiles."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]


def where(flags: Flags) -> list[int]:
    """The indexes of the true flags, as plain integers for a Python loop."""
    found: list[int] = flags.nonzero()[0].tolist()
    return found


def spread(counts: Indexes) -> tuple[Indexes, Indexes]:
    """For groups of these sizes laid end to end: each item's group, and its place in the group."""
    group = np.arange(len(counts)).repeat(counts)
    return group, np.arange(len(group)) - (counts.cumsum() - counts)[group]
