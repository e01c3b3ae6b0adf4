"""Random trees of every node type, and random ticks for them. Their scripts play in game.lua."""

import copy
import random
from dataclasses import dataclass

from hypothesis import strategies as st

from tests.language.oracle import DECORATORS, is_present
from treewright.bundle import Bundle
from treewright.model import ArgSpec, Lua, Node, Transition, Tree
from treewright.nodetypes import Kind, NodeType
from treewright.project import Project

EVENTS = ("ping", "pong")
_N = {"n": ArgSpec("any", 1), "bag": ArgSpec("any", [[0]])}
_RACE = """local result = RUNNING
for i = 1, children.count do
  if self.flags[4] then children.abort(i) end
  if children.tick(i) == SUCCESS then return SUCCESS end
end
self:note("raced")
return result"""
_TWICE = """local first = children.tick(1)
if first == RUNNING then return first end
return children.tick(children.count)"""
TYPES = {
    kind.name: kind
    for kind in (
        NodeType(
            "skill", Kind.ACTION, args=_N, precondition="self.flags[3] or state.left",
            on_enter='state.left = 2 table.insert(args.bag[1], 1) self:note("skill on", args)',
            update="state.left = state.left - 1\nif state.left > 0 then return RUNNING end",
            on_exit='self:note("skill off", args.n, state.left, status)',
        ),
        NodeType("quick", Kind.ACTION, args=_N, update="bb.quick = args.n + args.bag[1][1]"),
        NodeType("near", Kind.CONDITION, args=_N, test="self.numbers[1] > args.n"),
        NodeType("race", Kind.CONTROL, args=_N, update=_RACE),
        NodeType("twice", Kind.CONTROL, args=_N, update=_TWICE),
        NodeType("called", Kind.ACTION, args=_N),
        NodeType("asked", Kind.CONDITION, args=_N),
        NodeType("tabled", Kind.ACTION, args=_N),
        NodeType("last_only", Kind.CONTROL, args=_N),
    )
}  # fmt: skip
LEAVES = ["action"] * 7 + ["condition", "condition", "wait", "wait", "set", "request", "subtree", "subtree"]
LEAVES += ["skill", "quick", "near", "called", "asked", "tabled", "reset"]
CONTROLS = ["selector"] * 4 + ["sequence"] * 4 + ["parallel", "state_machine", "utility"] * 2
CONTROLS += ["random_selector", "random_sequence", "race", "twice", "last_only"]


@dataclass
class Tick:
    dt: float
    flags: list
    picks: list
    numbers: list
    # Each is (name, data, delay).
    events: list
    # Which of the tick's calls of `self:note` raises, and which calls stop().
    raise_at: int | None = None
    stop_at: int | None = None
    stop_first: bool = False


@dataclass(repr=False)
class Case:
    seed: int
    size: int
    bundle: Bundle
    ticks: list

    def __repr__(self):
        return f"make_case({self.seed}, {self.size})"


class Grower:
    def __init__(self, rng, prefix="n"):
        self.rng, self.prefix, self.count = rng, prefix, 0
        self.subtrees = []
        # Bare trees reach the compiler's short cuts, and busy ones its general code.
        self.busyness = rng.choice((0.1, 0.3, 0.6))

    def pick(self, *options):
        return self.rng.choice(options)

    def sometimes(self, chance=None):
        return self.rng.random() < (self.busyness if chance is None else chance)

    def flag(self):
        return f"self.flags[{self.rng.randint(1, 6)}]"

    def number(self):
        return f"self.numbers[{self.rng.randint(1, 4)}]"

    def test(self, label):
        flag = self.flag()
        return self.pick(
            flag, flag, flag, f"{flag} or {self.flag()}", f"return {flag}", f"{flag} -- why not",
            f'self:note("{label}") and {flag}', f"if {flag} then return 0 end",
            f"for _ = 1, 2 do\n  if {flag} then return true end\nend\nreturn false",
            f"function(self) return {flag} end", "random() < 0.7", f"{flag} or event('ping')",
            f"{flag} or params.p == 2", f"(bb.count or 0) % 3 ~= 1 or {flag}",
            f"#params.bag[1] == 2 or {flag}",
            f"table.insert(params.bag, 1) return #params.bag < 4 and {flag}",
        )  # fmt: skip

    def statement(self, label, *values):
        noted = f"self:note({', '.join([repr(label), *values])})"
        plain = f"self.log[#self.log + 1] = {label!r}" + (' .. " " .. status' if "status" in values else "")
        return self.pick(
            noted, noted, plain, plain, f"local _r, _a = 1, 2\n{noted}", f"do {noted} return end"
        )

    def update(self, label):
        pick, note = f"self.picks[{self.rng.randint(1, 4)}]", self.statement(label).removeprefix("do ")
        note = note.removesuffix(" return end")
        return self.pick(
            note, note, f"{note}\nreturn {pick}", f"{note}\nreturn {pick}", f"{note}\nreturn RUNNING",
            f"{note}\nreturn FAILURE", f"if {self.flag()} then return RUNNING end\n{note}",
            f"{note}\nreturn {self.flag()} and SUCCESS or RUNNING", 'return nil, "no mana"',
            f"if {self.flag()} then return false\nelseif {self.flag()} then return end\nreturn 'running'",
            f"state.n = (state.n or 0) + 1\nself:note('{label}', state.n)\nreturn state.n > 2 or RUNNING",
            f"self:note('{label}', state, params.p, #events('ping'), now, dt)\nstate.seen = 1\nreturn {pick}",
            f"bb.count = (bb.count or 0) + 1\nrequest('{label}', random(1, 9))",
            f"send('pong', random(5), {self.pick('nil', 0.2, 0.5)})\nreturn {pick}",
            f"while true do\n  local later = send\n  later('ping')\n  return {pick}\nend",
            f"local bag = params.bag[1]\nbag[1] = bag[1] + 1\nself:note('{label}', bag[1])\nreturn {pick}",
            f"self:note('{label}', params.bag[1][1], params.extra)\nparams.extra = 1\nreturn {pick}",
            f"local dt, bb = 1, {{}}\nself = nil\nreturn dt == 2 or {self.pick('RUNNING', 'true')}",
        )  # fmt: skip

    def arguments(self, kind):
        def either(literal, expression):
            return Lua(expression) if self.sometimes(0.2) else literal

        seconds = either(self.pick(0, 0.1, 0.3, 0.5), f"{self.number()} / 10")
        counted_from = either(self.pick("success", "enter", "exit"), f"{self.flag()} and 'exit' or 'enter'")
        yes_or_no = either(self.sometimes(0.5), self.flag())
        small = either(self.rng.randint(1, 3), f"{self.number()} + 1")
        value = self.pick(3, "text", {"a": [1, 2]}, None, Lua("random(9)"), Lua("params.p"))
        bag = self.pick([[5]], Lua("params.bag"))
        key = either("k", f"{self.flag()} and 'k' or nil")
        items = either(self.pick([], [1], [4, 5, 6]), f"{self.flag()} and {{ 7, {self.number()} }} or nil")
        required = {
            "reset": {"key": either("k", f"{self.flag()} and 'k' or 'j'")}, "for_each": {"list": items},
            "wait": {"seconds": seconds}, "timeout": {"seconds": seconds}, "cooldown": {"seconds": seconds},
            "limit": {"times": small}, "set": {"key": either("slot", "'other'")},
            "request": {"name": either("go", "'went'")},
            "on_event": {"event": either(self.pick(*EVENTS), "'ping'")},
        }  # fmt: skip
        optional = {
            "selector": {"reactive": yes_or_no}, "sequence": {"reactive": yes_or_no},
            "parallel": {"success": small, "failure": either(self.rng.randint(1, 3), "2")},
            "utility": {"every": seconds, "margin": either(1, self.number())},
            "state_machine": {"resume": yes_or_no}, "repeat": {"times": small}, "retry": {"times": small},
            "cooldown": {"from": counted_from, "key": key}, "limit": {"from": counted_from, "key": key},
            "set": {"value": value}, "request": {"data": value},
            "wait": {"forever": either(self.sometimes(0.2), f"not {self.flag()}")},
            "for_each": {
                "into": either("slot", "'other'"),
                "stop_on": either(self.pick("success", "never"), f"{self.flag()} and 'never' or 'failure'"),
            },
            "on_event": {"into": either("got", f"{self.flag()} and 'got' or nil"), "remember": seconds},
            "subtree": {"p": small, "bag": bag},
        } | {name: {"n": small, "bag": bag} for name in TYPES}  # fmt: skip
        chosen = {name: given for name, given in optional.get(kind, {}).items() if self.sometimes(0.6)}
        return required.get(kind, {}) | chosen

    def node(self, size):
        kind = self.pick(*LEAVES) if size == 1 else self.pick(*CONTROLS, *sorted(DECORATORS))
        kind = "action" if kind == "subtree" and not self.subtrees else kind
        self.count += 1
        node = Node(f"{self.prefix}{self.count}", kind)
        if self.sometimes():
            node.precondition, node.recheck = self.test(f"pre {node.id}"), self.sometimes(0.8)
        if self.sometimes():
            node.on_enter = self.statement(f"enter {node.id}")
            node.on_exit = self.statement(f"exit {node.id}", "status")
        elif self.sometimes():
            node.on_enter = self.statement(f"start {node.id}", "args")
        elif self.sometimes(self.busyness / 2):
            node.on_exit = self.statement(f"end {node.id}", "status", "args", "state")
        left = size - 1
        is_wide = self.sometimes(0.15)
        while left:
            part = (
                left if kind in DECORATORS else 1 if is_wide else self.rng.randint(1, max(1, left * 2 // 3))
            )
            node.children.append(self.node(part))
            left -= part
        for child in node.children[1:]:
            child.disabled = self.sometimes(0.04)
        self.fit(node, kind)
        return node

    def fit(self, node, kind):
        """Give the node this type, and what that type needs."""
        node.type, node.args = kind, self.arguments(kind)
        node.update = self.update(f"update {node.id}") if kind == "action" else ""
        node.test = self.test(f"test {node.id}") if kind == "condition" else ""
        node.tree = self.pick(*self.subtrees) if kind == "subtree" else ""
        node.transitions = self.transitions(node) if kind == "state_machine" else []
        for child in node.children:
            self.fit_child(child, kind)

    def fit_child(self, child, kind):
        score = self.pick(self.number(), f"{self.number()} - 1", "2", "random()")
        child.score = score if kind == "utility" else ""
        child.weight = self.pick(0, 1, 1, 2.5) if kind.startswith("random_") else 1
        child.final = kind == "state_machine" and self.sometimes(0.3)

    def transitions(self, node):
        ids = [child.id for child in node.children]
        arrows = []
        for number in range(self.rng.randint(0, 2 * len(ids) + 1)):
            arrow = Transition(self.pick("*", self.pick(*ids), self.pick(*ids)), self.pick(*ids))
            arrow.event = self.pick("", "", "", *EVENTS)
            arrow.on = self.pick("", "", "success", "failure")
            if self.sometimes(0.3) or not (arrow.event or arrow.on):
                arrow.when = self.test(f"when {node.id}.{number}")
            if self.sometimes(0.4):
                arrow.action = self.statement(f"arrow {node.id}.{number}")
            arrows.append(arrow)
        return arrows

    def tree(self, size, name):
        tree = Tree(
            self.node(size), name, params={"p": ArgSpec("any", len(name)), "bag": ArgSpec("any", [[1]])}
        )
        tree.blackboard = {name: {"deep": [1]}, "count": 0}
        for event in EVENTS:
            if self.sometimes(0.2):
                tree.handlers[event] = self.statement(f"{name} hears {event}", "data", "params.p")
        return tree

    def bundle(self, size):
        trees = {}
        for name in ("inner", "middle"):
            trees[f"{name}.bt.json"] = self.tree(self.rng.randint(1, 5), name)
            self.subtrees.append(f"{name}.bt.json")
        trees["main.bt.json"] = self.tree(size, "main")
        return Bundle("main.bt.json", trees, Project(types=TYPES))


def make_ticks(rng, count, traps):
    flags, ticks = [True] * 6, []
    for number in range(count):
        flags = [flag if rng.random() < 0.6 else rng.random() < 0.7 for flag in flags]
        picks = rng.choices(["success", "failure", "running", "running", True, False], k=4)
        events = [
            (name, rng.choice((None, number, False)), rng.choice((None, None, 0.3))) for name in EVENTS * 2
        ]
        tick = Tick(rng.choice((0, 0.1, 0.1, 0.2)), flags, picks, rng.choices(range(4), k=4), [])
        tick.events = [event for event in events if rng.random() < 0.2]
        if traps:
            tick.raise_at = rng.randint(1, 6) if rng.random() < 0.12 else None
            tick.stop_at = rng.randint(1, 6) if rng.random() < 0.12 else None
            tick.stop_first = rng.random() < 0.04
        ticks.append(tick)
    return ticks


def make_case(seed, size, traps=True):
    rng = random.Random(seed)
    return Case(seed, size, Grower(rng).bundle(size), make_ticks(rng, 20, traps))


def cases(traps=True, largest=40):
    """With `traps`, scripts also raise and call stop()."""
    return st.builds(make_case, st.integers(0, 2**32), st.integers(1, largest), st.just(traps))


def edited(bundle, rng, prefix):
    """A copy with a few of the edits that a designer makes. New ids start with `prefix`."""
    bundle, grower = copy.deepcopy(bundle), Grower(rng, prefix)
    for _ in range(rng.randint(1, 4)):
        tree = bundle.trees[rng.choice([bundle.main, *bundle.trees])]
        node = rng.choice(list(tree.root.walk()))
        others = [other for other in tree.root.walk() if other.type in CONTROLS]
        edit = rng.choice(("delete", "move", "insert", "shuffle", "retype", "rewrite", "wrap", "disable"))
        if edit == "rewrite" and node.type != "subtree":
            grower.fit(node, node.type)
        elif edit == "retype":
            family = CONTROLS if node.children else [kind for kind in LEAVES if kind != "subtree"]
            grower.fit(node, rng.choice(family))
        elif edit == "wrap" and node.children:
            wrapper = Node(f"{prefix}w{rng.getrandbits(30)}", "sequence", children=[node.children[0]])
            node.children[0] = wrapper
            grower.fit(wrapper, rng.choice(sorted(DECORATORS)))
            grower.fit(node, node.type)
        elif node.type in CONTROLS:
            _edit_children(grower, node, edit, others)
        if not all(map(_keeps_a_child, tree.root.walk())) or not is_present(tree.root):
            for each in tree.root.walk():
                each.disabled = False
    return bundle


def _keeps_a_child(node):
    return not node.children or any(map(is_present, node.children))


def _edit_children(grower, node, edit, controls):
    rng = grower.rng
    child, home = rng.choice(node.children), node
    if edit == "shuffle":
        rng.shuffle(node.children)
    elif edit == "disable":
        child.disabled = not child.disabled
    elif edit == "insert":
        child = grower.node(rng.randint(1, 3))
    elif len(node.children) > 1:
        node.children.remove(child)
        node.transitions = [
            arrow for arrow in node.transitions if child.id not in (arrow.source, arrow.target)
        ]
        inside = {each.id for each in child.walk()}
        home = rng.choice([other for other in controls if other.id not in inside])
    if edit in ("insert", "move") and child not in home.children:
        home.children.insert(rng.randint(0, len(home.children)), child)
        grower.fit_child(child, home.type)
