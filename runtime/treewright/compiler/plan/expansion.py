"""A bundle with its subtrees expanded, and what each node needs an agent to remember."""

from __future__ import annotations

from dataclasses import dataclass, field

from treewright.bundle import Bundle
from treewright.compiler.plan.changes import may_change_params, note_risks
from treewright.lua.analysis import analyse
from treewright.lua.script import Role
from treewright.model import Lua, Node
from treewright.nodes import behaviour_of, present_children
from treewright.nodes.calls import fitted
from treewright.nodes.results import Branch
from treewright.nodes.use import NodeUse, Risk, Scope, TableUse
from treewright.problems import TreeError


@dataclass(slots=True)
class Plan:
    bundle: Bundle
    # In pre-order; a use's index is its place here, from 1.
    uses: list[NodeUse] = field(default_factory=list)
    # The root of each tree's first use, by the tree's key.
    first_uses: dict[str, NodeUse] = field(default_factory=dict)
    # A bound type's first slot holds its step, and the next its table of other functions.
    binding_slots: dict[str, int] = field(default_factory=dict)
    # The first is the support code's PHASE.
    slots: int = 1
    # Whether any script gets a copy of `params`, and so needs to know which tables came from a file.
    copies_params: bool = False
    # The roots of subtrees whose code the file's trees share, and so is not written into their parents'.
    apart: set[int] = field(default_factory=set)

    def new_slot(self) -> int:
        self.slots += 1
        return self.slots


def make_plan(bundle: Bundle) -> Plan:
    plan = Plan(bundle)
    _expand(plan)
    main = bundle.trees[bundle.main]
    note_risks(plan.uses, main, bundle.row_tables)
    plan.copies_params = any(use.copies_params for use in plan.uses) or any(
        may_change_params(source, main, bundle.row_tables) for source in main.handlers.values()
    )
    for use in reversed(plan.uses):
        _note_uses(use)
        _infer(use)
        _give_slots(plan, use)
    return plan


def _expand(plan: Plan) -> None:
    bundle = plan.bundle

    def root_of(key: str, user: NodeUse | None) -> tuple[Node, NodeUse | None, Scope]:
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
        args = node_type.arguments(node)
        for name in behaviour_of(node_type).added_args:
            if args[name] == node_type.args[name].default:
                del args[name]
        use = NodeUse(len(plan.uses) + 1, node, fitted(node_type, node), parent, scope, args)
        plan.uses.append(use)
        plan.first_uses.setdefault(scope.key, use)
        if parent:
            parent.children.append(use)
        if node_type.runs_tree:
            key = bundle.resolve(scope.key, node.tree)
            use.args = {name: spec.default for name, spec in bundle.trees[key].params.items()} | node.args
            pending.append(root_of(key, use))
        else:
            pending.extend(
                (child, use, scope) for child in reversed(present_children(node, bundle.project.own_types))
            )
        use.lua_args = sorted(name for name, value in use.args.items() if isinstance(value, Lua))


def _note_uses(use: NodeUse) -> None:
    scripts = [analyse(source, role) for source, role in use.inner_sources()]
    for script in scripts:
        use.args_use = TableUse.add(use.args_use, script, "args")
        use.state_use = TableUse.add(use.state_use, script, "state")
    if use.type.is_bound:
        use.args_use, use.state_use = TableUse(escapes=True), TableUse(escapes=True)
    if user := use.scope.user:
        outer = [use.node.precondition, use.node.score, *(use.args[name].source for name in use.lua_args)]
        for script in (*scripts, *(analyse(source, Role.VALUE) for source in outer if source)):
            user.args_use = TableUse.add(user.args_use, script, "params")


def _infer(use: NodeUse) -> None:
    node, kind, behaviour = use.node, use.type, behaviour_of(use.type)
    use.size += sum(child.size for child in use.children)
    use.has_gate = behaviour.has_gate
    use.has_exit = bool(kind.is_bound or (node.on_exit + kind.on_exit).strip() or behaviour.has_exit(use))
    use.passes_args_directly = behaviour.hands_on_args and not behaviour.has_memory and use.args_use is None
    use.results = behaviour.resumed_results(node, [Branch(each.node, each.outcomes) for each in use.children])
    use.stateful = (
        use.has_exit
        or "running" in use.results
        or behaviour.has_memory
        or any(child.stateful for child in use.children)
    )


def _give_slots(plan: Plan, use: NodeUse) -> None:
    node, kind, behaviour = use.node, use.type, behaviour_of(use.type)
    if use.stateful:
        use.borrows = (
            behaviour.is_transparent
            and len(use.children) == 1
            and node.recheck
            and not (use.has_exit or node.on_enter.strip())
            and (kind.runs_tree or not use.lua_args)
        )
        use.slot = use.children[0].slot if use.borrows else plan.new_slot()
    if _needs_own_args(use):
        use.args_slot = plan.new_slot()
    if use.copies_params:
        use.params_slot = plan.new_slot()
    if use.state_use:
        use.state_slot = plan.new_slot()
    if behaviour.keeps(use):
        use.keep_slot = plan.new_slot()
    if behaviour.orders_children:
        use.extra_slot = plan.new_slot()
    if node.on_exit.strip() and (kind.is_bound or kind.on_exit.strip()):
        use.owed_slot = plan.new_slot()
    if behaviour.keeps_child_results:
        for child in use.children:
            child.done_slot = plan.new_slot()
    if kind.is_bound and kind.name not in plan.binding_slots:
        plan.binding_slots[kind.name] = plan.new_slot()
        plan.new_slot()


def _needs_own_args(use: NodeUse) -> bool:
    """Whether each agent needs a table of the arguments. Scalars that are only read can share one."""
    access = use.args_use
    if use.lua_args:
        return not use.passes_args_directly
    return access is not None and (
        use.args_risk is not Risk.NONE
        or access.escapes
        or access.writes
        or any(isinstance(use.args.get(key), dict | list) for key in access.keys)
    )
