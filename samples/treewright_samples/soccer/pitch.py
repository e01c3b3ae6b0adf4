"""The pitch's measurements. Units are pixels and ticks, and a point is the complex number x + yj."""

TICKS_PER_SECOND = 60
MATCH_SECONDS = 180
WIDTH, HEIGHT = 700, 400
LEFT, RIGHT, TOP, BOTTOM = 20.0, 680.0, 20.0, 380.0
CENTRE = 350 + 200j
GOAL_TOP, GOAL_BOTTOM = 150.0, 250.0

REGIONS = 18
REGION_WIDTH, REGION_HEIGHT = 110.0, 120.0


def mirrored(point: complex) -> complex:
    """The same place in the other half."""
    return WIDTH - point.conjugate()


def is_inside(point: complex) -> bool:
    return LEFT < point.real < RIGHT and TOP < point.imag < BOTTOM


def clamped(point: complex, margin: float = 0) -> complex:
    """The nearest point that is at least `margin` inside the walls."""
    return complex(
        min(max(point.real, LEFT + margin), RIGHT - margin),
        min(max(point.imag, TOP + margin), BOTTOM - margin),
    )


def region_centre(number: int) -> complex:
    """Regions count down from 17 at the top left, a column of three at a time."""
    column, row = divmod(REGIONS - 1 - number, 3)
    return complex(LEFT + REGION_WIDTH * (column + 0.5), TOP + REGION_HEIGHT * (row + 0.5))


def guard_height(ball: complex) -> float:
    """The goal mouth stands for the whole pitch: a ball on the wing threatens that wing's post."""
    return GOAL_TOP + (GOAL_BOTTOM - GOAL_TOP) * (ball.imag - TOP) / (BOTTOM - TOP)


# Where Red's supporters may stand: the far cells of a 13 by 6 grid over the middle of the pitch.
SUPPORT_SPOTS = tuple(complex(624.15 - 45.69 * i, 80 + 48 * j) for i in range(5) for j in range(6))
