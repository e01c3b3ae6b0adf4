"""The small interface between Treewright and a world that trees play in."""

from treewright.model import ArgSpec
from treewright.worlds.actor import Actor
from treewright.worlds.declared import Table
from treewright.worlds.info import WorldInfo
from treewright.worlds.matchups import Matchup, Matchups
from treewright.worlds.scene import Scene
from treewright.worlds.world import Control, Input, Row, Stage, World, setting_problem

__all__ = [
    "Actor",
    "ArgSpec",
    "Control",
    "Input",
    "Matchup",
    "Matchups",
    "Row",
    "Scene",
    "Stage",
    "Table",
    "World",
    "WorldInfo",
    "setting_problem",
]
