"""What scripts may ask of `self`, which is a player or a team. owners.lua implements it."""

from treewright.project import Member, Owner

# The trees of a team's folder.
TEAM_TREES = ("team", "keeper", "player")

_FIELDS = {
    "name": Member("string", 'Such as "Red 2" or "Red team".'),
    "team": Member("any", "The team. A team's own is itself.", class_name="Team"),
    "opponents": Member("any", "The other team.", class_name="Team"),
    "ball": Member(
        "any", "The ball: x, y, and holder, the keeper who has caught it or nil.", class_name="Ball"
    ),
    "x": Member("number", "Player: across the pitch, from 20 at Red's goal to 680 at Blue's."),
    "y": Member("number", "Player: down the pitch, from 20 to 380."),
    "role": Member(
        "choice", 'Player: "keeper", "attacker" or "defender".', choices=("keeper", "attacker", "defender")
    ),
    "home": Member("any", "Player: the centre of his home region.", class_name="Point"),
    "ball_distance": Member("number", "Player: how far away the ball is.", minimum=0),
    "can_kick": Member("boolean", "Player: whether the ball is within his reach, 11."),
    "is_closest": Member("boolean", "Player: whether he is his team's field player nearest the ball."),
    "players": Member(
        "any", "Team: the keeper, two attackers and two defenders.", class_name="Player", many=True
    ),
    "field_players": Member("any", "Team: all but the keeper.", class_name="Player", many=True),
    "attackers": Member("any", "Team: the two attackers.", class_name="Player", many=True),
    "defenders": Member("any", "Team: the two defenders.", class_name="Player", many=True),
    "keeper": Member("any", "Team: the keeper.", class_name="Player"),
    "closest": Member("any", "Team: its field player nearest the ball.", class_name="Player"),
    "controller": Member(
        "any",
        "Team: the player who last took control, unless an opponent has since.",
        class_name="Player",
        optional=True,
    ),
    "in_control": Member("boolean", "Team: whether it has a controller."),
    "receiver": Member(
        "any", "Team: who is meeting a pass, or nil. The trees set it.", class_name="Player", optional=True
    ),
    "supporter": Member(
        "any",
        "Team: who is running to the support spot, or nil. The trees set it.",
        class_name="Player",
        optional=True,
    ),
    "marker": Member(
        "any", "Team: who is marking, or nil. The trees set it.", class_name="Player", optional=True
    ),
    "support_spot": Member("any", "Team: the best spot at the last score_spots.", class_name="Point"),
    "play_on": Member("boolean", "Team: false from a goal until it may play the ball again."),
    "goals": Member("integer", "Team: its score.", minimum=0),
    "direction": Member("integer", "Team: 1 if it attacks towards greater x, else -1.", choices=(1, -1)),
    "goal": Member("any", "Team: the middle of the goal that it defends.", class_name="Point"),
    "guard_point": Member(
        "any", "Team: the point of its goal line that the ball threatens most.", class_name="Point"
    ),
}

_METHODS = {
    "seek": Member("any", "Player: for this tick, run at the point.", ("point",)),
    "arrive": Member(
        "boolean", "Player: for this tick, run to stop at the point. True within 10.", ("point",)
    ),
    "pursue": Member("any", "Player: for this tick, run to where the ball will be."),
    "interpose": Member(
        "any",
        "Player: for this tick, stand that far from the point, towards the ball.",
        ("point", "distance"),
    ),
    "mark": Member(
        "any",
        "Player: for this tick, cut the line from the ball to an opponent, that far from him or half way.",
        ("opponent", "distance"),
    ),
    "stand": Member("any", "Player: stop, and turn towards the ball."),
    "take_control": Member("any", "Player: become his team's controller; the opponents then have none."),
    "kick": Member("boolean", "Player: kick exactly at the point. False if he cannot.", ("point", "power")),
    "shoot": Member(
        "boolean", "Player: kick at the point, as a shot. False if he cannot.", ("point", "power")
    ),
    "pass": Member(
        "any",
        "Player: kick at the point, as a pass. Where it is really going, or nil.",
        ("point", "power"),
        class_name="Point",
        optional=True,
    ),
    "catch": Member("boolean", "Keeper: stop and hold the ball if it is within 10."),
    "heading": Member("any", "Player: the way he faces, as x and y of length 1.", class_name="Point"),
    "facing_ball": Member(
        "number", "Player: 1 with the ball dead ahead, 0 beside him, -1 behind.", minimum=-1, maximum=1
    ),
    "is_home": Member("boolean", "Player: whether he is well inside his home region."),
    "is_threatened": Member("boolean", "Player: whether an opponent is in front and that near.", ("range",)),
    "find_shot": Member(
        "any",
        "Player: a point of the goal that a shot would safely reach, or nil.",
        ("from", "power"),
        class_name="Point",
        optional=True,
    ),
    "find_pass": Member(
        "any",
        "Player: the mate and point of the safe pass that gains most, or nil.",
        ("power", "shortest"),
        class_name="Player",
        optional=True,
    ),
    "is_safe_pass": Member(
        "boolean", "Player: whether a pass to him from there would get through.", ("from", "power")
    ),
    "set_homes": Member("any", "Team: give each player a home region, numbered as for Red.", ("regions",)),
    "score_spots": Member(
        "any", "Team: choose support_spot afresh, by these weights.", ("safe_pass", "can_shoot", "distance")
    ),
    "ready": Member("any", "Team: tell the referee that it is in place for the kick-off."),
    "tell": Member("any", "Send an event to a player or a team.", ("whom", "message", "data")),
    "distance": Member(
        "number", "Between two points. Players and the ball are points too.", ("a", "b"), minimum=0
    ),
    "nearest": Member(
        "any",
        "The one of a list nearest a point, and how far he is.",
        ("players", "point", "except"),
        class_name="Player",
        optional=True,
    ),
}

_POINT = {"x": Member("number"), "y": Member("number")}
_HOLDER = Member("any", "The keeper who has caught it, or nil.", class_name="Player", optional=True)


def _class(*other_words: str) -> Owner:
    """Without the members whose help gives them to others. It is open, as trees add fields of their own."""
    fields, methods = (
        {name: it for name, it in members.items() if not it.doc.startswith(other_words)}
        for members in (_FIELDS, _METHODS)
    )
    return Owner(fields, methods, is_open=True)


_CLASSES = {
    "Player": _class("Team:"),
    "Team": _class("Player:", "Keeper:"),
    "Point": Owner(_POINT, is_open=True),
    "Ball": Owner(_POINT | {"holder": _HOLDER}, is_open=True),
}

OWNER = Owner(_FIELDS, _METHODS, classes=_CLASSES)

EVENTS = {
    "goal": "To both teams, from the referee. The data is the team that scored.",
    "receive_ball": "A pass is on its way to the point given.",
    "pass_to_me": "The player given wants the ball.",
    "support_attacker": "Run to the support spot.",
    "go_home": "Return to the home region.",
    "wait": "Stay put and watch the ball.",
    "mark": "Cut the line from the ball to the opponents' supporter.",
    "new_home": "The team's formation has changed.",
}
