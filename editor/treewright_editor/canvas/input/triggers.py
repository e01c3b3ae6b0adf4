"""A transition's trigger as one line that can be typed: `[EVENT] [success | failure] [if CONDITION]`."""

from __future__ import annotations

import re
from typing import Any

from treewright.model import Transition

_RESULTS = ("success", "failure")
# Text with one of these was meant as a condition, even without its "if".
_LOOKS_LIKE_LUA = re.compile(r"[<>(]|[=~]=|^not\s|\b(?:self|bb|shared|params)[.:\[]")


def parse(text: str) -> dict[str, Any]:
    head, *tail = re.split(r"(?:^|\s)if\s", text.strip(), maxsplit=1)
    when = "".join(tail).strip()
    if not tail and _LOOKS_LIKE_LUA.search(head):
        head, when = "", head
    words = head.split()
    on = words.pop() if words and words[-1] in _RESULTS else ""
    return {"event": " ".join(words), "on": on, "when": when}


def as_line(transition: Transition) -> str | None:
    """None if one line cannot say it exactly."""
    line = " ".join(
        filter(None, [transition.event, transition.on, transition.when and f"if {transition.when}"])
    )
    exact = parse(line) == {"event": transition.event, "on": transition.on, "when": transition.when}
    return line if exact and line.isprintable() else None
