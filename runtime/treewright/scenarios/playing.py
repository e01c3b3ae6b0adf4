"""Plays one scenario in this process. Nothing here stops an endless script: see `suite`."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from treewright.checks.arguments import check_parameter
from treewright.engine.sandbox import packaged_lua
from treewright.engine.watch import limit
from treewright.files import Library, present_nodes
from treewright.findings import placed
from treewright.lua.literals import lua_string
from treewright.model import Json, Node
from treewright.parameters import parameter_demands
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError, did_you_mean
from treewright.scenarios.judging import differences
from treewright.scenarios.model import (
    DEFAULT_DT,
    LEAF,
    METHOD,
    Expectation,
    FailurePlace,
    Scenario,
    ScenarioStep,
)
from treewright.scenarios.observing import Mistake, Observer, Seen
from treewright.simulation import Simulation
from treewright.simulation.actors import StageActor
from treewright.simulation.dry_run import DryRun
from treewright.worlds import Input

# The owner's key for the results of the leaves that are stood in for.
_LEAF_RESULTS = "(leaves)"
_STATUSES = ("success", "failure", "running")


class Play:
    """Raises TreeError if the scenario does not fit its project."""

    def __init__(self, scenario: Scenario, path: Path, trust: bool = False) -> None:
        self._scenario, self._file = scenario, str(path)
        self._steps = [scenario.start, *scenario.steps]
        self._observers: list[Observer] = []
        self._listening: set[str] = set()
        # The ids and names of the leaves, and the file and id of those that are stood in for.
        self._leaves: set[str] = set()
        self._hollowed: set[tuple[str, str]] = set()
        # Where each failure is, by its message.
        self.places: dict[str, FailurePlace] = {}
        library = Library.for_path(path)
        world = None
        if scenario.tree:
            tree = self._tree_path(library, path)
            library = Library.for_path(tree)
            self._check_params(library, tree)
            self._stand_in_for_leaves(library, tree)
            world = partial(DryRun, path=tree, params=scenario.params, bench=scenario.bench)
        self._run = run = Simulation(
            library, scenario.seed, settings=scenario.settings, world=world, debug=True, trust=trust
        )
        self._tools = run.sandbox.run(packaged_lua(__package__, "scripts.lua"), "scenario", run.sandbox.host)
        if isinstance(run.world, DryRun):
            run.world.step_seconds = DEFAULT_DT
            run.world.owner[_LEAF_RESULTS] = run.table({})
        self._followed = {scenario.agent, *(step.agent for step in scenario.steps)}
        for actor in run.actors.values():
            self._follow(actor)
        run.on_spawn = self._follow

    def _tree_path(self, library: Library, path: Path) -> Path:
        written = library.project.drivers.get(self._scenario.tree, self._scenario.tree).replace("\\", "/")
        beside = library.key(path.parent / written)
        tree = library.path(beside if written.startswith(("./", "../")) else written)
        if not tree.is_file():
            hint = did_you_mean(written, map(library.key, library.tree_paths()))
            message = Phrase('there is no tree "{path}"', path=written) + hint
            raise TreeError(Problem(message, file=self._file, field="tree"))
        return tree

    def _check_params(self, library: Library, tree: Path) -> None:
        given = self._scenario.params
        for name, demands in parameter_demands(library.bundle(tree)).items() if given else ():
            if given.get(name) is None:
                continue
            for problem in placed(check_parameter(f"params.{name}", name, given[name], demands), self._file):
                if problem.severity is Severity.ERROR:
                    raise TreeError(problem)

    def _stand_in_for_leaves(self, library: Library, tree: Path) -> None:
        names = {
            key.removeprefix(LEAF) for step in self._steps for key in step.outcomes if key.startswith(LEAF)
        }
        for key, original in library.bundle(tree).trees.items() if names else ():
            edited = library.overlay[library.path(key)] = copy.deepcopy(original)
            for node in present_nodes(edited.root, library.project):
                for name in filter(None, (node.id, node.name)) if not node.children else ():
                    self._leaves.add(name)
                    if name in names:
                        _hollow(node, name)
                        self._hollowed.add((key, node.id))

    def _follow(self, actor: StageActor) -> None:
        if self._scenario.tree or not self._followed.isdisjoint((actor.id, actor.name)):
            self._observers.append(Observer(self._run, actor))

    def _observer(self, step: ScenarioStep) -> Observer:
        """If several agents have had the name, the latest is meant."""
        wanted = step.agent or self._scenario.agent
        for observer in reversed(self._observers):
            if not wanted or wanted in (observer.actor.id, observer.actor.name):
                return observer
        names = [actor.name for actor in self._run.actors.values()]
        hint = did_you_mean(str(wanted), names) or Phrase(
            "; there are {names}", names=", ".join(names[:12]) or Phrase("none")
        )
        raise Mistake(
            Phrase('there is no agent "{wanted}" at tick {tick}', wanted=wanted, tick=step.tick) + hint
        )

    @property
    def covered(self) -> dict[Path, set[str]]:
        """The ids of the nodes that ran, by their file. A leaf that was stood in for does not count."""
        found: dict[Path, set[str]] = defaultdict(set)
        for observer in self._observers:
            library = self._run.loaded[observer.actor.path][0].library
            for number, node in enumerate(observer.nodes, 1):
                ids = found[library.path(node.tree)]
                if number in observer.ever_ran and (node.tree, node.id) not in self._hollowed:
                    ids.add(node.id)
        return dict(found)

    def failures(self) -> list[str]:
        """Run to the first tick at which a script raises or an expectation is not met."""
        starting, ending = defaultdict(list), defaultdict(list)
        for number, step in enumerate(self._steps):
            starting[step.tick].append(number)
            if step.expect != Expectation():
                ending[step.last].append(number)
        for tick in range(1, max(ending, default=0) + 1):
            for number in starting.get(tick, ()):
                with self._blaming(number):
                    self._begin(number)
            self._run.step()
            failures: list[str] = [
                Phrase("tick {tick}: {message}", tick=tick, message=error.message)
                for error in self._run.errors
            ]
            begun = max((number for number, step in enumerate(self._steps) if step.tick <= tick), default=0)
            for message, error in zip(failures, self._run.errors, strict=True):
                self.places[message] = FailurePlace(begun, error.file, error.id, error.field, error.line)
            for number in () if failures else ending.get(tick, ()):
                with self._blaming(number):
                    failures += self._judge(number)
            if failures:
                return failures
        return []

    @contextmanager
    def _blaming(self, number: int) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            field = f"steps.{number}" if number else ""
            raise TreeError(Problem(str(mistake), file=self._file, field=field)) from None

    def _begin(self, number: int) -> None:
        step, run = self._steps[number], self._run
        for event in step.inputs:
            run.handle(Input(**event))
        if isinstance(run.world, DryRun):
            self._direct(run.world, step)
        if step.expect != Expectation():
            self._observer(step).records[number] = Seen()
        if not (step.owner or step.blackboard or step.shared or step.events or step.force or step.lua):
            return
        observer = self._observer(step)
        owner = {} if self._scenario.bench else step.owner
        for scope, values in (("owner", owner), ("bb", step.blackboard), ("shared", step.shared)):
            for key, value in values.items():
                self._use("set", observer.lua[scope], key, run.table(value))
        for event in step.events:
            observer.actor.send(event["name"], event.get("data"), event.get("delay", 0))
        for force in step.force:
            for node in observer.find(force["node"]):
                observer.forces[node] = force.get("status"), force.get("hold", False)
        if step.lua:
            self._use("run", observer.lua, step.lua, "=lua")

    def _direct(self, world: DryRun, step: ScenarioStep) -> None:
        """The parts of a step that only a tree run alone has."""
        if step.dt is not None:
            world.step_seconds = step.dt
        if step.params:
            world.set_params(step.params)
        for key in () if self._scenario.bench else step.owner:
            field = key.partition(".")[0]
            # A module may read fields that no script names, so only a likely slip is refused.
            is_unknown = world.owner[field] is None and field not in world.members.fields
            if is_unknown and (hint := did_you_mean(field, world.members.fields)):
                raise Mistake(Phrase("no script reads self.{field}", field=field) + hint)
        try:
            for name, value in step.outcomes.items():
                self._set_outcome(world, name, value)
            if self._scenario.bench:
                world.apply({"owner": step.owner})
            for name in {call["name"] for call in step.expect.calls} - self._listening:
                if world.owner[name] is None:
                    world.stand_in(name)
                self._listening.add(name)
                self._use("listen", world.owner, name, self._observers[0].called)
        except ValueError as error:
            raise Mistake(error) from None

    def _set_outcome(self, world: DryRun, name: str, value: Json) -> None:
        if name.startswith(LEAF):
            leaf = name.removeprefix(LEAF)
            if leaf not in self._leaves:
                raise Mistake(
                    Phrase('there is no leaf "{leaf}"', leaf=leaf) + did_you_mean(leaf, self._leaves)
                )
            if value not in _STATUSES:
                raise Mistake(
                    Phrase('the outcome of "{name}" is one of {names}', name=name, names=", ".join(_STATUSES))
                )
            world.owner[_LEAF_RESULTS][leaf] = value
            return
        method = name.removeprefix(METHOD)
        if name.startswith(METHOD) and world.stand_in(method) and method in self._listening:
            self._use("listen", world.owner, method, self._observers[0].called)
        world.set_outcome(name, value)

    def _judge(self, number: int) -> list[str]:
        step = self._steps[number]
        observer = next(each for each in self._observers if number in each.records)
        found = list(differences(step.expect, observer.records.pop(number), observer))
        if step.expect.check and not self._use("run", observer.lua, step.expect.check, "=check"):
            found.append(Phrase("this should be true: {check}", check=step.expect.check))
        ticks = (
            Phrase("tick {tick}", tick=step.tick)
            if step.last == step.tick
            else Phrase("ticks {tick} to {last}", tick=step.tick, last=step.last)
        )
        whose = "" if self._scenario.tree else f", {observer.actor.name}"
        messages: list[str] = []
        for text in found:
            message = Phrase(
                "step {number} ({ticks}{whose}): {text}", number=number, ticks=ticks, whose=whose, text=text
            )
            messages.append(message)
            self.places[message] = FailurePlace(number, *_node_meant(text, step.expect, observer))
        return messages

    def _use(self, tool: str, *arguments: Any) -> Any:
        sandbox = self._run.sandbox
        with limit(Phrase("a scenario's script")):
            result, message, _ = sandbox.bridge.lua["protected"](self._tools[tool], *arguments)
        if message is not None:
            raise Mistake(sandbox.error(message))
        return result


def _node_meant(difference: str, expect: Expectation, observer: Observer) -> tuple[str, str]:
    """The file and id of the node that a difference is about, if it is about one."""
    name = difference.arguments.get("name") if isinstance(difference, Phrase) else None
    if name not in (*expect.runs, *expect.skips, *expect.running, *expect.results):
        return "", ""
    node = observer.nodes[observer.find(str(name))[0] - 1]
    return node.tree, node.id


def _hollow(node: Node, name: str) -> None:
    """Leave a leaf only its precondition and its place; the scenario gives its result."""
    node.name, node.type, node.args = node.label, "action", {}
    node.on_enter = node.on_exit = node.test = node.tree = ""
    node.update = f'return rawget(self, "{_LEAF_RESULTS}")[{lua_string(name)}] or SUCCESS'
