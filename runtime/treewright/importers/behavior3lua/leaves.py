"""The built-in leaves of behavior3lua and behavior3-ts that test and move data, rewritten in Lua."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from treewright.importers.behavior3lua.site import Behavior3LuaNode
from treewright.importers.draft import joined, lua_source
from treewright.importers.values import as_boolean, as_number, as_text
from treewright.importers.wording import Look
from treewright.lua.literals import lua_string
from treewright.model import Lua

_COMPARISONS = {"gt": ">", "ge": ">=", "eq": "==", "lt": "<", "le": "<="}
_MATH = {name: f"math.{name}({{0}})" for name in ("abs", "ceil", "floor", "sin", "cos", "tan", "sqrt", "log")}
_MATH |= {
    "round": "math.floor({0} + 0.5)",
    "sign": "{0} > 0 and 1 or {0} < 0 and -1 or 0",
    "pow": "({0}) ^ {1}",
    "min": "math.min({list})",
    "max": "math.max({list})",
    "sum": "{sum}",
    "average": "({sum}) / {count}",
    "product": "{product}",
}
_MOST_OPERANDS = 40


class Conversion(NamedTuple):
    convert: Callable[[Behavior3LuaNode], object]
    # What the usual node takes.
    args: tuple[str, ...] = ()
    inputs: int = 0
    outputs: int = 0
    fits: Callable[[Behavior3LuaNode], bool] = lambda _site: True


def _test(lua: Callable[[Behavior3LuaNode], str], args: tuple[str, ...] = (), inputs: int = 0) -> Conversion:
    return Conversion(lambda site: site.draft.condition(site.node, lua(site)), args, inputs)


def _script(
    lua: Callable[[Behavior3LuaNode], str], args: tuple[str, ...], inputs: int, outputs: int
) -> Conversion:
    return Conversion(lambda site: site.draft.action(site.node, lua(site)), args, inputs, outputs)


def _input(site: Behavior3LuaNode, index: int) -> str:
    return site.input(index) or "nil"


def _either(site: Behavior3LuaNode, index: int, name: str) -> str:
    """Unlike `or`, this lets an input be false."""
    if site.input(index) and not site.is_typescript:
        site.draft.note(site.node, Look.LOST_INPUT, name=site.inputs[index])
    return site.input(index) or site.literal(name)


def _tables(site: Behavior3LuaNode, *names: str) -> str:
    """Names the first inputs, and fails unless they are tables."""
    values = ", ".join(_input(site, index) for index in range(len(names)))
    wrong = " or ".join(f'type({name}) ~= "table"' for name in names)
    return f"local {', '.join(names)} = {values}\n{site.fail_if(wrong)}"


def _found(site: Behavior3LuaNode, lua: str) -> str:
    return joined(f"local value = {lua}", site.fail_if("value == nil"), site.store("value"))


def _compare(site: Behavior3LuaNode) -> str:
    fallback = Lua(site.expression("value")) if site.arg("value") not in (None, "") else None
    value = lua_source(site.either(0, fallback))
    name = next(name for name in _COMPARISONS if as_number(site.arg(name)) is not None)
    site.draft.unused(
        site.node, {key: site.args[key] for key in _COMPARISONS if key != name and key in site.args}
    )
    bound = lua_source(as_number(site.arg(name)))
    return f"local value = {value}\nreturn value ~= nil and value {_COMPARISONS[name]} {bound}"


def _log(site: Behavior3LuaNode) -> str:
    name = "str" if "str" in site.args else "message"
    parts = [lua_string(as_text(site.arg(name))), site.input(0)]
    if (level := as_text(site.args.get("level"))) not in ("", "log", "info"):
        parts.insert(0, lua_string(f"[{level}]"))
    return f"print({', '.join(filter(None, parts))})"


def _random(site: Behavior3LuaNode) -> str:
    low, high = lua_source(site.number("min", 0, 0)), lua_source(site.number("max", 1, 1))
    value = "low + random() * (high - low)"
    return joined(
        f"local low, high = {low}, {high}",
        site.store(f"math.floor({value})" if as_boolean(site.arg("floor")) else value),
    )


def _index(site: Behavior3LuaNode) -> str:
    index = site.either(1, site.draft.argument(site.node, "index", as_number(site.arg("index"))))
    # Both runtimes count from 0.
    if isinstance(index, int):
        return joined(_tables(site, "list"), _found(site, f"list[{index} + 1]"))
    return joined(
        _tables(site, "list"),
        f"local index = {lua_source(index)}",
        site.fail_if('type(index) ~= "number"'),
        _found(site, "list[index + 1]"),
    )


def _random_index(site: Behavior3LuaNode) -> str:
    return joined(
        _tables(site, "list"),
        site.fail_if("#list == 0"),
        "local index = random(#list)",
        site.store("list[index]"),
        site.output(1) and site.store("index - 1", 1),
    )


def _concat(site: Behavior3LuaNode) -> str:
    return joined(
        _tables(site, "first", "second"),
        "local both = {}",
        "for index = 1, #first do both[index] = first[index] end",
        "for index = 1, #second do both[#first + index] = second[index] end",
        site.store("both"),
    )


def _set_field(site: Behavior3LuaNode) -> str:
    return joined(
        _tables(site, "object"),
        f"local field = {_either(site, 1, 'field')}",
        'if type(field) ~= "string" then return FAILURE end',
        f"object[field] = {_either(site, 2, 'value')}",
    )


def _operands(site: Behavior3LuaNode) -> list[str]:
    inputs = [site.input(index) for index, name in enumerate(site.inputs) if name]
    numbers = [as_number(site.arg(name)) for name in ("value1", "value2")]
    return inputs + [lua_source(number) for number in numbers if number is not None]


def _math(site: Behavior3LuaNode) -> str:
    each = _operands(site)
    whole = {
        "list": ", ".join(each),
        "sum": " + ".join(each),
        "product": " * ".join(each),
        "count": len(each),
    }
    return site.store(_MATH[site.arg("op")].format(*each, **whole))


def _math_fits(site: Behavior3LuaNode) -> bool:
    template, count = _MATH.get(as_text(site.arg("op")), ""), len(_operands(site))
    wanted = 2 if "{1}" in template else 1 if "{0}" in template else 0
    return bool(template) and (count == wanted if wanted else 0 < count <= _MOST_OPERANDS)


def _includes(site: Behavior3LuaNode) -> str:
    return joined(
        f"local list, wanted = {_input(site, 0)}, {_input(site, 1)}",
        'for index = 1, type(list) == "table" and #list or 0 do',
        "  if list[index] == wanted then return true end",
        "end",
        "return false",
    )


def _wait_for_event(site: Behavior3LuaNode) -> str:
    return f"return event({lua_string(as_text(site.arg('event')))}) and SUCCESS or RUNNING"


def _get_field(site: Behavior3LuaNode) -> str:
    return joined(_tables(site, "object"), _found(site, f"object[{_either(site, 1, 'field')}]"))


def _let(site: Behavior3LuaNode) -> str:
    return site.store(_either(site, 0, "value"))


LEAVES = {
    "Check": _test(lambda site: site.expression("value", is_test=True), ("value",)),
    "Cmp": _test(_compare, ("value", *_COMPARISONS), 1)._replace(
        fits=lambda site: any(as_number(site.arg(name)) is not None for name in _COMPARISONS)
    ),
    "IsNull": _test(lambda site: f"{_input(site, 0)} == nil", inputs=1),
    "NotNull": _test(lambda site: f"{_input(site, 0)} ~= nil", inputs=1),
    "Includes": _test(_includes, inputs=2),
    "JustSuccess": _script(lambda _site: "return SUCCESS", (), 0, 0),
    "JustFailure": _script(lambda _site: "return FAILURE", (), 0, 0),
    "Log": _script(_log, ("message", "str", "level"), 1, 0),
    **dict.fromkeys(("Let", "Assign"), _script(_let, ("value",), 1, 1)),
    "Calculate": _script(lambda site: site.store(site.expression("value")), ("value",), 0, 1),
    "Clear": _script(lambda site: site.store("nil"), (), 0, 1),
    "Now": _script(lambda site: site.store(site.clock()), (), 0, 1),
    "Random": _script(_random, ("min", "max", "floor"), 2, 1),
    "Index": _script(_index, ("index",), 2, 1),
    "RandomIndex": _script(_random_index, (), 1, 2),
    "Push": _script(lambda site: f"{_tables(site, 'list')}\nlist[#list + 1] = {_input(site, 1)}", (), 2, 0),
    "Concat": _script(_concat, (), 2, 1),
    "GetField": _script(_get_field, ("field",), 2, 1),
    "SetField": _script(_set_field, ("field", "value"), 3, 0),
    "Math": _script(_math, ("op", "value1", "value2"), _MOST_OPERANDS, 1)._replace(fits=_math_fits),
    "WaitForEvent": _script(_wait_for_event, ("event",), 0, 0),
}
