"""Walks one behaviac tree: its state machines, its references, and the nodes that are not built in."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from treewright.importers.behaviac.attachments import RUN, VISITS, Scripts, remembered
from treewright.importers.behaviac.calls import ACTS_ON_ABORT, KEEPS_MEMORY, MAY_RUN, settle_call
from treewright.importers.behaviac.computing import comparison, effect
from treewright.importers.behaviac.constants import list_items, struct_fields
from treewright.importers.behaviac.flow import Flow, Plan, is_on
from treewright.importers.behaviac.items import UNSET, Item
from treewright.importers.behaviac.nodes import BUILT_IN, NO_EQUIVALENT, in_line
from treewright.importers.behaviac.operands import Operands, as_statement, method_name
from treewright.importers.behaviac.predicates import PREDICATES, make_custom_condition
from treewright.importers.behaviac.site import FRAME, BehaviacNode, ending, frame_count
from treewright.importers.draft import Draft, joined, when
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
        self._endings: dict[str, str] = {}

    def build(self, wrapper: Item) -> None:
        draft, tree = self._draft, self._draft.tree
        starts = [each for each in wrapper.attachments if each.type == "StartCondition"]
        tops = wrapper.children + [Item("FSM", "fsm", states=wrapper.states, attachments=starts)] * bool(
            wrapper.states
        )
        whole = Item("Behavior", "tree", children=tops[:1])
        whole.attachments = [each for each in wrapper.attachments if each not in starts]
        for item in [each for top in tops for each in top.walk()]:
            make_custom_condition(item)
        self._flow = Flow(whole)
        if self._flow.plans[whole].may_run:
            draft.traits.add(MAY_RUN)
        if tops:
            tree.root = self._with_upkeep(self._node(whole if whole.attachments else tops[0]))
        tree.loose = [self._node(top) for top in tops[1:]]
        for top in tree.loose:
            draft.note(top, Look.UNPLUGGED)
        for node in tree.walk():
            if "weight" in node.args and draft.origins[node.id] == "DecoratorWeight":
                draft.unused(node, {"Weight": node.args.pop("weight")})

    def _with_upkeep(self, root: Node) -> Node:
        """Puts a node on top that counts frames and cleans up after a stop, if the tree needs either."""
        draft, clean_up = self._draft, ending(root, self._endings)
        counts_frames = draft.remembers(FRAME)
        if not (clean_up or counts_frames or any(draft.remembers(each, VISITS) for each in root.walk())):
            return root
        draft.traits.add(KEEPS_MEMORY)
        top = draft.wrap(root, "sequence", draft.tree.name)
        if counts_frames:
            top.precondition = f"{frame_count(draft)} = ({frame_count(draft)} or 0) + 1\nreturn true"
        if clean_up:
            top.on_exit = when('status == "aborted"', clean_up)
        return top

    def _node(self, item: Item) -> Node:
        draft = self._draft
        node = draft.node(f"n{item.id}", origin=item.type, note=item.comment, disabled=not item.is_enabled)
        node.children = [self._node(child) for child in item.children]
        site = self._site(node, item)
        self._convert(site)
        if item.comment and len(item.comment) <= 40 and "\n" not in item.comment:
            node.name, node.note = item.comment, node.note.removeprefix(item.comment).lstrip("\n")
        self._finish(site)
        return node

    def _site(self, node: Node, item: Item) -> BehaviacNode:
        """Reads the attachments, apart from those that the node's conversion takes."""
        taken = {"Action": "Predicate", PREDICATES: "Predicate", "FSM": "StartCondition"}.get(item.type)
        others = []
        for each in item.attachments:
            if each.type == "Event" and each.is_enabled:
                name = each.take("ReferenceFilename")
                self._find_tree(name)
                self._draft.note(node, Look.EVENT, name=name, settings=show_settings(each.settings))
            elif not (each.type == taken and each.is_enabled):
                others.append(each)
        scripts = Scripts(self._operands, node, others)
        return BehaviacNode(
            self._draft, self._operands, node, item, self._flow.plans[item], scripts, self._endings
        )

    def _finish(self, site: BehaviacNode) -> None:
        node, item = site.node, site.item
        if enter := item.take("EnterAction"):
            node.on_enter = joined(as_statement(self._operands.call(node, enter)), node.on_enter)
        if leave := item.take("ExitAction"):
            node.on_exit = joined(node.on_exit, as_statement(self._operands.call(node, leave)))
        self._write_scripts(site)
        if site.plan.resumes and (enter or leave):
            self._draft.note(node, Look.STARTS_AFRESH)
        for fault in self._flow.faults[item]:
            self._draft.note(node, fault)
        if item.settings.get("IgnoreTimeScale", "").lower() == "false":
            item.take("IgnoreTimeScale")
        if item.prefab:
            self._draft.note(node, Look.NO_PREFAB, name=item.prefab)
        item.take("ScreenLocationX", "ScreenLocationY")
        self._draft.unused(node, item.settings)

    def _write_scripts(self, site: BehaviacNode) -> None:
        node = site.node
        if site.plan.may_run and site.scripts.on_failure:
            self._draft.traits.add(ACTS_ON_ABORT)
        has_memory = bool(node.type) and "memory" in node.args
        own = site.scripts.write(site.plan, site.entry, has_memory)
        self._endings[node.id] = joined(self._endings.get(node.id, ""), own)

    def _convert(self, site: BehaviacNode) -> None:
        node, item = site.node, site.item
        if item.type in BUILT_IN:
            BUILT_IN[item.type](site)
        elif item.type == "Behavior":
            in_line(site, self._draft.tree.name)
        elif item.type == "FSM":
            self._machine(site)
        elif item.type == "ReferencedBehavior":
            self._reference(node, item, site.plan)
        elif (
            item.type == "Task"
            and not item.flag("IsHTN")
            and all(it.type != "Method" for it in item.children)
        ):
            in_line(site, f"Task {method_name(item.take('Prototype'))}".strip())
        else:
            self._bind(node, item, item.type)
            if item.type in NO_EQUIVALENT:
                self._draft.note(node, Look.NO_EQUIVALENT, name=item.type)
            elif site.plan.resumes:
                self._draft.note(node, Look.STARTS_AFRESH)

    def _bind(self, node: Node, item: Item, name: str) -> None:
        args: dict[str, Argument] = {}
        for key in [key for key in item.settings if key not in ("EnterAction", "ExitAction")]:
            text = item.take(key)
            is_operand = _OPERAND.match(text) and key not in ("Prototype", "Task")
            args[key] = self._operands.argument(node, text) if is_operand else text
        self._draft.bind(node, name, args, is_textual=True)

    def _reference(self, node: Node, item: Item, plan: Plan) -> None:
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
        target = self._find_tree(name)
        self._draft.call(node, name, target, shares=lambda _key: False, assigned=assigned)
        if target and target is not self._draft:
            self._draft.once_built.append(partial(settle_call, self._draft, node, plan, target))

    def _machine(self, site: BehaviacNode) -> None:
        node, item = site.node, site.item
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
        if states and initial not in targets:
            self._draft.note(node, Look.BAD_SETTING, setting="initialid", value=initial, instead=states[0].id)
        ends = [targets[each.id][0] for each in states if each.is_enabled and is_on(each, "IsEndState")]
        node.children[:0] = [self._state(state, targets) for state in states]
        self._draft.become(
            node,
            "behaviac_machine",
            initial=targets.get(initial, (1, ""))[0],
            ends=list(ends) or None,
            memory=site.progress(),
        )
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
        is_idle = item.type == "State" and not item.settings.get("Method")
        draft.become(node, "behaviac_machine_state", is_end=is_end or None, waits=waits or None).name = name
        transitions = [each for each in item.attachments if "Transition" in each.type]
        item.attachments = [each for each in item.attachments if each not in transitions]
        site = self._site(node, item)
        body = draft.node(f"{node.id}_run", origin=item.type)
        body.children = [self._node(child) for child in item.children]
        if is_idle:
            draft.action(body, "return FAILURE", "No method")
        elif item.type == "State":
            method = item.take("Method")
            call = as_statement(self._operands.call(body, method))
            draft.action(body, joined(call, "return RUNNING"), method_name(method))
        else:
            self._state_body(site, body)
        node.children = [body, *(self._transition(each, targets) for each in transitions)]
        if transitions and site.scripts.tests_entry and not is_end:
            # A state that is not entered still names the state that followed it last time.
            last = remembered(draft, node, "_next")
            site.entry.refused = f"bb._next_state = {last}"
            site.entry.setup = joined(f"{last} = nil", site.entry.setup)
            node.on_exit = when("status == SUCCESS", f"{last} = bb._next_state")
        self._finish(site)
        return node

    def _state_body(self, state: BehaviacNode, body: Node) -> None:
        """A subtree or a wait. The state is what is entered, so it is what a negative time refuses."""
        type = _STATE_BODIES.get(state.item.type)
        if not type:
            plan = replace(state.plan, can_be_aborted=True)
            self._convert(replace(state, node=body, plan=plan))
            return
        # Converted as if it were the state, it shares the state's memory.
        timer = replace(state, node=replace(body, id=state.node.id), item=replace(state.item, type=type))
        self._convert(timer)
        body.type, body.args, body.note = timer.node.type, timer.node.args, timer.node.note
        state.entry = timer.entry
        self._endings[body.id] = f"{remembered(self._draft, state.node, RUN)} = nil" * state.plan.resumes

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
