"""A user's labels stay apart, and stay as they were typed."""

import numpy as np
import pytest

from core import fit
from core.charts.diagnosis import check_figures
from core.charts.subgroups import subgroup_plot
from core.diagnose.diagnosis import diagnose
from core.evaluate.curves import Interval
from tests.support import simulated


@pytest.mark.parametrize("padding", [1, 9])
def test_levels_that_differ_only_in_the_middle_keep_their_own_places(padding):
    levels = [
        f"{'household income of ' * padding}{at}0,000{' a year before tax' * padding}" for at in range(3)
    ]
    frame = simulated(1, 600)[["y"]].assign(
        g=np.resize(levels, 600), h=np.resize(levels, 600).repeat(2)[:600]
    )
    model = fit(frame, "y ~ g + h")
    check = diagnose(model.assessment).checks["interactions"]
    (figure,) = check_figures(check, model, "#3B7DDD").values()
    assert len(set(figure.layout.xaxis.categoryarray)) == 3


def test_a_subgroup_axis_is_escaped_once():
    figure = subgroup_plot({"a": Interval(0.5, 0.4, 0.6)}, 0.5, "Predicted <=50K", 0)
    assert figure.layout.xaxis.title.text == "Predicted &lt;=50K"
