"""What the inspector calls an argument, in English."""

from __future__ import annotations

# For the built-in types' arguments whose names say too little.
_REWORDED = {
    "every": "Score every",
    "failure": "Failures",
    "from": "Count from",
    "into": "Store in",
    "name": "Request",
    "success": "Successes",
}


def spelled_out(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def builtin_label(name: str) -> str:
    """The catalogues list these for every built-in type, so they can be translated."""
    return _REWORDED.get(name) or spelled_out(name)
