"""Makes a finding of what a run showed: shortened, in words, and with a scenario that repeats it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from treewright.bundle import Bundle
from treewright.exploring.driver import Driver
from treewright.exploring.finding import Finding, Kind
from treewright.exploring.inputs import Inputs
from treewright.exploring.runs import Change, Fault, Run, Step, Trace
from treewright.exploring.shrinking import shortened
from treewright.exploring.story import story
from treewright.exploring.suspects import suspect
from treewright.files.library import tree_stem
from treewright.files.usage import node_scripts, tree_scripts, type_scripts
from treewright.model import Node
from treewright.phrases import Phrase, joined
from treewright.problems import ScriptError, TreeError
from treewright.scenarios.model import DEFAULT_DT, Scenario

# The tick at which a run shows the finding, or None.
Shows = Callable[[Trace], int | None]

_VALUES_TRIED = 12
# More would bury what went wrong. The rest are told once these are declared.
_GUESSES_TOLD = 3
# A jump is played again as ordinary ticks, unless they would be more than these.
_MOST_TICKS = 20_000


def finding_of(driver: Driver, inputs: Inputs, fault: Fault, trace: Trace) -> Finding:
    cause, company = _cause(fault), trace.faults.keys()

    def shows(other: Trace) -> int | None:
        # A fault that came with the shortening would keep the scenario failing once this one is mended.
        if not other.faults.keys() <= company:
            return None
        return next((tick for it, tick in other.faults.items() if it == fault and _cause(it) == cause), None)

    run = _shortened(driver, inputs, trace.run, trace.faults[fault], shows)
    trace = driver.play(run)
    # Its words may quote the values, which have changed.
    fault = next((it for it in trace.faults if it == fault), fault)
    return _told(_bare_finding(driver.bundle, fault), driver, inputs, trace, shows)


def explained(finding: Finding, driver: Driver, inputs: Inputs, run: Run, shows: Shows) -> Finding:
    """The finding, with the fewest steps of `run` that show it."""
    if tick := shows(driver.play(run)):
        run = _shortened(driver, inputs, run, tick, shows)
    return _told(finding, driver, inputs, driver.play(run), shows)


def scenario_of(finding: Finding, run: Run) -> Scenario:
    """It expects nothing of any node, so it passes however the tree is mended."""
    scenario = (run if run.steps else replace(run, steps=(Step(),))).scenario(finding.explored)
    claim = (
        f"always {finding.rule}"
        if finding.rule
        else f"no error in {finding.node_id or finding.field or 'it'}"
    )
    scenario.name = f"{tree_stem(Path(finding.tree))}: {' '.join(claim.split())}"
    scenario.note = f"Found by exploring: {finding.message}"
    scenario.steps[-1].expect.no_errors = True
    return scenario


def _cause(fault: Fault) -> str:
    """One line can raise for several causes, and the numbers that it quotes are not among them."""
    return re.sub(r"-?(0x[0-9a-f]+|\d[\d.e+-]*)", "", fault.message)


def _replay(driver: Driver, shows: Shows, run: Run) -> int | None:
    try:
        return shows(driver.play(run))
    except (TreeError, ScriptError):  # The tree cannot start with these parameters.
        return None


def _shortened(driver: Driver, inputs: Inputs, run: Run, tick: int, shows: Shows) -> Run:
    defaults = driver.bundle.trees[driver.bundle.main].params
    required = [name for name in run.params if name not in defaults or defaults[name].default is None]
    return shortened(run, tick, partial(_replay, driver, shows), partial(_plainer, inputs), required)


def _plainer(inputs: Inputs, change: Change) -> Iterator[Change]:
    """The telling values, those that need no guess and are short to write first."""

    def rank(it: Change) -> tuple[bool, int, str]:
        text = "" if it.value is None else repr(it.value)
        return bool(inputs.guess(*it)), len(text), text

    values = (value for it in inputs.all if (it.part, it.key) == change[:2] for value in it.values)
    others = sorted((change._replace(value=value) for value in values), key=rank)
    own = rank(change)
    return (it for it in others[:_VALUES_TRIED] if rank(it) < own)


def _told(finding: Finding, driver: Driver, inputs: Inputs, trace: Trace, shows: Shows) -> Finding:
    run, replay = trace.run, partial(_replay, driver, shows)
    guesses = [*dict.fromkeys(filter(None, _guesses(finding, inputs, run, replay)))][:_GUESSES_TOLD]
    steady = _without_jumps(run)
    long_ticks = steady != run and replay(steady) is None
    finding = replace(
        finding,
        story=story(trace, driver.nodes, long_ticks),
        guess=joined(" ", guesses) if guesses else "",
        tick=len(trace.courses),
        explored=driver.key,
        suspect=suspect(driver, finding.tree, finding.rule, trace) if finding.rule else "",
    )
    return replace(finding, scenario=scenario_of(finding, run))


def _without_jumps(run: Run) -> Run:
    if sum(step.ticks * step.dt for step in run.steps) / DEFAULT_DT > _MOST_TICKS:
        return run
    steps = []
    for step in run.steps:
        if step.dt <= DEFAULT_DT:
            steps.append(step)
        else:
            steps += [Step(ticks=max(1, round(step.ticks * step.dt / DEFAULT_DT) - 1)), Step(step.changes)]
    # Timers that start inside a jump end a few ticks sooner or later.
    return run if tuple(steps) == run.steps else replace(run, steps=(*steps, Step(ticks=10)))


def _guesses(
    finding: Finding, inputs: Inputs, run: Run, replay: Callable[[Run], int | None]
) -> Iterator[str]:
    """Results that the bench lacks, then the changes, then the starting values that make a difference."""
    yield from inputs.guesses_in(finding.rule or finding.code or finding.what)
    changes = [change for step in run.steps for change in step.changes]
    yield from (inputs.guess(*change) for change in changes)
    first, *rest = run.steps or [Step()]
    given, words = {change[:2] for change in first.changes}, re.findall(r"\w+", finding.rule or finding.code)
    for it in dict.fromkeys([*inputs.all, *(each for each, _ in inputs.opening)]):
        if it.part == "events" or (it.part, it.key) in given:
            continue
        others = (Change(it.part, it.key, value) for value in it.values[:_VALUES_TRIED] if value != it.start)
        runs = (
            replace(run, steps=(first._replace(changes=(*first.changes, each)), *rest)) for each in others
        )
        guess = inputs.guess(it.part, it.key, it.start)
        if guess and (re.split("[.:]", it.key)[-1] in words or None in map(replay, runs)):
            yield guess


def _bare_finding(bundle: Bundle, fault: Fault) -> Finding:
    file = fault.file or bundle.main
    tree = bundle.trees[file]
    node = next((it for it in tree.walk() if it.id == fault.id), None)
    source = _script(bundle, file, node, fault.field)
    finding = Finding(Kind(fault.kind), file, fault.id, "", fault.field, fault.line)
    # The engine's message starts with the place, which the finding has already.
    place = rf"^.*?\b{re.escape(fault.field)}(:\d+)?: " if fault.field else r"^$"
    cause = re.sub(place, "", fault.message, count=1)
    if fault.field.startswith("always."):
        rule = " ".join(source.split())
        what = (
            Phrase("the rule `{rule}` was false", rule=rule)
            if finding.kind is Kind.ALWAYS
            else Phrase('the rule `{rule}` raised "{cause}"', rule=rule, cause=cause)
        )
        return replace(finding, node_id="", what=what, rule=source)
    if node:
        name = node.label
    elif fault.field.startswith("handlers."):
        name = Phrase("the handler of `{event}`", event=fault.field.removeprefix("handlers."))
    else:
        name = Phrase("the tree")
    where = f" ({fault.field}:{fault.line})" if fault.line else f" ({fault.field})"
    raised = Phrase('{name} raised "{cause}"', name=name, cause=cause)
    what = joined("", [raised, where if node and fault.field else ""])
    return replace(finding, what=what, code="".join(source.split("\n")[fault.line - 1 : fault.line]).strip())


def _script(bundle: Bundle, file: str, node: Node | None, field: str) -> str:
    """Empty for code that is in a Lua file."""
    if node is None:
        return dict(tree_scripts(bundle.trees[file])).get(field, "")
    node_type = bundle.project.own_types.get(node.type)
    if field.startswith("type.") and node_type and not node_type.file:
        return dict(type_scripts(node_type)).get(field.removeprefix("type."), "")
    return dict(node_scripts(node)).get(field, "")
