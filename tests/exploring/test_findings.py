"""A finding is short, told in words, reported once, kept as a scenario, and can be dismissed."""

import pickle
import random
from dataclasses import replace

import pytest

from tests.engine.making import action, write_json, write_project, write_tree
from treewright.exploring.dismissing import described, stale_dismissals, with_dismissals
from treewright.exploring.driver import Driver
from treewright.exploring.explaining import finding_of
from treewright.exploring.explorer import explore
from treewright.exploring.inputs import Inputs
from treewright.exploring.reporting import keep_scenario, once, save_scenarios
from treewright.exploring.runs import Change, Run, Step
from treewright.files import Library
from treewright.scenarios import read_scenario
from treewright.scenarios.playing import Play

STRIKE = "bb.hit = bb.target.name"
RAISED = """Strike raised "attempt to index a nil value (field 'target')" (update:1)"""
HP = {"type": "integer", "minimum": 0, "maximum": 1000, "default": 100}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "game"
    write_project(
        folder,
        owner={"fields": {"hp": HP, "angry": "boolean"}, "methods": {"sees": {"type": "boolean"}}},
        events={"seen": "", "lost": "", "noise": ""},
        types={"bite": {"kind": "action"}, "lunge": {"kind": "action", "update": "bb.n = 1\nerror('no')"}},
    )
    return folder


def ambush(folder, strike=STRIKE, name="tree", **keys):
    wind_up = {"id": "wind", "type": "wait", "name": "Wind up", "args": {"seconds": 20}}
    attack = {"id": "attack", "type": "sequence", "children": [wind_up, action(strike, "strike")]}
    root = {"id": "root", "type": "on_event", "args": {"event": "seen"}, "children": [attack]}
    handlers = {
        "seen": "bb.target = { name = 'hero' }",
        "lost": "bb.target = nil",
        "noise": "bb.hp = self.hp",
    }
    return write_tree(folder, root, name, handlers=handlers, **keys)


def event(name):
    return Step((Change("events", name),))


def shown_by(path, *steps, params=None):
    driver = Driver(Library.for_path(path), path)
    trace = driver.play(Run(steps, params or {}, seed=7))
    return finding_of(driver, Inputs(driver.bundle, driver.bench, params), [*trace.faults][-1], trace)


def ambushed(path):
    return shown_by(path, event("seen"), event("lost"), Step(dt=60))


def failures(path):
    return Play(read_scenario(path), path).failures()


@pytest.mark.parametrize("seed", range(8))
def test_noise_is_cut_away(project, seed):
    chance = random.Random(seed)

    def noise():
        changes = [Change("events", "noise"), Change("owner", "hp", chance.randrange(1000))]
        return [
            Step(tuple(chance.sample(changes, chance.randint(0, 2))), chance.randint(1, 3)) for _ in range(6)
        ]

    steps = [*noise(), event("seen"), *noise(), event("lost"), *noise(), Step(dt=300), *noise()]
    finding = shown_by(ambush(project), *steps)
    assert finding.message == f"`seen`, then `lost` during Wind up, then 20 s: {RAISED}"
    assert (finding.tick, finding.scenario.seed) == (3, 0)
    assert pickle.loads(pickle.dumps(finding)).message.uses("{changes} during {node}")


@pytest.mark.parametrize("where", ["game/tests", "elsewhere", "."])
def test_the_scenario_fails_until_the_tree_is_mended(project, where):
    findings = [ambushed(ambush(project))]
    [saved] = save_scenarios(findings, Library(project), project.parent / where).values()
    assert "attempt to index" in failures(saved)[0]
    ambush(project, "bb.hit = bb.target and bb.target.name")
    assert failures(saved) == []


def test_a_rule_is_quoted_and_its_scenario_fails_until_it_holds(project):
    def write(**keys):
        flee = action("bb.fleeing = true return RUNNING", "flee", precondition="self.hp < 30", **keys)
        root = {"id": "root", "type": "selector", "children": [flee]}
        return write_tree(project, root, always=["not bb.fleeing or self.hp < 30"])

    finding = shown_by(write(), *(Step((Change("owner", "hp", hp),), 3) for hp in (500, 0, 12, 777)))
    assert finding.what == "the rule `not bb.fleeing or self.hp < 30` was false"
    assert finding.story == "`self.hp` = 0, then `self.hp` = 30 during Flee"
    saved = keep_scenario(finding, Library(project), project)
    assert failures(saved)
    write(on_exit="bb.fleeing = false")
    assert failures(saved) == []


def test_shortening_brings_in_no_other_fault(project):
    path = write_tree(project, action("assert(self.hp ~= 5 or now < 0.15)"), always=["self.angry"])
    finding = shown_by(path, Step((Change("owner", "angry", True),)), Step((Change("owner", "hp", 5),)))
    saved = keep_scenario(finding, Library(project), project)
    write_tree(project, action("return"), always=["self.angry"])
    assert failures(saved) == []


def test_a_kept_scenario_is_never_replaced(project):
    finding, library = ambushed(ambush(project)), Library(project)
    first = keep_scenario(finding, library, project)
    assert keep_scenario(finding, library, project) == first
    first.write_text(edited := first.read_text().replace("lost", "noise"))
    assert keep_scenario(finding, library, project).name == "tree-strike-error-2.scenario.json"
    assert first.read_text() == edited


def test_results_and_a_tick_that_must_be_long_are_told(project):
    last = action("assert(not self:sees() or dt < 3)", "last")
    path = write_tree(
        project, {"id": "r", "type": "selector", "children": [{"id": "b", "type": "bite"}, last]}
    )
    changes = (Change("outcomes", "bite", "failure"), Change("outcomes", "self:sees", True))
    finding = shown_by(path, Step(changes, 4), Step(dt=60))
    assert finding.story == "`bite` fails and `self:sees()` gives true, then one tick of 3 s"


def test_only_the_parameters_that_matter_are_told(project):
    params = {name: {"type": "number", "default": 1} for name in ("reach", "speed")}
    path = write_tree(
        project, action("assert(params.reach > 0 and params.speed > 0 and now < 9)"), params=params
    )
    finding = replace(shown_by(path, Step(), params={"reach": 0, "speed": 4}), row="monsters/7")
    assert finding.message.startswith("row monsters/7, with `reach` = 0: at the start: Act raised")
    finding = replace(shown_by(path, Step(), Step(dt=60), params={"reach": 2, "speed": 4}), row="monsters/7")
    assert finding.message.startswith("9 s: Act raised")


def test_a_guess_is_told_only_if_the_finding_rests_on_it(tmp_path):
    write_project(tmp_path, owner={"fields": {"hp": HP, "mood": "any"}})
    path = write_tree(
        tmp_path, action("bb.mood = self.mood == 'sad'\nassert(self.hp > 0 and self.mood ~= 3)")
    )
    assert "mood" in shown_by(path, Step((Change("owner", "mood", 3),))).guess
    path = write_tree(tmp_path, action("bb.mood = self.mood == 'sad'\nassert(self.hp > 0)"))
    assert shown_by(path, Step((Change("owner", "mood", "sad"), Change("owner", "hp", 0)))).guess == ""


def test_a_guessed_start_is_told_if_it_makes_a_difference(tmp_path):
    write_project(tmp_path)
    path = write_tree(tmp_path, action("bb.far = self.gap > 5\nerror('no')", precondition="self.hp ~= 12345"))
    [finding] = [it for it in explore(Library(tmp_path), path, runs=50) if it.kind.fails]
    assert finding.story == "at the start"
    assert "self.hp" in finding.guess
    assert "self.gap" not in finding.guess


def test_a_shared_subtree_and_a_variant_repeat_nothing(project):
    paths = [ambush(project)]
    paths += [
        write_tree(project, {"id": "use", "type": "subtree", "tree": "tree.bt.json"}, it) for it in "ab"
    ]
    for name, changes in {"same": {}, "own": {"strike": {"update": "bb.hit = bb.target.hp"}}}.items():
        variant = {"format": "treewright/1", "base": "tree.bt.json", "changes": changes}
        paths.append(write_json(project / f"{name}.bt.json", variant))
    findings = [ambushed(path) for path in paths]
    merged = once(findings, Library(project))
    assert [(it.tree, it.explored) for it in merged] == [("own.bt.json",) * 2, ("tree.bt.json", "a.bt.json")]
    assert once(reversed(findings), Library(project)) == merged


def test_a_dismissal_outlasts_small_edits_and_hides_no_other_fault(project):
    key = ambushed(ambush(project)).key
    assert key == f"error:strike:{STRIKE}"

    def judged(strike):
        path = ambush(project, strike, dismissed={key: "The game never loses it."})
        findings = with_dismissals([ambushed(path)], library := Library(project))
        return findings[0].dismissed, [it.message for it in stale_dismissals(findings, library, [path.name])]

    assert judged(f"bb.swings = 1\n  {STRIKE}") == ("The game never loses it.", [])
    reason, [stale] = judged(f"bb.hp = bb.target.hp\n{STRIKE}")
    assert reason is None
    assert f'"Strike: `{STRIKE}` raises an error" was not seen' in stale


def test_a_variant_inherits_a_dismissal_which_is_then_not_stale(project):
    ambush(project, dismissed={f"error:strike:{STRIKE}": "Known."})
    path = write_json(project / "elite.bt.json", {"format": "treewright/1", "base": "tree.bt.json"})
    findings = with_dismissals([ambushed(path)], library := Library(project))
    assert findings[0].dismissed == "Known."
    assert stale_dismissals(findings, library, ["tree.bt.json", "elite.bt.json"]) == []
    assert [it.file for it in stale_dismissals([], library, ["tree.bt.json", "elite.bt.json"])] == [
        "tree.bt.json"
    ]
    assert save_scenarios(findings, library, project) == {}


@pytest.mark.parametrize(
    ("tree", "what", "key"),
    [
        ({"root": {"id": "l", "type": "lunge"}}, 'lunge raised "no" (type.update:2)', "error:l:error('no')"),
        ({"handlers": {"seen": "error('no')"}}, 'the handler of `seen` raised "no"', "error:error('no')"),
        ({"always": ["true", "#bb.x > 0"]}, 'the rule `#bb.x > 0` raised "attempt to get', "error:#bb.x > 0"),
    ],
)
def test_each_kind_of_script_is_named(project, tree, what, key):
    path = write_tree(project, **{"root": action("bb.x = nil")} | tree)
    finding = shown_by(path, event("seen"))
    assert finding.what.startswith(what)
    assert finding.key == key


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("stuck:wind", "Wind up is never left"),
        ("unreached:gone", "`gone` is not reached"),
        ("always:self:sees()", "`self:sees()` is false"),
        ("nonsense", "nonsense"),
    ],
)
def test_a_dismissal_is_put_into_words(project, key, words):
    assert described(key, Library(project).tree(ambush(project))) == words
