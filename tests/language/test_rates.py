"""What the manual says of low tick rates."""

import re
from pathlib import Path

import pytest

from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.trees import export, run

MANUAL = (Path(__file__).parents[2] / "docs" / "games.md").read_text(encoding="utf-8")
HEADING, _, *ROWS = re.findall(r"(?m)^\|(.*)\|$", MANUAL.partition("## Tick rates")[2].partition("\n## ")[0])
RATES = [int(rate) for rate in re.findall(r"(\d+) Hz", HEADING)]
SHOOT = act("self[#self + 1] = now")
ON_THE_BEAT = node("cooldown", SHOOT, args={"seconds": {"lua": re.findall(r"`([^`]*now[^`]*)`", ROWS[2])[0]}})
TREES = [
    node("sequence", SHOOT, node("wait", args={"seconds": 0.5})),
    node("cooldown", SHOOT, args={"seconds": 0.5}),
    ON_THE_BEAT,
]


def shots(lua, root, rate, seconds):
    program = f"""local times = {{}} local agent = Tree.new(times)
        agent:tick(0)
        for _ = 2, {rate * seconds} do agent:tick(1 / {rate}) end
        return times"""
    return list(run(lua, program, Tree=export(root)).values())


@pytest.mark.parametrize(("root", "row"), list(zip(TREES, ROWS, strict=True)))
def test_the_table_of_shots_a_minute(root, row):
    printed = [int(cell) for cell in row.split("|")[1:]]
    assert [len(shots("lua54", root, rate, 60)) for rate in RATES] == printed


@pytest.mark.parametrize("lua", [LUAS[0], LUAS[3]])
@pytest.mark.parametrize("rate", [2, 3, 7, 30, 144])
def test_a_cooldown_to_the_next_beat_is_never_a_whole_tick_late(lua, rate):
    times = shots(lua, ON_THE_BEAT, rate, 600)
    assert len(times) == 1200
    assert all(-2e-6 < time - beat / 2 < 1 / rate for beat, time in enumerate(times))
