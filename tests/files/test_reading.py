"""Trees as people save and type them, and what a save gives back."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.checkout import STORED
from tests.files.making import act, chain, node, tree, write
from treewright import limits
from treewright.bundle import Bundle
from treewright.checks import check_bundle
from treewright.files import (
    dump_json,
    dump_project,
    dump_tree,
    node_from_json,
    node_to_json,
    parse_json,
    parse_project,
    parse_tree,
    read_tree,
    tree_from_json,
)
from treewright.files.json.reader import Repeating, parse_with_comments
from treewright.files.tree_reader import NODE_SHAPES
from treewright.model import Lua
from treewright.problems import TreeError

TREE = (STORED / "tree-1.bt.json").read_text(encoding="utf-8")
PROJECT = (STORED / "project-1.json").read_text(encoding="utf-8")


def test_the_stored_tree_opens_and_saves_to_the_same_bytes():
    opened, problems = parse_tree(TREE)
    assert problems == []
    flee, machine, wait, *_ = opened.root.children
    assert flee.update == "request('move', self.home)\nreturn RUNNING"
    assert machine.transitions[0].target == "busy"
    assert wait.args == {"seconds": Lua("1 + random()")}
    assert (opened.layout.folded, opened.layout.positions["flee"]) == ({"moods"}, (-120, 140.5))
    assert dump_tree(opened) == TREE


@given(
    st.dictionaries(
        st.sampled_from([*NODE_SHAPES, "behavior", "x-own"]),
        st.sampled_from(["", " ", "Wait", True, 1, None, [], ["a"], [{"type": "wait"}], {}]),
        max_size=3,
    )
)
def test_the_short_cut_for_plain_nodes_reads_what_the_long_way_does(data):
    # The short cut takes no other kind of dictionary.
    assert node_from_json(data) == node_from_json(Repeating(data))


def test_the_stored_project_opens_and_saves_to_the_same_bytes():
    project, problems = parse_project(PROJECT)
    assert problems == []
    assert project.lua == ("5.4", "jit")
    assert project.modules["skills"].require == "game.skills"
    assert project.types["cast"].args["skill"].choices == ("bite", "roar")
    assert project.owner.methods["knows"].params == ("skill",)
    assert dump_project(project) == PROJECT


def test_moving_a_node_changes_one_line():
    opened, _ = parse_tree(TREE)
    opened.layout.positions["flee"] = (8.0, 16.004)
    lines = zip(TREE.splitlines(), dump_tree(opened).splitlines(), strict=True)
    assert [after for before, after in lines if before != after] == ['    "flee": [8, 16],']


def test_saving_leaves_out_defaults_and_the_places_of_deleted_nodes():
    child = node("wait", id="w", args={"seconds": 2.0}, recheck=True, weight=1, name=None, on_exit=" ")
    data = tree(node("SELECTOR", child, id="s", args={"reactive": True}), layout={"gone": [1, 2]})
    saved = dump_tree(tree_from_json(data)[0])
    assert json.loads(saved) == tree(node("selector", node("wait", id="w", args={"seconds": 2}), id="s"))
    assert '"seconds": 2.0' in saved


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    path = tmp_path / "守卫.bt.json"
    path.write_bytes(TREE.replace("\n", newline).encode(encoding))
    assert dump_tree(read_tree(path)[0]) == TREE


def test_comments_go_to_notes_and_text_that_looks_like_them_stays():
    text = """// A guard
    {"note": "Old", /* two
      * lines */ "root": {"type": "action", "behavior": "return f('//a', '/*', ',]',\n\t1)", // last
    },}"""
    opened, problems = parse_tree(text)
    assert problems == []
    assert opened.note == "Old\nA guard"
    assert opened.root.note == "two\nlines\nlast"
    assert opened.root.update == "return f('//a', '/*', ',]',\n\t1)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "f:1:1: error: the file is empty"),
        ('{"root": {\n  "type": "action"', "f:2:19: error: the file ends too early"),
        ('// c\n{"a": 1\n "b": 2}', "f:3:2: error: expected a comma"),
        ('{"a": "b,\n "c": 1}', "f:1:10: error: the text on this line has no closing"),
        ("{'a': 1}", "f:1:2: error: JSON needs straight double quotes"),
        ('{"a"： 1}', 'f:1:5: error: found the full-width "："'),
        ('{"a": True}', 'f:1:7: error: expected a JSON value, but found "True"; write true'),
        ('{"a": "c:\\dir"}', "f:1:10: error: this \\ starts no escape"),
        ('{"a": "\\ud83d!"}', "f:1:8: error: \\ud83d is only half of a character"),
        ('{"a": ' + "9" * 5000 + "}", "f:1:7: error: this number has too many digits"),
        ("{} /* open", "f:1:4: error: this comment is never closed"),
        ("{\n<<<<<<< ours\n}", "f:2:1: error: the file holds version control's conflict markers"),
        ("```json\n{}\n```", "1:1: error: this line of ``` is Markdown"),
        ("[" * 100_000, "limit of 200 levels"),
        ('{"format": "treewright/2"}', 'the format "treewright/2" is newer'),
        ('{"format": "treewright-project/1"}', "this is a project file, not a tree"),
        ('{"nodes": {}}', "`treewright import`"),
        ("[]", "this is not a tree"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_explained(text, message):
    with pytest.raises(TreeError) as raised:
        parse_tree(text, "f")
    assert message in str(raised.value)


def test_escaped_pairs_and_backslashes_are_not_half_characters():
    assert parse_json(r'["\ud83d\ude00", "\\ud83d"]') == ["😀", "\\ud83d"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            '"precondtion": "KEPT"',
            'precondtion: error: unknown key "precondtion"; did you mean "precondition"?',
        ),
        ('"name": "a", "name": "KEPT"', 'name: error: the key "name" is given twice'),
        ('"update": "f()", "behavior": "KEPT"', '"behavior" means "update", which is given too'),
        ('"disabled": "KEPT"', '"disabled" should be true or false, not "KEPT"'),
        ('"update": ["KEPT", 2]', '"update" should be text or a list of lines'),
        ('"args": {"a": 1, "a": "KEPT"}', 'args.a: error: the key "a" is given twice'),
        ('"args": {"a": [{"b": "KEPT", "b": 2}]}', 'args.a: error: the key "b" is given twice'),
        ('"args": {"a": {"lua": {"KEPT": 1}}}', '"lua" should be an expression in quotes'),
        ('"children": ["KEPT"]', 'item 1 of "children" should be a node'),
        ('"transitions": [{"form": "KEPT"}]', 'transitions.1.form: error: unknown key "form"'),
        ('"id": ["KEPT"]', '"id" should be text'),
        ('"id": "KEPT", "children": [{"id": "KEPT", "type": "action"}]', 'the id "KEPT" is already'),
    ],
)
def test_what_cannot_be_read_is_an_error_and_survives_a_save(keys, message):
    text = f'{{"format": "treewright/1", "root": {{"type": "action", {keys}}}}}'
    opened, problems = parse_tree(text)
    saved = dump_tree(opened)
    again, problems_again = parse_tree(saved)
    assert [message in str(problem) for problem in problems] == [True]
    assert saved.count("KEPT") == text.count("KEPT")
    assert [problem.message for problem in problems_again] == [problems[0].message]
    assert dump_tree(again) == saved


def test_missing_ids_tell_the_position_and_avoid_those_that_are_given():
    opened, _ = tree_from_json(tree(node("sequence", act(), act(id="root-1"), chain(2)), loose=[act()]))
    assert [n.id for n in opened.walk()] == ["root", "root-1_", "root-1", "root-3", "root-3-1", "loose-1"]


def test_a_branch_goes_to_json_and_back():
    root = parse_tree(TREE)[0].root
    assert node_from_json(node_to_json(root)) == (root, [])


def test_a_project_may_be_typed_in_short_forms():
    project, problems = parse_project(
        """{"lua": 5.1, "events": ["hit"], "owner": {"fields": {"hp": "number"}, "methods": ["bite"]},
            "types": {"cast": {"kind": "action", "behavior": "f()",
                               "args": {"n": "integer", "how": {"choices": ["a"], "default": "a"}}}}}"""
    )
    assert problems == []
    assert (project.lua, project.events, list(project.owner.methods)) == (("5.1",), {"hit": ""}, ["bite"])
    cast = project.types["cast"]
    assert (cast.update, cast.args["n"].required, cast.args["how"].type) == ("f()", True, "choice")


def test_a_project_keeps_what_it_cannot_read():
    text = (
        '{"lua": "6", "types": {"a": {"kind": "leaf"}, "b": {"kind": "action", "args": {"n": {"typ": 1}}}}}'
    )
    project, problems = parse_project(text)
    assert [problem.field for problem in problems] == ["lua", "types.a", "types.b.args.n.typ"]
    assert json.loads(dump_project(project)) == {"format": "treewright-project/1", **json.loads(text)}


def test_the_deepest_tree_opens_and_saves_and_a_deeper_one_is_refused():
    opened, _ = tree_from_json(tree(chain(limits.LEVELS)))
    assert len({node.id for node in parse_tree(dump_tree(opened))[0].walk()}) == limits.LEVELS
    with pytest.raises(TreeError, match="limit of 200 levels"):
        tree_from_json(tree(chain(limits.LEVELS + 1)))


def test_too_many_nodes_too_deep_a_value_and_too_large_a_file_are_refused(tmp_path):
    with pytest.raises(TreeError, match="limit of 100,000 nodes"):
        tree_from_json(tree(node("sequence", *[act()] * limits.NODES)))
    with pytest.raises(TreeError, match=r"blackboard.a: .*limit of 64 levels"):
        tree_from_json(tree(act(), blackboard={"a": json.loads("[" * 65 + "]" * 65)}))
    with write(tmp_path / "big.bt.json", "").open("r+b") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(TreeError, match="limit of 64 MB"):
        read_tree(tmp_path / "big.bt.json")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(VALUES)
def test_the_writer_writes_json(value):
    assert json.loads(dump_json(value)) == value


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@pytest.mark.parametrize("wrong", [None, True, -1.5, "", "KEPT", [], [["KEPT"]], {}, {"KEPT": {}}], ids=repr)
@pytest.mark.parametrize("text", [TREE, PROJECT], ids=["tree", "project"])
def test_any_value_in_any_place_is_checked_and_saved_without_loss(text, wrong):
    parse, dump = (parse_tree, dump_tree) if text is TREE else (parse_project, dump_project)
    data, _ = parse_with_comments(text)
    sound = Bundle("main", {"main": parse_tree(TREE)[0]}, parse_project(PROJECT)[0])
    for holder, key in [place for place in _places(data) if place[1] != "format"]:
        right, holder[key] = holder[key], wrong
        opened, problems = parse(json.dumps(data))
        holder[key] = right
        saved = dump(opened)
        assert ("KEPT" in saved) == ("KEPT" in repr(wrong)) or key in ("$folded", 0), key
        assert dump(parse(saved)[0]) == saved, key
        bundle = (
            Bundle("main", {"main": opened}, sound.project)
            if text is TREE
            else Bundle("main", sound.trees, opened)
        )
        assert {p.message for p in problems} <= {p.message for p in check_bundle(bundle)}, key
