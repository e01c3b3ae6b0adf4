"""The words that users read. This module has no Qt, so that the document can use it too."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from treewright.problems import Problem

_translate: Callable[[str], str] = str
_translate_message: Callable[[str], str] = str


def tr(text: str) -> str:
    """The text in the interface's language."""
    return _translate(text)


def tr_message(message: str) -> str:
    """A problem's message, which the checks have already filled in, in the interface's language."""
    return _translate_message(message)


def tr_problems(problems: Iterable[Problem]) -> str:
    """A line for each, with its place."""
    return "\n".join(str(replace(each, message=tr_message(each.message))) for each in problems)


def translatable(text: str) -> str:
    """Marks a literal for extraction where it is defined; `tr` translates it where it is shown."""
    return text


def set_translator(translate: Callable[[str], str], messages: Callable[[str], str] = str) -> None:
    global _translate, _translate_message
    _translate, _translate_message = translate, messages
