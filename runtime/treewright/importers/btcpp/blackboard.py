"""The built-in nodes of BehaviorTree.CPP that compare, copy or take apart the blackboard's values."""

from __future__ import annotations

from treewright.importers.btcpp.forms import NUMERIC, Form, looks_like_enum
from treewright.importers.btcpp.models import entry_name
from treewright.importers.btcpp.ports import converted, split_list
from treewright.importers.btcpp.site import BtcppNode
from treewright.importers.btcpp.vocabulary import CHECKS, LOOPS
from treewright.importers.draft import joined, list_argument, lua_source, when
from treewright.importers.wording import Look
from treewright.model import Argument, Lua


def switch(site: BtcppNode) -> None:
    variable = entry_name("variable", site.ports.get("variable", ""))
    cases = [_case(site, f"case_{number}") for number in range(1, int(site.name[-1]) + 1)]
    site.become("btcpp_switch_on", value=_case(site, "variable"), cases=list_argument(cases))
    enums = [case for case in cases if isinstance(case, str) and looks_like_enum(case)]
    if enums and variable and site.entries.forms((site.tree, variable)) != {Form.TEXT}:
        site.draft.note(site.node, Look.ENUM, names=", ".join(enums))


def _case(site: BtcppNode, port: str) -> Argument:
    return site.raw(port) if port in site.ports else Lua("nil")


def check(site: BtcppNode) -> str:
    """The test of a BlackboardCheck, which fails if an entry is not set."""
    values = [converted(CHECKS[site.name], site.raw(port)) for port in ("value_A", "value_B")]
    first, second = map(lua_source, values)
    is_set = f"{first} ~= nil and " if all(isinstance(each, Lua) for each in values) else ""
    return f"{is_set}{first} == {second}"


def loop(site: BtcppNode) -> None:
    queue, items = site.raw("queue"), LOOPS[site.name]
    if is_fixed := isinstance(queue, str):
        queue = [converted(items, item) for item in split_list(queue)]
    args = {"queue": queue, "is_fixed": is_fixed or None, "items": None if is_fixed else items}
    site.become("btcpp_queue", **args, item=site.key("value"), if_empty=site.status("if_empty", "success"))


def unset(site: BtcppNode) -> None:
    if name := _target(site, "key"):
        site.become("set", key=site.draft.key_of(name))
        if site.entries.is_borrowed((site.tree, name)):
            site.draft.note(site.node, Look.UNSET_OUTER, name=name)


def set_entry(site: BtcppNode) -> None:
    if not (name := _target(site, "output_key")):
        return
    draft, entries, key = site.draft, site.entries, (site.tree, name)
    _, text = site.text("value")
    target = draft.value_of(name)
    if source := entry_name("value", text):
        read = draft.value_of(source)
        is_text = Form.TEXT in entries.forms((site.tree, source))
        is_lost = is_text and (entries.is_untyped(key) or entries.is_scripted((site.tree, source)))
        if is_text and (type := entries.text_becomes(key)):
            copy = f"{target} = btcpp.{type}({read})"
        else:
            copy = f"{target} = " + (f"btcpp.assigned({target}, {read})" if is_text else read)
        checked = joined(when(f"{read} == nil", "return FAILURE"), copy, "return SUCCESS")
        draft.action(site.node, checked if site.is_v4 else copy)
    else:
        is_lost, value = entries.is_untyped(key), entries.stored(key, text)
        if isinstance(value, str) and NUMERIC.match(value):
            value = Lua(f"btcpp.assigned({target}, {lua_source(value)})")
        site.become("set", key=draft.key_of(name), value=value)
    if is_lost and site.is_v4:
        draft.note(site.node, Look.TEXT_LOST, name=name)


def _target(site: BtcppNode, port: str) -> str:
    _, text = site.text(port)
    if name := entry_name(port, text):
        if site.is_v4:
            site.draft.note(site.node, Look.KEY_IN_BRACES, name=name)
    elif not (name := text.strip()):
        site.draft.constant(site.node, "success")
        site.draft.note(site.node, Look.BAD_SETTING, setting="key", value="", instead="SUCCESS")
    return name or ""
