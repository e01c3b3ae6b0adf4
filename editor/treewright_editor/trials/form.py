"""The form of a trial: who takes part, how many runs, its own values and its bounds."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton

from treewright.experiments.series import MOST_RUNS
from treewright.model import TREE_SUFFIX, ArgSpec, Json
from treewright.problems import Problem
from treewright.simulation.roster_rows import row_keys, row_titles
from treewright.worlds.info import world_info
from treewright.worlds.matchups import Matchup
from treewright_editor.i18n import tr
from treewright_editor.panels.world.form import setting_input
from treewright_editor.panels.world.values import Offers
from treewright_editor.translations.argument_labels import spelled_out
from treewright_editor.trials.bounds import BoundsForm
from treewright_editor.trials.fighters import Side
from treewright_editor.trials.own_values import OwnValuesForm
from treewright_editor.trials.setup import TrialSetup
from treewright_editor.widgets.form import Form
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.panels import FormPanel
from treewright_editor.widgets.value_inputs import ChoiceInput, NumberInput, TextInput

# The preview's seeds end at 2**31, and any run can be watched there.
_LIMITS = {"runs": (1, MOST_RUNS), "seconds": (0.01, 86_400), "seed": (0, 2_000_000_000)}
# Settings of these types say who takes part, as soccer's teams do.
_CAST_TYPES = ("tree", "folder", "row")


class TrialForm(FormPanel):
    def __init__(self, setup: TrialSetup) -> None:
        super().__init__()
        self._setup = setup
        self._matchup: Matchup | None = None
        self.sides = {"ours": Side(tr("Our side")), "theirs": Side(tr("Against"))}
        for name, side in self.sides.items():
            side.edited.connect(partial(self._set_side, name))
        self.choose_fighters = QPushButton(tr("Choose who fights whom"))
        self.choose_fighters.clicked.connect(self._begin_matchup)
        # Their rows depend on the world, and are added when they are first needed.
        self.variety, self.roles = Form(self._set_setting), Form(self._set_driver)
        self.cast = Form(self._set_setting)
        self.numbers = Form(self._set_number)
        for key, label, tip in (
            ("runs", tr("Runs"), tr("Four times as many make the intervals half as wide.")),
            ("seconds", tr("Time limit"), tr("In seconds. A run ends sooner if the world says it is over.")),
            ("seed", tr("First seed"), tr("The same seed and the same input give the same run")),
        ):
            self.numbers.add(key, label, NumberInput(key != "seconds", *_LIMITS[key]), tip)
        cluster = Form(lambda _key, text, _gesture: setattr(setup, "scheduler", text.strip()))
        cluster.add("scheduler", tr("Dask scheduler"), TextInput(tr("None: use this computer"))).show_value(
            ""
        )
        self.own_values, self.bounds = OwnValuesForm(setup), BoundsForm(setup)
        for part in (
            *self.sides.values(),
            self.choose_fighters,
            self.cast,
            self.variety,
            self.roles,
            self.own_values,
            self.bounds,
            plain_label(tr("Runs"), "section"),
            self.numbers,
            cluster,
        ):
            self.column.addWidget(part)
        workspace = setup.workspace
        for cause in (setup.changed, setup.project_edited, workspace.files_changed):
            cause.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        trial = self._setup.trial()
        self.setEnabled(not self._setup.damage)
        self.numbers.show_values({key: getattr(trial, key) for key in _LIMITS})
        self.numbers.show_problems([])
        self._show_matchup()
        self._show_cast()
        self._show_variety()
        self._show_roles()
        self.own_values.refresh()
        self.bounds.refresh()

    def _show_matchup(self) -> None:
        offer, workspace = self._setup.matchups, self._setup.workspace
        self._matchup = offer.read(workspace.project, self._setup.trial().settings) if offer else None
        self.choose_fighters.setVisible(bool(offer and not self._matchup))
        fighters = [*offer.fighters(workspace.project), *row_keys(workspace.library)] if offer else []
        titles = row_titles(workspace.library, fighters)
        for name, side in self.sides.items():
            side.setVisible(self._matchup is not None)
            if self._matchup:
                side.show_fighters(getattr(self._matchup, name), fighters, titles)

    def _show_cast(self) -> None:
        workspace, values = self._setup.workspace, {}
        info = world_info(workspace.project.world)
        declared = info.declared_settings if info and not info.matchups else {}
        offers, settings = (
            Offers(workspace, declared),
            workspace.project.settings | self._setup.trial().settings,
        )
        for name, spec in declared.items():
            if isinstance(spec, ArgSpec) and spec.type in _CAST_TYPES and not spec.many:
                if name not in self.cast.rows:
                    self.cast.add(name, tr(spelled_out(name)), ChoiceInput(), tr(spec.doc))
                if isinstance(field := self.cast[name], ChoiceInput):
                    field.set_options([(str(each), each) for each in offers.spec(spec).choices])
                values[name] = settings.get(name, spec.default)
        self.cast.show_values(values)
        self.cast.setVisible(bool(values))

    def _show_variety(self) -> None:
        project, values = self._setup.workspace.project, {}
        info = world_info(project.world)
        declared, offer = info.declared_settings if info else {}, self._setup.matchups
        for name in offer.variety if offer else ():
            if isinstance(spec := declared[name], ArgSpec):
                if name not in self.variety.rows:
                    self.variety.add(name, tr(spelled_out(name)), setting_input(spec), tr(spec.doc))
                values[name] = self._setup.trial().settings.get(name)
                if isinstance(field := self.variety[name], TextInput):
                    field.line.setPlaceholderText(str(project.settings.get(name, spec.default)))
        self.variety.show_values(values)

    def _show_roles(self) -> None:
        """In a world that offers no fighters, each role can be given another tree."""
        workspace = self._setup.workspace
        drivers = {} if self._setup.matchups else workspace.project.drivers | self._setup.trial().drivers
        trees = list(map(workspace.key, workspace.tree_paths())) if drivers else []
        for role, tree in drivers.items():
            if role not in self.roles.rows:
                self.roles.add(role, role, ChoiceInput(), tr("The tree that drives this role"))
            if isinstance(field := self.roles[role], ChoiceInput):
                keys = dict.fromkeys([*trees, tree])
                field.set_options([(key.removesuffix(TREE_SUFFIX), key) for key in keys])
        self.roles.show_values(drivers)

    def _begin_matchup(self) -> None:
        if offer := self._setup.matchups:
            project, own = self._setup.workspace.project, self._setup.trial().settings
            usual = offer.usual(project)
            self._set_settings(offer.settings(project, usual) | own | offer.write(project, usual))

    def _set_side(self, name: str, fighters: Mapping[str, int]) -> None:
        if (offer := self._setup.matchups) and self._matchup:
            matchup = replace(self._matchup, **{name: fighters})
            fight = offer.write(self._setup.workspace.project, matchup)
            self._set_settings(self._setup.trial().settings | fight)

    def _set_setting(self, name: str, value: Json, gesture: Hashable | None) -> None:
        settings = self._setup.trial().settings | {name: value}
        if value is None:
            del settings[name]
        self._set_settings(settings, gesture)

    def _set_settings(self, settings: dict[str, Json], gesture: Hashable | None = None) -> None:
        self._setup.edit(replace(self._setup.trial(), settings=settings), merge=gesture)

    def _set_driver(self, role: str, tree: str, _gesture: Hashable | None) -> None:
        trial = self._setup.trial()
        drivers = trial.drivers | {role: tree}
        if tree == self._setup.workspace.project.drivers.get(role):
            del drivers[role]
        self._setup.edit(replace(trial, drivers=drivers))

    def _set_number(self, key: str, value: Any, gesture: Hashable | None) -> None:
        low, high = _LIMITS[key]
        is_good = value is not None and low <= value <= high
        if is_good:
            self._setup.edit(replace(self._setup.trial(), **{key: value}), merge=gesture)
        fault = tr("Not applied: this is from {low} to {high}.").format(low=low, high=high)
        self.numbers.show_problems([] if is_good else [Problem(fault, field=key)])
