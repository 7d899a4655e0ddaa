import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import fit
from core.errors import InputError
from core.model.proportional import proportional_odds
from core.model.separation import SeparatedError
from core.table.outcome import natural_order
from tests.support import table

METHODS = ["multinomial", "ordinal"]


def graded(seed, rows=400, bend=0.0):
    """Four classes; `bend` widens the latent noise with x, which breaks proportional odds."""
    random = np.random.default_rng(seed)
    x, g = random.normal(size=rows), random.choice(["p", "q"], rows)
    latent = x + (g == "q") + np.exp(bend * x) * random.logistic(size=rows)
    return pd.DataFrame({"x": x, "g": g, "y": np.digitize(latent, [-1, 0.5, 2])})


def test_ordinal_predictions_follow_the_reported_coefficients():
    frame = graded(1).assign(x=lambda f: 1e9 + 1e4 * f.x)
    model = fit(frame, "y ~ x + g", method="ordinal")
    b = model.coefficients.set_index("term").estimate
    linear = (b["x"] * frame.x + b["gq"] * (frame.g == "q")).to_numpy()
    at_most = expit(b[["0|1", "1|2", "2|3"]].to_numpy() - linear[:, None])
    found = model.predict(frame).filter(like="probability_")
    np.testing.assert_allclose(found, np.diff(at_most, prepend=0, append=1), atol=1e-9)


def test_the_base_class_changes_no_prediction():
    frame = graded(2)
    one, other = (
        fit(frame, "y ~ x * g", method="multinomial", levels=o) for o in ([0, 1, 2, 3], [2, 0, 3, 1])
    )
    pd.testing.assert_frame_equal(one.predict(frame), other.predict(frame), check_like=True)
    assert other.coefficients.term[0] == "0: (Intercept)"


@pytest.mark.parametrize("method", METHODS)
def test_an_unseen_level_gets_a_reason_and_no_class(method):
    scored = fit(graded(3), "y ~ x + g", method=method).predict(
        pd.DataFrame({"x": [900, 0], "g": ["p", "z"]})
    )
    assert scored["class"].isna().tolist() == [False, True]
    assert scored["probability_3"][0] == pytest.approx(1)
    assert "“z”" in scored["reason"][1]


@pytest.mark.parametrize("method", METHODS)
def test_an_aliased_column_has_no_estimate(method):
    frame = graded(4).assign(twice=lambda f: 2 * f.x)
    found = fit(frame, "y ~ x + twice + g", method=method).coefficients
    aliased = found.term.str.endswith("twice")
    assert found.estimate[aliased].isna().all()
    np.testing.assert_allclose(found.se[~aliased], fit(frame, "y ~ x + g", method=method).coefficients.se)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("tell", [lambda f: f.y + f.x / 100, lambda f: (f.y == 3) & (f.index % 4 == 0)])
def test_separation_is_refused_and_names_its_cause(method, tell):
    with pytest.raises(SeparatedError, match=r"^“tell” separates.*Remove “tell”"):
        fit(graded(5).assign(tell=tell), "y ~ x + tell + g", method=method)


def test_multinomial_profile_limits_of_a_saturated_model_are_the_logistic_ones():
    frame = graded(6)
    whole = fit(frame, "y ~ g", method="multinomial", ci="profile").coefficients
    pair = fit(frame[frame.y < 2], "y ~ g", ci="profile").coefficients
    np.testing.assert_allclose(
        whole[["ci_low", "ci_high", "p"]][:2], pair[["ci_low", "ci_high", "p"]], rtol=1e-4
    )


def test_the_check_of_proportional_odds_is_quiet_when_it_holds_and_loud_when_not():
    def alarms(bend):
        models = (fit(graded(seed, 600, bend), "y ~ x + g", method="ordinal") for seed in range(20))
        return np.mean([proportional_odds(model).matters for model in models])

    assert alarms(0) <= 0.15
    assert alarms(0.5) >= 0.9


def test_the_alphabet_is_never_taken_for_an_order():
    frame = graded(7).assign(y=lambda f: f.y.map(dict(enumerate(["tiny", "small", "big", "huge"]))))
    with pytest.raises(InputError, match="lowest to highest"):
        fit(frame, "y ~ x", method="ordinal")
    with pytest.raises(InputError, match="each of its values once"):
        fit(frame, "y ~ x", method="ordinal", levels="tiny,small,big")
    assert fit(table("housing"), "Sat ~ Infl", method="ordinal").cases.classes == ("Low", "Medium", "High")


@pytest.mark.parametrize(
    ("levels", "order"),
    [
        (["10-19", "20+", "5-9"], ("5-9", "10-19", "20+")),
        (["Mild", "None", "Severe"], ("None", "Mild", "Severe")),
        (["worse", "same", "better"], ("worse", "same", "better")),
        (["better", "same", "worse"], None),
    ],
)
def test_natural_order(levels, order):
    assert natural_order(levels) == order
