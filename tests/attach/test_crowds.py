"""The probe takes a whole crowd."""

from tests.attach.game import Game, exported

START = """local game, Tree = ...
local crowd, first, second = Tree.crowd(), Tree.new({ name = "First" }), Tree.new({ name = "Second" })
crowd:add(first)
game.probe:add(crowd, function(agent) return agent.owner.name end)
return crowd, first, second"""


def start(tmp_path, debug=True):
    source = exported(tmp_path, {"id": "rest", "type": "wait", "args": {"seconds": 100}}, debug)
    game = Game(source, names=())
    return game, *game.runtime.execute(START, game.lua, game.runtime.execute(source))


def test_the_probe_follows_who_joins_and_leaves(tmp_path):
    game, crowd, first, second = start(tmp_path)
    probe = game.lua.probe

    def names():
        return [record.name for record in probe.records.values()]

    assert "First" in str(game.attach())
    crowd.add(crowd, second)
    crowd.remove(crowd, first)
    assert "Second" in str(game.frames())
    assert names() == ["Second"]
    probe.remove(probe, crowd)
    crowd.add(crowd, first)
    assert names() == []


def test_a_sleeper_that_is_watched_reports_its_ticks(tmp_path):
    game, crowd, _, _ = start(tmp_path)
    for _ in range(5):
        crowd.tick(crowd, 1)
    game.attach(1)
    crowd.tick(crowd, 1)
    assert [(tick["now"], tick["dt"]) for tick in game.frames() if tick["type"] == "tick"] == [(6, 1)]


def test_time_stands_still_for_a_sleeper_that_is_paused(tmp_path):
    game, crowd, first, _ = start(tmp_path, debug=False)
    crowd.tick(crowd, 1)
    game.attach(1)
    crowd.tick(crowd, 1)
    game.send("pause")
    for _ in range(5):
        crowd.tick(crowd, 1)
    assert first.now == 2
