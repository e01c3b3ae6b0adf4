"""Reading and writing a project's `enums`."""

from __future__ import annotations

from treewright.files.json.fields import NAMES, WRONG, Fields, is_number
from treewright.model import Json
from treewright.phrases import Phrase
from treewright.project import EnumSource, KeysOf


def read_enums(fields: Fields, data: dict[str, Json]) -> dict[str, EnumSource]:
    enums = {}
    for name, value in fields.named(data, ("enums",)):
        if (source := _source(value)) is not None:
            enums[name] = source
        else:
            reason = Phrase(
                'the enum "{name}" should be a list of texts or numbers, or like {example}',
                name=name,
                example='{"keys_of": "skills"}',
            )
            fields.keep(("enums", name), value, reason)
    return enums


def _source(value: Json) -> EnumSource | None:
    if isinstance(value, list):
        return tuple(value) if all(isinstance(each, str) or is_number(each) for each in value) else None
    if type(value) is not dict or value.keys() - {"keys_of", "also"}:
        return None
    setting, also = value.get("keys_of"), NAMES.take(value.get("also", []))
    return (
        KeysOf(setting, tuple(also)) if setting and isinstance(setting, str) and also is not WRONG else None
    )


def enum_to_json(source: EnumSource) -> Json:
    if not isinstance(source, KeysOf):
        return list(source)
    return {"keys_of": source.setting} | ({"also": list(source.also)} if source.also else {})
