"""behaviac's built-in nodes, apart from state machines and references."""

from __future__ import annotations

from collections.abc import Callable

from treewright.importers.behaviac.attachments import (
    RESULTS,
    VISITS,
    Entry,
    remembered,
)
from treewright.importers.behaviac.computing import comparison, effect
from treewright.importers.behaviac.constants import STATUSES
from treewright.importers.behaviac.flow import COMPOSITES, PASS, is_within_frame
from treewright.importers.behaviac.items import CUSTOM
from treewright.importers.behaviac.operands import as_statement, method_name
from treewright.importers.behaviac.predicates import PREDICATES, joint_test, take_predicates
from treewright.importers.behaviac.site import BehaviacNode
from treewright.importers.draft import as_block, joined, list_argument, lua_source, when
from treewright.lua.literals import lua_string
from treewright.model import Argument, Lua

# These end the whole tree, plan, or look trees up.
NO_EQUIVALENT = ("End", "DecoratorIterator", "Task", "Method", "Query")

Conversion = Callable[[BehaviacNode], object]


def _needs_composite(site: BehaviacNode) -> bool:
    plan, present = site.plan, sum(not child.disabled for child in site.node.children)
    if site.item.type not in COMPOSITES:
        return False
    if site.item.type == "WaitforSignal":
        return plan.is_guarded or plan.resumes or plan.can_be_cut
    return plan.is_guarded or plan.is_always_tested or (plan.resumes and present > 1)


def _composite(site: BehaviacNode, rule: str, **args: Argument) -> None:
    """The form that can do all that behaviac's composites do."""
    node, is_guarded = site.node, site.plan.is_guarded
    if generator := site.item.take("RandomGenerator"):
        args["roll"] = Lua(f"return function() return {site.operands.call(node, generator)} end")
    is_outermost = site.plan.is_outermost and (is_guarded or rule == "signal")
    args |= {"guarded": is_guarded or None, "outermost": is_outermost or None, "memory": site.progress()}
    args["always"] = site.plan.is_always_tested or None
    site.become("behaviac_composite", rule=rule, **args).name = node.name or site.item.type
    if is_guarded:
        guard = site.draft.node(f"{node.id}_while", origin="While")
        node.children.insert(0, site.draft.condition(guard, site.scripts.take_guard() or "true"))


def in_line(site: BehaviacNode, name: str) -> None:
    """For a node that only runs its child."""
    site.node.name = name
    if _needs_composite(site):
        _composite(site, "sequence")
    else:
        site.become("sequence")


def _in_order(type: str, goes_on: str, **args: Argument) -> Conversion:
    def convert(site: BehaviacNode) -> None:
        spares_first = site.item.flag("SparesFirst") or None
        is_tested = site.put_condition_first()
        if _needs_composite(site):
            _composite(site, type, tested=is_tested or None, spares_first=spares_first)
        elif is_tested:
            site.become("behaviac_interruptible", goes_on=goes_on, spares_first=spares_first)
            site.node.name = f"Interruptible {type}"
        else:
            site.become(type, **args).name = site.item.type if site.item.type in ("And", "Or") else ""

    return convert


def _shuffled(rule: str, plain: str) -> Conversion:
    def convert(site: BehaviacNode) -> None:
        is_tested = site.put_condition_first()
        if is_tested or _needs_composite(site) or "RandomGenerator" in site.item.settings:
            _composite(site, rule, tested=is_tested or None, order=site.draft.memory(site.node, "_order"))
        else:
            site.become(plain)

    return convert


def _by_role(type: str, *roles: str) -> Conversion:
    def convert(site: BehaviacNode) -> None:
        ordered = []
        for role in roles:
            found = site.with_role(role)[:1]
            ordered += found
            if not found or found[0].disabled:
                ordered.append(site.stand_in(role, role.strip("_").capitalize(), role))
        site.put_first(ordered)
        if _needs_composite(site):
            _composite(site, "if_else")
        else:
            site.become(type)

    return convert


def _weight(site: BehaviacNode) -> None:
    weight = site.draft.number(site.node, "Weight", site.argument("Weight"), 1)
    site.when_child_ends()
    in_line(site, "Weight" if isinstance(weight, Lua) else f"Weight {weight}")
    # The parent takes the argument away.
    site.node.args["weight"] = weight


def _probability(site: BehaviacNode) -> None:
    found = [(child, child.args.pop("weight", 1)) for child in site.node.children]
    present = [weight for child, weight in found if not child.disabled]
    weights = site.draft.argument(site.node, "Weight", list_argument(present))
    if _needs_composite(site) or "RandomGenerator" in site.item.settings:
        _composite(site, "weighted", weights=weights)
    else:
        site.become("imported_weighted_choice", weights=weights)


def _selector_loop(site: BehaviacNode) -> None:
    reset = site.item.flag("ResetChildren") or None
    site.become("behaviac_priority", reset=reset, on_abort=site.on_abort(), memory=site.progress())


def _parallel(site: BehaviacNode) -> None:
    take = site.item.take
    is_once = take("ChildFinishPolicy") == "CHILDFINISH_ONCE"
    aborts = take("ExitPolicy") == "EXIT_ABORT_RUNNINGSIBLINGS"
    site.become(
        "behaviac_policy_parallel",
        success="one" if take("SuccessPolicy") == "SUCCEED_ON_ONE" else "all",
        failure="all" if take("FailurePolicy") == "FAIL_ON_ALL" else "one",
        results=site.draft.memory(site.node, RESULTS) if is_once else None,
        aborts=None if aborts else False,
        on_abort=site.on_abort() if aborts else None,
    )
    if is_once:
        results = remembered(site.draft, site.node, RESULTS)
        failing = when("result == RUNNING", f"{results}[index] = FAILURE")
        site.endings[site.node.id] = f"for index, result in ipairs({results} or {{}}) do\n  {failing}\nend"


def _action(site: BehaviacNode) -> None:
    node, operands = site.node, site.operands
    method, functor, option = (site.item.take(name) for name in ("Method", "ResultFunctor", "ResultOption"))
    call, name = operands.call(node, method), method_name(method)
    if option in STATUSES:
        script = joined(
            as_statement(call), "" if option == "BT_SUCCESS" else f"return {STATUSES[option].upper()}"
        )
    elif not functor:
        script = f"return {call}"
    elif name in operands.meta.void_methods or functor.endswith("()"):
        script = joined(as_statement(call), f"return {operands.call(node, functor)}")
    else:
        script = f"return {operands.call(node, functor, call)}"
    otherwise = STATUSES.get(site.item.take("PreconditionFailResult"), "failure").upper()
    if test := joint_test(operands, node, take_predicates(site.item)):
        holds = f"(function()\n{as_block(test)}\nend)()" if "\n" in test else f"({test})"
        script = joined(f"if not {holds} then return {otherwise} end", script)
    site.draft.action(node, script, name)


def _assignment(site: BehaviacNode) -> None:
    site.draft.action(site.node, effect(site.operands, site.node, site.item) or "return SUCCESS")


def _wait_for_signal(site: BehaviacNode) -> None:
    if not site.put_condition_first():
        site.node.children.insert(0, site.stand_in("_signal", "Signal", CUSTOM))
    if _needs_composite(site):
        _composite(site, "signal", tested=True)
    else:
        site.become("behaviac_wait_for_signal")


def _wait(site: BehaviacNode) -> None:
    seconds = site.seconds()
    if site.plan.resumes or site.entry.gate:
        site.become("behaviac_wait", seconds=seconds, memory=site.progress())
    else:
        site.become("wait", seconds=seconds)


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
    is_instant, is_repeat = is_within_frame(site.item), site.item.type == "DecoratorRepeat"
    site.item.take("DoneWithinFrame")
    args: dict[str, Argument] = {"times": site.count(), "when_child_ends": site.when_child_ends()}
    if is_instant:
        site.become("behaviac_repeat_now", **args, as_loop=None if is_repeat else True)
        return
    if site.item.type == "DecoratorLoopUntil":
        args["until"] = "failure" if site.item.take("Until").lower() == "false" else "success"
    site.become("behaviac_count_loop", **args, memory=site.progress())
    if args["times"] == -1 and not site.node.name:
        site.node.name = f"Loop until {args['until']}" if "until" in args else "Loop for ever"


def _count_limit(site: BehaviacNode) -> None:
    site.when_child_ends()
    has_reset = site.put_condition_first()
    times = site.draft.number(site.node, "Count", site.argument("Count"), 0)
    site.become(
        "behaviac_entry_limit", times=times, left=site.draft.memory(site.node), memory=site.progress()
    )
    if has_reset and all(child.disabled for child in site.node.children[1:]):
        site.node.children.append(site.stand_in("_child", "Child", "GenericChildren"))


def _until_count(result: str) -> Conversion:
    def convert(site: BehaviacNode) -> None:
        times, left = site.count(), site.draft.memory(site.node, VISITS)
        if isinstance(times, Lua) and not site.entry.has_amount:
            kept = remembered(site.draft, site.node, VISITS)
            site.entry = Entry(
                when(f"not {kept} and {site.entry.gate}", f"{kept} = {lua_source(times)}"), kept
            )
        waits = site.when_child_ends()
        site.become("behaviac_result_until", result=result, times=times, when_child_ends=waits, left=left)

    return convert


BUILT_IN: dict[str, Conversion] = {
    **dict.fromkeys(("Sequence", "And"), _in_order("sequence", "success")),
    **dict.fromkeys(("Selector", "Or"), _in_order("selector", "failure", reactive=False)),
    "SelectorLoop": _selector_loop,
    "WithPrecondition": _by_role("behaviac_guarded", "Precondition", "Action"),
    "SelectorProbability": _probability,
    "DecoratorWeight": _weight,
    "SelectorStochastic": _shuffled("selector", "random_selector"),
    "SequenceStochastic": _shuffled("sequence", "random_sequence"),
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
    "Wait": _wait,
    "WaitFrames": lambda site: site.become("behaviac_wait", **site.frames(), memory=site.progress()),
    PASS: lambda site: in_line(site, "Once entered"),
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
        "behaviac_run_for",
        seconds=site.seconds(),
        when_child_ends=site.when_child_ends(),
        memory=site.progress(),
    ),
    "DecoratorFrames": lambda site: site.become(
        "behaviac_run_for", **site.frames(), when_child_ends=site.when_child_ends(), memory=site.progress()
    ),
}
