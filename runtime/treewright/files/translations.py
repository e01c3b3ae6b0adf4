"""The `translations` of a type or of a declaration."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict

from treewright.files.json.fields import LINES, OBJECT, TEXT, Fields, KeyPath, Shape, lines_to_json
from treewright.model import Json, Translation
from treewright.phrases import LANGUAGES

TYPE_WORDS = {"title": TEXT, "caption": TEXT, "category": TEXT, "doc": LINES}
SPEC_WORDS = {"title": TEXT, "doc": LINES, "choices": OBJECT}


def read_translations(
    fields: Fields, data: dict[str, Json], shapes: Mapping[str, Shape], place: KeyPath
) -> dict[str, Translation]:
    """`place` is that of the type or the declaration."""
    place = (*place, "translations")
    found = {}
    for language, given in fields.read(data, dict.fromkeys(LANGUAGES, OBJECT), None, place).items():
        words = fields.read(given, shapes, None, (*place, language))
        words["choices"] = fields.table(words.get("choices", {}), (*place, language, "choices"), TEXT)
        found[language] = Translation(**words)
    return found


def translations_to_json(translations: Mapping[str, Translation]) -> dict[str, Json]:
    return {
        language: {key: lines_to_json(it) if key == "doc" else it for key, it in asdict(words).items() if it}
        for language, words in translations.items()
    }
