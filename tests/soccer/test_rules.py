import cmath
from random import Random

import pytest

from treewright_samples.soccer import pitch
from treewright_samples.soccer.ball import Ball, time_to_roll
from treewright_samples.soccer.game import Game
from treewright_samples.soccer.scoresheet import Touch


@pytest.fixture
def game():
    game = Game(Random(0))
    game.play_on()
    return game


def test_a_pass_rolls_300_in_the_time_predicted():
    ball = Ball()
    ball.velocity = 3
    assert ball.position_after(10_000) == pytest.approx(650 + 200j)
    for _ in range(round(time_to_roll(200, 3))):
        ball.roll()
    assert ball.position.real == pytest.approx(550, abs=2)
    assert time_to_roll(301, 3) is None


def test_the_ball_leaves_the_pitch_only_between_the_posts():
    random, goals = Random(1), 0
    for _ in range(600):
        ball = Ball()
        ball.position = complex(random.choice([21, 26, 40, 660, 674, 679]), random.uniform(151, 249))
        ball.velocity = cmath.rect(6, random.uniform(0, 6.3))
        for _ in range(100):
            if ball.roll():
                assert ball.position.real in (20, 680) and 150 < ball.position.imag < 250
                goals += 1
                break
            assert pitch.is_inside(ball.position)
    assert 100 < goals < 500


def test_a_wall_takes_no_speed_from_the_ball():
    ball = Ball()
    ball.position, ball.velocity = 300 + 26j, 3 - 4j
    ball.roll()
    assert ball.velocity == pytest.approx((3 + 4j) * (1 - 0.015 / 5))


def test_the_sides_are_mirror_images(game):
    red, blue = game.teams
    assert [player.home for player in blue.players] == [pitch.region_centre(n) for n in (1, 6, 8, 3, 5)]
    assert [pitch.mirrored(spot) for spot in red.spots] == blue.spots


@pytest.mark.parametrize(
    ("opponent", "end", "safe"),
    [
        (90 + 200j, 300 + 200j, True),
        (200 + 270j, 300 + 200j, False),
        (200 + 280j, 300 + 200j, True),
        (90 + 200j, 401 + 200j, False),
    ],
)
def test_a_pass_is_safe_if_it_arrives_and_nobody_can_reach_its_line(game, opponent, end, safe):
    red, blue = game.teams
    for player in blue.players:
        player.place(opponent)
    assert red.is_safe(100 + 200j, end, None, 3) is safe


def test_only_a_ball_in_reach_can_be_kicked_and_no_harder_than_a_shot(game):
    player = game.players[1]
    assert game.kick(player, 680 + 200j, 3, Touch.PASS) is None
    player.place(340 + 200j)
    assert not game.catch(player)
    game.kick(player, 680 + 200j, 99, Touch.KICK)
    assert game.ball.velocity == pytest.approx(6)


def test_a_player_turns_round_for_a_target_dead_behind_him(game):
    player = game.players[1]
    target = player.position - 100
    for _ in range(120):
        player.arrive(target.real, target.imag)
        player.move(0j)
    assert abs(player.position - target) < 10


def test_passes_are_counted_by_the_next_touch(game):
    sheet, (passer, mate, opponent) = game.sheet, (game.players[i] for i in (1, 2, 6))
    touches = [(passer, Touch.PASS, 0), (passer, Touch.PASS, 10), (mate, Touch.PASS, 60)]
    touches += [(opponent, Touch.KICK, 90), (passer, Touch.PASS, 120), (passer, Touch.PASS, 131)]
    for touch in touches:
        sheet.touch(*touch)
    sheet.goal("Red")
    sheet.touch(mate, Touch.SHOT, 500)
    red = sheet.tallies["Red"]
    assert (red.passes, red.completed, red.shots, red.goals) == (4, 1, 1, 1)
