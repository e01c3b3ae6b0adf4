"""The world of a tree that has none: one agent, with stubs and the user standing in for the game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treewright.engine.bounded_json import show, to_bounded_json
from treewright.engine.sandbox import packaged_lua
from treewright.model import Json
from treewright.problems import ScriptError, did_you_mean
from treewright.simulation.bench.needs import needs_of
from treewright.simulation.bench.offers import Offer, offers_of
from treewright.simulation.bench.owner import METHOD, StandInOwner
from treewright.simulation.stage import LuaStage
from treewright.worlds import Actor, Row, Scene, World

# The outcome that lets a node file's code run.
OWN_CODE = "own"
# What `apply` takes, in the order that it applies them.
PARTS = ("params", "outcomes", "owner", "blackboard")


class DryRun(World):
    """On the `bench`, and for an annotated owner, every declared member starts with a value that fits."""

    stage: LuaStage
    size = (400, 240)

    def __init__(
        self, stage: LuaStage, path: Path, params: Mapping[str, Json] | None = None, bench: bool = False
    ) -> None:
        super().__init__(stage)
        self._path = path
        tree = stage.tree_at(path)
        self._statuses: Counter[str] = Counter()
        self._status = self._leaf = ""
        self._said: list[str] = []
        self._said_before: set[str] = set()
        self._outcomes = stage.table({})
        source = packaged_lua(f"{__package__}.bench", "stand_ins.lua")
        self._make = stage.lua(source, "dry run", self._outcomes, self._called)
        self.owner = tree.stand_ins.owner or stage.table({})
        if stage.sandbox.lupa.lua_type(self.owner) == "function":
            self.owner = stage.sandbox.run("return (...)()", "the stubs' owner", self.owner)
            if stage.sandbox.lupa.lua_type(self.owner) != "table":
                raise ScriptError(f"{stage.project.stubs}: the owner function should return a table")
        # The members that the stubs provide.
        self.stubbed = frozenset(self.owner)
        self.members = StandInOwner(stage, self.owner, self._outcomes, self._make)
        self._bench = bench or bool(stage.project.owner and stage.project.owner.class_name)
        self.kinds: dict[str, str] = {}
        self._with_code: set[str] = set()
        self._actions: dict[str, Any] = {}
        self._blackboard: dict[str, Json] = {}
        self.adopt_types()
        self.adopt_tree()
        self.actor = stage.spawn(
            tree.name, str(path), self.owner, params=params, actions=self._actions, shared=stage.table({})
        )

    def play_row(self, row: Row) -> Actor:
        """The row's agent takes the place of the tree's."""
        stage, former = self.stage, self.actor
        self.actor = stage.spawn_row(
            row.name, row.key, self.owner, blackboard=self._blackboard, actions=self._actions,
            shared=stage.table({}),
        )  # fmt: skip
        stage.remove(former)
        self._path = self.actor.path
        self.adopt_tree()
        return self.actor

    def adopt_types(self) -> None:
        """Stand in for the types that the game would bind and the stubs lack."""
        compiled, tree = self.stage.loaded[self._path]
        types = {name: it for name, it in compiled.bundle.project.own_types.items() if it.is_bound}
        for name, kind in ({name: str(it.kind) for name, it in types.items()} | tree.bound).items():
            has_code = name in types and bool(types[name].file)
            is_known = (self.kinds.get(name), name in self._with_code) == (kind, has_code)
            if not is_known and name not in tree.stand_ins.actions:
                self.kinds[name] = kind
                (self._with_code.add if has_code else self._with_code.discard)(name)
                self._outcomes[name] = OWN_CODE if has_code else "success"
                self._bind(name)

    def _bind(self, name: str) -> None:
        action = None if self._outcomes[name] == OWN_CODE else self._make[self.kinds[name]](name)
        self._actions = {key: it for key, it in (self._actions | {name: action}).items() if it is not None}
        for actor in self.stage.actors.values():
            actor.lua["actions"][name] = action

    def adopt_tree(self) -> None:
        """Stand in for the members of the owner that the stubs lack, and list what can be set."""
        compiled = self.stage.compiled_trees.at(self._path)
        needs = needs_of(compiled.bundle)
        self.members.adopt(compiled.library.project, needs, self._bench)
        self.offers: list[Offer] = offers_of(compiled.bundle, needs, self.members, self.kinds)

    def stand_in(self, method: str) -> bool:
        """Let an outcome decide what a method gives, even if it has a stub. False if it does already."""
        if method in self.members.methods:
            return False
        is_unknown = not self._bench and self.owner[method] is None
        if is_unknown and (hint := did_you_mean(method, self.members.methods)):
            raise ValueError(f"no script calls self:{method}{hint}")
        self.members.stand_in(method, None)
        return True

    def value_of(self, offer: Offer) -> Json:
        """The present value. An object is an empty one, since its fields are offered by themselves."""
        if offer.part == "owner":
            value = self.members.get(offer.key)
        else:
            agent = self.actor.lua
            table = {"outcomes": self._outcomes, "params": agent["params"], "blackboard": agent["bb"]}
            value = table[offer.part] and table[offer.part][offer.key]
        if offer.type == "object" and value is not None:
            return {}
        return to_bounded_json(self.stage.sandbox.bridge.to_python(value))

    def settable(self) -> dict[str, Json]:
        """The present values of what is offered."""
        values: dict[str, dict[str, Json]] = {part: {} for part in PARTS}
        for offer in self.offers:
            if offer.part in values:
                values[offer.part][offer.key] = self.value_of(offer)
        kinds = {name: kind for name, kind in self.kinds.items() if name in values["outcomes"]}
        return {"fields": values.pop("owner"), **values, "kinds": kinds}

    def apply(self, values: Mapping[str, Json]) -> dict[str, dict[str, Json]]:
        """Set values by part and key, as a preset has them. Gives those that this tree could take."""
        taken: dict[str, dict[str, Json]] = {}
        for part in PARTS:
            given = values.get(part)
            for key, value in sorted(given.items()) if isinstance(given, dict) else ():
                if self._set(part, key, value):
                    taken.setdefault(part, {})[key] = value
        return taken

    def _set(self, part: str, key: str, value: Json) -> bool:
        if part == "owner":
            self.members.set_field(key, value)
        elif part == "outcomes":
            if key.startswith(METHOD):
                self.stand_in(key.removeprefix(METHOD))
            try:
                self.set_outcome(key, value)
            except ValueError:
                return False
        elif not any((offer.part, offer.key) == (part, key) for offer in self.offers):
            return False
        elif part == "params":
            self.set_params({key: value})
        else:
            self._blackboard[key] = value
            self.actor.lua["bb"][key] = self.stage.table(value)
        return True

    def set_params(self, params: Mapping[str, Json]) -> None:
        """The tree starts again from its root, since a running node has read its arguments already."""
        actor = self.actor
        actor.own_params = {**(actor.own_params or {}), **params}
        given = actor.lua["given"] = actor.lua["given"] or self.stage.table({})
        for name, value in params.items():
            given[name] = self.stage.table(value)
        self._start_again()

    def _start_again(self) -> None:
        self.actor.stop()
        self.actor.agent.reload(self.actor.agent.tree)

    def set_outcome(self, name: str, value: Json) -> None:
        methods = [METHOD + method for method in self.members.methods]
        if name in methods:
            self.members.set_result(name.removeprefix(METHOD), value)
            return
        if name not in self.kinds:
            hint = did_you_mean(name, [*self.kinds, *methods])
            raise ValueError(f'"{name}" is neither an unbound type nor a method without a stub{hint}')
        if isinstance(value, bool):
            value = "success" if value else "failure"
        self._check_outcome(name, value)
        changes_code = (self._outcomes[name] == OWN_CODE) != (value == OWN_CODE)
        self._outcomes[name] = self.stage.table(value)
        if changes_code:
            self._bind(name)
            self._start_again()

    def _check_outcome(self, name: str, value: Json) -> None:
        allowed = ["success", "failure"]
        takes_time = self.kinds[name] != "condition"
        if takes_time and isinstance(value, dict):
            seconds = value.get("after_seconds")
            if (
                value.get("result") not in allowed
                or type(seconds) not in (int, float)
                or value["after_seconds"] < 0
            ):
                raise ValueError(
                    f'"{name}" needs a "result", success or failure, and 0 or more "after_seconds"'
                )
            return
        allowed += ["running"] * takes_time + [OWN_CODE] * (name in self._with_code)
        if value not in allowed:
            raise ValueError(f'the outcome of "{name}" is one of {", ".join(allowed)}')

    def _called(self, path: str, *arguments: Any) -> None:
        convert = self.stage.sandbox.bridge.to_python
        holder, _, name = f"self.{path}".rpartition(".")
        call = f"{holder}:{name}({', '.join(show(convert(it)) for it in arguments)})"
        self._said.append(call if self._bench else f"{call} has no stub")

    def step(self) -> None:
        self._make["new_tick"](self.step_seconds)
        status = self.actor.tick(self.step_seconds)
        self._statuses[status] += 1
        for name, data in self.actor.requests():
            self._said.append(f"request {name}" + ("" if data is None else f" {show(data)}"))
        leaf = self.stage.running_leaf(self.actor)
        if (status, leaf) != (self._status, self._leaf):
            self._said.append(f"{status}: {leaf}" if leaf else status)
        self._status, self._leaf = status, leaf
        # What goes on tick after tick is said once.
        for line in self._said:
            if line not in self._said_before:
                self.stage.log(line)
        self._said_before, self._said = set(self._said), []

    def draw(self, scene: Scene) -> None:
        x, y = self.size[0] / 2, self.size[1] / 2
        scene.bodies([self.actor.id], [x], [y - 16], [0], 18, "#63b3f5")
        scene.text(x, y + 26, self.actor.name, size=13)
        scene.text(x, y + 52, self._leaf or self._status, "#a3acbb")

    def summary(self) -> dict[str, Json]:
        return {
            "status": self._status,
            "ticks": dict(sorted(self._statuses.items())),
            "blackboard": to_bounded_json(dict(self.actor.bb)),
        }
