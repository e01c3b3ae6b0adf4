"""Scenario tests: what a tree is given, tick by tick, and what it must then do."""

from treewright.model import SCENARIO_SUFFIX
from treewright.scenarios.model import Scenario
from treewright.scenarios.reading import parse_scenario, read_scenario
from treewright.scenarios.recording import scenario_from_ticks
from treewright.scenarios.suite import Result, find_scenarios, run_scenarios
from treewright.scenarios.writing import dump_scenario, save_scenario

__all__ = [
    "SCENARIO_SUFFIX",
    "Result",
    "Scenario",
    "dump_scenario",
    "find_scenarios",
    "parse_scenario",
    "read_scenario",
    "run_scenarios",
    "save_scenario",
    "scenario_from_ticks",
]
