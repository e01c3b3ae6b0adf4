"""behaviac's types, as C++, C# and the designer each spell them, and the constants written in them."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

from treewright.importers.values import as_boolean, as_number
from treewright.model import Json

DEEPEST = 20
INTEGERS = ("sbyte", "ubyte", "short", "ushort", "int", "uint", "long", "ulong")
FRACTIONS = ("float", "double")
# Finds a number near either end of an int's range.
INT_LIMIT = re.compile(r"\b21474[0-9]{5}\b")
_SPELLINGS = {
    "sbyte": ("signed char",),
    "ubyte": ("byte", "uchar", "unsigned char"),
    "short": ("int16", "signed short"),
    "ushort": ("uint16", "unsigned short"),
    "int": ("int32", "signed int"),
    "uint": ("uint32", "unsigned int"),
    "long": ("int64", "llong", "long long", "signed long", "signed long long"),
    "ulong": ("uint64", "ullong", "unsigned long", "unsigned long long"),
    "float": ("single",),
    "double": (),
    "bool": ("boolean",),
    "char": (),
    "string": ("char*", "cszstring", "szstring", "wstring"),
}
_PRIMITIVES = {spelling: name for name, others in _SPELLINGS.items() for spelling in (name, *others)}
_NAMESPACE = re.compile(r"^(?:System\.|Behaviac\.Design\.|XMLPluginBehaviac\.|behaviac(?:::|_)|std::)+")
_LIST = re.compile(r"vector<(.*)>|Collections\.Generic\.List`1\[\[([^,\]]*).*")
STATUSES = {"BT_SUCCESS": "success", "BT_FAILURE": "failure", "BT_RUNNING": "running"}


def type_name(written: str) -> str:
    """One spelling for each type, such as `uint`, `Game_Mood` or `vector<float>`."""
    name = _NAMESPACE.sub("", written.strip().removeprefix("const ").rstrip("& "))
    if match := _LIST.fullmatch(name.rstrip("*")):
        return f"vector<{type_name(match[1] or match[2] or '')}>"
    plain = name.rstrip("*")
    return _PRIMITIVES.get(name.lower()) or _PRIMITIVES.get(plain) or re.sub(r"::|\.", "_", plain)


def item_type(type: str) -> str:
    """Empty unless the type is a list."""
    return type[len("vector<") : -1] if type.startswith("vector<") else ""


def argument_type(written: str) -> str:
    type = type_name(written)
    if type in INTEGERS + FRACTIONS:
        return "integer" if type in INTEGERS else "number"
    return {"bool": "boolean", "string": "string", "char": "string"}.get(type, "any")


def split(text: str, separator: str) -> list[str]:
    """At the separators that are outside quotes and brackets."""
    return [part for part in _parts(text, separator) if part]


def _parts(text: str, separator: str) -> list[str]:
    parts, start, depth = [], 0, 0
    for match in re.finditer(r'"[^"]*"|[(){}\[\],;|]', text):
        depth += (match[0] in "({[") - (match[0] in ")}]")
        if match[0] == separator and depth == 0:
            parts.append(text[start : match.start()])
            start = match.end()
    return [part.strip() for part in (*parts, text[start:])]


def struct_fields(text: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in split(text.strip()[1:-1], ";"))
    return {name.strip(): value for name, _, value in pairs}


def list_items(text: str) -> list[str] | None:
    if not (match := re.fullmatch(r"([0-9]{1,9}):(?!:)(.*)", text, re.DOTALL)):
        return None
    # Only the count tells an empty text from no item.
    parts = _parts(match[2], "|")
    return parts if len(parts) == int(match[1]) else list(filter(None, parts))


@dataclass(slots=True)
class Types:
    """A workspace's own types, by `type_name`."""

    # The type of each field.
    structs: dict[str, dict[str, str]] = field(default_factory=dict)
    # The number of each name.
    enums: dict[str, dict[str, int]] = field(default_factory=dict)
    classes: set[str] = field(default_factory=lambda: {"Agent", "Object", "object"})
    # Such as enums whose names are not known.
    others: set[str] = field(default_factory=lambda: {"EBTStatus"})

    def copy(self) -> Types:
        return Types(dict(self.structs), dict(self.enums), set(self.classes), set(self.others))

    def is_known(self, type: str) -> bool:
        kinds = (_SPELLINGS, self.structs, self.enums, self.classes, self.others)
        return bool(item_type(type)) or any(type in kind for kind in kinds)

    def learn(self, type: str, text: str) -> None:
        """An export declares no types, but a value shows which kind its type is."""
        if text.startswith("{") and type not in self.structs:
            self.structs[type] = {}
        elif text and not self.is_known(type):
            (self.classes if text == "null" else self.others).add(type)

    def constant(self, text: str, type: str = "", level: int = 0) -> Json:
        """An enum's value is its name, as text. No text gives the type's zero, as does a missing field."""
        text = text.strip()
        if len(text) > 1 and text[0] == text[-1] == '"':
            return text[1:-1]
        if type in ("string", "char") or level > DEEPEST:
            return text
        if type in self.enums:
            name = text.rpartition("::")[2] or next(iter(self.enums[type]), "")
            return STATUSES.get(name, name)
        if (text.startswith("{") and text.endswith("}")) or (not text and type in self.structs):
            fields = self.structs.get(type, {})
            # A missing field that is a struct stays missing, as a type might hold itself.
            missing = {name: "" for name, inner in fields.items() if inner not in self.structs}
            given = missing | struct_fields(text)
            values = {name: self.constant(it, fields.get(name, ""), level + 1) for name, it in given.items()}
            return {name: value for name, value in values.items() if value is not None}
        if (items := list_items(text)) is not None or (not text and item_type(type)):
            return [self.constant(item, item_type(type), level + 1) for item in items or ()]
        if not text:
            return 0 if type in INTEGERS + FRACTIONS else False if type == "bool" else None
        number, truth = as_number(text.removesuffix("f")), as_boolean(text)
        if number is not None and math.isfinite(number):
            return number != 0 if type == "bool" else number
        return truth if truth is not None else None if text == "null" else STATUSES.get(text, text)
