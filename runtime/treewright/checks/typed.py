"""A script's use of declared values, against their types. What is `any` is never complained of."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from treewright.enums import resolved
from treewright.lua.chains import ASSIGNED, Call, Chain, ChainLink, Literal
from treewright.lua.literals import lua_value
from treewright.model import ArgSpec, Json
from treewright.phrases import Phrase
from treewright.problems import did_you_mean
from treewright.project import VARIADIC, Member, Owner, Project

# A message, and its line.
Doubt = tuple[str, int]

_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "number": ((int, float), Phrase("a number")),
    "integer": ((int, float), Phrase("a whole number")),
    "boolean": ((bool,), Phrase("true or false")),
    "string": ((str,), Phrase("text")),
}


def is_closed(owner: Owner) -> bool:
    """Whether a name that it lacks is a mistake."""
    return not owner.is_open and bool(owner.fields or owner.methods)


class Types:
    def __init__(self, project: Project, owner: Owner | None) -> None:
        self._project = project
        self._owner = owner or Owner()
        self.has_classes = bool(self._owner.classes)
        # The keys that scripts write into the objects that the owner leads to.
        self.made: set[str | None] = set()
        by_hand = [project.owner, *project.owner.classes.values()] if project.owner else []
        # In the project's file, a method with no "params" may just not have had them listed.
        self._unlisted = {id(m) for each in by_hand for m in each.methods.values() if not m.params}

    def doubts(self, chain: Chain, specs: Mapping[str, ArgSpec]) -> Iterator[Doubt]:
        """`specs` declare the chain's base, unless that is the owner."""
        if chain.base == "self":
            yield from self._follow(chain)
        elif len(chain.steps) == 1 and (spec := specs.get(key := chain.steps[0].key or "")):
            yield from self._operand(f"{chain.base}.{key}", spec, chain)

    def _follow(self, chain: Chain) -> Iterator[Doubt]:
        holder, path, is_list = self._owner, "self", False
        for step in chain.steps:
            is_last = step is chain.steps[-1]
            if (step.key is None) != is_list:
                return
            if step.key is None:
                path, is_list = f"{path}[…]", False
                continue
            member = holder.methods.get(step.key) if step.call else None
            member = member or holder.fields.get(step.key) or holder.methods.get(step.key)
            if member is None:
                # The owner's own names are checked with the other names.
                if path != "self" and step.key not in self.made and is_closed(holder):
                    yield _missing(path, step.key, holder), step.line
                return
            if member.deprecated is not None:
                advice = f": {member.deprecated}" if member.deprecated else ""
                yield Phrase('"{key}" is deprecated', key=step.key) + advice, step.line
            if (member is holder.methods.get(step.key)) != bool(step.call):
                if step.call and step.call.has_colon and not self._may_be_function(path, step.key, member):
                    message = Phrase(
                        '"{key}" is a field, not a method; read it as {path}.{key}', key=step.key, path=path
                    )
                    yield message, step.line
                return
            if step.call:
                yield from self._call(path, step, step.call, member)
                # Another signature may give another result.
                if member.overloads:
                    return
            path += f"{':' if step.call.has_colon else '.'}{step.key}()" if step.call else f".{step.key}"
            if is_last:
                yield from self._operand(path, member, chain)
            holder, is_list = self._owner.classes.get(member.class_name, Owner()), member.many

    def _may_be_function(self, path: str, key: str, field: Member) -> bool:
        """A project or a world lists the owner's methods apart, but an annotated field may hold one."""
        annotated = self._project.from_lua.owner
        return field.type == "any" and (path != "self" or bool(annotated and key in annotated.fields))

    def _call(self, path: str, step: ChainLink, call: Call, method: Member) -> Iterator[Doubt]:
        key = step.key or ""
        # A field that is only annotated as `function` may be meant for a dot or a colon.
        if method.params == (VARIADIC,):
            return
        if method.static and call.has_colon:
            yield Phrase("call it with a dot: {path}.{key}(…)", path=path, key=key), step.line
        elif not method.static and not call.passes_receiver:
            message = Phrase('"{key}" is a method; call it with a colon: {path}:{key}(…)', key=key, path=path)
            yield message, step.line
        elif id(method) not in self._unlisted:
            if method.static and call.passes_receiver:
                call = call._replace(arguments=(None, *call.arguments))
            faults = [
                list(self._arguments(key, step.line, call, each)) for each in (method, *method.overloads)
            ]
            yield from min(faults, key=len)

    def _arguments(self, key: str, line: int, call: Call, method: Member) -> Iterator[Doubt]:
        params = {name: each for name, each in method.parameters.items() if name != VARIADIC}
        signature = f"{key}({', '.join(method.params)})"
        count = len(call.arguments) - call.is_open
        if count > len(params) and not method.is_variadic:
            yield (
                Phrase("too many arguments: {count} for {signature}", count=count, signature=signature),
                line,
            )
        left_out = [] if call.is_open else [*params.items()][count:]
        if name := next((name for name, each in left_out if self._is_needed(each)), ""):
            yield (
                Phrase('too few arguments: {signature} needs "{name}"', signature=signature, name=name),
                line,
            )
        for (name, param), given in zip(params.items(), call.arguments, strict=False):
            subject = Phrase('"{name}" of {signature}', name=name, signature=signature)
            if given and (doubt := self._given(subject, param, given.value)):
                yield doubt, given.line

    def _is_needed(self, param: Member) -> bool:
        is_typed = param.type != "any" or param.class_name in self._owner.classes
        return is_typed and not param.optional and param.default is None

    def _given(self, subject: str, param: Member, value: Json) -> str:
        spec = resolved(param, self._project)
        if value is None:
            return Phrase("{subject} cannot be nil", subject=subject) if self._is_needed(param) else ""
        if wanted := self._wanted(param, spec, value):
            shown = "{…}" if isinstance(value, dict) else lua_value(value)
            return Phrase("{subject} is {wanted}, not {value}", subject=subject, wanted=wanted, value=shown)
        return _beyond(subject, spec, value)

    def _wanted(self, param: Member, spec: ArgSpec, value: Json) -> str:
        """What the value should have been, if it is of the wrong type."""
        is_table = isinstance(value, dict)
        if spec.many:
            return "" if is_table else Phrase("a list")
        if is_closed(self._owner.classes.get(param.class_name, Owner())):
            return "" if is_table else param.class_name
        is_word = bool(spec.choices) and all(isinstance(each, str) for each in spec.choices)
        types, noun = _KINDS.get("string" if is_word else spec.type, ((), ""))
        is_fraction = spec.type == "integer" and isinstance(value, float) and not value.is_integer()
        return noun if type(value) not in types or is_fraction else ""

    def _operand(self, path: str, declared: Member | ArgSpec, chain: Chain) -> Iterator[Doubt]:
        given: Literal | None = chain.operand
        # A script may change its own arguments to anything.
        if given is None or (chain.operator == ASSIGNED and chain.base != "self"):
            return
        # `x > 0` is a guard, also where the declaration makes it needless.
        if given.value == 0 and chain.operator not in (ASSIGNED, "=="):
            return
        if doubt := _beyond(path, resolved(declared, self._project), given.value):
            yield doubt, given.line


def _missing(path: str, key: str, holder: Owner) -> str:
    return Phrase('{path} has no "{key}"', path=path, key=key) + did_you_mean(
        key, [*holder.fields, *holder.methods]
    )


def _beyond(name: str, spec: ArgSpec, value: Json) -> str:
    """Of a word that is not among the choices, or a number outside the range."""
    if isinstance(value, str) and spec.type == "choice" and spec.choices and value not in spec.choices:
        return Phrase('{name} is never "{word}"', name=name, word=value) + (
            did_you_mean(value, [each for each in spec.choices if isinstance(each, str)])
            or Phrase("; it is not among its choices")
        )
    if isinstance(value, bool) or not isinstance(value, int | float):
        return ""
    low, high = spec.minimum, spec.maximum
    if (low is None or value >= low) and (high is None or value <= high):
        return ""
    if low is None:
        bounds = Phrase("it is at most {high}", high=high)
    elif high is None:
        bounds = Phrase("it is at least {low}", low=low)
    else:
        bounds = Phrase("it runs from {low} to {high}", low=low, high=high)
    message = Phrase("{name} is never {value}: {bounds}", name=name, value=value, bounds=bounds)
    if high == 1 and 1 < value <= 100:
        return message + Phrase("; for {value}% write {share}", value=value, share=f"{value / 100:g}")
    return message
