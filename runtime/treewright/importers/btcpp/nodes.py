"""The built-in nodes of BehaviorTree.CPP, and Nav2's control nodes."""

from __future__ import annotations

from collections.abc import Callable

from treewright.importers.btcpp import blackboard
from treewright.importers.btcpp.models import entry_name
from treewright.importers.btcpp.site import BtcppNode
from treewright.importers.btcpp.skipping import skips_afterwards
from treewright.importers.btcpp.vocabulary import CHECKS, LOOPS, RETRIES, SWITCHES, WITH_MEMORY
from treewright.importers.draft import joined
from treewright.importers.wording import Look
from treewright.model import Argument, Lua

# These watch the blackboard for writes, ask an operator, or need a robot.
NO_EQUIVALENT = (
    "WasEntryUpdated", "SkipUnlessUpdated", "WaitValueUpdate", "ManualSelector", "DistanceController",
    "SpeedController",
)  # fmt: skip

# Each leaf, with the port that it cannot do without.
_LEAVES = {
    "AlwaysSuccess": "",
    "AlwaysFailure": "",
    "Sleep": "msec",
    "Script": "code",
    "ScriptCondition": "code",
    "SetBlackboard": "output_key",
    "UnsetBlackboard": "key",
}

_MILLISECOND = 0.001

Conversion = Callable[[BtcppNode], object]


def is_redefined(site: BtcppNode, is_declared_leaf: bool) -> bool:
    """Many of these names are new in version 4, or Nav2's, so other projects use them for their own nodes."""
    if site.name not in _LEAVES:
        return is_declared_leaf and not site.node.children
    port = _LEAVES[site.name]
    return bool(site.node.children or (port and site.ports and port not in site.ports))


def _same(type: str, **args: Argument) -> Conversion:
    return lambda site: site.become(type, **args)


def _with_memory(type: str) -> Conversion:
    return lambda site: site.become(type, memory=site.draft.memory(site.node))


def _sequence_with_memory(site: BtcppNode) -> None:
    _with_memory("btcpp_stepwise_sequence" if site.is_v4 else "btcpp_sequence_with_memory")(site)


def _threshold(site: BtcppNode, default: int, *ports: str) -> Argument:
    count, children = site.number(default, *ports), len(site.node.children)
    if not isinstance(count, int | float) or not children:
        return count
    if count > children:
        site.draft.note(site.node, Look.OUT_OF_REACH, count=count)
    return max(count, -children - 1)


def _parallel(site: BtcppNode) -> None:
    # The earliest one fails only when success is out of reach.
    failure = _threshold(site, -1 if "threshold" in site.ports else 1, "failure_count", "failure_threshold")
    success = _threshold(site, -1, "success_count", "success_threshold", "threshold")
    site.become("btcpp_parallel", success=success, failure=failure)


def _try_catch(site: BtcppNode) -> None:
    draft, node = site.draft, site.node
    site.text("catch_on_halt")
    if len(node.children) > 1:
        attempt = draft.node(f"{node.id}_try", "sequence", name="Try", children=node.children[:-1])
        catch = draft.node(f"{node.id}_catch", "force_failure", name="Catch", children=node.children[-1:])
        node.children = [attempt, catch]
    draft.become(node, "selector", reactive=False).name = node.name or site.name


def _repeat(port: str, on: str) -> Conversion:
    def convert(site: BtcppNode) -> None:
        times = site.number(-1, port)
        # Only -1 is endless.
        if isinstance(times, Lua):
            times = Lua(f"{times.source} == -1 and -1 or math.max({times.source}, 0)")
        elif isinstance(times, int | float) and times != -1:
            times = max(times, 0)
        site.become("btcpp_repeat", times=times, on=on, yields=site.is_v4 or None)
        site.node.name = site.node.name or ("Retry" if on == "failure" else "")

    return convert


def _timeout(site: BtcppNode) -> None:
    seconds = site.seconds("msec")
    # 0 is no limit.
    if isinstance(seconds, Lua):
        seconds = Lua(f"{seconds.source} > 0 and {seconds.source} or math.huge")
    site.become("timeout", seconds=seconds or Lua("math.huge"))


def _delay(site: BtcppNode) -> None:
    node = site.node
    if node.children:
        # Even a delay of 0 ends only at the next tick.
        seconds = site.seconds("delay_msec")
        if isinstance(seconds, Lua):
            seconds = Lua(f"math.max({seconds.source}, {_MILLISECOND})")
        wait = site.draft.node(f"{node.id}_wait", "wait", args={"seconds": seconds or _MILLISECOND})
        node.children.insert(0, wait)
    site.draft.become(node, "sequence" if node.children else "invert").name = node.name or site.name


def _run_once(site: BtcppNode) -> None:
    text = site.text("then_skip")[1]
    if entry_name("then_skip", text):
        site.draft.note(site.node, Look.BAD_SETTING, setting="then_skip", value=text, instead="true")
    afterwards = site.context.skipped if skips_afterwards(text) else None
    site.become("btcpp_run_once", afterwards=afterwards, memory=site.draft.memory(site.node))


def _gate(site: BtcppNode, test: str, otherwise: str, *, recheck: bool, reports: bool = False) -> None:
    node = site.node
    node.name = node.name or site.name
    if otherwise == "failure" and node.children and not (reports or site.has_epilogue):
        node.type, node.precondition, node.recheck = "sequence", test, recheck
    else:
        site.gate(node, test, otherwise, recheck=recheck)


def _precondition(site: BtcppNode) -> None:
    reports = site.context.reports and site.ports.get("else", "").strip().upper() == "SKIPPED"
    test = site.script(site.text("if")[1], "expression")
    _gate(site, test, site.status("else", "failure"), recheck=False, reports=reports)


def _blackboard_check(site: BtcppNode) -> None:
    test = blackboard.check(site)
    _gate(site, test, site.status("return_on_mismatch", "failure"), recheck=True)


def _rate(site: BtcppNode) -> None:
    memory = site.draft.memory(site.node)
    site.become("nav2_rate", hz=site.number(10, "hz", type="number"), memory=memory)


def _pipeline(site: BtcppNode) -> None:
    node = site.become("nav2_pipeline")
    timers = [child.args["memory"].source for child in node.children if child.type == "nav2_rate"]
    node.on_exit = joined(*(f"bb[{key}] = nil" for key in timers))


BUILT_IN: dict[str, Conversion] = {
    **dict.fromkeys(("Sequence", "Root"), _same("sequence")),
    **dict.fromkeys(("Fallback", "FallbackStar"), _same("selector", reactive=False)),
    "ReactiveSequence": _same("sequence", reactive=True),
    "ReactiveFallback": _same("selector"),
    "AsyncSequence": _same("btcpp_async", goes_on="success"),
    "AsyncFallback": _same("btcpp_async", goes_on="failure"),
    **dict.fromkeys(WITH_MEMORY, _sequence_with_memory),
    "Parallel": _parallel,
    "ParallelAll": lambda site: site.become(
        "btcpp_parallel_all", failure=_threshold(site, 1, "max_failures")
    ),
    "IfThenElse": _same("imported_if_else"),
    "WhileDoElse": _same("btcpp_while_do_else"),
    **dict.fromkeys(SWITCHES, blackboard.switch),
    "TryCatch": _try_catch,
    "Inverter": _same("invert"),
    "ForceSuccess": _same("force_success"),
    "ForceFailure": _same("force_failure"),
    "KeepRunningUntilFailure": _same("repeat"),
    "Repeat": _repeat("num_cycles", "success"),
    **dict.fromkeys(RETRIES, _repeat("num_attempts", "failure")),
    "Timeout": _timeout,
    "Sleep": lambda site: site.become("wait", seconds=site.seconds("msec")),
    "Delay": _delay,
    "RunOnce": _run_once,
    "Precondition": _precondition,
    **dict.fromkeys(CHECKS, _blackboard_check),
    **dict.fromkeys(LOOPS, blackboard.loop),
    "AlwaysSuccess": lambda site: site.draft.constant(site.node, "success"),
    "AlwaysFailure": lambda site: site.draft.constant(site.node, "failure"),
    "Script": lambda site: site.draft.action(site.node, site.script(site.text("code")[1])),
    "ScriptCondition": lambda site: site.draft.condition(
        site.node, site.script(site.text("code")[1], "test")
    ),
    "SetBlackboard": blackboard.set_entry,
    "UnsetBlackboard": blackboard.unset,
    "RecoveryNode": lambda site: site.become("nav2_recovery", retries=site.number(1, "number_of_retries")),
    "PipelineSequence": _pipeline,
    "RoundRobin": _with_memory("nav2_round_robin"),
    "RateController": _rate,
}
