"""Cards, faces and copies that are used again must be what would be made afresh."""

import random
from contextlib import suppress

import pytest

from tests.canvas import trees
from tests.canvas.trees import bushy
from treewright.files import save_project, save_tree
from treewright.model import fresh_id, fresh_ids
from treewright.nodetypes import Kind, NodeType
from treewright.project import Project
from treewright_editor.document import Refused, edits


@pytest.fixture
def view(shell, tmp_path):
    """A tree whose leaves are of the project's types `walk` and `bite`, and of the unknown `hide`."""
    tree = bushy(60, 1)
    for place, leaf in enumerate(each for each in tree.walk() if not each.children):
        leaf.type, leaf.name = ("walk", "bite", "hide")[place % 3], ""
    save_project(Project(tmp_path, types={name: NodeType(name, Kind.ACTION) for name in ("walk", "bite")}))
    save_tree(tree, tmp_path / "a.bt.json")
    shell.open_path(tmp_path / "a.bt.json")
    return shell.view


def test_an_edit_of_a_type_changes_only_its_own_cards(shell, view):
    cards, batch = dict(view.sheet.cards), view.sheet.batch
    with shell.workspace.edit_project("Script") as project:
        project.types["walk"].update = "return RUNNING"
    assert view.sheet.batch is batch
    with shell.workspace.edit_project("Caption") as project:
        project.types["walk"].caption = "Walk to the nearest cover"
    assert view.sheet.cards == cards
    titles = {card.face.title for card in cards.values() if card.node.type == "walk"}
    assert titles == {"Walk to the nearest cover"}
    trees.assert_agrees(view)


@pytest.mark.parametrize("count", [2, 10, 60, 119])
def test_the_tops_of_a_selection_of_any_size(show, count):
    document = show(bushy(120, 1)).view.document
    chosen = random.Random(count).sample(sorted(document.nodes.keys() - {"n0"}), count)
    expected = [
        node.id
        for node in document.tree.walk()
        if node.id in chosen and not any(up.id in chosen for up in document.ancestors(node.id))
    ]
    assert document.topmost(iter([*chosen, "gone"])) == expected


def test_equal_values_that_read_differently_do_not_share_a_face(show):
    view = show(trees.guard()).view
    added = [edits.add(view.document, "wait", args={"seconds": value}) for value in (1, 1.0, True)]
    assert len({view.sheet.cards[key].face for key in added}) == 3


def test_a_paste_gives_what_was_copied_whatever_was_edited_since(show):
    document = show(bushy(60, 1)).view.document
    text = edits.copy(document, ["n1"])
    edits.set_field(document, "n1", "name", "Changed")
    edits.delete(document, [document.node("n1").children[0].id])
    pasted = document.node(edits.paste(document, text)[0])

    def content(top):
        return [(n.type, n.name, n.precondition, len(n.children), len(n.transitions)) for n in top.walk()]

    assert content(pasted) == content(next(n for n in bushy(60, 1).walk() if n.id == "n1"))


def test_fresh_ids_are_a_letter_and_five_letters_or_digits():
    ids = [fresh_id() for _ in range(3000)]
    assert {len(each) for each in ids} == {6}
    assert [len({each[place] for each in ids}) for place in range(6)] == [26, 36, 36, 36, 36, 36]


def test_fresh_ids_avoid_those_that_are_taken():
    class EarlyLetters:
        def __contains__(self, candidate):
            return candidate < "w"

    ids = fresh_ids(500, EarlyLetters())
    assert len(set(ids)) == 500 and min(ids) >= "w"


@pytest.mark.parametrize("seed", range(4))
def test_edits_of_types_reloads_and_folds_in_any_order(shell, view, seed):
    workspace, document, chance = shell.workspace, view.document, random.Random(seed)

    def edit_type():
        name = chance.choice(["walk", "bite", "hide"])
        with workspace.edit_project("Type") as project:
            project.types[name] = NodeType(name, Kind.ACTION, caption="Go far " * chance.randint(0, 5))
            if chance.random() < 0.2:
                del project.types[name]

    for _ in range(120):
        chosen, other = (chance.choice(list(document.nodes)) for _ in range(2))
        with suppress(Refused):
            match chance.randrange(16):
                case 0:
                    edit_type()
                case 1:
                    with workspace.step("Both"):
                        edit_type()
                        edits.connect(document, other, chosen)
                case 2:
                    workspace.reload(document)
                case 3:
                    with workspace.step("Edit and replace"):
                        edits.set_field(document, chosen, "name", "A name that is rather long")
                        edits.replace_tree(document, bushy(30, seed), "Replace")
                case 4 if document.parent(chosen):
                    edits.delete(document, [chosen])
                case 5 | 6:
                    edits.set_folded(document, [chosen], True)
                case 7:
                    edits.set_folded(document, sorted(document.tree.layout.folded)[:2], False)
                case 8:
                    edits.set_direction(document, "right" if view.sheet.axes.down else "down")
                case 9:
                    edits.set_field(document, chosen, "precondition", "bb.a or " * chance.randint(0, 9))
                case 10:
                    edits.change_type(document, chosen, chance.choice(["sequence", "state_machine"]))
                case 11:
                    document.redo()
                case _:
                    document.undo()
        trees.assert_agrees(view)
