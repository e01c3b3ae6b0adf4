"""In the preview, the lists of rows and spawns stay as written."""

import json

import pytest

from tests.rosters.making import project
from treewright.simulation import Simulation


@pytest.mark.parametrize("given", [None, {"skills": ["bite", "roar"]}])
def test_a_change_to_a_list_ends_with_the_entry(tmp_path, given):
    project(tmp_path, "id,tree,skills\n1,orc,bite|roar\n")
    path = tmp_path / "orc.bt.json"
    tree = json.loads(path.read_text())
    tree["root"]["update"] = "if params.skills then print(table.remove(params.skills, 1)) end return true"
    path.write_text(json.dumps(tree))
    run = Simulation(path)
    actors = [
        run.spawn(name, "orc.bt.json", {}, params=given) if given else run.spawn_row(name, "monsters/1", {})
        for name in "ab"
    ]

    def taken():
        run.logs.clear()
        for actor in actors * 2:
            actor.agent.tick(0.1)
        return [text for _, text in run.logs]

    assert taken() == ["bite"] * 4
    (tmp_path / "m.csv").write_text("id,tree,skills\n1,orc,roar|bite|bite\n")
    run.reload()
    assert taken() == ["bite" if given else "roar"] * 4
