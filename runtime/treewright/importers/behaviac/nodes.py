"""behaviac's built-in nodes, apart from state machines and references."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from treewright.importers.behaviac.computing import comparison, effect
from treewright.importers.behaviac.items import CUSTOM, Item
from treewright.importers.behaviac.operands import Operands, as_statement, method_name
from treewright.importers.behaviac.predicates import PREDICATES, joint_test, take_predicates
from treewright.importers.draft import Draft, as_block, joined, list_argument
from treewright.importers.wording import Look
from treewright.lua.literals import lua_string
from treewright.model import Argument, Lua, Node

# These end the whole tree, plan, or look trees up.
NO_EQUIVALENT = ("End", "DecoratorIterator", "Task", "Method", "Query")
_RESULTS = {"BT_SUCCESS": "SUCCESS", "BT_FAILURE": "FAILURE", "BT_RUNNING": "RUNNING"}


@dataclass(slots=True)
class BehaviacNode:
    """One node while it is converted. Its children are converted already, in the order of the item's."""

    draft: Draft
    operands: Operands
    node: Node
    item: Item

    def argument(self, *names: str) -> Argument:
        return self.operands.argument(self.node, self.item.take(*names))

    def count(self, name: str, default: int = -1) -> Argument:
        return self.draft.count(self.node, name, self.argument(name), default)

    def seconds(self) -> Argument:
        return self.draft.seconds(self.node, "Time", self.argument("Time"), 1000)

    def when_child_ends(self) -> bool | None:
        return self.item.flag("DecorateWhenChildEnds") or None

    def become(self, type: str, **args: Argument) -> Node:
        return self.draft.become(self.node, type, **args)

    def stand_in(self, suffix: str, origin: str, role: str) -> Node:
        """A new node that fails, in place of a branch that is missing."""
        node = self.draft.constant(self.draft.node(self.node.id + suffix, origin=origin), "failure")
        self.draft.note(node, Look.MISSING_BRANCH, name=role)
        return node

    def put_first(self, nodes: list[Node]) -> None:
        others = [child for child in self.node.children if not any(child is each for each in nodes)]
        self.node.children = nodes + others

    def with_role(self, role: str) -> list[Node]:
        pairs = zip(self.item.children, self.node.children, strict=True)
        return [node for item, node in pairs if item.role == role]

    def put_condition_first(self) -> bool:
        """Whether it has a custom condition. A disabled one stays, and is simply absent."""
        conditions = self.with_role(CUSTOM)[:1]
        self.put_first(conditions)
        return any(not each.disabled for each in conditions)


Conversion = Callable[[BehaviacNode], object]


def _in_order(type: str, goes_on: str, **args: Argument) -> Conversion:
    def convert(site: BehaviacNode) -> None:
        spares_first = site.item.flag("SparesFirst") or None
        if site.put_condition_first():
            site.become("behaviac_interruptible", goes_on=goes_on, spares_first=spares_first)
            site.node.name = f"Interruptible {type}"
        else:
            site.become(type, **args).name = site.item.type if site.item.type in ("And", "Or") else ""

    return convert


def _by_role(type: str, *roles: str) -> Conversion:
    def convert(site: BehaviacNode) -> None:
        ordered = []
        for role in roles:
            found = site.with_role(role)[:1]
            ordered += found
            if not found or found[0].disabled:
                ordered.append(site.stand_in(role, role.strip("_").capitalize(), role))
        site.become(type)
        site.put_first(ordered)

    return convert


def _weight(site: BehaviacNode) -> None:
    weight = site.draft.number(site.node, "Weight", site.argument("Weight"), 1)
    site.when_child_ends()
    # The parent takes the argument away.
    site.become("sequence", weight=weight).name = "Weight" if isinstance(weight, Lua) else f"Weight {weight}"


def _probability(site: BehaviacNode) -> None:
    weights = [child.args.get("weight", 1) for child in site.node.children if not child.disabled]
    for child in site.node.children:
        if child.type == "sequence":
            child.args.pop("weight", None)
    site.become(
        "imported_weighted_choice", weights=site.draft.argument(site.node, "Weight", list_argument(weights))
    )
    if generator := site.item.take("RandomGenerator"):
        site.node.on_enter = f"state.roll = {site.operands.call(site.node, generator)}"


def _parallel(site: BehaviacNode) -> None:
    take = site.item.take
    success = "one" if take("SuccessPolicy") == "SUCCEED_ON_ONE" else "all"
    failure = "all" if take("FailurePolicy") == "FAIL_ON_ALL" else "one"
    rerun = take("ChildFinishPolicy") != "CHILDFINISH_ONCE"
    site.become("behaviac_parallel", success=success, failure=failure, rerun=rerun)
    if take("ExitPolicy") != "EXIT_ABORT_RUNNINGSIBLINGS":
        site.draft.note(site.node, Look.LEFT_RUNNING)


def _action(site: BehaviacNode) -> None:
    node, operands = site.node, site.operands
    method, functor, option = (site.item.take(name) for name in ("Method", "ResultFunctor", "ResultOption"))
    call, name = operands.call(node, method), method_name(method)
    if option in _RESULTS:
        script = joined(as_statement(call), "" if option == "BT_SUCCESS" else f"return {_RESULTS[option]}")
    elif not functor:
        script = f"return {call}"
    elif name in operands.meta.void_methods or functor.endswith("()"):
        script = joined(as_statement(call), f"return {operands.call(node, functor)}")
    else:
        script = f"return {operands.call(node, functor, call)}"
    otherwise = _RESULTS.get(site.item.take("PreconditionFailResult"), "FAILURE")
    if test := joint_test(operands, node, take_predicates(site.item)):
        holds = f"(function()\n{as_block(test)}\nend)()" if "\n" in test else f"({test})"
        script = joined(f"if not {holds} then return {otherwise} end", script)
    site.draft.action(node, script, name)


def _assignment(site: BehaviacNode) -> None:
    site.draft.action(site.node, effect(site.operands, site.node, site.item) or "return SUCCESS")


def _wait_for_signal(site: BehaviacNode) -> None:
    if not site.put_condition_first():
        site.node.children.insert(0, site.stand_in("_signal", "Signal", CUSTOM))
    site.become("behaviac_wait_for_signal")


def _always(result: str) -> Conversion:
    def convert(site: BehaviacNode) -> None:
        if site.when_child_ends():
            site.become(f"force_{result}")
        else:
            site.become("behaviac_always", result=result)

    return convert


def _passing(type: str) -> Conversion:
    """For decorators that do the same whether or not they wait for the child."""
    return lambda site: (site.when_child_ends(), site.become(type))


def _log(site: BehaviacNode) -> None:
    site.when_child_ends()
    site.become("sequence").name = "Log"
    site.node.on_exit = f'if status ~= "aborted" then print({lua_string(site.item.take("Log"))}, status) end'


def _loop(site: BehaviacNode) -> None:
    if site.item.flag("DoneWithinFrame") or site.item.type == "DecoratorRepeat":
        site.when_child_ends()
        site.become("behaviac_repeat", times=site.count("Count", 1))
        if any(_may_run(node) for child in site.node.children for node in child.walk()):
            site.draft.note(site.node, Look.ONE_FRAME)
        return
    until = None
    if site.item.type == "DecoratorLoopUntil":
        until = "failure" if site.item.take("Until").lower() == "false" else "success"
    site.become(
        "behaviac_loop", times=site.count("Count"), until=until, when_child_ends=site.when_child_ends()
    )


def _may_run(node: Node) -> bool:
    if node.type == "action":
        return "return" in node.update and not node.update.endswith(("SUCCESS", "FAILURE"))
    return node.type not in ("condition", "sequence", "selector", "invert", "imported_if_else")


def _count_limit(site: BehaviacNode) -> None:
    site.when_child_ends()
    has_reset = site.put_condition_first()
    site.become("behaviac_count_limit", times=site.count("Count", 1), memory=site.draft.memory(site.node))
    if has_reset and all(child.disabled for child in site.node.children[1:]):
        site.node.children.append(site.stand_in("_child", "Child", "GenericChildren"))


def _until_count(result: str) -> Conversion:
    return lambda site: site.become(
        "behaviac_until_count",
        result=result,
        times=site.count("Count", 1),
        when_child_ends=site.when_child_ends(),
        memory=site.draft.memory(site.node),
    )


BUILT_IN: dict[str, Conversion] = {
    **dict.fromkeys(("Sequence", "And"), _in_order("sequence", "success")),
    **dict.fromkeys(("Selector", "Or"), _in_order("selector", "failure", reactive=False)),
    "SelectorLoop": lambda site: site.become(
        "behaviac_selector_loop", reset=site.item.flag("ResetChildren") or None
    ),
    "WithPrecondition": _by_role("behaviac_with_precondition", "Precondition", "Action"),
    "SelectorProbability": _probability,
    "DecoratorWeight": _weight,
    "SelectorStochastic": lambda site: site.become("random_selector"),
    "SequenceStochastic": lambda site: site.become("behaviac_random_sequence"),
    "Parallel": _parallel,
    "IfElse": _by_role("imported_if_else", "_condition", "_if", "_else"),
    "Action": _action,
    "Condition": lambda site: site.draft.condition(
        site.node, comparison(site.operands, site.node, site.item)
    ),
    PREDICATES: lambda site: site.draft.condition(
        site.node, joint_test(site.operands, site.node, take_predicates(site.item))
    ),
    "True": lambda site: site.draft.condition(site.node, "true"),
    "False": lambda site: site.draft.condition(site.node, "false"),
    "Noop": lambda site: site.draft.constant(site.node, "success"),
    **dict.fromkeys(("Assignment", "Compute"), _assignment),
    "Wait": lambda site: site.become("wait", seconds=site.seconds()),
    "WaitFrames": lambda site: site.become("behaviac_wait_frames", frames=site.count("Frames", 1)),
    "WaitforSignal": _wait_for_signal,
    "DecoratorNot": _passing("invert"),
    "DecoratorAlwaysSuccess": _always("success"),
    "DecoratorAlwaysFailure": _always("failure"),
    "DecoratorAlwaysRunning": _passing("imported_always_running"),
    "DecoratorLog": _log,
    **dict.fromkeys(("DecoratorLoop", "DecoratorLoopUntil", "DecoratorRepeat"), _loop),
    "DecoratorCountLimit": _count_limit,
    "DecoratorSuccessUntil": _until_count("success"),
    "DecoratorFailureUntil": _until_count("failure"),
    "DecoratorTime": lambda site: site.become(
        "behaviac_keep_running", seconds=site.seconds(), when_child_ends=site.when_child_ends()
    ),
    "DecoratorFrames": lambda site: site.become(
        "behaviac_keep_running", ticks=site.count("Frames", 0), when_child_ends=site.when_child_ends()
    ),
}
