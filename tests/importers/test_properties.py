"""Any built-in node, with any children and settings, imports whole, passes the checks and compiles."""

import json
import tempfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treewright
from treewright.importers import import_files
from treewright.importers.behaviac.nodes import BUILT_IN as BEHAVIAC
from treewright.importers.behavior3.nodes import BUILT_IN as BEHAVIOR3
from treewright.importers.behavior3lua.nodes import BUILT_IN as BEHAVIOR3LUA
from treewright.importers.btcpp.nodes import BUILT_IN as BTCPP

TEXTS = [
    "",
    " ",
    "0",
    "-1",
    "2.5",
    "1e999",
    "true",
    "false",
    "a",
    "{a}",
    "a := 1",
    "a > b",
    "{{a}}",
    "]]",
    "main",
]
VALUES = [*TEXTS, None, 3, -2, 1e300, 10**30, [1], {"lua": "x"}]
OPERANDS = [
    *TEXTS, "const int -3", "const float 0.5", "int Self.A::b", "Self.A::end(1)", 'const string "ai"',
    "Equal", "Assign", "Div", "Update", "Both", "Self.behaviac::Agent::VectorLength(2:1|2)",
]  # fmt: skip


def trees(names, keys, values):
    def node(children):
        given = st.dictionaries(st.sampled_from(keys.split()), st.sampled_from(values), max_size=4)
        return st.tuples(
            st.sampled_from(sorted(names)), given, st.sampled_from([False] * 5 + [True]), children
        )

    return st.recursive(node(st.just([])), lambda below: node(st.lists(below, max_size=4)), max_leaves=12)


def size(node):
    return 1 + sum(map(size, node[3]))


def behavior3(root):
    nodes = {}

    def add(node):
        id = str(len(nodes))
        nodes[id] = {"name": node[0], "properties": node[1], "title": f"f({node[1].get('n')})"}
        nodes[id]["children"] = list(map(add, node[3]))
        return id

    return json.dumps({"id": "main", "root": add(root), "nodes": nodes})


def behavior3lua(root):
    def write(node):
        name, args, disabled, children = node
        slots = (
            {"input": ["a", "", "b"][: len(args)], "output": ["c"][: len(args) % 2]} if "op" in args else {}
        )
        return {
            "name": name,
            "args": args,
            "disabled": disabled,
            "children": list(map(write, children)),
        } | slots

    return json.dumps({"root": write(root)})


def attributes(given):
    return "".join(f" {key}={quoteattr(value)}" for key, value in given.items())


def btcpp(root):
    def write(node):
        return f"<{node[0]}{attributes(node[1])}>{''.join(map(write, node[3]))}</{node[0]}>"

    inner = '<BehaviorTree ID="a"><RunOnce><Go to="{if}" by="{value}"/></RunOnce></BehaviorTree>'
    return f'<root BTCPP_format="4"><BehaviorTree ID="main">{write(root)}</BehaviorTree>{inner}</root>'


def behaviac(root):
    def write(node):
        name, given, disabled, children = node
        roles = ["_custom_condition", "_if", "Action", "GenericChildren"][len(given) % 4 :]
        inside = [
            f'<Connector Identifier="{roles[index % len(roles)]}">{write(child)}</Connector>'
            for index, child in enumerate(children)
        ]
        for kind in ("Precondition", "Effector", "Precondition") if "Phase" in given else ():
            inside.append(f'<Attachment Class="{kind}"{attributes(given)}/>')
        return f'<Node Class="{name}" Enable="{not disabled}"{attributes(given)}>{"".join(inside)}</Node>'

    return f"<Behavior>{write(root)}</Behavior>"


FORMATS = {
    behavior3: trees({*BEHAVIOR3, "Own", "main"}, "maxLoop maxTime milliseconds x-a lua", VALUES)
    | trees({"select", "random_weighted", "repeat_n", "runner", "wait", "log"}, "n weight", VALUES),
    behavior3lua: trees(
        {*BEHAVIOR3LUA, "Own"}, "value count time random op gt index field tick message", VALUES
    ),
    btcpp: trees(
        {*BTCPP, "Own", "SubTree"},
        "ID _while _skipIf _successIf _failureIf _post code if else msec value output_key "
        "queue num_cycles hz",
        TEXTS,
    ),
    behaviac: trees(
        {*BEHAVIAC, "Own", "ReferencedBehavior", "FSM", "Task"},
        "Opl Opr Operator Method Count Time Frames Weight Phase ReferenceBehavior ResultFunctor",
        OPERANDS,
    ),
}


@pytest.mark.parametrize("writer", FORMATS)
@settings(max_examples=40)
@given(data=st.data())
def test_no_node_is_lost_and_the_export_loads(writer, data):
    root = data.draw(FORMATS[writer])
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "ai.xml")
        source.write_text(writer(root), encoding="utf-8")
        report = import_files([source], Path(folder, "out"))
        assert not report.errors
        assert report.trees[0].nodes >= size(root)
        assert treewright.load(report.trees[0].path).bound.keys() <= report.to_bind.keys()
