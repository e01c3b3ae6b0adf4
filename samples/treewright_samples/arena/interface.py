"""What a tree can ask of a creature, and what the arena tells it. `creature.lua` implements this."""

from treewright.project import Member, Owner

_STATUSES = ("success", "failure", "running")

_FIELDS = {
    "hp": Member("number", "Hit points left.", minimum=0),
    "max_hp": Member("number", "Hit points when unhurt."),
    "health": Member("number", "Hit points as a share of the maximum, from 0 to 1.", minimum=0, maximum=1),
    "mana": Member("number", "What is left to pay for skills.", minimum=0),
    "sees_enemy": Member("boolean", "The target is in sight."),
    "knows_enemy": Member("boolean", "There is a target: an enemy in sight or still remembered."),
    "in_reach": Member("boolean", "The target is in sight, and in range of the creature's usual attack."),
    "target_distance": Member(
        "number", "Tiles to where the target was last sensed; infinite with none.", minimum=0
    ),
    "home_distance": Member("number", "Tiles to where the creature was spawned.", minimum=0),
    "friend_hurt": Member("boolean", "A friend nearby has lost hit points."),
    "friends_near": Member(
        "integer", "How many friends are nearby: as far as it sees, walls or not.", minimum=0
    ),
    "moving": Member("boolean", "A move is under way."),
    "casting": Member("boolean", "A skill is under way."),
    "region": Member("string", "The name of the region it stands in, or an empty string."),
    "name": Member("string", "The creature's name."),
    "kind": Member("string", "The name of its kind."),
    "team": Member("string", "Creatures of one team are friends; all others are enemies."),
    "alive": Member("boolean", "False between a death and the respawn."),
    "x": Member("number", "Tiles from the map's left edge.", minimum=0),
    "y": Member("number", "Tiles from the map's top edge.", minimum=0),
    "home": Member("any", "Where it was spawned: {x, y}."),
    "leader": Member("any", "The creature that its spawn names as `leader`, or nil.", optional=True),
    "target": Member(
        "any", "The memory of the chosen enemy, or nil: {who, x, y, visible, age}.", optional=True
    ),
    "memory": Member("any", "A list with the memory of every enemy that it has not forgotten."),
    "hurt_friend": Member("any", "The nearest hurt friend, or nil.", optional=True),
    "skill": Member(
        "any", "The name of the skill under way, kept for the tick in which it ends; or nil.", optional=True
    ),
    "skill_status": Member(
        "choice", "How the last skill is going: RUNNING, SUCCESS or FAILURE.", choices=_STATUSES
    ),
}

_METHODS = {
    "move_to": Member(
        "choice",
        'Go to a place at the pace "walk" or "run". Call it at every tick: it returns the status.',
        ("place", "pace", "within"),
        choices=_STATUSES,
    ),
    "stop_moving": Member(
        "any", "Give up the move under way; given a place, only a move to there.", ("place",)
    ),
    "face": Member("any", "Look at a place for half a second, even while moving another way.", ("place",)),
    "turn": Member("any", "Turn on the spot, clockwise.", ("degrees",)),
    "use_skill": Member(
        "boolean", "Start a skill: a name, or {skill, target}. Returns true, or false and why not.", ("args",)
    ),
    "can_use": Member(
        "boolean", "Whether the skill is ready, paid for and in range of its target.", ("args",)
    ),
    "cancel_skill": Member("any", "Interrupt the skill under way."),
    "place": Member("any", "The place that a name means now, or nil.", ("name",), optional=True),
    "distance_to": Member(
        "number", "Tiles to a place in a straight line; infinite for nil.", ("place",), minimum=0
    ),
    "away_from": Member(
        "any", "A spot in a clear line that is further from a place.", ("place", "distance"), optional=True
    ),
    "random_near": Member(
        "any", "A random spot in a clear line from a place.", ("place", "radius"), optional=True
    ),
    "tell": Member("any", "Send an event to another creature.", ("who", "event", "data", "delay")),
    "tell_friends": Member(
        "integer",
        "Send an event to the friends in earshot, and count them.",
        ("event", "data", "delay", "radius"),
        minimum=0,
    ),
    "make_noise": Member("any", "Make a sound that enemies hear, through walls too.", ("radius",)),
    "remember": Member("any", "Take another creature's memory of an enemy as its own.", ("memory",)),
    "forget": Member("any", "Forget every enemy."),
    "say": Member("any", "Show a few words over its head, and put them in the log.", ("text",)),
}

OWNER = Owner(_FIELDS, _METHODS)

EVENTS = {
    "spotted": "An enemy came into sight: {who}.",
    "lost": "An enemy went out of sight: {who}.",
    "forgot": "The memory of an enemy faded: {who}.",
    "heard": "A sound was made in earshot: {x, y, who}. `who` is nil if no creature made it.",
    "hurt": "It lost hit points: {amount, who, skill}.",
    "healed": "It gained hit points from a skill or a health pack: {amount, who, skill}.",
    "respawned": "It is back at home after dying.",
    "collision": 'It bumped into something: {kind, other}. `kind` is "wall" or "creature".',
    "arrived": "Its move reached the place: {x, y}.",
    "move_failed": "Its move cannot be done: {reason}.",
    "skill_started": "It began a skill: {skill}.",
    "skill_hit": "Its skill took effect on a creature: {skill, who}.",
    "skill_missed": "Its skill took effect on nobody: {skill}.",
    "skill_interrupted": "Its skill was cut short: {skill, reason}.",
    "skill_finished": "Its skill ran to the end, hit or miss: {skill}.",
    "skill_failed": "A skill could not start: {skill, reason}.",
    "region_entered": "It came into a region: {region}.",
    "region_left": "It left a region: {region}.",
}
