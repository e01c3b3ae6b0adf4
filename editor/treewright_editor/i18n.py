"""The words that users read. This module has no Qt, so that the document can use it too."""

from __future__ import annotations

from collections.abc import Callable

_translate: Callable[[str], str] = str


def tr(text: str) -> str:
    """The text in the interface's language."""
    return _translate(text)


def translatable(text: str) -> str:
    """Marks a literal for extraction where it is defined; `tr` translates it where it is shown."""
    return text


def set_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate
