"""Runs a world and its trees: in this process, or in a guarded child."""

from treewright.simulation.actors import Failure
from treewright.simulation.running import Simulation

__all__ = ["Failure", "Simulation"]
