"""The classes, aliases and enums of many files, as owners and their members."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from treewright.files.game_lua.annotations.comments import Tag, description, read_tags
from treewright.files.game_lua.annotations.expressions import ANY, NIL, Type, split_type, union
from treewright.files.game_lua.annotations.scanning import Assignment, Definition, Facts
from treewright.model import Json
from treewright.project import VARIADIC, Member, Owner

_PLAIN = {
    "number": "number", "float": "number", "double": "number", "integer": "integer", "int": "integer",
    "boolean": "boolean", "bool": "boolean", "true": "boolean", "false": "boolean", "string": "string",
}  # fmt: skip
_OPAQUE = ("any", "unknown", "nil", "table", "function", "thread", "userdata", "lightuserdata", "self")
_FIELD = re.compile(
    r"""(?:(?:public|protected|private|package)\s+(?=[\w\[]+\S*\s+[^\s#@]))?"""
    r"""(?:(\w+)|\[\s*["']([^"']*)["']\s*\]|\[([^\]]*)\])\s*(\??)\s*:?\s*(.*)"""
)
_PARAM = re.compile(r"(\w+|\.\.\.)\s*(\??)\s*:?\s*(.*)")


class Mention(NamedTuple):
    """Where a type is named."""

    name: str
    file: str
    line: int


class _Own(NamedTuple):
    """A class without its parents. Its members go by whether they are methods, and their names."""

    declared: dict[str, tuple[bool, Member]]
    # Those that only the code shows. A declaration goes before them, even a parent's.
    seen: dict[str, tuple[bool, Member]]
    is_open: bool


class Classes:
    def __init__(self, files: Mapping[str, Facts]) -> None:
        self.files = files
        # Each class's parts, with their files.
        self.parts: dict[str, list[tuple[str, Definition]]] = defaultdict(list)
        self._aliases: dict[str, Definition] = {}
        self._assignments: dict[str, list[Assignment]] = defaultdict(list)
        self._owns: dict[str, _Own] = {}
        tables: dict[str, str] = {}
        for file, facts in files.items():
            for each in facts.definitions:
                if each.tag == "class":
                    self.parts[each.name].append((file, each))
                else:
                    self._aliases.setdefault(each.name, each)
            tables |= facts.tables
            if returned := facts.tables.get("return"):
                steps = file.removesuffix(".lua").removesuffix("/init").split("/")
                tables |= {f"module {'.'.join(steps[start:])}": returned for start in range(len(steps))}
        for facts in files.values():
            for assignment in facts.assignments:
                self._assignments[tables.get(assignment.table, assignment.table)].append(assignment)
        self._meanings = {name: _meaning(each) for name, each in self._aliases.items()}
        self.enums: dict[str, tuple[Json, ...]] = {}
        for name in self._aliases:
            options = [each for each in self._options(Type("name", name)) if each != NIL]
            if options and all(each.kind == "literal" for each in options):
                self.enums[name] = tuple(dict.fromkeys(each.value for each in options))
        self.enum_names = {name: names for name in self.enums if (names := self._value_names(name))}

    def _value_names(self, enum: str) -> dict[str, Json]:
        """Also through an alias. A key that reads as another of the values would mislead, so is left out."""
        values = set(self.enums[enum])
        texts = {str(each) for each in values}
        reached = [enum]
        for name in reached:
            reached += [
                it for it in self._names(self._meanings[name]) if it in self._aliases and it not in reached
            ]
        tables = [self._aliases[name] for name in reached]
        return {
            key: value
            for table in tables
            if "key" not in read_tags(table.comment)[0][0].heading()[0]
            for key, value in table.entries
            if key and value in values and key not in texts
        }

    def owner(self, name: str) -> Owner:
        """The class, with every class that its members lead to."""
        reached = _Reached(self, name)
        return replace(reached[name], classes=reached)

    def members(self, name: str) -> Owner:
        """Its own and its parents'."""
        line, unknown = self.lineage(name)
        owns = [self._own(each) for each in reversed(line)]
        seen = {key: member for own in owns for key, member in own.seen.items()}
        merged = {key: member for own in owns for key, member in own.declared.items()}
        for key, (is_method, member) in seen.items():
            declared = merged.setdefault(key, (is_method, member))[1]
            if member.default is not None and member.type in (declared.type, _wider(declared.type)):
                merged[key] = merged[key][0], replace(declared, default=member.default)
        return Owner(
            {key: member for key, (is_method, member) in merged.items() if not is_method},
            {key: member for key, (is_method, member) in merged.items() if is_method},
            name,
            is_open=bool(unknown) or any(own.is_open for own in owns),
        )

    def lineage(self, name: str) -> tuple[list[str], list[Mention]]:
        """The class and its ancestors, nearest first, and the parents that nothing defines."""
        line, unknown = [name], []
        for child in line:
            for parent in self._parents(child):
                if parent.name in self.parts:
                    line += [] if parent.name in line else [parent.name]
                elif parent.name not in ("userdata", "lightuserdata"):
                    unknown.append(parent)
        return line, unknown

    def type_names(self) -> list[str]:
        return [*self.parts, *self._aliases, *_PLAIN, *_OPAQUE]

    def unknown_types(self, name: str) -> Iterator[Mention]:
        """Those of the class's own `@field` lines that nothing defines."""
        known = set(self.type_names())
        for file, part in self.parts[name]:
            for tag in read_tags(part.comment)[0]:
                if tag.name == "field" and (found := _FIELD.match(tag.text)):
                    for each in self._options(split_type(found[5])[0]):
                        item = each.parts[0] if each.kind == "array" else each
                        if item.kind == "name" and item.value not in known:
                            yield Mention(item.value, file, part.line + tag.offset)

    def _parents(self, name: str) -> Iterator[Mention]:
        for file, part in self.parts.get(name, ()):
            rest = read_tags(part.comment.partition("\n")[0])[0][0].heading()[2]
            while rest.startswith((":", ",")):
                parent, rest = split_type(rest[1:])
                for each in self._options(parent):
                    yield Mention(each.value if each.kind == "name" else "table", file, part.line)

    def _own(self, name: str) -> _Own:
        if name in self._owns:
            return self._owns[name]
        declared: dict[str, tuple[bool, Member]] = {}
        is_open = False
        for _, part in self.parts[name]:
            deprecated = None
            tags = read_tags(part.comment)[0]
            for index, tag in enumerate(tags):
                if tag.name == "field" and (found := _FIELD.match(tag.text)):
                    if key := found[1] or found[2]:
                        kind, doc = _typed(tag, found[5], bool(found[4]))
                        doc = "\n".join(filter(None, [tag.above, doc]))
                        _add(declared, key, self._declared(kind, doc, deprecated, name))
                    else:
                        is_open = is_open or found[3] in ("string", "any")
                deprecated = description(tag.text) if tag.name == "deprecated" and index > 1 else None
        seen: dict[str, tuple[bool, Member]] = {}
        values: dict[str, list[Assignment]] = defaultdict(list)
        for each in self._assignments.get(f"class {name}", ()):
            if each.name.startswith("__"):
                is_open = is_open or (each.name == "__index" and each.params is not None)
                continue
            tags, below = read_tags(each.comment)
            doc = "\n".join(filter(None, [*(tag.above for tag in tags), below]))
            deprecated = next((description(tag.text) for tag in tags if tag.name == "deprecated"), None)
            if typed := next((tag for tag in tags if tag.name == "type"), None):
                kind, beside = _typed(typed, typed.text)
                declared.setdefault(each.name, self._declared(kind, doc or beside, deprecated, name))
            if each.params is None:
                values[each.name].append(each)
                if each.name not in seen:
                    seen[each.name] = False, Member(doc=doc, deprecated=deprecated)
            elif not typed:
                method = replace(self._function(each.params, tags, name), doc=doc, deprecated=deprecated)
                is_declared = any(tag.name in ("param", "return", "overload", "deprecated") for tag in tags)
                _add(declared if is_declared else seen, each.name, (True, method))
        for key, given in values.items():
            if not seen[key][0]:
                seen[key] = False, self._seen(seen[key][1], given, name)
        self._owns[name] = _Own(declared, seen, is_open)
        return self._owns[name]

    def _seen(self, member: Member, given: list[Assignment], within: str) -> Member:
        """A field that has no annotation, from the values that it is given."""
        kinds = [split_type(each.type)[0] for each in given if each.type]
        value = self._value(union(*kinds), within) if kinds else Member()
        # Sums keep a number a number. But `false` often stands in for an object that comes later.
        if len(kinds) < len(given) and value.type not in ("number", "integer", "string"):
            value = Member(optional=value.optional)
        initial = next((each.initial for each in given if each.initial is not None), None)
        return replace(value, doc=member.doc, deprecated=member.deprecated, default=initial)

    def _declared(self, kind: Type, doc: str, deprecated: str | None, within: str) -> tuple[bool, Member]:
        options = [each for each in self._options(kind) if each != NIL]
        if options and all(each.kind == "function" for each in options):
            first, *others = (self._signature(each, within) for each in options)
            return True, replace(first, doc=doc, deprecated=deprecated, overloads=tuple(others))
        if options == [Type("name", "function")]:
            return True, Member(doc=doc, params=(VARIADIC,), deprecated=deprecated)
        return False, replace(self._value(kind, within), doc=doc, deprecated=deprecated)

    def _signature(self, function: Type, within: str) -> Member:
        result, *params = (self._value(each, within) for each in function.parts)
        return self._method(result, dict(zip(function.value, params, strict=True)), within)

    def _function(self, params: list[str], tags: list[Tag], within: str) -> Member:
        takes = dict.fromkeys(params, Member(optional=True))
        results, overloads = [], []
        for tag in tags:
            text = f"... {tag.text}" if tag.name == "vararg" else tag.text
            if tag.name in ("param", "vararg") and (found := _PARAM.match(text)) and found[1] in takes:
                kind, doc = _typed(tag, found[3], bool(found[2]))
                takes[found[1]] = replace(self._value(kind, within), doc=doc)
            elif tag.name == "return":
                kind, rest = _typed(tag, text)
                results.append(union(kind, NIL) if re.match(r"\w+\?", rest) else kind)
            elif tag.name == "overload" and (kind := split_type(text)[0]).kind == "function":
                overloads.append(self._signature(kind, within))
        method = self._method(self._value(results[0] if results else ANY, within), takes, within)
        # An overload of a method need not mention `self`.
        return replace(method, overloads=tuple(replace(each, static=method.static) for each in overloads))

    def _method(self, result: Member, takes: dict[str, Member], within: str) -> Member:
        first = next(iter(takes), "")
        is_static = first not in ("self", "this") and not (
            first and takes[first].class_name == within and not takes[first].many
        )
        if not is_static:
            del takes[first]
        if VARIADIC in takes:
            takes[VARIADIC] = replace(takes[VARIADIC], optional=True)
        return replace(result, params=tuple(takes), takes=takes, static=is_static)

    def _options(self, kind: Type) -> list[Type]:
        """A union's options, with aliases replaced by what they mean."""
        options, waiting, opened = [], [kind], set()
        while waiting:
            each = waiting.pop()
            if each.kind == "union":
                waiting += reversed(each.parts)
            elif each.kind != "name" or each.value not in self._meanings:
                options.append(NIL if each == Type("name", "void") else each)
            elif each.value not in opened:
                opened.add(each.value)
                waiting.append(self._meanings[each.value])
        return options

    def _value(self, kind: Type, within: str, in_list: bool = False) -> Member:
        everything = self._options(kind)
        options = [each for each in everything if each != NIL]
        optional = NIL in everything
        if not options:
            return Member(optional=optional)
        if all(each.kind == "literal" for each in options):
            choices = tuple(dict.fromkeys(each.value for each in options))
            enum = next((name for name in self._names(kind) if self.enums.get(name) == choices), "")
            return Member("choice", enum=enum, choices=() if enum else choices, optional=optional)
        if all(each.kind == "array" for each in options) and not in_list:
            item = self._value(union(*(each.parts[0] for each in options)), within, True)
            return replace(item, many=True, optional=optional)
        names = {within if name == "self" else name for name in map(_name_of, options)}
        plain = {_PLAIN.get(name, "any") for name in names}
        if plain == {"integer", "number"} or (len(plain) == 1 and plain != {"any"}):
            return Member(max(plain), optional=optional)
        class_name = names.pop() if len(names) == 1 else ""
        return Member(optional=optional, class_name=class_name if class_name in self.parts else "")

    def _names(self, kind: Type) -> Iterator[str]:
        if kind.kind == "name":
            yield kind.value
        for part in kind.parts if kind.kind == "union" else ():
            yield from self._names(part)


class _Reached(Mapping[str, Owner]):
    """The classes that one leads to. Each is worked out when asked for, as a large game has thousands."""

    def __init__(self, classes: Classes, start: str) -> None:
        self._classes, self._start = classes, start
        self._known: dict[str, Owner] = {}

    def __getitem__(self, name: str) -> Owner:
        if name not in self._classes.parts:
            raise KeyError(name)
        if name not in self._known:
            self._known[name] = self._classes.members(name)
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        waiting, seen = [self._start], {"", self._start}
        for name in waiting:
            yield name
            for member in (*self[name].fields.values(), *self[name].methods.values()):
                if member.class_name not in seen:
                    seen.add(member.class_name)
                    waiting.append(member.class_name)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Reached):
            return super().__eq__(other)
        return (self._start, self._classes.files) == (other._start, other._classes.files)

    def __hash__(self) -> int:
        return hash(self._start)


def _name_of(option: Type) -> str:
    if option.kind == "literal":
        return {str: "string", int: "integer", float: "number"}.get(type(option.value), "any")
    return str(option.value) if option.kind == "name" else "any"


def _wider(kind: str) -> str:
    return {"integer": "number", "choice": "string"}.get(kind, kind)


def _typed(tag: Tag, text: str, is_optional: bool = False) -> tuple[Type, str]:
    """The type at the start of the text, with the tag's options, and its description."""
    kind, rest = split_type(text)
    kinds = [*([kind] if description(text) == text != "" or not tag.options else []), *tag.options]
    return union(*kinds, *[NIL] * is_optional), description(rest)


def _meaning(definition: Definition) -> Type:
    tag = read_tags(definition.comment)[0][0]
    attributes, _, rest = tag.heading()
    if definition.tag == "alias":
        return _typed(tag, rest)[0]
    values = [key if "key" in attributes else value for key, value in definition.entries]
    if any(value is None or isinstance(value, bool) for value in values):
        return ANY
    options = [*(Type("literal", value) for value in values), *tag.options]
    return union(*options) if options else ANY


def _add(members: dict[str, tuple[bool, Member]], name: str, new: tuple[bool, Member]) -> None:
    """A function that is declared again gains a signature."""
    is_method, first = members.setdefault(name, new)
    if is_method and new[0] and first is not new[1]:
        others = (*first.overloads, replace(new[1], overloads=()), *new[1].overloads)
        members[name] = True, replace(first, doc=first.doc or new[1].doc, overloads=others)
