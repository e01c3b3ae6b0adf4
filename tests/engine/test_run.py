"""`treewright run`, dry runs, and a world of the user's own."""

import json

import pytest

from tests.checkout import STORED, blocks
from tests.engine.making import action, write_project, write_tree
from treewright import TreeError
from treewright.files import Library, write_atomic
from treewright.home import user_folder
from treewright.simulation import Simulation
from treewright.simulation.consent import give_consent, needs_consent
from treewright.worlds import Input
from treewright_editor.cli import main


def run(capsys, *words):
    status = main(["run", *map(str, words)])
    return status, *capsys.readouterr()


def test_the_same_seed_prints_the_same(tmp_path, capsys):
    script = "for key in pairs({ a=1, b=2, c=3, d=4 }) do request(key, { random(99), math.random(99) }) end"
    path = write_tree(tmp_path, action(script))
    first, again, other = (
        run(capsys, path, "--seconds", 0.2, "--seed", seed, "--json") for seed in (1, 1, 2)
    )
    assert first == again
    assert json.loads(first[1])["log"] != json.loads(other[1])["log"]
    assert json.loads(first[1])["summary"]["ticks"] == {"success": 6}


def test_a_script_that_raises_is_reported_once_and_the_run_goes_on(tmp_path, capsys):
    status, out, err = run(capsys, write_tree(tmp_path, action("error('oops')")), "--seconds", 1)
    assert status == 1
    assert "Ran 1 s in 30 steps" in out
    assert err.count("\n") == 1
    assert "Act (act): update:1: oops" in err
    assert "30 times" in err


def test_stubs_stand_in_for_the_game_in_a_dry_run(tmp_path):
    stubs = (
        "GRAVITY = 10 return { owner = { mass = 3 }, actions = { fall = function() return 'running' end } }"
    )
    (tmp_path / "stubs.lua").write_text(stubs, encoding="utf-8")
    types = {"fall": {"kind": "action"}, "look": {"kind": "condition"}}
    write_project(tmp_path, stubs="stubs.lua", globals=["GRAVITY"], types=types)
    steps = [{"type": "look"}, action("bb.force = self.mass * GRAVITY self:cry('ow')"), {"type": "fall"}]
    simulation = Simulation(write_tree(tmp_path, {"type": "sequence", "children": steps}))
    simulation.world.set_outcome("look", False)
    simulation.step()
    assert simulation.world.summary()["status"] == "failure"
    simulation.world.set_outcome("look", True)
    simulation.step()
    assert simulation.world.summary()["blackboard"] == {"force": 30}
    assert simulation.world.summary()["status"] == "running"
    assert 'self:cry("ow") has no stub' in [text for _, text in simulation.logs]


@pytest.fixture
def pond(tmp_path):
    """The manual's world, written out as it stands."""
    folder = tmp_path / "池塘"
    folder.mkdir()
    texts = [blocks("own-world.md", "python")[0], *blocks("own-world.md", "json")]
    for name, text in zip(("pond.py", "treewright.json", "fish.bt.json"), texts, strict=True):
        (folder / name).write_text(text, encoding="utf-8")
    assert sum(text.count("\n") for text in texts) < 60
    return folder


def test_the_manuals_world_runs_only_once_agreed_to(pond, capsys):
    assert main(["check", "--strict", str(pond)]) == 0
    status, _, err = run(capsys, pond)
    assert status == 1
    assert "--trust" in err
    status, out, _ = run(capsys, pond, "--trust", "--seconds", 10)
    assert status == 0
    assert out == blocks("own-world.md", "text")[0]
    project = Library(pond).project
    assert needs_consent(project) == (pond / "pond.py").resolve()
    give_consent(project)
    assert needs_consent(project) is None


def test_the_manuals_world_draws_and_takes_clicks(pond):
    simulation = Simulation(pond, trust=True)
    simulation.handle(Input("press", x=12, y=34))
    shapes = simulation.draw().shapes
    assert shapes[0][:3] == ["circle", 12, 34]
    assert [shape[1] for shape in shapes[1:]] == [[1], [2], [3]]


@pytest.mark.parametrize(
    ("world", "words"),
    [
        ("", "names no world"),
        ("arenna", 'did you mean "arena"'),
        ("lake.py:Pond", 'no file "lake.py"'),
        ("pond.py", "name the class too"),
        ("pond.py:Pnod", 'did you mean "Pond"'),
    ],
)
def test_a_wrongly_named_world_is_explained(pond, world, words):
    write_project(pond, world=world)
    with pytest.raises(TreeError, match=words):
        Simulation(pond, trust=True)


def test_a_fault_in_a_world_names_its_line(pond, capsys):
    source = (pond / "pond.py").read_text(encoding="utf-8")
    broken = source.replace("    def step(self):\n", "    def step(self):\n        1 / 0\n")
    (pond / "pond.py").write_text(broken, encoding="utf-8")
    line = broken.splitlines().index("        1 / 0") + 1
    status, _, err = run(capsys, pond, "--trust")
    assert status == 1
    assert f"pond.py:{line}: ZeroDivisionError" in err
    assert "Traceback" not in err


def test_a_stored_agreement_is_read_unless_it_is_newer(pond):
    stored = (STORED / "trust-1.json").read_text(encoding="utf-8")
    stored = stored.replace('"WORLD"', json.dumps(str((pond / "pond.py").resolve())))
    for text, is_trusted in ((stored, True), (stored.replace("trust/1", "trust/2"), False), ("{", False)):
        write_atomic(user_folder() / "trusted.json", text)
        assert (needs_consent(Library(pond).project) is None) == is_trusted
