"""The world of a tree that has none: one agent, with stubs and the user standing in for the game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from treewright.bundle import Bundle
from treewright.engine.bounded_json import show, to_bounded_json
from treewright.files.usage import node_scripts, present_nodes, tree_scripts, type_scripts
from treewright.lua.script import MemberUse, role_of
from treewright.model import Json
from treewright.problems import ScriptError, did_you_mean
from treewright.simulation.stage import LuaStage
from treewright.worlds import Actor, Row, Scene, World
from treewright.worlds.info import declared_owner

_BLANKS = {"number": 0, "integer": 0, "boolean": False, "string": ""}
_METHOD = "self:"
_STAND_INS = """
local _, outcomes, called = ...
local make, turns = {}, {}

function make.new_tick() turns = {} end

-- The outcome { in_turn = list } answers a tick's calls one by one, and any further ones with its last.
function make.method(name)
  return function(_, ...)
    called(name, ...)
    local outcome = outcomes["self:" .. name]
    if type(outcome) ~= "table" or type(outcome.in_turn) ~= "table" then return outcome end
    turns[name] = math.min((turns[name] or 0) + 1, #outcome.in_turn)
    return outcome.in_turn[turns[name]]
  end
end

function make.action(name)
  return function() return outcomes[name] end
end

function make.condition(name)
  return function() return outcomes[name] == "success" end
end

-- Runs its children as a sequence does, and then gives the chosen result.
function make.control(name)
  return function(_, _, state, _, children)
    for i = state.at or 1, children.count do
      state.at = i
      local status = children.tick(i)
      if status ~= "success" then return status end
    end
    return outcomes[name]
  end
end

return make
"""


class DryRun(World):
    stage: LuaStage
    size = (400, 240)

    def __init__(self, stage: LuaStage, path: Path, params: Mapping[str, Json] | None = None) -> None:
        super().__init__(stage)
        self._path = path
        tree = stage.tree_at(path)
        self._outcomes = stage.table({})
        self._make = stage.lua(_STAND_INS, "dry run", self._outcomes, self._called)
        self.owner = tree.stand_ins.owner or stage.table({})
        if stage.sandbox.lupa.lua_type(self.owner) == "function":
            self.owner = stage.sandbox.run("return (...)()", "the stubs' owner", self.owner)
            if stage.sandbox.lupa.lua_type(self.owner) != "table":
                raise ScriptError(f"{stage.project.stubs}: the owner function should return a table")
        # The owner's fields that scripts name, and its methods that have no stub.
        self.fields: set[str] = set()
        self._methods: set[str] = set()
        declared = {name: str(it.kind) for name, it in stage.project.types.items() if it.is_bound}
        self.kinds = {
            n: kind for n, kind in (declared | tree.bound).items() if n not in tree.stand_ins.actions
        }
        for name in self.kinds:
            self._outcomes[name] = "success"
        self.adopt_tree()
        self._actions = {name: self._make[kind](name) for name, kind in self.kinds.items()}
        self.actor = stage.spawn(
            tree.name, str(path), self.owner, params=params, actions=self._actions, shared=stage.table({})
        )
        self._statuses: Counter[str] = Counter()
        self._status = self._leaf = ""
        self._said: list[str] = []
        self._said_before: set[str] = set()

    def play_row(self, row: Row) -> Actor:
        """The row's agent takes the place of the tree's."""
        stage, former = self.stage, self.actor
        self.actor = stage.spawn_row(
            row.name, row.key, self.owner, actions=self._actions, shared=stage.table({})
        )
        stage.remove(former)
        return self.actor

    def adopt_tree(self) -> None:
        """Stand in for the members of the owner that the scripts use and the stubs lack."""
        bundle = self.stage.loaded[self._path][0].bundle
        declared = declared_owner(self.stage.project)
        for use in _owner_uses(bundle):
            is_method = use.how in ("method", "call")
            members = (declared.methods if is_method else declared.fields) if declared else {}
            blank = _BLANKS.get(members[use.key].type) if use.key in members else None
            missing = self.owner[use.key] is None
            if is_method and missing:
                self._replace_method(use.key, blank)
            elif not is_method and use.key not in self.fields:
                self.fields.add(use.key)
                if missing:
                    self.owner[use.key] = blank

    def _replace_method(self, name: str, outcome: Json) -> None:
        self._methods.add(name)
        self._outcomes[_METHOD + name] = outcome
        self.owner[name] = self._make["method"](name)

    def stand_in(self, method: str) -> bool:
        """Let an outcome decide what a method gives, even if it has a stub. False if it does already."""
        if method in self._methods:
            return False
        if self.owner[method] is None and (hint := did_you_mean(method, self._methods)):
            raise ValueError(f"no script calls self:{method}{hint}")
        self._replace_method(method, None)
        return True

    def settable(self) -> dict[str, Json]:
        """What the user can set by hand, with the present values."""
        convert = self.stage.sandbox.bridge.to_python
        bound = self.stage.tree_at(self._path).bound
        kinds = {name: kind for name, kind in self.kinds.items() if name in bound}
        names = [*kinds, *(_METHOD + name for name in self._methods)]
        return {
            "fields": {name: to_bounded_json(convert(self.owner[name])) for name in sorted(self.fields)},
            "outcomes": {name: to_bounded_json(convert(self._outcomes[name])) for name in sorted(names)},
            "kinds": kinds,
        }

    def set_outcome(self, name: str, value: Json) -> None:
        if name in self.kinds:
            if isinstance(value, bool):
                value = "success" if value else "failure"
            allowed = ["success", "failure", *([] if self.kinds[name] == "condition" else ["running"])]
            if value not in allowed:
                raise ValueError(f'the outcome of "{name}" is one of {", ".join(allowed)}')
        elif not name.startswith(_METHOD) or name.removeprefix(_METHOD) not in self._methods:
            hint = did_you_mean(name, [*self.kinds, *(_METHOD + method for method in self._methods)])
            raise ValueError(f'"{name}" is neither an unbound type nor a method without a stub{hint}')
        self._outcomes[name] = self.stage.table(value)

    def _called(self, name: str, *arguments: Any) -> None:
        convert = self.stage.sandbox.bridge.to_python
        self._said.append(f"self:{name}({', '.join(show(convert(it)) for it in arguments)}) has no stub")

    def step(self) -> None:
        self._make["new_tick"]()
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


def _owner_uses(bundle: Bundle) -> Iterator[MemberUse]:
    from treewright.lua.analysis import analyse

    scripts: list[tuple[str, str]] = []
    for tree in bundle.trees.values():
        scripts += tree_scripts(tree)
        for node in present_nodes(tree.root, bundle.project):
            scripts += node_scripts(node)
            if node.type in bundle.project.types:
                scripts += type_scripts(bundle.project.types[node.type])
    for field, source in dict.fromkeys(scripts):
        yield from (use for use in analyse(source, role_of(field)).members if use.base == "self")
