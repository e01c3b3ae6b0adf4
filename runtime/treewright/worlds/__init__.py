"""The small interface between Treewright and a world that trees play in."""

from treewright.worlds.info import WorldInfo
from treewright.worlds.scene import Scene
from treewright.worlds.world import Actor, Control, Input, Stage, World, setting_problem

__all__ = ["Actor", "Control", "Input", "Scene", "Stage", "World", "WorldInfo", "setting_problem"]
