"""A project as plain data: what its `treewright.json` declares."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from treewright.model import ArgSpec, Json, Unread
from treewright.nodes import BUILTIN_TYPES, FIRST_TYPES
from treewright.nodetypes import NodeType
from treewright.problems import Problem

PROJECT_FILE = "treewright.json"
LUA_VERSIONS = ("5.1", "5.2", "5.3", "5.4", "5.5", "jit")
DEFAULT_LUA = "5.4"
# The name of a last parameter that takes any number of values.
VARIADIC = "..."


@dataclass(frozen=True, slots=True)
class Module:
    """A Lua file that exports embed (`path`), or a module of the game's that they require."""

    path: str = ""
    require: str = ""
    # Of the file, if it is not UTF-8.
    encoding: str = ""


@dataclass(frozen=True, slots=True)
class Member:
    """A field or method of the owner, or a method's parameter.

    `type` is an argument type. For a method it describes the result, as do `enum`, `choices`, `many`,
    `optional` and `class_name`.
    """

    type: str = "any"
    doc: str = ""
    params: tuple[str, ...] = ()
    enum: str = ""
    many: bool = False
    choices: tuple[Json, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    default: Json = None
    # It may be nil; a parameter may be left out.
    optional: bool = False
    # One of the owner's `classes`, if the value is an object.
    class_name: str = ""
    # None unless it is deprecated; then what to use instead, which may be empty.
    deprecated: str | None = None
    # The declarations of those `params` that have one.
    takes: dict[str, Member] = field(default_factory=dict, hash=False)
    # The method's other signatures.
    overloads: tuple[Member, ...] = ()
    # Called with a dot, so that it is not given the owner.
    static: bool = False

    @property
    def parameters(self) -> dict[str, Member]:
        """Every parameter, in order. One that is only named may be anything, or left out."""
        return {name: self.takes.get(name) or Member(optional=True) for name in self.params}

    def is_internal(self, name: str) -> bool:
        """Whether, by this name, it is private or a constructor, and so not meant for trees."""
        return name.startswith("_") or (self.static and name == "new")

    @property
    def is_variadic(self) -> bool:
        return VARIADIC in self.params

    @property
    def spec(self) -> ArgSpec:
        """The declaration of its value. `enums.resolved` also looks up the enum."""
        return ArgSpec(
            self.type, self.default, choices=self.choices, minimum=self.minimum, maximum=self.maximum,
            doc=self.doc, enum=self.enum, many=self.many,
        )  # fmt: skip


@dataclass(frozen=True, slots=True)
class KeysOf:
    """An enum whose values are the keys of a table in the settings."""

    # Dotted, as "skills" or "combat.skills".
    setting: str
    # Values that it has whatever the settings say. They come first.
    also: tuple[str, ...] = ()

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(self.setting.split("."))


EnumSource = tuple[Json, ...] | KeysOf


@dataclass(slots=True)
class Owner:
    """The members of the owner, or of one of the classes that they lead to."""

    fields: dict[str, Member] = field(default_factory=dict)
    methods: dict[str, Member] = field(default_factory=dict)
    # The annotated class that it takes more members from.
    class_name: str = ""
    # By `Member.class_name`. Only the owner itself has them.
    classes: Mapping[str, Owner] = field(default_factory=dict)
    # It has members beyond those declared, so that no name is a mistake.
    is_open: bool = False

    def declarations(self) -> Iterator[tuple[tuple[str, ...], Member]]:
        """Each member and declared parameter, also of the classes, with the attributes that lead to it."""
        for group, members in (("fields", self.fields), ("methods", self.methods)):
            for name, member in members.items():
                yield (group, name), member
                yield from (((group, name, "takes", key), each) for key, each in member.takes.items())
        for name, inner in self.classes.items():
            yield from ((("classes", name, *path), each) for path, each in inner.declarations())

    def member_at(self, path: str) -> Member | None:
        """By its path from the owner, as "target.hp". A path through a method leads into its result."""
        above, _, name = path.rpartition(".")
        members = self.class_at(above) if above else self
        return (members.fields.get(name) or members.methods.get(name)) if members else None

    def class_at(self, path: str) -> Owner | None:
        member = self.member_at(path)
        return self.classes.get(member.class_name) if member and not member.many else None


class Fault(NamedTuple):
    """A problem in a node file, and the type that it concerns; empty for all of that file's."""

    type: str
    problem: Problem


@dataclass(frozen=True, slots=True)
class FromLua:
    """What was read from the project's node files and annotations. Never saved, and never changed."""

    types: dict[str, NodeType] = field(default_factory=dict)
    # The text of each node file, by its key.
    sources: dict[str, str] = field(default_factory=dict)
    owner: Owner | None = None
    # The types that call the owner's methods, wherever those are declared.
    methods: dict[str, NodeType] = field(default_factory=dict)
    enums: dict[str, EnumSource] = field(default_factory=dict)
    # For each `@enum`, its values by their keys.
    enum_names: dict[str, dict[str, Json]] = field(default_factory=dict)
    # The names of all annotated classes.
    classes: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    faults: tuple[Fault, ...] = ()

    def __deepcopy__(self, _memo: object) -> FromLua:
        return self


NO_LUA = FromLua()


@dataclass(frozen=True, slots=True)
class RosterSpec:
    """Where a roster's table is, and how to read it."""

    file: str
    # Empty for the first sheet that has the columns.
    sheet: str = ""
    # The headings of the columns with a row's id, its tree, and the id of the row that fills its empty cells.
    id: str = "id"
    tree: str = "tree"
    parent: str = ""
    # From a heading to the parameter that its column gives.
    columns: dict[str, str | list[str]] = field(default_factory=dict)
    # Of data, from 1; 0 for the row after the headings.
    first_row: int = 0
    encoding: str = ""


@dataclass(slots=True)
class Project:
    # None for a tree that belongs to no project.
    folder: Path | None = None
    name: str = ""
    note: str = ""
    lua: tuple[str, ...] = (DEFAULT_LUA,)
    globals: tuple[str, ...] = ()
    modules: dict[str, Module] = field(default_factory=dict)
    # Lua files or folders, from the project's folder.
    nodes: tuple[str, ...] = ()
    annotations: tuple[str, ...] = ()
    stubs: str = ""
    enums: dict[str, EnumSource] = field(default_factory=dict)
    types: dict[str, NodeType] = field(default_factory=dict)
    # None where nothing is declared, so that nothing is checked. Events map to their descriptions.
    owner: Owner | None = None
    events: dict[str, str] | None = None
    rosters: dict[str, RosterSpec] = field(default_factory=dict)
    # An installed world's name, or "FILE.py:CLASS" in the project's folder.
    world: str = ""
    # Which tree drives whom: the world's name for a role, and a tree's path.
    drivers: dict[str, str] = field(default_factory=dict)
    # The world's own data.
    settings: dict[str, Json] = field(default_factory=dict)
    # By name, values for the bench: its "owner", "outcomes", "params" and "blackboard".
    presets: dict[str, dict[str, Json]] = field(default_factory=dict)
    # Where the editor exports at each save; empty for nowhere.
    export_on_save: str = ""
    conflicts: list[Json] = field(default_factory=list)
    extra: dict[str, Json] = field(default_factory=dict)
    unread: Unread = field(default_factory=list)
    # A library fills this in.
    from_lua: FromLua = field(default=NO_LUA, compare=False)

    @property
    def own_types(self) -> Mapping[str, NodeType]:
        """All that are not built in: `types`, those of the node files, and the owner's methods."""
        read = self.from_lua
        return self.types if read is NO_LUA else ChainMap(self.types, read.types, read.methods)

    def node_type(self, name: str) -> NodeType | None:
        return (
            FIRST_TYPES.get(name)
            or self.types.get(name)
            or self.from_lua.types.get(name)
            or BUILTIN_TYPES.get(name)
            or self.from_lua.methods.get(name)
        )

    def node_types(self) -> dict[str, NodeType]:
        return BUILTIN_TYPES | self.from_lua.methods | self.from_lua.types | self.types
