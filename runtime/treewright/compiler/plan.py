"""A bundle with its subtrees expanded, and what each node needs an agent to remember."""

from __future__ import annotations

from dataclasses import dataclass, field

from treewright.builtin_types import present_children
from treewright.bundle import Bundle
from treewright.compiler.changes import may_change_params, note_risks
from treewright.compiler.results import can_run, own_results
from treewright.compiler.step import Risk, Scope, Step, TableUse
from treewright.lua.analysis import analyse
from treewright.lua.script import Role
from treewright.model import Lua, Node
from treewright.nodetypes import Kind
from treewright.problems import TreeError

# These keep a timer, a count or an order of their own, whatever their children do.
_ALWAYS_STATEFUL = frozenset(
    ("wait", "parallel", "repeat", "retry", "timeout", "state_machine", "random_selector", "utility")
)
# With one child and no scripts, these are live exactly when that child is.
_TRANSPARENT = frozenset(("selector", "sequence", "subtree", "invert", "force_success", "force_failure"))


@dataclass(slots=True)
class Plan:
    bundle: Bundle
    # In pre-order; a step's index is its place here, from 1.
    steps: list[Step] = field(default_factory=list)
    # The root of each tree's first use, by the tree's key.
    first_uses: dict[str, Step] = field(default_factory=dict)
    # A bound type's first slot holds its step, and the next its table of other functions.
    binding_slots: dict[str, int] = field(default_factory=dict)
    # The first is the support code's PHASE.
    slots: int = 1
    # Whether any script gets a copy of `params`, and so needs to know which tables came from a file.
    copies_params: bool = False

    def new_slot(self) -> int:
        self.slots += 1
        return self.slots


def make_plan(bundle: Bundle) -> Plan:
    plan = Plan(bundle)
    _expand(plan)
    main = bundle.trees[bundle.main]
    note_risks(plan.steps, main)
    plan.copies_params = any(step.copies_params for step in plan.steps) or any(
        may_change_params(source, main) for source in main.handlers.values()
    )
    for step in reversed(plan.steps):
        _note_uses(step)
        _infer(step)
        _give_slots(plan, step)
    return plan


def _expand(plan: Plan) -> None:
    bundle = plan.bundle

    def root_of(key: str, user: Step | None) -> tuple[Node, Step | None, Scope]:
        root = bundle.trees[key].root
        if root is None:
            raise TreeError(f"{key} has no root")
        return root, user, Scope(key, user)

    pending = [root_of(bundle.main, None)]
    while pending:
        node, parent, scope = pending.pop()
        node_type = bundle.project.node_type(node.type)
        if node_type is None:
            raise TreeError(f'{scope.key} has the unknown type "{node.type}"')
        step = Step(len(plan.steps) + 1, node, node_type, parent, scope, node_type.arguments(node))
        plan.steps.append(step)
        plan.first_uses.setdefault(scope.key, step)
        if parent:
            parent.children.append(step)
        if node.type == "subtree":
            key = bundle.resolve(scope.key, node.tree)
            step.args = {name: spec.default for name, spec in bundle.trees[key].params.items()} | node.args
            pending.append(root_of(key, step))
        else:
            pending.extend((child, step, scope) for child in reversed(present_children(node)))
        step.lua_args = sorted(name for name, value in step.args.items() if isinstance(value, Lua))


def _note_uses(step: Step) -> None:
    scripts = [analyse(source, role) for source, role in step.inner_sources()]
    for script in scripts:
        step.args_use = TableUse.add(step.args_use, script, "args")
        step.state_use = TableUse.add(step.state_use, script, "state")
    if step.type.is_bound:
        step.args_use, step.state_use = TableUse(escapes=True), TableUse(escapes=True)
    if user := step.scope.user:
        outer = [step.node.precondition, step.node.score, *(step.args[name].source for name in step.lua_args)]
        for script in (*scripts, *(analyse(source, Role.VALUE) for source in outer if source)):
            user.args_use = TableUse.add(user.args_use, script, "params")


def _infer(step: Step) -> None:
    node, kind = step.node, step.type
    step.size += sum(child.size for child in step.children)
    step.has_exit = bool(
        kind.is_bound
        or node.on_exit.strip()
        or kind.on_exit.strip()
        or (node.type in ("cooldown", "limit") and step.may_be("from", "exit"))
        or (node.type == "state_machine" and step.may_be("resume", True))
    )
    step.results = own_results(step)
    step.stateful = (
        step.has_exit
        or can_run(step)
        or node.type in _ALWAYS_STATEFUL
        or (kind.kind is Kind.CONTROL and not kind.builtin)
        or any(child.stateful for child in step.children)
    )


def _give_slots(plan: Plan, step: Step) -> None:
    node, kind = step.node, step.type
    if step.stateful:
        step.borrows = (
            node.type in _TRANSPARENT
            and len(step.children) == 1
            and node.recheck
            and not (step.has_exit or node.on_enter.strip())
            and (node.type == "subtree" or not step.lua_args)
        )
        step.slot = step.children[0].slot if step.borrows else plan.new_slot()
    if _needs_own_args(step):
        step.args_slot = plan.new_slot()
    if step.copies_params:
        step.params_slot = plan.new_slot()
    if step.state_use:
        step.state_slot = plan.new_slot()
    if node.type in ("cooldown", "limit") or (node.type == "state_machine" and step.may_be("resume", True)):
        step.keep_slot = plan.new_slot()
    if node.type in ("random_selector", "utility") or (kind.kind is Kind.CONTROL and not kind.builtin):
        step.extra_slot = plan.new_slot()
    if node.on_exit.strip() and (kind.is_bound or kind.on_exit.strip()):
        step.owed_slot = plan.new_slot()
    if node.type == "parallel":
        for child in step.children:
            child.done_slot = plan.new_slot()
    if kind.is_bound and kind.name not in plan.binding_slots:
        plan.binding_slots[kind.name] = plan.new_slot()
        plan.new_slot()


def _needs_own_args(step: Step) -> bool:
    """Whether each agent needs a table of the arguments. Scalars that are only read can share one."""
    use = step.args_use
    if step.lua_args:
        return not step.passes_args_directly
    return use is not None and (
        step.args_risk is not Risk.NONE
        or use.escapes
        or use.writes
        or any(isinstance(step.args.get(key), dict | list) for key in use.keys)
    )
