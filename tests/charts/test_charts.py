import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from treewright.experiments.estimates import Estimate
from treewright_editor import theme
from treewright_editor.charts.axes import Axis, span_of
from treewright_editor.charts.histogram import Histogram, bars_of
from treewright_editor.charts.intervals import IntervalChart, IntervalRow
from treewright_editor.charts.points import Point, PointChart

AWKWARD = [[0], [5, 5], [-3, 4], [0.1 + 0.2, 0.3], [1e-12, 3e-12], [1e18, 1e18 + 4096], [-1e300, 1e300]]


def painted(qtbot, chart):
    qtbot.addWidget(chart)
    chart.resize(600, 300)
    chart.grab()
    return chart


def click(qtbot, chart, part):
    with qtbot.waitSignal(chart.picked) as signal:
        qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=part.box.center().toPoint())
    return signal.args[0]


@pytest.mark.parametrize("seed", range(20))
def test_each_value_is_in_one_bar_that_spans_it(seed):
    chance = random.Random(seed)
    scale, digits = 10 ** chance.randint(-3, 6), chance.randint(0, 5)
    values = [round(chance.gauss(0, scale), digits) for _ in range(chance.randint(1, 500))]
    bars = bars_of(values)
    assert len(bars) <= 32
    assert sorted(member for bar in bars for member in bar.members) == list(range(len(values)))
    assert all(bar.low - 1e-9 <= values[member] < bar.high for bar in bars for member in bar.members)


def test_ticks_are_round_and_a_span_keeps_its_sign():
    assert Axis(-0.3, 10.4, 0, 300).ticks(50) == [0, 2, 4, 6, 8, 10]
    assert span_of([0.01, 10])[0] == 0


@pytest.mark.parametrize("values", AWKWARD)
def test_awkward_numbers_are_drawn(qtbot, values):
    histogram, curve, rows = Histogram(), PointChart(), IntervalChart()
    estimates = [Estimate(value, None, None) for value in values]
    histogram.show_values("x", values, estimates[0])
    curve.show_points("x", [Point("p", each, "", each.mean) for each in estimates])
    rows.show_rows([IntervalRow("r", each, "") for each in estimates])
    for chart in (histogram, curve, rows):
        boxes = [part.box for part in painted(qtbot, chart).parts]
        assert boxes and all(chart.rect().contains(box.center().toPoint()) for box in boxes)


def test_a_click_on_a_bar_gives_its_values(qtbot):
    chart = Histogram()
    chart.show_values("Deaths", [2, 0, 2, 1])
    assert click(qtbot, chart, painted(qtbot, chart).parts[-1]) == [0, 2]


def test_a_curve_is_spaced_by_its_numbers_and_walked_by_keys(qtbot):
    chart = PointChart()
    chart.show_points("Won", [Point(str(x), Estimate(x, x - 1, x + 1), "", x) for x in (0, 1, 4)])
    first, second, third = (part.box.center().x() for part in painted(qtbot, chart).parts)
    assert (second - first) / (third - first) == pytest.approx(1 / 4)
    assert click(qtbot, chart, chart.parts[1]) == 1
    qtbot.keyClick(chart, Qt.Key.Key_Right)
    with qtbot.waitSignal(chart.picked) as signal:
        qtbot.keyClick(chart, Qt.Key.Key_Return)
    assert signal.args == [2]


def test_an_outlier_among_thousands_can_be_clicked(qtbot):
    chart = PointChart()
    points = [Point(str(n), Estimate(n / 4000, n / 4000 - 0.1, n / 4000 + 0.1), "") for n in range(4000)]
    chart.show_points("Damage", [*points, Point("Dragon", Estimate(9, 8, 10), "9", stands_out=True)])
    assert click(qtbot, chart, painted(qtbot, chart).parts[-1]) == 4000
    assert chart.accessibleDescription() == "Dragon: 9"


def test_a_picture_is_light_whatever_the_theme(qtbot):
    chart = Histogram()
    chart.show_values("Seconds", [1.5, 2.5, 9])
    with theme.drawing_in(dark=True):
        image = QImage.fromData(painted(qtbot, chart).picture())
    colours = {image.pixelColor(x, 400).name() for x in range(image.width())}
    assert (image.width(), image.height()) == (1200, 600)
    assert "#ffffff" in colours and theme.mix("card", "accent", 0.55).name() in colours
