"""What the condition builder's drop-downs offer."""

from __future__ import annotations

from dataclasses import dataclass, replace

from treewright.lua.literals import lua_index, lua_string, lua_value
from treewright.model import ArgSpec, Json
from treewright.project import Member
from treewright_editor.i18n import tr
from treewright_editor.scripting.conditions import HAS, IS_TRUE, ConditionRow
from treewright_editor.widgets.typed_values import may_be_share
from treewright_editor.widgets.vocabulary import ScriptVocabulary

_EVENT = "event"


@dataclass(frozen=True)
class Subject:
    """Something that a row can ask about."""

    group: str
    label: str
    lua: str
    type: str = "any"
    doc: str = ""
    # The names of its parameters, if it is called.
    params: tuple[str, ...] | None = None
    # False if it is known to count something, so that 30% of it is not 0.3.
    may_be_share: bool = True
    # As Lua.
    choices: tuple[str, ...] = ()
    many: bool = False
    minimum: float | None = None

    def declared(self, spec: ArgSpec) -> Subject:
        return replace(
            self, choices=tuple(map(lua_value, spec.choices)), many=spec.many, minimum=spec.minimum
        )

    def first_row(self, vocabulary: ScriptVocabulary) -> ConditionRow:
        arguments = (
            None if self.params is None else tuple(self._guess(name, vocabulary) for name in self.params)
        )
        if self.many:
            if arguments is not None:
                return ConditionRow(self.lua, IS_TRUE, "", arguments)
            blank = "0" if self.type in ("number", "integer") else '""'
            return ConditionRow(self.lua, HAS, next(iter(self.choices), blank))
        if self.choices:
            return ConditionRow(self.lua, "==", self.choices[0], arguments)
        if self.type in ("number", "integer"):
            return ConditionRow(
                self.lua, "<", "0.5" if self.lua == "random" else lua_value(self.minimum or 0), arguments
            )
        if self.type in ("string", "choice", "key"):
            return ConditionRow(self.lua, "==", '""', arguments)
        return ConditionRow(self.lua, IS_TRUE, "", arguments)

    def _guess(self, param: str, vocabulary: ScriptVocabulary) -> str:
        if self.lua == _EVENT:
            return lua_string(next(iter(vocabulary.events), ""))
        if param in vocabulary.blackboard:
            return lua_index("bb", param)
        return lua_index("self", param) if param in vocabulary.owner.fields else "nil"


def type_of(value: Json) -> str:
    return {bool: "boolean", int: "number", float: "number", str: "string"}.get(type(value), "any")


def _holds_share(spec: ArgSpec) -> bool:
    return spec.type != "integer" and may_be_share(spec.default if spec.maximum is None else spec.maximum)


def subjects(vocabulary: ScriptVocabulary) -> list[Subject]:
    owner = tr("Owner")
    names = {name.replace("_", "").casefold() for name in (*vocabulary.owner.fields, *vocabulary.blackboard)}

    def is_share(name: str, usual: Json = None) -> bool:
        # Where there is a `max_hp`, `hp` counts points and is no share from 0 to 1.
        stem = name.replace("_", "").casefold()
        return may_be_share(usual) and not names & {f"max{stem}", f"{stem}max"}

    def holds_share(name: str, member: Member) -> bool:
        if member.maximum is None:
            return member.type != "integer" and is_share(name, member.default)
        return _holds_share(member.spec)

    found = [
        Subject(owner, n, lua_index("self", n), m.type, tr(m.doc), None, holds_share(n, m)).declared(
            vocabulary.resolved(m)
        )
        for n, m in vocabulary.owner.fields.items()
    ]
    found += [
        Subject(
            owner, n, f"self{'.' if m.static else ':'}{n}", m.type, tr(m.doc), m.params, holds_share(n, m)
        ).declared(vocabulary.resolved(m))
        for n, m in vocabulary.owner.methods.items()
    ]
    found += [
        Subject(
            tr("Blackboard"),
            f"bb.{key}",
            lua_index("bb", key),
            type_of(value),
            "",
            None,
            is_share(key, value),
        )
        for key, value in vocabulary.blackboard.items()
    ]
    declared = (("params", tr("Parameters"), vocabulary.params), ("args", tr("Arguments"), vocabulary.args))
    for table, group, specs in declared:
        found += [
            Subject(
                group, f"{table}.{n}", lua_index(table, n), s.type, s.doc, None, _holds_share(s)
            ).declared(s)
            for n, s in specs.items()
        ]
    return [*found, *general_subjects()]


def general_subjects() -> list[Subject]:
    """Those that every tree has."""
    other = tr("Other")
    return [
        Subject(other, tr("event"), _EVENT, "boolean", tr("Whether this tick has the event"), ("name",)),
        Subject(other, tr("chance"), "random", "number", tr("A new random number from 0 to 1"), ()),
        Subject(other, tr("time"), "now", "number", tr("Seconds since the agent began"), None, False),
    ]


def reads_percent(lua: str, known: Subject | None, vocabulary: ScriptVocabulary) -> bool:
    """Whether 30% beside this subject means 0.3. One that is not on offer may be a nested field."""
    if known:
        return known.may_be_share
    table, _, name = lua.partition(".")
    return (spec := vocabulary.declaration(table, name)) is None or _holds_share(spec)


def value_suggestions(subject: str, argument: bool, vocabulary: ScriptVocabulary) -> list[str]:
    """Lua values worth offering beside this subject, or as its argument."""
    if argument and subject == _EVENT:
        return [lua_string(name) for name in vocabulary.events]
    known = subjects(vocabulary)
    wanted = "any" if argument else next((s.type for s in known if s.lua == subject), "any")
    family = {"integer": "number", "choice": "string", "key": "string"}
    fitting = (family.get(wanted, wanted), "any")
    choices = () if argument else next((s.choices for s in known if s.lua == subject), ())
    return [*choices] + [
        s.lua
        for s in known
        if s.params is None
        and s.lua != subject
        and (argument or not s.many)
        and (not choices or s.choices == choices or s.lua.startswith(("bb", "params", "args")))
        and (wanted == "any" or family.get(s.type, s.type) in fitting)
    ]
