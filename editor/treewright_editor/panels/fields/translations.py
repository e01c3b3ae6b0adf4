"""A type's or an argument's words in other languages."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from treewright.model import Translation
from treewright_editor.i18n import LANGUAGES, tr, translatable
from treewright_editor.widgets.buttons import tool_button
from treewright_editor.widgets.entries import EntriesInput
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.input import FieldInput
from treewright_editor.widgets.labels import wrapping_label
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.value_inputs import NoteInput, TextInput

_LINES = {
    "title": translatable("Title"),
    "caption": translatable("Caption"),
    "category": translatable("Category"),
}


class TranslationsInput(FieldInput):
    """Its value is a `Translation` for each language. One that has no words is left out."""

    def __init__(self, *lines: str) -> None:
        """`lines` are the keys that it offers beside the help."""
        super().__init__()
        self._lines = lines
        # Those of the argument, by `choice_key`.
        self.choices: list[str] = []
        # Made when first shown, as most declarations have no translation.
        self.forms: dict[str, Form] = {}
        # A language stays on show while its last word is being retyped.
        self._opened: set[str] = set()
        self.add_button = tool_button("add", "", text=tr("Add translation"))
        menu = QMenu(self)
        self.offers = {
            code: menu.addAction(name, partial(self._open, code)) for code, name in LANGUAGES.items()
        }
        self.add_button.setMenu(menu)
        self.box.addLayout(hbox(self.add_button, None))

    def inner(self) -> list[FieldInput]:
        return [row.input for form in self.forms.values() for row in form.rows.values()]

    def forget(self) -> None:
        super().forget()
        self._opened = set()

    def offer_choices(self, choices: list[str]) -> None:
        if choices != self.choices:
            self.choices = choices
            self.revert()

    def display(self, value: dict[str, Translation]) -> None:
        self._opened |= value.keys()
        for language, offer in self.offers.items():
            offer.setVisible(language not in self._opened)
            if language in self._opened:
                form, words = (
                    self.forms.get(language) or self._make(language),
                    value.get(language, Translation()),
                )
                keys = (*self._lines, "doc", *(["choices"] if self.choices or words.choices else ()))
                form.show_values({key: getattr(words, key) for key in keys})
            if language in self.forms:
                self.forms[language].setVisible(language in self._opened)
        self.add_button.setVisible(len(self._opened) < len(LANGUAGES))

    def _make(self, language: str) -> Form:
        form = self.forms[language] = Form(partial(self._write, language))
        form.box.addWidget(wrapping_label(LANGUAGES[language], "section"))
        for key in self._lines:
            form.add(key, tr(_LINES[key]), TextInput())
        form.add("doc", tr("Help"), NoteInput())
        choices = EntriesInput("choices", TextInput, tr("Translate a choice"), ("value", ""))
        choices.suggest(lambda: self.choices)
        form.add("choices", "", choices, stacked=True)
        self.box.insertWidget(self.box.count() - 1, form)
        return form

    def _open(self, language: str) -> None:
        self._opened.add(language)
        self.revert()
        self.forms[language].focus("title")

    def _write(self, language: str, key: str, value: Any, gesture: Hashable | None) -> None:
        changed = self.value | {language: replace(self.value.get(language, Translation()), **{key: value})}
        self.report({code: words for code, words in changed.items() if words != Translation()}, gesture)
