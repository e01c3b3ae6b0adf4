"""Walks one behaviac tree: its state machines, its references, and the nodes that are not built in."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from treewright.importers.behaviac.attachments import attach
from treewright.importers.behaviac.computing import comparison, effect
from treewright.importers.behaviac.constants import list_items, struct_fields
from treewright.importers.behaviac.items import UNSET, Item
from treewright.importers.behaviac.nodes import BUILT_IN, NO_EQUIVALENT, BehaviacNode
from treewright.importers.behaviac.operands import Operands, as_statement, method_name
from treewright.importers.behaviac.predicates import make_custom_condition
from treewright.importers.draft import Draft, joined
from treewright.importers.values import as_number, is_plain, show_settings
from treewright.importers.wording import Look
from treewright.model import Argument, Node

_TASK_PARAMETER = "_$local_task_param_$_{}"
_STATE_BODIES = {"WaitState": "Wait", "WaitFramesState": "WaitFrames"}
_TRANSITION_PHASES = {
    "ETP_Success": "bb._state_result == SUCCESS",
    "ETP_Failure": "bb._state_result == FAILURE",
    "ETP_Exit": "bb._state_result ~= RUNNING",
}
_OPERAND = re.compile(r"const |.*\w::\w", re.DOTALL)


class BehaviacBuilder:
    def __init__(self, operands: Operands, find_tree: Callable[[str], Draft | None]) -> None:
        self._draft, self._operands, self._find_tree = operands.draft, operands, find_tree

    def build(self, wrapper: Item) -> None:
        draft, tree = self._draft, self._draft.tree
        tops = [self._node(child) for child in wrapper.children]
        starts = [each for each in wrapper.attachments if each.type == "StartCondition"]
        if wrapper.states:
            tops.append(self._node(Item("FSM", "fsm", states=wrapper.states, attachments=list(starts))))
        tree.root, tree.loose = next(iter(tops), None), tops[1:]
        for top in tree.loose:
            draft.note(top, Look.UNPLUGGED)
        others = [each for each in wrapper.attachments if each not in starts]
        if tree.root and others:
            tree.root = draft.wrap(tree.root, "sequence", tree.name)
            self._attach(tree.root, others)
        for node in tree.walk():
            if node.type == "sequence" and "weight" in node.args:
                draft.unused(node, {"Weight": node.args.pop("weight")})

    def _node(self, item: Item) -> Node:
        draft = self._draft
        node = draft.node(f"n{item.id}", origin=item.type, note=item.comment, disabled=not item.is_enabled)
        make_custom_condition(item)
        for child in item.children:
            node.children.append(self._node(child))
        self._convert(node, item)
        if item.comment and len(item.comment) <= 40 and "\n" not in item.comment:
            node.name, node.note = item.comment, node.note.removeprefix(item.comment).lstrip("\n")
        self._finish(node, item)
        return node

    def _finish(self, node: Node, item: Item) -> None:
        if enter := item.take("EnterAction"):
            node.on_enter = joined(as_statement(self._operands.call(node, enter)), node.on_enter)
        if leave := item.take("ExitAction"):
            node.on_exit = joined(node.on_exit, as_statement(self._operands.call(node, leave)))
        self._attach(node, item.attachments)
        if item.settings.get("IgnoreTimeScale", "").lower() == "false":
            item.take("IgnoreTimeScale")
        if item.prefab:
            self._draft.note(node, Look.NO_PREFAB, name=item.prefab)
        item.take("ScreenLocationX", "ScreenLocationY")
        self._draft.unused(node, item.settings)

    def _attach(self, node: Node, attachments: list[Item]) -> None:
        events = [each for each in attachments if each.type == "Event" and each.is_enabled]
        for event in events:
            name = event.take("ReferenceFilename")
            self._find_tree(name)
            self._draft.note(node, Look.EVENT, name=name, settings=show_settings(event.settings))
        attach(self._operands, node, [each for each in attachments if each not in events])

    def _convert(self, node: Node, item: Item) -> None:
        if item.type in BUILT_IN:
            BUILT_IN[item.type](BehaviacNode(self._draft, self._operands, node, item))
        elif item.type == "FSM":
            self._machine(node, item)
        elif item.type == "ReferencedBehavior":
            self._reference(node, item)
        elif (
            item.type == "Task"
            and not item.flag("IsHTN")
            and all(it.type != "Method" for it in item.children)
        ):
            self._draft.become(node, "sequence").name = f"Task {method_name(item.take('Prototype'))}".strip()
        else:
            self._bind(node, item, item.type)
            if item.type in NO_EQUIVALENT:
                self._draft.note(node, Look.NO_EQUIVALENT, name=item.type)

    def _bind(self, node: Node, item: Item, name: str) -> None:
        args: dict[str, Argument] = {}
        for key in [key for key in item.settings if key not in ("EnterAction", "ExitAction")]:
            text = item.take(key)
            is_operand = _OPERAND.match(text) and key not in ("Prototype", "Task")
            args[key] = self._operands.argument(node, text) if is_operand else text
        self._draft.bind(node, name, args, is_textual=True)

    def _reference(self, node: Node, item: Item) -> None:
        written = item.settings.get("ReferenceBehavior", "")
        name = self._operands.argument(node, written) if written else item.take("ReferenceFilename")
        if not isinstance(name, str):
            self._bind(node, item, item.type)
            self._draft.note(node, Look.CHOSEN_SUBTREE)
            return
        item.take("ReferenceBehavior", "ReferenceFilename")
        values = self._operands.call_arguments(node, item.take("Task"))
        assigned = {_TASK_PARAMETER.format(index): lua for index, lua in enumerate(values)}
        # Each tree has its own locals.
        self._draft.call(node, name, self._find_tree(name), shares=lambda _key: False, assigned=assigned)

    def _machine(self, node: Node, item: Item) -> None:
        # Transitions name states by number, so those that are absent go last.
        states = sorted(item.states, key=lambda state: not state.is_enabled)
        targets = {
            state.id: (number, _state_name(state))
            for number, state in enumerate(states, 1)
            if state.is_enabled
        }
        initial = item.take("initialid")
        for start in [each for each in item.attachments if each.type == "StartCondition"]:
            initial = start.take("TargetFSMNodeId")
            node.on_enter = joined(node.on_enter, self._effects(node, start))
            item.attachments.remove(start)
        if states and initial not in targets:
            self._draft.note(node, Look.BAD_SETTING, setting="initialid", value=initial, instead=states[0].id)
        node.children[:0] = [self._state(state, targets) for state in states]
        self._draft.become(node, "behaviac_fsm", initial=targets.get(initial, (1, ""))[0])
        if any("x-position" in child.extra for child in node.children):
            self._draft.note(node, Look.STATES)

    def _state(self, item: Item, targets: dict[str, tuple[int, str]]) -> Node:
        draft, name = self._draft, _state_name(item)
        node = draft.node(f"n{item.id}", origin=item.type, note=item.comment, disabled=not item.is_enabled)
        place = [as_number(item.take(f"ScreenLocation{axis}")) for axis in "XY"]
        if None not in place and is_plain(place):
            node.extra["x-position"] = place
        item.take("Name")
        is_end, waits = item.flag("IsEndState"), item.type in _STATE_BODIES
        draft.become(node, "behaviac_state", is_end=is_end or None, waits=waits or None).name = name
        body = draft.node(f"{node.id}_run", origin=item.type)
        for child in item.children:
            body.children.append(self._node(child))
        if item.type == "State":
            method = item.take("Method")
            call = method and as_statement(self._operands.call(body, method))
            draft.action(body, joined(call, "return RUNNING"), method_name(method) or "Idle")
        else:
            self._convert(body, replace(item, type=_STATE_BODIES.get(item.type, item.type)))
        transitions = [each for each in item.attachments if "Transition" in each.type]
        item.attachments = [each for each in item.attachments if each not in transitions]
        node.children = [body, *(self._transition(each, targets) for each in transitions)]
        self._finish(node, item)
        return node

    def _transition(self, item: Item, targets: dict[str, tuple[int, str]]) -> Node:
        draft, target = self._draft, item.take("TargetFSMNodeId")
        number, name = targets.get(target, (1, target))
        node = draft.node(f"t{item.id}", origin=item.type, name=f"To {name}", disabled=not item.is_enabled)
        draft.become(node, "behaviac_transition", to=number)
        if target not in targets:
            node.disabled = True
            draft.note(node, Look.NO_STATE, name=target)
        if item.type in ("Transition", "TransitionCondition"):
            node.precondition = comparison(self._operands, node, item)
        else:
            node.precondition = _TRANSITION_PHASES.get(item.take("TransitionPhase"), "")
        node.on_enter = self._effects(node, item)
        draft.unused(node, item.settings)
        return node

    def _effects(self, node: Node, item: Item) -> str:
        """The designer writes a transition's effectors as a list of structs; an export nests them."""
        written = list_items(item.take("Effectors")) or []
        fields = [{key: it for key, it in struct_fields(each).items() if it != UNSET} for each in written]
        effectors = [*item.attachments, *(Item("Effector", settings=each) for each in fields)]
        return joined(*(effect(self._operands, node, each) for each in effectors))


def _state_name(state: Item) -> str:
    return state.settings.get("Name") or f"{state.type} {state.id}"
