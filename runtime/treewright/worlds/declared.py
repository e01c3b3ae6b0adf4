"""How a world declares its settings, so that the editor can give them forms and tables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from treewright.model import ArgSpec, Json


@dataclass(frozen=True, slots=True)
class Table:
    """Records with the same keys: an object of them by name if `named`, else a list."""

    columns: Mapping[str, ArgSpec]
    named: bool = False
    doc: str = ""


Declared: TypeAlias = Mapping[str, ArgSpec | Table]


class Setting(NamedTuple):
    """One declared value that the settings hold, or None where they leave it out."""

    # Keys, and indexes from 0.
    path: tuple[str | int, ...]
    value: Json
    spec: ArgSpec
    # The object that it is in.
    record: dict[str, Json]

    @property
    def place(self) -> str:
        return place_of(self.path)


def place_of(path: tuple[str | int, ...]) -> str:
    return ".".join(["settings", *(step if isinstance(step, str) else str(step + 1) for step in path)])


def records(table: Table, value: Json) -> list[tuple[str | int, Json]]:
    """Each record with its name or index. A value of the wrong shape has none."""
    if table.named:
        return list(value.items()) if isinstance(value, dict) else []
    return list(enumerate(value)) if isinstance(value, list) else []


def names_in(table: Table, value: Json) -> tuple[str, ...]:
    """What other settings call the records. Those of a list go by their `name`."""
    names = (
        key if table.named else record.get("name") if isinstance(record, dict) else None
        for key, record in records(table, value)
    )
    return tuple(name for name in names if name and isinstance(name, str))


def each_setting(declared: Declared, settings: dict[str, Json]) -> Iterator[Setting]:
    for name, spec in declared.items():
        if isinstance(spec, ArgSpec):
            yield Setting((name,), settings.get(name), spec, settings)
            continue
        for key, record in records(spec, settings.get(name)):
            for column, inner in spec.columns.items() if isinstance(record, dict) else ():
                yield Setting((name, key, column), record.get(column), inner, record)


def references(columns: Declared, record: dict[str, Json]) -> dict[str, str]:
    """A record's texts by their types, such as its "tree" and its "row"."""
    return {
        spec.type: value
        for name, spec in columns.items()
        if isinstance(spec, ArgSpec) and (value := record.get(name, spec.default)) and type(value) is str
    }


def with_table_choices(spec: ArgSpec, declared: Declared, settings: dict[str, Json]) -> ArgSpec:
    """An `enum` that names a table of the settings stands for the names of its records."""
    table = declared.get(spec.enum)
    if not isinstance(table, Table):
        return spec
    return replace(spec, enum="", choices=names_in(table, settings.get(spec.enum)))


def with_defaults(spec: ArgSpec | Table, value: Json) -> Json:
    if isinstance(spec, ArgSpec):
        return spec.default if value is None else value
    defaults = {name: column.default for name, column in spec.columns.items()}
    filled = {
        key: defaults | {name: each for name, each in record.items() if each is not None}
        for key, record in records(spec, value)
    }
    return filled if spec.named else list(filled.values())
