"""The selector and the sequence: each child runs while the result so far lets the node go on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from treewright.findings import Finding, warning
from treewright.model import ArgSpec, Node
from treewright.nodes.behaviour import Behaviour, built_in
from treewright.nodes.code import RETURN, WIDEST, Code, Handover
from treewright.nodes.quiet import AWAKE, FOR_EVER, Quiet
from treewright.nodes.results import (
    SUCCESS,
    Branch,
    Results,
)
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind
from treewright.phrases import Phrase

_MOST_REPEATED = 3


class _InOrder(Behaviour):
    is_transparent = marks_child = True
    # For the checks' messages: what a child must do for it to go on, and two cures.
    goes_on: str
    cure_for_dead: str
    cure_for_restarts: str

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        results: Results = frozenset()
        for child in children:
            results |= child.results - {self.onward}
            if self.onward not in child.results:
                return results
        return results | {self.onward}

    def resumed_results(self, node: Node, children: Sequence[Branch]) -> Results:
        """It may resume at any child, so every one counts as reachable."""
        reachable = frozenset().union(*(child.results for child in children))
        return (reachable - {self.onward}) | self.results(node, children[-1:])

    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        result_so_far, rest = handover.result, _early_return(code, use, handover)
        may_return = handover.is_last and not (use.stateful or use.renews_args or code.watched)
        onward = self.onward
        going_on = f'_r == "{onward}"'
        children, is_resuming = use.children, _resumes(use)
        is_marked = use.stateful and not use.borrows
        if result_so_far != onward and (is_resuming or not children or len(children) > WIDEST):
            code.out.add(f'_r = "{onward}"')
            result_so_far = onward
        first_stop = next((child for child in children if code.possible(child.outcomes) != {onward}), None)

        def reached(run: Sequence[NodeUse]) -> str:
            tests = [going_on] if first_stop and first_stop.index < run[0].index else []
            if is_resuming and run[-1] is not children[-1]:
                if use.stateful:
                    skips = [f"_k <= {run[-1].index}"]
                else:
                    code.out.needs.add("_carried")
                    skips = [f"(_carried[{use.index}] or 0) <= {run[-1].index}", "not _carried"]
                skips += [code.arg(use, "reactive")] if use.lua_args else []
                tests.append(f"({' or '.join(reversed(skips))})" if len(skips) > 1 else skips[0])
            return " and ".join(tests)

        def hand_over(child: NodeUse) -> Handover:
            known = result_so_far if child is children[0] else onward
            if "running" not in child.outcomes:
                return Handover(result=known)
            if not is_marked:
                return Handover(result=known, if_running=rest)
            mark, number = f"_a[{use.slot}]", child.index
            if use.may_be("reactive", True):
                note = f"if {mark} ~= {number} then _rt.switch(_a, {use.slot}, {number}) end"
            else:
                note = f"{mark} = {number}"
            return Handover(False, known, f"_k == {number}", (note, *rest))

        def write(run: Sequence[NodeUse]) -> None:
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
            _alternatives(code, children)
            if onward == "failure" and not is_resuming
            else [[c] for c in children]
        )
        code.each(
            runs, write, "_r, _k" if is_marked else "_r", lambda group: reached([group[0][0], group[-1][-1]])
        )

    def only_resumes(self, use: NodeUse) -> bool:
        return len(use.children) == 1 or not use.may_be("reactive", True)

    def returns_if_running(self, code: Code, use: NodeUse, handover: Handover) -> bool:
        return bool(_early_return(code, use, handover))

    def abort_leftovers(self, code: Code, use: NodeUse) -> None:
        if use.may_be("reactive", True) and len(use.children) > 1:
            code.when("_k > 0", f'_rt.abort(_a, _k, {use.index}, "takeover")')

    def has_rival(self, use: NodeUse, child: NodeUse) -> str:
        may_have = use.stateful and use.may_be("reactive", True) and child is not use.children[-1]
        return f"_a[{use.slot}] > {child.index}" if may_have else ""

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        times, before = {}, FOR_EVER
        for child in use.children:
            times[child] = quiet.earliest(before, quiet.runs(child))
            if use.may_be("reactive", True):
                before = quiet.earliest(before, quiet.fails(child)) if self.onward == "failure" else AWAKE
        return quiet.by_mark(use, times)

    def fails_until(self, quiet: Quiet, use: NodeUse) -> str:
        tried = use.children if self.onward == "failure" else use.children[:1]
        return quiet.if_entered(use, quiet.earliest(*map(quiet.fails, tried))) if tried else AWAKE

    def check_branches(self, node: Node, children: Sequence[Branch]) -> Iterator[tuple[Node, Finding]]:
        for index, child in enumerate(children[:-1]):
            if self.onward not in child.results:
                rest = len(children) - index - 2
                which = Phrase("this and the {rest} after it never run", rest=rest)
                message = Phrase(
                    '{which}, as "{label}" before it never {verb}; {cure}',
                    which=which if rest else Phrase("this never runs"),
                    label=child.node.label,
                    verb=self.goes_on,
                    cure=self.cure_for_dead,
                )
                yield children[index + 1].node, warning("", message)
                children = children[: index + 1]
                break
        if self.type.arguments(node)["reactive"] is True:
            yield from self._restarts(node, children)

    def _restarts(self, node: Node, children: Sequence[Branch]) -> Iterator[tuple[Node, Finding]]:
        runners = [index for index, child in enumerate(children) if "running" in child.results]
        for child in children[: runners[-1]] if runners else ():
            # A reactive sequence goes on only once the child has been entered, so no precondition helps.
            culprit = child.node if self.onward == "success" and child.node.on_enter.strip() else child.eager
            if culprit:
                is_inside = culprit.tree and not culprit.on_enter
                message = Phrase(
                    '{what} runs whenever the reactive "{label}" tries it again, and can restart '
                    '"{other}" at every tick; {cure}',
                    what=Phrase("an on_enter in this subtree") if is_inside else Phrase("this on_enter"),
                    label=node.label,
                    other=children[runners[-1]].node.label,
                    cure=self.cure_for_restarts,
                )
                yield culprit, warning("on_enter", message)


def _reactive(default: bool) -> dict[str, ArgSpec]:
    doc = "Start from the first child at every tick, instead of resuming at the running one."
    return {"reactive": ArgSpec("boolean", default, doc=doc)}


@built_in(
    100, "selector", Kind.CONTROL, "Selector", "First that works",
    "Tries its children in order until one does not fail.",
    args=_reactive(True),
)  # fmt: skip
class Selector(_InOrder):
    onward, goes_on = "failure", Phrase("fails")
    cure_for_dead = Phrase("give that a precondition, or move it last")
    cure_for_restarts = Phrase("guard it with a precondition")
    words = {
        "failure": "{node} failed because every child that it tried failed",
        "sibling_running": "{node} did not run because {other} comes first and is running",
        "sibling_success": "{node} did not run because {other} comes first and succeeded",
        "resumed": "{node} did not run because {parent} is not reactive and went on with {other}",
    }


@built_in(
    110, "sequence", Kind.CONTROL, "Sequence", "Each in turn",
    "Runs its children in order until one does not succeed.",
    args=_reactive(False),
)  # fmt: skip
class InSequence(_InOrder):
    onward, goes_on = "success", Phrase("succeeds")
    takes_turns = blames_child = True
    cure_for_dead = Phrase("let that finish, or use a parallel")
    cure_for_restarts = Phrase("move the set-up to the sequence's on_enter")
    words = {
        "success": "{node} succeeded because all its steps did",
        "sibling_running": "{node} did not run because {parent} is still at the earlier step {other}",
        "sibling_failure": "{node} did not run because {other}, an earlier step of {parent}, failed",
        "resumed": "{node} did not run because {parent} had already moved on to {other}",
    }

    def surely_tried(self, children: Sequence[Branch]) -> Sequence[Branch]:
        """A child that may fail guards all that follows."""
        guard = next(
            (index for index, child in enumerate(children) if child.results != SUCCESS), len(children)
        )
        return children[: guard + 1]


def _resumes(use: NodeUse) -> bool:
    """Whether it may start at a later child than its first."""
    return len(use.children) > 1 and use.args["reactive"] is not True


def _early_return(code: Code, use: NodeUse, handover: Handover) -> tuple[str, ...]:
    """All that is left of the function once a child keeps running, if that is little enough to repeat."""
    rest = (RETURN,) if handover.is_last else handover.if_running
    is_short = rest[-1:] == (RETURN,) and len(rest) <= _MOST_REPEATED
    return rest if is_short and len(use.children) <= WIDEST and not code.watched else ()


def _alternatives(code: Code, children: Sequence[NodeUse]) -> list[list[NodeUse]]:
    """Group a selector's children into runs that one `if`/`elseif` chain can choose between."""
    runs: list[list[NodeUse]] = []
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


def _write_alternatives(code: Code, run: Sequence[NodeUse], may_return: bool) -> None:
    def write_function() -> None:
        _write_chain(code, run, may_return=True)
        code.out.add(RETURN)

    if code.has_room(run[0]):
        _write_chain(code, run, may_return)
    else:
        name = f"{code.table}[{code.new_number()}]"
        code.define(f"{name} = function(_a)", code.out.origin, write_function)
        code.out.add(f"_r = {name}(_a)")


def _write_chain(code: Code, run: Sequence[NodeUse], may_return: bool) -> None:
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
