"""The preview's running side in this process, with all that it says kept in a history."""

import json

from tests.files.making import tree, write
from treewright.debugging.history import History
from treewright.debugging.why import explain
from treewright.debugging.wording import sentence
from treewright.protocol.messages import edit_message
from treewright.simulation.preview import Preview


def node(node_id, kind, *children, **fields):
    made = {"id": node_id, "type": kind, "name": node_id.capitalize(), **fields}
    return made | {"children": list(children)} if children else made


def action(node_id, result="RUNNING", **fields):
    return node(node_id, "action", update=f"return {result}", **fields)


def write_tree(path, root, **rest):
    return write(path, tree(root, **rest))


class Run:
    def __init__(self, path, history=None, agents=(1,)):
        self.history = history or History()
        self.messages = []
        self.preview = Preview(path, 0, edit_message(0, {}, None))
        self.send("watch", agents=list(agents))

    def _gather(self):
        for message in map(json.loads, self.preview.take_output().splitlines()):
            self.messages.append(message)
            self.history.take(message)
        return self

    def send(self, kind, /, **fields):
        self.preview.obey([{"type": kind, **fields}])
        return self._gather()

    def set(self, **values):
        for key, value in values.items():
            self.send("set", agent=1, key=key, value=value)
        return self

    def step(self, count=1):
        for _ in range(count):
            self.send("step").preview.advance()
        return self._gather()

    @property
    def track(self):
        return self.history.tracks[1]

    def why(self, key, frame=None):
        tick = self.track.at(frame or self.history.last_frame)
        reason = explain(tick, tick.chart.by_key[key].index, lambda: self.track.back_from(tick.step - 1))
        return sentence(reason, tick.chart)
