"""What a tree's scripts tell of its inputs: how each is used, and what it is compared with."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product

from treewright.bundle import Bundle
from treewright.files.usage import node_scripts, present_nodes, tree_scripts, type_scripts
from treewright.lua.analysis import analyse
from treewright.lua.following import Comparison, Follower, Function, Use
from treewright.lua.formulas import (
    EITHER,
    ITEM,
    MOST_ALTERNATIVES,
    UNKNOWN,
    Formula,
    Name,
    Path,
    Term,
    names_in,
)
from treewright.lua.script import STATUS_NAMES, role_of
from treewright.model import Argument, Json, Lua, Node
from treewright.nodetypes import NodeType

# How the path of an input starts. The next part of an event's is its name, and of an output's its key.
OWNER, EVENT, OUTPUT = _INPUTS = "self", "event", "output"
# Starts the path of a number that a roster's row gives.
ROW = "row"
CLOCKS = (("now",), ("dt",))
# An event as `event(name)` gives it. Testing that says nothing of its data.
_HEARD = "heard"
_MEMORIES = ("bb", "shared", "state")
_RESULTS = dict.fromkeys(("precondition", "test", "when", "always"), Use.TRUTH)
_RESULTS |= dict.fromkeys(("update", "behavior"), Use.STATUS) | {"score": Use.NUMBER}
_SECONDS = ("seconds", "remember", "every")
# Bounds on the work for one term, and on the uses of subtrees that are read.
_MOST_STEPS, _DEEPEST, _MOST_TREES = 400, 40, 200


@dataclass(slots=True)
class Hints:
    uses: dict[Path, set[Use]] = field(default_factory=lambda: defaultdict(set))
    # For each script, the inputs that it reads and its comparisons of them.
    scripts: list[tuple[list[Path], list[Comparison]]] = field(default_factory=list)
    # Terms that are lengths of time.
    seconds: list[Term] = field(default_factory=list)
    # What scripts assign to the owner's fields, and the events that they send to their own agent.
    written: dict[Path, list[Term]] = field(default_factory=dict)
    sent: set[str] = field(default_factory=set)
    # The inputs that something other than an `always` rule reads.
    deciding: set[Path] = field(default_factory=set)
    # The owner's methods, each with a variable or key that takes one of its results after the first.
    later_results: list[tuple[Path, str]] = field(default_factory=list)


def hints_of(bundle: Bundle, params: Mapping[str, Json | Name]) -> Hints:
    return _Reader(bundle).read(params)


class _Reader:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._hints, self._follower = bundle, Hints(), Follower()
        self._scripts: list[tuple[str, list[tuple[Use, Term]], list[Comparison]]] = []
        self._trees = self._steps = 0
        # The blackboard keys that the game's nodes are given by name.
        self._handed_keys: set[str] = set()
        self._files: dict[str, dict[str, Term]] = {}
        self._names: dict[str, Term] = {
            name: Name((name,)) for name in (OWNER, "bb", "shared", "now", "dt")
        } | STATUS_NAMES
        self._names |= {
            "event": lambda name=None, *_: Name((_HEARD, name)) if isinstance(name, str) else UNKNOWN,
            "events": lambda name=None, *_: {1: self._names["event"](name)},
            "random": lambda *ends: Formula("random", ends),
            "send": self._send,
            "request": lambda *_: UNKNOWN,
        }
        for name, source in bundle.module_sources.items():
            self._names[name] = self._follower.run(source, {})

    def read(self, params: Mapping[str, Json]) -> Hints:
        self._tree(self._bundle.main, {name: self._argument(it, {}) for name, it in params.items()}, ())
        for key in sorted(self._handed_keys):
            stored = self._follower.stored["bb", key]
            # If the tree never gives it a value, the game's node must.
            if all(each is None for each in stored):
                stored.append(Name((OUTPUT, key)))
        for key, uses, comparisons in self._scripts:
            self._settle(key, uses, comparisons)
        self._hints.written = {path: it for path, it in self._follower.stored.items() if path[0] == OWNER}
        self._hints.later_results = [
            (each.path, place.rpartition(".")[2])
            for call, place in self._follower.later_results
            for each in self._meanings(call, False)
            if isinstance(each, Name) and each.path[0] == OWNER
        ]
        return self._hints

    def _send(self, name: Term = None, _data: Term = None, delay: Term = None, *_: Term) -> Term:
        if isinstance(name, str):
            self._hints.sent.add(name)
        return self._follower.use(Use.SECONDS, delay)

    def _argument(self, value: Argument, names: dict[str, Term]) -> Term:
        if isinstance(value, Lua):
            return self._script("args", value.source, names)
        if isinstance(value, list | dict):
            items = value.items() if isinstance(value, dict) else enumerate(value, 1)
            return {key: self._argument(each, names) for key, each in items}
        return value

    def _script(self, key: str, source: str, names: dict[str, Term]) -> Term:
        return self._finish(key, self._follower.run(analyse(source, role_of(key)).chunk, self._names | names))

    def _finish(self, key: str, result: Term) -> Term:
        follower, key = self._follower, key.split(".")[-1 if key.startswith("transitions.") else 0]
        follower.use(_RESULTS.get(key, Use.READ), result)
        if key == "score":
            follower.comparisons.append(Comparison(">", result, 0))
        self._scripts.append((key, follower.uses, follower.comparisons))
        follower.uses, follower.comparisons = [], []
        return result

    def _tree(self, key: str, given: dict[str, Term], above: tuple[str, ...]) -> None:
        self._trees += 1
        if key in above or key not in self._bundle.trees or self._trees > _MOST_TREES:
            return
        tree, project = self._bundle.trees[key], self._bundle.project
        params = {name: self._argument(spec.default, {}) for name, spec in tree.params.items()}
        names = {"params": params | {name: it for name, it in given.items() if it is not None}}
        for name, value in tree.blackboard.items():
            self._follower.stored["bb", name].append(self._argument(value, {}))
        for place, source in tree_scripts(tree):
            kind, _, name = place.partition(".")
            self._script(
                place, source, names | {"data": Name((EVENT, name))} if kind == "handlers" else names
            )
        for node in present_nodes(tree.root, project):
            if node_type := project.node_type(node.type):
                args = self._node(node, node_type, names)
                if node_type.runs_tree:
                    self._tree(self._bundle.resolve(key, node.tree), args, (*above, key))

    def _node(self, node: Node, node_type: NodeType, outer: dict[str, Term]) -> dict[str, Term]:
        args = {name: self._argument(it, outer) for name, it in node_type.arguments(node).items()}
        names = outer | {"args": args, "state": Name((f"state {len(self._scripts)}",))}
        for name, spec in node_type.args.items():
            if spec.many or spec.type in ("number", "integer"):
                self._follower.use(Use.LIST if spec.many else Use.NUMBER, args[name])
            elif spec.type == "key" and node_type.is_bound and isinstance(handed := args[name], str):
                self._handed_keys.add(handed)
        if node_type.builtin:
            self._built_in(node_type, args)
        self._finish("args", None)
        for key, source in (*node_scripts(node), *type_scripts(node_type)):
            if not key.startswith("args."):
                self._script(key, source, names)
        for key, function in self._functions(node_type).items():
            result = self._follower.call(
                function, [Name((OWNER,)), args, names["state"], self._names | names]
            )
            self._finish(key, result)
        return args

    def _built_in(self, node_type: NodeType, args: dict[str, Term]) -> None:
        follower = self._follower
        for name in _SECONDS:
            follower.use(Use.SECONDS, args.get(name))
        key, value = args.get("into"), None
        if isinstance(event := args.get(node_type.event_arg), str):
            value = Name((_HEARD, event))
        elif "list" in args:
            value = follower.index(follower.use(Use.LIST, args["list"]), ITEM)
        elif "value" in args:
            key, value = args.get("key"), args["value"]
        if isinstance(key, str):
            follower.stored["bb", key].append(value)

    def _functions(self, node_type: NodeType) -> dict[str, Function]:
        """Those of a type from a node file."""
        file, sources = node_type.file, self._bundle.project.from_lua.sources
        if file not in sources:
            return {}
        if file not in self._files:
            names = self._files[file] = {name: self._names[name] for name in self._bundle.module_sources}
            names["return"] = self._follower.run(sources[file], names)
        names, short = self._files[file], node_type.name.rpartition(".")[2]
        holders = [names, *(each for each in names.values() if isinstance(each, dict))]
        table = next((each[short] for each in holders if short in each), names["return"])
        members = table.items() if isinstance(table, dict) else ()
        return {str(key): each for key, each in members if isinstance(each, Function)}

    def _settle(self, key: str, uses: list[tuple[Use, Term]], comparisons: list[Comparison]) -> None:
        """Now that all assignments are known, say a script's uses and comparisons in terms of inputs."""
        hints, kept = self._hints, []
        paths: dict[Path, None] = {}
        for use, term in uses:
            for each in self._meanings(term, use is Use.TRUTH):
                if use is Use.SECONDS:
                    hints.seconds.append(each)
                if isinstance(each, Name) and each.path[0] in _INPUTS:
                    hints.uses[each.path].add(Use.NUMBER if use is Use.SECONDS else use)
                    paths[each.path] = None
        for sign, left, right in comparisons:
            is_test = left is None or right is None
            for pair in product(self._meanings(left, is_test), self._meanings(right, is_test)):
                difference = Formula("-", pair)
                named = list(names_in(difference))
                if any(each in CLOCKS for each in named):
                    hints.seconds.append(Formula("abs", (difference,)))
                if inputs := [each for each in named if each[0] in _INPUTS]:
                    kept.append(Comparison(sign, *pair))
                    paths |= dict.fromkeys(inputs)
                    for each in inputs:
                        hints.uses[each].add(Use.READ)
        if paths:
            hints.scripts.append((list(paths), kept))
        if key != "always":
            hints.deciding.update(paths)

    def _meanings(self, term: Term, is_test: bool) -> list[Term]:
        self._steps = 0
        return self._expanded(term, is_test, (), 0)

    def _expanded(self, term: Term, is_test: bool, followed: tuple[int, ...], depth: int) -> list[Term]:
        """Each thing that a term may be, with what was stored in place of the names that hold it."""
        self._steps += 1
        if self._steps > _MOST_STEPS or depth > _DEEPEST:
            return []
        found: Iterator[Term]
        if isinstance(term, Name) and term.path[0] == _HEARD:
            return [] if is_test and len(term.path) == 2 else [Name((EVENT, *term.path[1:]))]
        if isinstance(term, Name) and term.path[0].startswith((OWNER, *_MEMORIES)):
            stored = list(self._stored_in(term.path))
            # A test of a key with several sources does not tell which of them may be nil.
            if is_test and len({value for _, value in stored if isinstance(value, Name)}) > 1:
                stored = []
            found = (
                each
                for source, value in stored
                if source not in followed
                for each in self._expanded(value, is_test, (*followed, source), depth + 1)
            )
            meanings = [term] * (term.path[0] == OWNER) + list(islice(found, MOST_ALTERNATIVES))
            # A timer that nothing starts counts from 0.
            return meanings or [0 if followed else UNKNOWN]
        if not isinstance(term, Formula):
            return [term]
        operands = [self._expanded(each, is_test, followed, depth + 1) for each in term.operands]
        if term.sign == EITHER:
            found = (each for meanings in operands for each in meanings)
        else:
            found = (Formula(term.sign, each) for each in product(*operands))
        return list(islice(found, MOST_ALTERNATIVES))

    def _stored_in(self, path: Path) -> Iterator[tuple[int, Term]]:
        """What was assigned to the path or to a table above it, and which assignment that was."""
        for length in range(2, len(path) + 1):
            for value in self._follower.stored.get(path[:length], ()):
                inner = value
                for key in path[length:]:
                    inner = self._follower.index(inner, key)
                # A key that is cleared says nothing of the input that it held.
                if inner is not None:
                    yield id(value), inner
