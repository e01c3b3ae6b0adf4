"""Tables that a script stores in a Python object's fields."""

import pytest

import treewright
from tests.engine.making import LUAS


class Creature:
    def __init__(self):
        self.bag, self.stats = [1], {}


@pytest.mark.parametrize("lua", LUAS)
@pytest.mark.parametrize(
    ("script", "bag", "stats"),
    [
        ("self.bag = {}", [], {}),
        ("local t = {} self.bag = t t[1] = 5 table.insert(self.bag, 6)", [5, 6], {}),
        ("local t = { hits = { 1 } } self.stats = t t.hp = 2 t.hits[2] = 3", [1], {"hits": [1, 3], "hp": 2}),
    ],
)
def test_a_stored_table_can_be_filled_afterwards(tmp_path, lua, script, bag, stats):
    path, owner = tmp_path / "a.bt.json", Creature()
    path.write_text(f'{{"root": {{"type": "action", "update": "{script}"}}}}')
    treewright.load(path, lua=lua).new(owner).tick(0)
    assert (owner.bag, owner.stats) == (bag, stats)
