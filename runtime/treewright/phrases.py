"""English text that remembers how it was put together, so that it can be shown in another language."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

# Each language under its own name.
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
# A translator translates this as the code of its language, which chooses among a project's own translations.
LANGUAGE_CODE = "<language code>"


class Phrase(str):
    """A template filled in as by `str.format`. An argument that is a phrase is translated with it.

    It stays a phrase through `+`, `joined`, `str()`, pickling and being an exception's message.
    F-strings and the methods of `str` give plain English.
    """

    template: str
    arguments: dict[str, str | float]

    def __new__(cls, template: str, /, **arguments: object) -> Phrase:
        kept = {name: it if isinstance(it, int | float) else str(it) for name, it in arguments.items()}
        phrase = super().__new__(cls, template.format_map(kept) if kept else template)
        phrase.template, phrase.arguments = template, kept
        return phrase

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.arguments

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return joined("", [self, other])

    def __radd__(self, other: str) -> str:
        return joined("", [other, self])

    def translated(self, translate: Callable[[str], str]) -> str:
        """`translate` gives a template in the other language."""
        arguments = {
            name: it.translated(translate) if isinstance(it, Phrase) else it
            for name, it in self.arguments.items()
        }
        template = translate(self.template)
        return template.format_map(arguments) if arguments else template

    def uses(self, template: str) -> bool:
        """Whether this phrase, or one inside it, was made from the template."""
        inner = (it for it in self.arguments.values() if isinstance(it, Phrase))
        return template == self.template or any(it.uses(template) for it in inner)


def joined(separator: str, parts: Iterable[str]) -> Phrase:
    """As `separator.join(parts)`, but the phrases among the parts can still be translated."""
    named = {f"part{number}": part for number, part in enumerate(parts)}
    return Phrase(separator.join(f"{{{name}}}" for name in named), **named)


def phrase_to_json(text: str) -> Any:
    """For a process that passes on only JSON. Plain text stays as it is."""
    if not isinstance(text, Phrase):
        return text
    arguments = {
        name: phrase_to_json(it) if isinstance(it, str) else it for name, it in text.arguments.items()
    }
    return [text.template, arguments]


def phrase_from_json(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    template, arguments = data
    return Phrase(template, **{name: phrase_from_json(it) for name, it in arguments.items()})


def translatable(text: str) -> str:
    """Marks a template for the catalogue, where it is defined. It is translated where it is shown."""
    return text


def system_reason(error: OSError) -> Phrase:
    """The catalogue has the commonest of these, such as "Permission denied"."""
    return Phrase(error.strerror or str(error))
