"""A finding names the node at fault, and owns up to what only the bench caused."""

import pytest

from tests.exploring.test_command import leaf, project
from treewright.exploring.explorer import explore
from treewright.exploring.guarded import Hunt
from treewright.files import Library

HUGE = "bb.text = string.rep('x', 2^30)"


@pytest.mark.parametrize(("culprit", "script"), [("flee", "on_enter"), ("idle", "on_exit")])
def test_one_huge_allocation_is_found_at_its_node(tmp_path, culprit, script):
    nodes = {name: leaf("return RUNNING", name) for name in ("flee", "idle")}
    nodes["flee"] |= {"precondition": "self.hp == 7", "on_enter": "bb.scared = true"}
    nodes[culprit][script] = HUGE
    path = project(tmp_path, {"orc": {"type": "selector", "children": [*nodes.values()]}}) / "orc.bt.json"
    report = Hunt(Library.for_path(path), [path], runs=60).run()
    assert [(it.tree, it.node_id) for it in report.findings] == [("orc.bt.json", culprit)]


@pytest.mark.parametrize(("use", "is_guessed"), [("return gap < 3", True), ("return bb.none < 3", False)])
def test_a_nil_second_result_is_told_as_a_guess(tmp_path, use, is_guessed):
    tree = leaf(["local _, gap = self:nearest()", use])
    path = project(tmp_path, {"orc": tree}, owner={"methods": {"nearest": {}}}) / "orc.bt.json"
    [finding] = explore(Library.for_path(path), path, runs=20)
    assert ("self:nearest() gives only its first result" in finding.guess) == is_guessed
