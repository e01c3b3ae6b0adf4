"""Changes that the debugger makes to a creature's body."""

from __future__ import annotations

from treewright_samples.arena.combat import Combat
from treewright_samples.arena.crowd import Crowd
from treewright_samples.arena.movement import Movement


def set_body(crowd: Crowd, combat: Combat, movement: Movement, index: int, field: str, value: float) -> str:
    """Set "hp", "mana", "x" or "y". Gives the reason why not, or an empty text."""
    if not crowd.alive[index]:
        return "the creature is dead"
    if field in ("x", "y"):
        here = crowd.place(index)
        there = complex(value, here.imag) if field == "x" else complex(here.real, value)
        if not (crowd.terrain.contains(there) and crowd.terrain.is_floor(there)):
            return f"there is no floor at {there.real:.1f}, {there.imag:.1f}"
        crowd.position[index], crowd.velocity[index] = there, 0
        crowd.index_positions()
        movement.replan_all()
        return ""
    amounts, limits = (crowd.hp, crowd.max_hp) if field == "hp" else (crowd.mana, crowd.max_mana)
    if not 0 <= value <= limits[index]:
        return f"this creature's {field} goes from 0 to {limits[index]:g}"
    if field == "hp" and value == 0:
        combat.hurt(index, crowd.hp.item(index))
    else:
        amounts[index] = value
    return ""
