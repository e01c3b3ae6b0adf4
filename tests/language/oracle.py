"""A plain interpreter of the tick rules, which shares no code with the compiler.

Scripts run as they were written, each in its own environment, on Lua 5.4.
"""

import math
import re
from dataclasses import dataclass, field

from lupa import lua54

from treewright.model import Lua

SUCCESS, FAILURE, RUNNING = "success", "failure", "running"
SLACK = 1e-6
DECORATORS = {"invert", "force_success", "force_failure", "repeat", "retry", "timeout"}
DECORATORS |= {"cooldown", "limit", "on_event", "for_each"}

_CALLER = """
local compiled = {}
return function(source, is_value, names)
  local key = tostring(is_value) .. source
  local head = "local _ENV = ...; "
  compiled[key] = compiled[key] or is_value and load(head .. "return " .. source)
    or assert(load(head .. source))
  local results = table.pack(compiled[key](setmetatable(names, { __index = _G })))
  return results.n, results[1]
end
"""


class Stopped(Exception):
    pass


class Stream:
    """L'Ecuyer's combined generator, seeded as the manual says."""

    def __init__(self, seed):
        high, low = divmod(seed % 2**52, 2**26)
        for round_ in range(1, 7):
            low, high = (high + ((low + round_ * 11587237) % 67108859) ** 2 % 67108837) % 2**26, low
        self.first, self.second = low * 31 + high % 31 + 1, high * 31 + low % 31 + 1

    def __call__(self, low=None, high=None):
        self.first, self.second = self.first * 40014 % 2147483563, self.second * 40692 % 2147483399
        fraction = ((self.first - self.second) % 2147483562 + 0.5) / 2147483562
        if low is None:
            return fraction
        low, high = (1, low) if high is None else (low, high)
        return low + math.floor(fraction * (high - low + 1))


def is_present(node):
    return not node.disabled and (node.type not in DECORATORS or is_present(node.children[0]))


def is_true(value):
    return value is not None and value is not False


class Use:
    """One use of a node, with all that an agent remembers of it."""

    def __init__(self, bundle, tree, node, parent, user):
        self.tree, self.node, self.parent, self.user = tree, node, parent, user
        self.type = bundle.project.node_type(node.type)
        self.key = f"{user.key}/{node.id}" if user else node.id
        specs = self.type.args
        if node.type == "subtree":
            inner = bundle.resolve(tree, node.tree)
            specs = bundle.trees[inner].params
            self.children = [Use(bundle, inner, bundle.trees[inner].root, self, self)]
        else:
            self.children = [Use(bundle, tree, c, self, user) for c in node.children if is_present(c)]
        self.given = {name: spec.default for name, spec in specs.items()} | node.args
        # Scripts see these in `args` only where they are in use.
        if (late := {"wait": "forever", "on_event": "remember"}.get(node.type)) and not self.given[late]:
            del self.given[late]
        self.live = False
        self.params = self.args = self.state = self.resume = self.deadline = self.challenged = self.owed = (
            None
        )
        self.uses, self.limit_key, self.answered = 0, None, {}

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def live_child(self):
        return next((child for child in self.children if child.live), None)


@dataclass
class Story:
    """What happened in one tick, by node key."""

    # For each time that a node was reached: "precondition", "gate", or the result of its step.
    visits: dict = field(default_factory=dict)
    entered: list = field(default_factory=list)
    aborted: list = field(default_factory=list)


class Oracle:
    """An agent. `owner` and the values of `actions` belong to the Lua runtime `lua`."""

    def __init__(self, lua, bundle, owner, seed, actions):
        self.lua, self.bundle, self.owner, self.actions = lua, bundle, owner, actions
        self.call = lua.execute(_CALLER)
        self.root = Use(bundle, bundle.main, bundle.trees[bundle.main].root, None, None)
        self.trees = list(dict.fromkeys(use.tree for use in self.root.walk()))
        defaults = {}
        for key in reversed(self.trees):
            defaults |= bundle.trees[key].blackboard
        self.bb, self.params = self.to_lua(defaults), self.default_params(bundle.main)
        self.shared, self.random = lua.table(), Stream(seed)
        self.now = self.dt = 0
        self.inbox, self.arrived, self.outbox, self.cooldowns = [], [], [], {}
        self.heard = {}
        self.ticking = self.stopping = False
        self.story = Story()
        self.handle = lua.table(
            stop=lambda _: self.stop(),
            send=lambda _, *given: self.send(*given),
            event=lambda _, name: self.event(name),
        )

    def to_lua(self, value):
        return self.lua.table_from(value, recursive=True) if isinstance(value, dict | list) else value

    def default_params(self, key):
        return self.to_lua({name: spec.default for name, spec in self.bundle.trees[key].params.items()})

    def send(self, name, data=None, delay=None):
        self.inbox.append((self.now + (delay or 0), name, True if data is None else data))

    def events(self, name):
        return [data for _, each, data in self.arrived if each == name]

    def event(self, name):
        return (self.events(name) or [None])[-1]

    def requests(self):
        taken, self.outbox = self.outbox, []
        return taken

    def live(self):
        return [use.key for use in self.root.walk() if use.live]

    def is_past(self, moment):
        return self.now + SLACK >= moment

    def tick(self, dt):
        """The root's result, or "error"."""
        self.dt, self.now, self.story, self.ticking = dt, self.now + dt, Story(), True
        self.arrived = [letter for letter in self.inbox if self.is_past(letter[0])]
        self.inbox = [letter for letter in self.inbox if not self.is_past(letter[0])]
        self.heard |= {name: [self.now, data] for _, name, data in self.arrived}
        try:
            for _, name, data in self.arrived:
                for key in self.trees:
                    if source := self.bundle.trees[key].handlers.get(name):
                        self.script(source, False, data=data, params=self.default_params(key))
            return self.run(self.root)
        except Stopped:
            return FAILURE if self.abort_all() else "error"
        except lua54.LuaError:
            self.abort_all()
            return "error"
        finally:
            self.arrived, self.ticking, self.stopping = [], False, False

    def stop(self):
        """Outside a tick: whether every on_exit ran without raising."""
        if self.ticking:
            self.stopping = True
            return None
        self.ticking = True
        is_clean = self.abort_all()
        self.ticking = self.stopping = False
        return is_clean

    def abort_all(self):
        errors = []

        def attempt(action):
            try:
                action()
            except lua54.LuaError as error:
                errors.append(error)

        def wind_up(use):
            for child in use.children:
                wind_up(child)
            use.challenged = None
            if use.live:
                attempt(lambda: self.leave(use, "aborted"))
            attempt(lambda: self.own_exit(use))

        wind_up(self.root)
        return not errors

    def notice_stop(self):
        if self.stopping:
            raise Stopped

    def script(self, source, is_value, may_stop=True, **names):
        """How many values the script returned, and the first."""
        pasted = re.fullmatch(r"function\(.*?\)(.*)end", source, re.DOTALL)
        names |= {"self": self.owner, "bb": self.bb, "shared": self.shared, "dt": self.dt, "now": self.now}
        names |= {"SUCCESS": SUCCESS, "FAILURE": FAILURE, "RUNNING": RUNNING}
        names |= {"event": self.event, "events": lambda name: self.to_lua(self.events(name))}
        names |= {"send": self.send, "random": self.random}
        names |= {"request": lambda name, data=None: self.outbox.append((name, data))}
        results = self.call(pasted[1] if pasted else source, is_value, self.lua.table_from(names))
        if may_stop:
            self.notice_stop()
        return results

    def take_params(self, use):
        """Each entry has its own copy. The random trees' Lua parameters are numbers, or always one table."""
        source = use.user.args if use.user else self.params
        if not use.live:
            use.params = self.copy(source)
        for name, value in use.user.given.items() if use.user else ():
            if isinstance(value, Lua) and lua54.lua_type(source[name]) != "table":
                use.params[name] = source[name]

    def copy(self, value):
        if lua54.lua_type(value) != "table":
            return value
        return self.lua.table_from({key: self.copy(item) for key, item in value.items()})

    def outer(self, use, source):
        return self.script(source, True, params=use.params)[1]

    def inner(self, use, source, is_value=False, **names):
        names = {"args": use.args, "state": use.state} | names
        return self.script(source, is_value, params=use.params, **names)

    def type_script(self, use, name):
        """The source of one of the type's scripts. A bound one is a call of the game's function."""
        if not use.type.is_bound:
            return getattr(use.type, name)
        binding = self.actions[use.type.name]
        is_step = name in ("update", "test")
        if lua54.lua_type(binding) == "table":
            binding = (binding["behavior"] or binding[name]) if is_step else binding[name]
        elif not is_step:
            binding = None
        if binding is None:
            return ""
        self.lua.globals()[f"bound_{use.type.name}_{name}"] = binding
        self.lua.globals()["the_agent"] = self.handle
        return f"return bound_{use.type.name}_{name}(self, args, state, the_agent, status or children)"

    def refuse(self, use, reason):
        self.story.visits.setdefault(use.key, []).append(reason)
        self.abort(use)
        return FAILURE

    def run(self, use):
        node = use.node
        self.take_params(use)
        is_tested = node.recheck or not use.live
        if node.precondition and is_tested and not is_true(self.outer(use, node.precondition)):
            return self.refuse(use, "precondition")
        if not use.live or not use.type.builtin or node.type in ("action", "condition", "subtree"):
            self.evaluate_arguments(use)
        if not use.live:
            use.state = self.lua.table()
        guard = self.type_script(use, "precondition")
        if guard and is_tested and not is_true(self.inner(use, guard, True)[1]):
            return self.refuse(use, "precondition")
        if not use.live:
            if not self.gate_is_open(use):
                return self.refuse(use, "gate")
            self.enter(use)
        result = getattr(self, f"step_{node.type}" if use.type.builtin else "step_of_project_type")(use)
        if result != RUNNING:
            for child in use.children:
                self.abort(child)
            self.leave(use, result)
            self.notice_stop()
        self.story.visits.setdefault(use.key, []).append(result)
        return result

    def evaluate_arguments(self, use):
        if not use.live:
            use.args = self.to_lua({k: v for k, v in use.given.items() if not isinstance(v, Lua)})
        for name, value in sorted(use.given.items()):
            if isinstance(value, Lua):
                use.args[name] = self.outer(use, value.source)

    def gate_is_open(self, use):
        if use.node.type == "cooldown":
            deadline = self.cooldowns.get(use.args["key"] or use)
            return deadline is None or self.is_past(deadline)
        if use.node.type == "limit":
            return use.uses < use.args["times"]
        if use.node.type == "on_event" and use.given.get("remember"):
            heard = self.heard.get(use.args["event"])
            is_new = heard is not use.answered.get(use.args["event"])
            return is_new and self.now <= heard[0] + use.args["remember"] + SLACK
        return use.node.type != "on_event" or bool(self.events(use.args["event"]))

    def count(self, use, moment):
        if use.node.type == "limit" and use.args["from"] == moment:
            use.uses, use.limit_key = use.uses + 1, use.args["key"]
        if use.node.type == "cooldown" and use.args["from"] == moment:
            key = use.args["key"] or use
            self.cooldowns[key] = max(self.cooldowns.get(key, 0), self.now + use.args["seconds"])

    def take_over(self, use):
        while use := use.parent:
            if use.challenged:
                self.abort(use.challenged)

    def enter(self, use):
        scripts = [use.node.on_enter, self.type_script(use, "on_enter")]
        into = use.node.type == "on_event" and use.args["into"]
        if into or any(scripts):
            self.take_over(use)
        use.live, use.entered_at, use.rounds, use.finished, use.order = True, self.now, 0, {}, None
        self.story.entered.append(use.key)
        if use.node.type == "state_machine":
            first = use.children[0] if use.children else None
            use.current = use.resume if use.args["resume"] and use.resume else first
        self.count(use, "enter")
        if use.node.type == "on_event":
            heard = use.answered[use.args["event"]] = self.heard[use.args["event"]]
            if into:
                self.bb[into] = heard[1]
        if use.node.type == "for_each":
            use.items = list(use.args["list"].values()) if use.args["list"] else []
        for source in filter(None, scripts):
            self.inner(use, source)

    def abort(self, use):
        if use.live:
            for child in use.children:
                self.abort(child)
            self.leave(use, "aborted")
            self.notice_stop()

    def leave(self, use, status):
        use.live, use.owed = False, status
        if status == "aborted":
            self.story.aborted.append(use.key)
        if status == SUCCESS:
            self.count(use, "success")
        self.count(use, "exit")
        if use.node.type == "state_machine":
            use.resume = use.current if status == "aborted" else None
        if source := self.type_script(use, "on_exit"):
            self.inner(use, source, status=status, may_stop=False)
        self.own_exit(use)

    def own_exit(self, use):
        status, use.owed = use.owed, None
        if status and use.node.on_exit:
            self.inner(use, use.node.on_exit, status=status, may_stop=False)

    def status_of(self, use, source, **names):
        count, value = self.inner(use, source, **names)
        if count == 0 or value is True:
            return SUCCESS
        if value not in (SUCCESS, FAILURE, RUNNING) and is_true(value):
            raise lua54.LuaError("not a status")
        return value or FAILURE

    def step_action(self, use):
        return self.status_of(use, use.node.update)

    def step_condition(self, use):
        return SUCCESS if is_true(self.inner(use, use.node.test, True)[1]) else FAILURE

    def step_of_project_type(self, use):
        if use.type.kind == "condition":
            test = self.type_script(use, "test") or "true"
            return SUCCESS if is_true(self.inner(use, test, True)[1]) else FAILURE

        def tick(place):
            return FAILURE if self.stopping else self.run(use.children[place - 1])

        def abort(place):
            if not self.stopping:
                self.abort(use.children[place - 1])

        children = self.lua.table(count=len(use.children), tick=tick, abort=abort) if use.children else None
        return self.status_of(use, self.type_script(use, "update"), children=children)

    def step_set(self, use):
        self.bb[use.args["key"]] = use.args["value"]
        return SUCCESS

    def step_request(self, use):
        self.outbox.append((use.args["name"], use.args["data"]))
        return SUCCESS

    def step_reset(self, use):
        self.cooldowns.pop(use.args["key"], None)
        for other in self.root.walk():
            if other.limit_key == use.args["key"]:
                other.uses = 0
        return SUCCESS

    def step_for_each(self, use):
        while use.items:
            self.bb[use.args["into"]] = use.items[0]
            if (result := self.run(use.children[0])) in (RUNNING, use.args["stop_on"]):
                return result
            del use.items[0]
        return FAILURE if use.args["stop_on"] == SUCCESS else SUCCESS

    def step_wait(self, use):
        if use.args["forever"]:
            return RUNNING
        return SUCCESS if self.is_past(use.entered_at + use.args["seconds"]) else RUNNING

    def in_turn(self, use, order, onward, from_first):
        live = use.live_child()
        result = onward
        use.challenged = live
        for child in order if from_first or not live else order[order.index(live) :]:
            if child is live:
                use.challenged = None
            result = self.run(child)
            if result != onward:
                break
        rival, use.challenged = use.challenged, None
        if rival:
            self.abort(rival)
        return result

    def step_selector(self, use):
        return self.in_turn(use, use.children, FAILURE, use.args["reactive"])

    def step_sequence(self, use):
        return self.in_turn(use, use.children, SUCCESS, use.args["reactive"])

    def step_parallel(self, use):
        for child in use.children:
            if child not in use.finished and (result := self.run(child)) != RUNNING:
                use.finished[child] = result
        results, count = list(use.finished.values()), len(use.children)
        if results.count(SUCCESS) >= min(use.args["success"] or count, count):
            return SUCCESS
        return FAILURE if results.count(FAILURE) >= use.args["failure"] or len(results) == count else RUNNING

    def step_random_selector(self, use, onward=FAILURE):
        if use.order is None:
            keys = {c: c.node.weight / -math.log(self.random()) for c in use.children if c.node.weight}
            use.order = sorted(keys, key=lambda child: -keys[child])
        return self.in_turn(use, use.order, onward, False)

    def step_random_sequence(self, use):
        return self.step_random_selector(use, SUCCESS)

    def step_utility(self, use):
        every = use.args["every"]
        if use.order is not None and (every is None or not self.is_past(use.scored_at + every)):
            return self.in_turn(use, use.order, FAILURE, False)
        for child in use.children:
            self.take_params(child)
        scores = {child: self.outer(child, child.node.score) for child in use.children}
        use.order = sorted((child for child in scores if scores[child] > 0), key=lambda child: -scores[child])
        use.scored_at, live = self.now, use.live_child()
        if live and scores[live] <= 0:
            self.abort(live)
        elif live:
            better = [child for child in use.order if scores[child] > scores[live] + use.args["margin"]]
            use.order = [*better, live, *(c for c in use.order if c not in better and c is not live)]
        return self.in_turn(use, use.order, FAILURE, True)

    def step_subtree(self, use):
        return self.run(use.children[0])

    step_cooldown = step_limit = step_on_event = step_subtree

    def step_invert(self, use):
        return {SUCCESS: FAILURE, FAILURE: SUCCESS, RUNNING: RUNNING}[self.run(use.children[0])]

    def step_force_success(self, use):
        return RUNNING if self.run(use.children[0]) == RUNNING else SUCCESS

    def step_force_failure(self, use):
        return RUNNING if self.run(use.children[0]) == RUNNING else FAILURE

    def step_repeat(self, use, counted=SUCCESS):
        result = self.run(use.children[0])
        if result != counted:
            return result
        use.rounds += 1
        return result if use.rounds == use.args["times"] else RUNNING

    def step_retry(self, use):
        return self.step_repeat(use, FAILURE)

    def step_timeout(self, use):
        return FAILURE if self.is_past(use.entered_at + use.args["seconds"]) else self.run(use.children[0])

    def arrows(self, use, on):
        states = {child.node.id for child in use.children}
        present = (a for a in use.node.transitions if a.target in states and a.source in (*states, "*"))
        return [arrow for arrow in present if arrow.on == on]

    def search(self, use, on, events):
        states = {child.node.id: child for child in use.children}
        is_held = False
        for arrow in self.arrows(use, on):
            is_wild = arrow.source == "*"
            if is_wild and is_held:
                continue
            if not is_wild and arrow.source != use.current.node.id:
                continue
            if arrow.event and arrow.event not in events:
                continue
            if arrow.when and not is_true(self.inner(use, arrow.when, True)[1]):
                continue
            if is_wild and states[arrow.target] is use.current:
                is_held = True
                continue
            self.abort(use.current)
            if arrow.action:
                self.take_over(use)
                self.inner(use, arrow.action)
            use.current = states[arrow.target]
            return True
        return False

    def step_state_machine(self, use):
        if not use.children:
            return FAILURE
        heard, named = [name for _, name, _ in self.arrived], {arrow.event for arrow in self.arrows(use, "")}
        for event in [name for name in heard if name in named] or [None]:
            self.search(use, "", [event])
        result = self.run(use.current)
        if result == RUNNING or self.search(use, result, heard):
            return RUNNING
        return result if use.current.node.final else RUNNING
