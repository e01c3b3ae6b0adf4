import cmath
from random import Random

import pytest

from tests.soccer.situations import Situation, simulation
from treewright_samples.soccer.body import KICK_RANGE
from treewright_samples.soccer.game import Game

both_styles = pytest.mark.parametrize("team", ["classic", "states"])


def blue_attack(ball, supporter=200 + 200j):
    """Blue 2 controls a ball out of everybody's reach, and Blue 3 supports. Red 2 is nearest it."""
    play = Situation(red="marking")
    play.pin("ball", ball)
    play.pin("Blue 2", ball + 14j)
    play.pin("Red 2", ball - 14j)
    play.pin("Blue 3", supporter)
    play.game.take_control(play["Blue 2"])
    play.step()
    play.team_table("Blue").supporter = play.world.owners.tables[play["Blue 3"]]
    return play


def test_the_marker_stands_30_in_front_of_the_supporter():
    play = blue_attack(ball=360 + 320j)
    play.free("Red 4", 260 + 180j)
    play.step(120)
    assert play.job("Red", "marker") == "Red 4"
    assert play.doing("Red 4") == "Cut the passing line"
    assert abs(play["Red 4"].position - (224 + 218j)) < 3


def test_the_marker_heads_half_way_along_a_short_line():
    play = blue_attack(ball=224 + 200j)
    play.pin("Red 4", 212 + 300j)
    play.step(3)
    assert play.doing("Red 4") == "Cut the passing line"
    assert play["Red 4"].target == 212 + 200j


def test_the_marker_hands_over_to_a_closer_defender_and_goes_home():
    play = blue_attack(ball=400 + 200j)
    play.pin("Red 4", 220 + 290j)
    play.step(3)
    assert play.job("Red", "marker") == "Red 4"
    play.pin("Red 5", 290 + 170j)
    play.step(2)
    assert play.job("Red", "marker") == "Red 5"
    assert (play.doing("Red 4"), play.doing("Red 5")) == ("Go home", "Cut the passing line")


def test_the_marker_stops_when_his_team_wins_the_ball():
    play = blue_attack(ball=400 + 200j)
    play.free("Red 4", 250 + 200j)
    play.step(30)
    assert play.doing("Red 4") == "Cut the passing line"
    play.free("Red 2", 392 + 200j)
    play.until(lambda: play.game.controller is play["Red 2"], 30)
    play.step(2)
    assert play.job("Red", "marker") is None
    assert play.doing("Red 4") == "Go home"


def test_the_defender_nearest_the_ball_chases_it_instead_of_marking():
    play = blue_attack(ball=300 + 200j)
    play.pin("Red 2", 600 + 30j)
    play.pin("Red 4", 260 + 200j)
    play.step(3)
    assert (play.job("Red", "marker"), play.doing("Red 4")) == (None, "Chase")


@both_styles
def test_the_keeper_comes_out_catches_and_passes_once(team):
    play = Situation(red=team)
    play.free("Red keeper", 40 + 200j)
    play.pin("Red 4", 180 + 120j)
    play.free("ball", 150 + 240j)
    play["ball"].velocity = -1.6
    play.until(lambda: play.doing("Red keeper") == "Intercept", 90)
    play.until(lambda: play.game.flight, 90)
    assert play["Red keeper"].position.real > 55
    assert abs(play.game.flight[1] - play["Red keeper"].position) < 12
    play.step(20)
    assert play.game.holder is None
    assert play.job("Red", "receiver") is not None
    assert play.game.sheet.tallies["Red"].passes == 1


@both_styles
def test_a_keeper_with_nobody_to_pass_to_clears_the_ball(team):
    play = Situation(red=team)
    for number in range(2, 6):
        play.pin(f"Red {number}", complex(600, 60 * number))
    play.free("Red keeper", 40 + 200j)
    play.free("ball", 45 + 200j)
    play.step(60)
    assert play.game.holder is play["Red keeper"]
    play.until(lambda: play["ball"].velocity.real > 1, 240)
    assert play.game.holder is None


def on_the_ball(team, opponent):
    play = Situation(red=team)
    play.free("ball", 200 + 200j)
    play.pin("Red 2", 192 + 200j)
    play["Red 2"].heading = 1
    play.pin("Red 3", 200 + 340j)
    play.pin("Blue 2", opponent)
    play.until(lambda: play["ball"].velocity, 5)
    return play


@both_styles
def test_a_threatened_player_passes_and_his_mate_receives(team):
    play = on_the_ball(team, opponent=240 + 180j)
    assert play.game.sheet.tallies["Red"].passes == 1
    play.step(2)
    assert play.job("Red", "receiver") == "Red 3"
    play.free("Red 3", play["Red 3"].position)
    play.until(lambda: play.game.sheet.tallies["Red"].completed == 1, 150)


@both_styles
def test_a_player_in_the_clear_dribbles_and_calls_for_support(team):
    play = on_the_ball(team, opponent=400 + 200j)
    assert play["ball"].velocity == pytest.approx(1.5)
    play.step(2)
    assert play.job("Red", "supporter") == "Red 3"
    assert play["Red 3"].target == play["Red 3"].team.support_spot


@both_styles
def test_an_open_goal_is_shot_at_and_the_other_side_kicks_off(team):
    play = Situation(red=team, blue=team)
    play.free("ball", 600 + 200j)
    play.pin("Red 2", 592 + 200j)
    play["Red 2"].heading = 1
    red = play.game.sheet.tallies["Red"]
    play.until(lambda: red.goals, 30)
    assert (red.shots, play["ball"].position) == (1, 350 + 200j)
    play.pins.clear()
    play.until(lambda: play["ball"].velocity, 540)
    assert play.game.controller.team.colour == "Blue"
    assert play.game.sheet.forced_kick_offs == 0


@both_styles
def test_players_line_up_at_their_centres_where_a_nudge_cannot_hold_up_the_kick_off(team):
    play = Situation(red=team, blue=team)
    play.free("ball", 670 + 200j)
    play["ball"].velocity = 3
    play.until(lambda: play.game.kicking_off, 10)
    play.pins = {play["Blue 2"]: play["Blue 2"].position}
    play.step(300)
    assert all(abs(player.position - player.home) < 11 for player in play.game.teams[0].players[1:])


@both_styles
def test_a_keeper_and_two_chasers_do_not_hold_each_other_off_the_ball(team):
    play = Situation(red=team, blue=team)
    ball = 90 + 200j
    play.free("ball", ball)
    for turn, name in enumerate(["Blue 2", "Red keeper", "Red 2"]):
        play[name].heading = -cmath.rect(1, turn * cmath.tau / 3)
        play.free(name, ball - 17 * play[name].heading)
    play.until(lambda: play["ball"].velocity or play.game.holder, 60)


def test_the_referee_does_not_wait_for_ever():
    play = Situation()
    play.free("ball", 670 + 200j)
    play["ball"].velocity = 3
    play.until(lambda: play.game.kicking_off, 10)
    play.until(lambda: not play.game.kicking_off, 12 * 60)
    assert play.game.sheet.forced_kick_offs == 1


@pytest.mark.parametrize(("red", "blue"), [("classic", "states"), ("states", "marking")])
def test_a_minute_of_play_keeps_the_ball_moving(red, blue):
    match = simulation(red, blue, seed=3)
    match.run(60)
    sheet = match.world.game.sheet
    assert not match.errors
    assert sum(tally.completed for tally in sheet.tallies.values()) >= 15
    assert sheet.longest_rest < 600
    assert (sheet.ticks_off_pitch, sheet.forced_kick_offs) == (0, 0)


def test_any_three_who_hold_each_other_off_the_ball_break_through_within_ten_seconds():
    game = Game(Random(0))
    game.play_on()
    three = game.players[1:3] + game.players[6:7]
    for turn, player in enumerate(three):
        player.heading = -cmath.rect(1, turn * cmath.tau / 3)
        player.place(game.ball.position - 17 * player.heading)
    while all(abs(player.position - game.ball.position) >= KICK_RANGE for player in three):
        assert game.tick < 600
        game.move_ball()
        for player in three:
            player.seek(game.ball.position.real, game.ball.position.imag)
        game.move_players()
