import itertools

import pytest

from tests.importers.running import Imported, write
from tests.importers.test_behaviac import ROLE_CASES, exported, holds, leaf, n, step
from treewright.importers import import_files


def as_json(root, variables=None):
    """What `exported` writes, in the JSON form."""
    ids = itertools.count(100)

    def entry(node):
        settings = dict(node.settings)
        data = {"class": node.type, "id": str(settings.pop("Id", next(ids)))}
        data["properties"] = [{key: value} for key, value in settings.items()]
        data["attachments"] = [entry(each) for each in node.attach]
        data["children"] = [{"custom": {"node": entry(node.custom)}}] if node.custom else []
        # A disabled child leaves an empty entry.
        data["children"] += [{}, *({"node": entry(each)} for each in node.children)]
        return data

    pars = [{"name": name, "type": "int", "value": str(value)} for name, value in (variables or {}).items()]
    return {"behavior": {"name": "ai", "agenttype": "Bot", "version": "5", "pars": pars, "node": entry(root)}}


MACHINE = n(
    "FSM",
    n("State", Id="1", attach=[n("AlwaysTransition", TargetFSMNodeId="2", attach=[step("", "", "t")])]),
    n("State", Id="2", Method="Self.Bot::A()", IsEndState="true"),
    initialid="1",
)


@pytest.mark.parametrize(
    "root",
    [
        *(case[0] for case in ROLE_CASES),
        leaf("A", attach=[holds("Both", 2), step("Effector", "Both", "x")]),
        MACHINE,
    ],
    ids=lambda root: root.type,
)
def test_json_gives_the_tree_that_xml_does(tmp_path, root):
    from_json = Imported(tmp_path / "json", {"ai.json": as_json(root, {"k": 3})})
    from_xml = Imported(tmp_path / "xml", {"ai.xml": exported(root, {"k": 3})})
    assert from_json.path.read_bytes() == from_xml.path.read_bytes()
    assert from_json.project.owner == from_xml.project.owner


def test_json_runs_the_json_beside_it(tmp_path):
    main = as_json(n("ReferencedBehavior", ReferenceBehavior='const string "inner"'))
    files = {"ai.json": main, "inner.json": as_json(leaf("A")), "inner.xml": exported(leaf("B"))}
    Imported(tmp_path, files).follows("", "A:S")


@pytest.mark.parametrize(
    ("children", "place"),
    [(7, "behavior.node.children"), ([{"node": {"id": "2"}}], "behavior.node.children[0].node.class")],
)
def test_a_damaged_file_names_the_place(tmp_path, children, place):
    data = as_json(n("Sequence"))
    data["behavior"]["node"]["children"] = children
    report = import_files(write(tmp_path, {"ai.json": data}), tmp_path / "out")
    assert place in str(report.errors[0]) and not report.trees
