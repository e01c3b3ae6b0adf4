from tests.experiments.known_world import write_known_world
from treewright.experiments.series import run_setup
from treewright.experiments.setups import Setup
from treewright.experiments.workers import Workers
from treewright.files import Library

# Python cannot see how large a Lua state is, so nothing prompts it to free one.
HEAVY_WORLD = """
import psutil
from treewright.worlds import World


class Range(World):
    def __init__(self, stage):
        super().__init__(stage)
        self.ballast = stage.lua("return { string.rep(string.rep('x', 1000), 40000) }", "ballast")

    def step(self):
        pass

    def draw(self, scene):
        pass

    def summary(self):
        return {"megabytes": psutil.Process().memory_info().rss / 2**20}
"""


def test_earlier_runs_take_none_of_a_runs_memory(tmp_path):
    (write_known_world(tmp_path) / "range.py").write_text(HEAVY_WORLD)
    with Workers(1) as workers:
        results = run_setup(workers, Setup.of(Library(tmp_path), 0.01, trust=True), range(16))
    assert not results.failures
    used = results.values("megabytes")
    assert max(used.values()) < used[0] + 60
