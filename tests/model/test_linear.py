"""The linear probability model's errors."""

from dataclasses import replace

import numpy as np
import pytest

from core import fit
from core.explain.model.model_sheets import coefficient_sheet
from core.model.editing import with_cluster, with_method, with_usual_inference
from core.model.specifying import with_weighting
from core.samples import open_sample
from core.table.cases import Weighting
from tests.support import simulated, table

FRAME = simulated(4).assign(n=np.arange(200) % 3 + 1, site=np.arange(200) // 5)


def test_the_textbook_errors_stand_beside_the_robust_ones():
    robust, textbook = (
        fit(table("mortgage"), "y ~ x1 + x2", method="linear", se=se) for se in (None, "model")
    )
    # R's sandwich::vcovHC.
    assert robust.coefficients.se[1] == pytest.approx(0.00638989799505)
    assert robust.coefficients.se_textbook.to_numpy() == pytest.approx(textbook.coefficients.se.to_numpy())
    assert "Textbook error" in [heading.label for heading in coefficient_sheet(robust).headings]
    assert "se_textbook" not in textbook.coefficients


@pytest.mark.parametrize("design", [{"cluster": "site"}, {"sampling_weights": "n"}])
def test_a_sample_design_keeps_its_own_errors(design):
    model = fit(FRAME, "y ~ a", method="linear", **design)
    assert model.spec.errors == "model"
    assert "se_textbook" not in model.coefficients


def test_a_sample_keeps_the_textbook_errors():
    assert [model.spec.errors for model in open_sample("exam").models] == ["model", "model"]


def test_the_usual_errors_follow_the_method_and_the_design_and_chosen_ones_stay():
    model = fit(FRAME, "y ~ a")

    def switched(spec, name):
        return with_method(spec, name, ["0", "1"], "1")

    linear = switched(model.spec, "linear")
    assert linear.errors == "HC3"
    assert switched(linear, "logit") == model.spec
    assert switched(linear, "ridge").errors == "model"
    assert switched(replace(model.spec, errors="HC1"), "linear").errors == "HC1"
    assert with_cluster(linear, "site").errors == "model"
    assert with_cluster(with_cluster(linear, "site"), None) == linear
    assert with_weighting(model.table, linear, Weighting("sampling", "n"), "1").errors == "model"
    textbook = replace(linear, errors="model")
    assert with_weighting(model.table, textbook, Weighting("frequency", "n"), "1").errors == "model"
    assert with_usual_inference(textbook) == linear


def test_the_only_row_of_a_level_takes_the_textbook_variance():
    frame = FRAME.copy()
    frame.loc[0, "g"] = "single"
    model = fit(frame, "y ~ g", method="linear")
    assert [notice.code for notice in model.notices] == ["full_leverage"]
    others = fit(frame[1:], "y ~ g", method="linear")
    assert model.coefficients.se[:3].to_numpy() == pytest.approx(others.coefficients.se.to_numpy())
    # One outcome, less the mean of the reference level.
    residuals = frame.y - frame.groupby("g").y.transform("mean")
    variance = (residuals**2).sum() / (200 - 4) + others.coefficients.se[0] ** 2
    assert model.coefficients.se[3] == pytest.approx(np.sqrt(variance))


@pytest.mark.parametrize("outcome", [0, 1])
@pytest.mark.parametrize("coded", [(1, 0), (0, 1), ("first", "other")])
def test_a_group_with_one_outcome_has_agresti_and_coulls_variance(outcome, coded):
    rare = np.arange(200) < 8
    frame = FRAME.assign(rare=np.where(rare, *coded))
    assert not fit(frame, "y ~ rare + b", method="linear").notices
    frame["y"] = frame.y.mask(rare, outcome)
    model = fit(frame, "y ~ rare", method="linear")
    # HC3 gives the other rows' mean p(1 − p) n / (n − 1)².
    others = frame.y[~rare].var(ddof=0) * 192 / 191**2
    assert model.coefficients.se[1] == pytest.approx(np.sqrt(2 / 12 * 10 / 12 / 8 + others))
    assert [(notice.code, notice.columns) for notice in model.notices] == [("one_outcome", ("rare",))]
    assert "Agresti-Coull" in model.inference.description
    counted = fit(frame, "y ~ rare + b", method="linear", weights="n")
    repeated = fit(frame.loc[frame.index.repeat(frame.n)], "y ~ rare + b", method="linear")
    assert counted.coefficients.se.to_numpy() == pytest.approx(repeated.coefficients.se.to_numpy())
