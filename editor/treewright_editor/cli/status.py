"""The line that shows how far a long command has come."""

import sys


def status_line(text: str) -> None:
    """On a terminal only. Each replaces the last, and an empty one clears it."""
    if sys.stderr.isatty():
        print(f"\r{text:60}\r", end="", file=sys.stderr, flush=True)
