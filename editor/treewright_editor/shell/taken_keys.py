"""Shortcuts that a system or its input method keeps for itself, and the second key of each."""

from __future__ import annotations

import sys

# By `sys.platform`. On macOS, Qt's Ctrl is Cmd.
TAKEN = {
    # Microsoft Pinyin: traditional characters, punctuation, full width, on and off, emoji.
    "win32": ("Ctrl+Shift+F", "Ctrl+.", "Shift+Space", "Ctrl+Space", "Ctrl+Shift+B"),
    # The next window, VoiceOver, the desktop, Spotlight, hiding, minimising, the next program, the Dock.
    "darwin": ("Ctrl+`", "Ctrl+F5", "F11", "Ctrl+Space", "Ctrl+H", "Ctrl+M", "Ctrl+Tab", "Ctrl+Alt+D"),
    # IBus: a character by its number.
    "linux": ("Ctrl+Shift+U",),
}
SECOND_KEYS = {
    "Ctrl+Shift+F": "Ctrl+K",
    "Ctrl+.": "Ctrl+B",
    "Shift+Space": "Ctrl+Shift+A",
    "Ctrl+`": "Ctrl+Shift+C",
    "Ctrl+F5": "Ctrl+Shift+R",
    "F11": "Ctrl+3",
    "Ctrl+Shift+U": "Shift+F12",
}


def with_second_key(key: str) -> tuple[str, ...]:
    """Menus show the first, so that is one which reaches the editor on this system."""
    if key not in SECOND_KEYS:
        return (key,)
    return (SECOND_KEYS[key], key) if key in TAKEN.get(sys.platform, ()) else (key, SECOND_KEYS[key])
