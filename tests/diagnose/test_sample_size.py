import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import ndtri

from core import InputError, fit
from core.diagnose.sample_size import plan, plan_for, r2_of_auc, why_not_judged
from core.model.fitting import divide, fit_model
from core.model.search_spec import Search
from core.search.searching import run_search
from tests.support import DATA, simulated, table


@pytest.mark.parametrize(("auc", "prevalence"), [(0.65, 0.5), (0.9, 0.1)])
def test_the_r2_of_an_auc_is_that_of_a_large_simulated_sample(auc, prevalence):
    y = (np.arange(100_000) < prevalence * 100_000).astype(int)
    x = np.random.default_rng(0).normal(y * np.sqrt(2) * ndtri(auc))
    found = sm.Logit(y, sm.add_constant(x)).fit(disp=0)
    assert r2_of_auc(auc, prevalence) == pytest.approx(-np.expm1(-found.llr / len(y)), rel=0.04)


def test_a_sample_is_judged_by_its_adjusted_r2_and_fails_no_check(logitlab):
    formula = "low ~ age + lwt + race"
    shown = ["--show", "sample_size", "--show", "diagnostics"]
    found = logitlab("fit", DATA / "birthweight.csv", "--formula", formula, *shown)
    chi_square = found["fit"]["lr_statistic"]
    r2 = -np.expm1(-chi_square / 189) * (1 - 4 / chi_square)
    assert found["sample_size"]["n"] == np.ceil(4 / (-0.1 * np.log(1 - r2 / 0.9)))
    assert not found["sample_size"]["enough"]
    assert {one["name"]: one["status"] for one in found["diagnostics"]["checks"]}["events"] == "fine"


def test_every_candidate_of_a_search_counts():
    model = fit(table("birthweight"), "low ~ age + lwt + race + smoke + ftv")
    cases = divide(model.table, model.spec, None)[0]
    path = run_search(model.table, model.spec, Search(model.spec.terms, "backward", "bic"), cases)
    chosen = fit_model(model.table, path.spec_at(path.steps[-1]), cases)
    assert len(chosen.estimates) < 7
    assert plan_for(chosen).parameters == 6


def test_noise_gets_the_usual_guess_and_other_designs_the_reason():
    frame = simulated(0).assign(noise=np.tile([0, 1], 100), y=np.repeat([0, 1], 100))
    assert plan_for(fit(frame, "y ~ noise")).r2 == pytest.approx(0.15 * 0.75)
    assert "without regard to the outcome" in why_not_judged(fit(frame, "y ~ a", prevalence=0.1))
    assert "one probability" in why_not_judged(fit(frame, "g ~ a", method="multinomial"))


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ((0, 0.2), "whole number"),
        ((5, 20), "between 0 and 1"),
        ((5, np.nan), "between 0 and 1"),
        ((5, 0.02, 0.3), "Nagelkerke"),
        ((5, 0.2, 0.1, 0.8), "not both"),
        ((5, 0.2, None, 0.5), "AUC must be"),
        ((5, 0.2, 0.3, None, 1), "shrinkage"),
    ],
)
def test_impossible_numbers_are_refused(arguments, why):
    with pytest.raises(InputError, match=why):
        plan(*arguments)
