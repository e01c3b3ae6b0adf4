"""The parameter that could take the place of a value in a condition row."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from treewright.lua.literals import lua_index
from treewright.model import ArgSpec
from treewright_editor.scripting.conditions import TEXTS, ConditionRow, literal_value
from treewright_editor.scripting.subjects import type_of
from treewright_editor.widgets.vocabulary import ScriptVocabulary

_SIDES = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least"}


def name_hint(row: ConditionRow) -> str:
    if row.subject == "random":
        return "chance"
    name = "time" if row.subject == "now" else re.sub(r"^(self|bb|params|args)\b", "", row.subject)
    return f"{name} {_SIDES.get(row.comparison, '')}"


def parameter_for(lua: str, subject: str, vocabulary: ScriptVocabulary) -> ArgSpec:
    """It is declared as the subject is, as far as the value allows."""
    value = literal_value(lua)
    plain = ArgSpec(type_of(value), value)
    declared = _declarations(vocabulary).get(subject, plain)
    if plain.type == "string" and declared.type in TEXTS:
        choices = () if declared.enum else declared.choices
        return replace(plain, type=declared.type, choices=choices, enum=declared.enum)
    if plain.type == "number" and isinstance(value, int | float):
        if declared.type == "choice" and (declared.enum or value in declared.choices):
            return ArgSpec(
                "choice", value, choices=() if declared.enum else declared.choices, enum=declared.enum
            )
        if declared.type == "integer" and isinstance(value, int):
            plain.type = "integer"
        least = -math.inf if declared.minimum is None else declared.minimum
        if least <= value <= (math.inf if declared.maximum is None else declared.maximum):
            plain.minimum, plain.maximum = declared.minimum, declared.maximum
    return plain


def _declarations(vocabulary: ScriptVocabulary) -> dict[str, ArgSpec]:
    members = vocabulary.owner
    fields = {name: vocabulary.resolved(each) for name, each in members.fields.items()}
    tables = {"self": fields, "params": vocabulary.params, "args": vocabulary.args}
    found = {lua_index(table, name): spec for table, specs in tables.items() for name, spec in specs.items()}
    found |= {f"self:{name}": vocabulary.resolved(each) for name, each in members.methods.items()}
    return found | {"random": ArgSpec("number", minimum=0, maximum=1)}
