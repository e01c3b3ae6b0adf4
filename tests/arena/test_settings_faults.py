"""Every fault in the arena's settings is listed, each once."""

import pytest

from treewright.project import Project
from treewright_samples.arena.settings import check_settings

SOUND = {
    "skills": {"sword": {}},
    "kinds": {"wolf": {"attack": "sword"}},
    "spawns": [{"at": [1, 1], "kind": "wolf", "name": "a"}],
    "player": "a",
}


def places(folder, **settings):
    found = check_settings(Project(settings=SOUND | settings, folder=folder))
    return [problem.field.removeprefix("settings.") for problem in found]


def test_faults_of_every_kind_are_listed_together(tmp_path):
    spawns = [{"at": [1, 1], "kind": "nope", "name": "a", "tree": "gone.bt.json"}]
    found = places(tmp_path, skills={"sword": {"damage": "x"}}, spawns=spawns, map=["..", "."])
    assert found == ["skills.sword.damage", "map.2", "spawns.1.kind", "spawns.1.tree"]


@pytest.mark.parametrize(
    "key", ["map", "skills", "kinds", "spawns", "packs", "regions", "player", "bindings"]
)
@pytest.mark.parametrize("value", [3, [3]])
def test_one_slip_is_one_error(tmp_path, key, value):
    assert len(places(tmp_path, **{key: value})) == 1


def test_each_missing_key_is_named(tmp_path):
    assert places(tmp_path, spawns=[{"name": "a"}], regions={"r": {}}) == ["spawns.1"] * 2 + ["regions.r"] * 2
