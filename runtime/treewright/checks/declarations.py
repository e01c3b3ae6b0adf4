"""Enums, the declarations that name them, and a parameter against the arguments that it feeds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from treewright.checks.arguments import check_feeds, check_spec, wanted_words
from treewright.enums import enum_sources, resolved
from treewright.files.json.fields import describe
from treewright.findings import Finding, warning
from treewright.model import ArgSpec, Lua
from treewright.parameters import Demands
from treewright.phrases import Phrase
from treewright.problems import did_you_mean
from treewright.project import Member, Project

_LUA_KINDS = {
    "integer": "number",
    "key": "string",
    "int": "number",
    "float": "number",
    "str": "string",
    "bool": "boolean",
}


def check_enums_and_owner(project: Project) -> Iterator[Finding]:
    """The project's own enums, and its owner's declarations."""
    for name, source in project.enums.items():
        for value, count in Counter(source).items() if isinstance(source, tuple) else ():
            if count > 1:
                yield warning(f"enums.{name}", Phrase("{value} is listed twice", value=describe(value)))
    for path, member in project.owner.declarations() if project.owner else ():
        field, name = ".".join(("owner", *path)), path[-1]
        if path[-2] == "takes":
            field = ".".join(("owner", *path[:-2], "params", name))
        if member.default is None:
            faults = list(_check_enum_use(field, name, member, project))
        else:
            faults = check_declaration(field, name, member.spec, project)
        # Exports know nothing of the owner, so this blocks none.
        yield from (warning(fault.field, fault.message) for fault in faults)


def check_declaration(field: str, name: str, spec: ArgSpec, project: Project) -> list[Finding]:
    return list(_check_enum_use(field, name, spec, project)) or list(
        check_spec(field, name, resolved(spec, project))
    )


def check_declared_parameter(name: str, demands: Demands, project: Project) -> list[Finding]:
    field, spec = f"params.{name}", demands.declared
    if faults := check_declaration(field, name, spec, project):
        return faults
    for feed in demands.feeds:
        if not _can_meet(spec, feed.spec):
            message = Phrase(
                '"{name}" is declared as {declared}, but it feeds "{argument}" of {taker}, '
                "which takes {wanted}",
                name=name,
                declared=wanted_words(spec),
                argument=feed.argument,
                taker=feed.taker,
                wanted=wanted_words(feed.spec),
            )
            return [Finding(field, message)]
    faults = [] if isinstance(spec.default, Lua) else check_feeds(field, name, spec.default, demands)
    return [each._replace(message=Phrase("the default: {message}", message=each.message)) for each in faults]


def _check_enum_use(field: str, name: str, declared: ArgSpec | Member, project: Project) -> Iterator[Finding]:
    if not (enum := declared.enum):
        return
    if declared.type != "choice":
        yield Finding(field, Phrase('"{name}" has an enum, so its type should be "choice"', name=name))
    elif enum not in (known := enum_sources(project)):
        hint = did_you_mean(enum, known) or Phrase('; declare it in the project\'s "enums"')
        yield Finding(field, Phrase('unknown enum "{enum}"', enum=enum) + hint)
    elif not resolved(declared, project).choices:
        yield Finding(field, Phrase('the enum "{enum}" has no values; add one', enum=enum))


def _can_meet(one: ArgSpec, other: ArgSpec) -> bool:
    """Whether any value could satisfy both."""
    if any(spec.type == "any" and not spec.many for spec in (one, other)):
        return True
    kinds, other_kinds = _kinds(one), _kinds(other)
    return one.many == other.many and not (kinds and other_kinds and kinds.isdisjoint(other_kinds))


def _kinds(spec: ArgSpec) -> set[str]:
    """The Lua types of its values; none where they are not known."""
    names = [type(each).__name__ for each in spec.choices] if spec.type == "choice" else [spec.type]
    return {_LUA_KINDS.get(name, name) for name in names} - {"any"}
