"""Writes the steps of the nodes that run other nodes. `_k` is the node's own mark."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from treewright.builtin_types import CHANGED_RESULTS
from treewright.compiler.emitter import RETURN, WIDEST, Emitter, Handover
from treewright.compiler.scripts import Gives
from treewright.compiler.step import Step
from treewright.compiler.takeover import is_reactive, rescores
from treewright.compiler.writer import Origin
from treewright.nodetypes import Kind

_MOST_REPEATED = 3


def _resumes(step: Step) -> bool:
    """Whether it may start at a later child than its first."""
    is_line = step.node.type in ("selector", "sequence")
    return is_line and len(step.children) > 1 and step.args["reactive"] is not True


def abort_leftovers(code: Emitter, step: Step) -> None:
    """Abort the children that may still be live when the node finishes."""
    if is_reactive(step) and len(step.children) > 1:
        code.when("_k > 0", f'_rt.abort(_a, _k, {step.index}, "takeover")')
    elif rescores(step):
        code.out.add(f'_rt.abort(_a, _a[{step.slot}], {step.index}, "takeover")')
    elif step.node.type == "parallel":
        code.when(f"_won + _lost < {len(step.children)}", f'_rt.abort_children(_a, {step.index}, "finished")')
    elif step.type.kind is Kind.CONTROL and not step.type.builtin:
        code.out.add(f'_rt.abort_children(_a, {step.index}, "finished")')


def _early_return(code: Emitter, step: Step, handover: Handover) -> tuple[str, ...]:
    """All that is left of the function once a child keeps running, if that is little enough to repeat."""
    rest = (RETURN,) if handover.is_last else handover.if_running
    is_short = rest[-1:] == (RETURN,) and len(rest) <= _MOST_REPEATED
    return rest if is_short and len(step.children) <= WIDEST and not code.watched else ()


def line(code: Emitter, step: Step, handover: Handover) -> bool:
    """A selector or sequence: each child runs while the result so far lets the node go on.

    True if a child that keeps running returns from the function, so that what follows never sees that.
    """
    result_so_far, rest = handover.result, _early_return(code, step, handover)
    may_return = handover.is_last and not (step.stateful or step.renews_args or code.watched)
    onward = "failure" if step.node.type == "selector" else "success"
    going_on = f'_r == "{onward}"'
    children, is_resuming = step.children, _resumes(step)
    is_marked = step.stateful and not step.borrows
    if result_so_far != onward and (is_resuming or not children or len(children) > WIDEST):
        code.out.add(f'_r = "{onward}"')
        result_so_far = onward
    first_stop = next((child for child in children if code.possible(child.outcomes) != {onward}), None)

    def reached(run: Sequence[Step]) -> str:
        tests = [going_on] if first_stop and first_stop.index < run[0].index else []
        if is_resuming and run[-1] is not children[-1]:
            if step.stateful:
                skips = [f"_k <= {run[-1].index}"]
            else:
                code.out.needs.add("_carried")
                skips = [f"(_carried[{step.index}] or 0) <= {run[-1].index}", "not _carried"]
            skips += [code.arg(step, "reactive")] if step.lua_args else []
            tests.append(f"({' or '.join(reversed(skips))})" if len(skips) > 1 else skips[0])
        return " and ".join(tests)

    def hand_over(child: Step) -> Handover:
        known = result_so_far if child is children[0] else onward
        if "running" not in child.outcomes:
            return Handover(result=known)
        if not is_marked:
            return Handover(result=known, if_running=rest)
        mark, number = f"_a[{step.slot}]", child.index
        if is_reactive(step):
            note = f"if {mark} ~= {number} then _rt.switch(_a, {step.slot}, {number}) end"
        else:
            note = f"{mark} = {number}"
        return Handover(False, known, f"_k == {number}", (note, *rest))

    def write(run: Sequence[Step]) -> None:
        test = reached(run)
        if test:
            code.out.open(f"if {test} then")
        if len(run) > 1:
            _write_alternatives(code, run, may_return and len(runs) <= WIDEST and run is runs[-1])
        else:
            code.child(run[0], hand_over(run[0]))
        if test:
            code.out.close()

    runs = (
        _alternatives(code, children) if onward == "failure" and not is_resuming else [[c] for c in children]
    )
    code.each(
        runs, write, "_r, _k" if is_marked else "_r", lambda group: reached([group[0][0], group[-1][-1]])
    )
    return bool(rest)


def _alternatives(code: Emitter, children: Sequence[Step]) -> list[list[Step]]:
    """Group a selector's children into runs that one `if`/`elseif` chain can choose between."""
    runs: list[list[Step]] = []
    is_open, size = False, 0
    for child in children:
        source = child.node.precondition
        is_plain = (
            not (child.stateful or child.has_gate or child.type.precondition)
            and child.node.recheck
            and "failure" not in child.results
            and 0 < len(source.strip()) < 200
            and child.size <= 8
            and code.plain_test(source, code.names(child, inner=False)) is not None
        )
        size += child.size
        if is_plain and is_open and size <= 64:
            runs[-1].append(child)
        else:
            runs.append([child])
            size = child.size
        is_open = is_plain
    return runs


def _write_alternatives(code: Emitter, run: Sequence[Step], may_return: bool) -> None:
    def write_function() -> None:
        _write_chain(code, run, may_return=True)
        code.out.add(RETURN)

    if code.has_room(run[0]):
        _write_chain(code, run, may_return)
    else:
        name = f"{code.table}[{code.new_number()}]"
        code.define(f"{name} = function(_a)", code.out.origin, write_function)
        code.out.add(f"_r = {name}(_a)")


def _write_chain(code: Emitter, run: Sequence[Step], may_return: bool) -> None:
    out = code.out
    for child in run:
        names = code.names(child, inner=False)
        code.open_if(
            child, "precondition", child.node.precondition, names, "if" if child is run[0] else "elseif"
        )
        code.inline(child, Handover(is_admitted=True))
        if may_return:
            out.add(RETURN)
    out.turn("else")
    out.add('_r = "failure"')
    out.close()


def _parallel(code: Emitter, step: Step) -> None:
    count = len(step.children)

    def write(child: Step) -> None:
        out, done = code.out, f"_a[{child.done_slot}]"
        out.add(f"_r = {done}")
        out.open("if not _r then")
        code.child(child)
        code.when('_r ~= "running"', f"{done} = _r")
        out.close()
        out.add('if _r == "success" then _won = _won + 1 elseif _r == "failure" then _lost = _lost + 1 end')

    code.out.add("local _won, _lost = 0, 0")
    code.each(step.children, write, "_won, _lost")
    enough = f"_won == {count}"
    if step.args["success"] is not None:
        enough += f" or _won >= ({code.arg(step, 'success')} or {count})"
    too_many = f"_lost >= {code.arg(step, 'failure')} or _won + _lost == {count}"
    code.out.add(f'_r = ({enough}) and "success" or ({too_many}) and "failure" or "running"')


def _try_in_order(code: Emitter, step: Step, first: str) -> None:
    for child in step.children:
        code.node_function(child)
    code.out.add(f"_r = _rt.try_in_order(_a, {step.index}, {code.table}, {first})")


def _random_selector(code: Emitter, step: Step) -> None:
    code.when("_k == 0", f"_rt.shuffle(_a, {step.index})")
    _try_in_order(code, step, "_k")


def _utility(code: Emitter, step: Step) -> None:
    out, order, every = code.out, f"_a[{step.extra_slot}]", code.arg(step, "every")

    def score(child: Step) -> None:
        out = code.out
        code.copy_params(child)
        code.script(
            child, "score", child.node.score, Gives.VALUE, code.names(child, inner=False), explains=True
        )
        outer, out.origin = out.origin, Origin(child.index, "score")
        out.add('_rt.expect(_v, "number")')
        out.origin = outer
        code.trace("score", child, "_v")
        out.add(f"_scores[{child.index}] = _v")

    is_due = f" or {every} and {code.now()} + 1e-6 >= ({order}.due or 0)" if rescores(step) else ""
    out.open(f"if _k == 0{is_due} then")
    out.add(f"local _scores = _rt.scores(_a, {step.extra_slot})")
    code.each(step.children, score, "_scores")
    out.add(f"_rt.rank(_a, {step.index})")
    if rescores(step):
        out.add(f"{order}.due = {every} and {code.now()} + {every}")
        code.when("_k > 0", f"_rt.defend(_a, {step.index}, {code.arg(step, 'margin')})")
        out.add("_k = 0")
    out.close()
    _try_in_order(code, step, "_k")


def _pass_through(code: Emitter, step: Step) -> None:
    child = step.children[0]
    code.child(child)
    changes = CHANGED_RESULTS.get(step.node.type, {})
    tests = [
        f'_r == "{old}" then _r = "{new}"'
        for old, new in changes.items()
        if old in code.possible(child.outcomes)
    ]
    if tests:
        code.out.add(f"if {' elseif '.join(tests)} end")


def _repeat(code: Emitter, step: Step) -> None:
    out, times = code.out, code.arg(step, "times")
    code.child(step.children[0])
    again = '_r == "success"' if step.node.type == "repeat" else '_r == "failure"'
    out.open(f"if {again} then")
    # Counted even without an end, since a reload may give it one.
    out.add(f"_a[{step.slot}] = _k + 1")
    is_short = f"{times} <= 0 or _k + 1 < {times}" if step.lua_args else f"_k + 1 < {times}"
    code.when(is_short if step.args["times"] else "", '_r = "running"')
    out.close()


def _timeout(code: Emitter, step: Step) -> None:
    out = code.out
    out.open(f"if {code.now()} + 1e-6 >= _k then")
    out.add(f'_rt.abort_children(_a, {step.index}, "timeout")')
    out.add('_r = "failure"')
    out.turn("else")
    code.child(step.children[0])
    out.close()


STEPS: dict[str, Callable[[Emitter, Step], None]] = {
    "parallel": _parallel,
    "random_selector": _random_selector,
    "utility": _utility,
    "repeat": _repeat,
    "retry": _repeat,
    "timeout": _timeout,
} | dict.fromkeys(("subtree", "cooldown", "limit", "on_event", *CHANGED_RESULTS), _pass_through)
