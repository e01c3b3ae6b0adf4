"""Simple Soccer: five a side, after chapter 4 of Mat Buckland's Programming Game AI by Example."""

from pathlib import Path

from treewright.phrases import Phrase
from treewright.worlds import WorldInfo
from treewright_samples.soccer.interface import EVENTS, OWNER
from treewright_samples.soccer.pitch import MATCH_SECONDS
from treewright_samples.soccer.settings import DECLARED, DEFAULT_TEAM, check_settings

_CAPTIONS = {
    "won": Phrase("Win rate"),
    "lost": Phrase("Loss rate"),
    "goal_difference": Phrase("Goal difference"),
    "red.goals": Phrase("Red's goals"),
    "red.shots": Phrase("Red's shots"),
    "red.passes": Phrase("Red's passes"),
    "red.completed": Phrase("Red's passes completed"),
    "red.possession": Phrase("Red's ticks in possession"),
    "blue.goals": Phrase("Blue's goals"),
    "blue.shots": Phrase("Blue's shots"),
    "blue.passes": Phrase("Blue's passes"),
    "blue.completed": Phrase("Blue's passes completed"),
    "blue.possession": Phrase("Blue's ticks in possession"),
}

INFO = WorldInfo(
    title="Soccer",
    doc="Five a side. Teams, field players and keepers each have a tree, and talk by messages.",
    factory="treewright_samples.soccer.world:Soccer",
    sample=Path(__file__).with_name("project"),
    captions=_CAPTIONS,
    glossaries=Path(__file__).parent / "glossaries",
    owner=OWNER,
    events=EVENTS,
    check_settings=check_settings,
    declared_settings=DECLARED,
    trial_seconds=MATCH_SECONDS,
    first_tree=lambda project: f"{project.settings.get('red', DEFAULT_TEAM)}/player.bt.json",
)
