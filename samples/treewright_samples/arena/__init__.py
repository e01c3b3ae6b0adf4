"""The arena: monsters that see, hear, walk and fight, with every decision left to their trees."""

from pathlib import Path

from treewright.phrases import Phrase
from treewright.project import KeysOf
from treewright.worlds import WorldInfo
from treewright_samples.arena.interface import EVENTS, OWNER
from treewright_samples.arena.matchups import MATCHUPS
from treewright_samples.arena.settings import DECLARED, check_settings
from treewright_samples.arena.stand_in import clear_the_level

_CAPTIONS = {
    "lost": Phrase("Loss rate"),
    "timed_out": Phrase("Timed out"),
    "seconds": Phrase("Seconds"),
    "health_left": Phrase("Health left"),
    "alive": Phrase("Alive"),
    "skills_used": Phrase("Skills used"),
    "deaths": Phrase("Deaths"),
}

INFO = WorldInfo(
    title="Arena",
    doc="A dungeon with a patrolling guard, an archer, a wolf pack, a hunter and a boss. Start here.",
    factory="treewright_samples.arena.world:Arena",
    sample=Path(__file__).parent / "project",
    captions=_CAPTIONS,
    glossaries=Path(__file__).parent / "glossaries",
    owner=OWNER,
    events=EVENTS,
    check_settings=check_settings,
    enums={"skill": KeysOf("skills"), "kind": KeysOf("kinds"), "region": KeysOf("regions")},
    declared_settings=DECLARED,
    stand_in=clear_the_level,
    matchups=MATCHUPS,
    trial_seconds=120,
)
