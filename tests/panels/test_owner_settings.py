"""The owner's class, ranges and parameters in Settings."""

from tests.shell.gestures import click, fill, press, write
from treewright.files import read_project
from treewright.project import Member
from treewright.worlds.info import declared_owner


def test_a_folder_of_annotations_offers_its_classes(desk, monkeypatch):
    (desk.folder / "types").mkdir()
    (desk.folder / "types/all.lua").write_text("---@class Orc\n---@field rage number\n\n---@class Elf\n")
    monkeypatch.setattr(desk.shell.dialogs, "folder", lambda *_: desk.folder / "types")
    form = desk.panel("project_settings").form
    click(form["annotations"].button)
    combo = form["owner.class"].combo
    combo.setFocus()
    assert [combo.itemText(row) for row in range(combo.count())] == ["Elf", "Orc"]
    combo.setCurrentIndex(1)
    press("Ctrl+S")
    assert declared_owner(desk.shell.workspace.project).fields["rage"] == Member("number")
    saved = read_project(desk.folder)[0]
    assert (saved.annotations, saved.owner.class_name) == (("types",), "Orc")


def test_a_range_and_a_parameter_are_declared(desk):
    form = desk.panel("project_settings").form
    click(form["owner.fields"].add_button)
    write("ammo\n")
    ammo = form["owner.fields"].row("ammo").input.form
    fill(ammo["range"].least.line, "0")
    fill(ammo["range"].most.line, "30")
    fill(ammo["default"].line, "12")
    click(form["owner.methods"].add_button)
    write("shoot\n")
    click(form["owner.methods"].row("shoot").input.form["params"].add_button)
    write("target\n")
    press("Ctrl+S")
    owner = read_project(desk.folder)[0].owner
    assert owner.fields["ammo"] == Member("number", minimum=0, maximum=30, default=12)
    assert owner.methods["shoot"] == Member(params=("target",))


def test_an_annotated_number_is_listed_and_takes_a_range(desk):
    (desk.folder / "orc.lua").write_text("---@class Orc\n---@field rage number Fury\n---@field cry string\n")
    panel, workspace = desk.panel("project_settings"), desk.shell.workspace
    panel.form["annotations"].report(("orc.lua",))
    panel.form["owner.class"].report("Orc")
    panel.refresh()
    assert list(panel.ranges.form.rows) == ["rage"]
    fill(panel.ranges.form["rage"].least.line, "0")
    fill(panel.ranges.form["rage"].most.line, "30")
    assert declared_owner(workspace.project).fields["rage"] == Member("number", "Fury", minimum=0, maximum=30)
