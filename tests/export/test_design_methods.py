"""What a report says of each design is true of that design."""

from functools import cache

import numpy as np
import pytest

from core.export.report.build import build_report
from core.export.report.styles import APA, ASSOCIATION, PREDICTION
from core.table.table import Table
from tests.export.reports import prose, study_of, with_model
from tests.export.test_styles import items
from tests.support import simulated

ROW = np.arange(120)
FRAME = simulated(1, 120).assign(w=1 + ROW % 3 / 2, site=ROW // 6, region=ROW // 30)
DATA = Table.from_frame(FRAME.assign(gapped=FRAME.a.where(ROW % 9 > 0)))
DESIGNS = {
    "independent": ("y ~ a", {}),
    "clusters": ("y ~ a", {"cluster": "site"}),
    "intercepts": ("y ~ a + (1 | site)", {}),
    "matched": ("y ~ a + strata(site)", {}),
    "survey": ("y ~ a", {"sampling_weights": "w", "cluster": "site", "strata": "region"}),
    "imputed": ("y ~ gapped", {"impute": "2", "impute_with": "b"}),
}


@cache
def study(design):
    formula, options = DESIGNS[design]
    return study_of(with_model(DATA, formula, **options))


def report(design, style):
    return build_report(study(design), ["methods", "checklist"], style=style)


@pytest.mark.parametrize("design", DESIGNS)
def test_strobes_item_on_the_sampling_plan_is_answered_where_there_is_one(design):
    answered = "12d" in items(report(design, ASSOCIATION), "answers")
    assert answered == (design not in ("independent", "imputed"))


def test_a_model_without_probabilities_claims_no_measures_of_performance():
    assert {"12a", "12e"} <= items(report("matched", PREDICTION), "must add").keys()
    assert {"12a", "12e"} <= items(report("clusters", PREDICTION), "answers").keys()


def test_imputation_is_told_once_with_its_auxiliary_variable():
    told = prose(build_report(study("imputed"), style=APA))
    assert "imputed 2 times" in told and "also used b, as an auxiliary variable" in told
    assert "Missing values were handled" not in told


@pytest.mark.parametrize("design", ["independent", "clusters", "survey"])
def test_only_a_true_likelihood_is_said_to_be_maximised(design):
    told = prose(report(design, PREDICTION))
    assert ("by maximum likelihood" in told) == ("pseudo-likelihood" not in told) == (design != "survey")
    assert ("computed the design-based errors" in told) == (design == "survey")
    assert ("DeLong's interval extended" in told) == (design != "independent")
