"""The arena as a stand-in for a game: its level and node types, with one monster and the player."""

from treewright.project import Project

_ROLES = ("guard", "player")


def clear_the_level(project: Project) -> None:
    project.rosters = {}
    project.drivers = {role: project.drivers[role] for role in _ROLES}
    project.settings["spawns"] = [each for each in project.settings["spawns"] if each.get("tree") in _ROLES]
