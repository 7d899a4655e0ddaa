import itertools
from dataclasses import replace

import numpy as np
import pytest

from core.design.terms import Variable, term_name
from core.errors import InputError
from core.jobs import CancelledError
from core.model.editing import with_terms, without_term
from core.model.fitting import build_problem, divide, fit_model
from core.model.nested import submodels
from core.model.specifying import specify
from core.search import stepwise
from core.search.relearn import relearn
from core.search.searching import run_search, search_in
from core.table.table import Table
from tests.support import DATA, simulated, table

DIRECTIONS = ("backward", "forward", "both", "all")


def searched(data, formula, direction="backward", by="aic", locked=(), progress=lambda _: None, **options):
    data = data if isinstance(data, Table) else Table.from_frame(data)
    spec, _ = specify(data, formula, **options)
    search = search_in(spec, direction, by, [(Variable(name),) for name in locked])
    return data, run_search(data, spec, search, divide(data, spec, None)[0], progress)


def names(terms):
    return {term_name(term) for term in terms}


def noisy(seed, rows=200):
    random = np.random.default_rng(seed + 100)
    return simulated(seed, rows).assign(**{f"n{at}": random.normal(size=rows) for at in range(3)})


@pytest.mark.parametrize(
    ("formula", "method"),
    [
        ("y ~ a + b + g + rare", "logit"),  # separated, but not completely
        ("y ~ a + twice + g + same_g + constant", "logit"),
        ("y ~ year + I(year^2) + stamp + a", "logit"),
        ("y ~ a:g + a:rare + b", "logit"),
        ("y ~ a + twice + g", "probit"),
    ],
)
def test_every_submodel_has_the_likelihood_of_its_own_fit(formula, method):
    frame = simulated(3, 120)
    rare = np.where((frame.y == 1) & (frame.index % 9 == 0), "rare", "common")
    extra = {"twice": 2 * frame.a, "same_g": frame.g, "constant": 7.0, "year": 2000 + frame.b, "rare": rare}
    data = Table.from_frame(frame.assign(stamp=1.7e9 + frame.index, **extra))
    spec, _ = specify(data, formula, method=method)
    cases = divide(data, spec, None)[0]
    setup = build_problem(data, spec, cases)
    family = submodels(data, setup.problem, setup.frame)
    subsets = [c for size in range(len(spec.terms) + 1) for c in itertools.combinations(spec.terms, size)]
    for found in family.fit(subsets, family.fit([spec.terms])[0]):
        estimate = fit_model(data, replace(spec, terms=found.terms), cases).estimate
        assert found.log_likelihood == pytest.approx(estimate.log_likelihood, abs=1e-6), found.terms
        assert (found.width, found.separated) == (len(estimate.params), False)


@pytest.mark.parametrize("seed", range(3))
def test_all_subsets_finds_the_best_of_each_size(seed):
    data, path = searched(noisy(seed), "y ~ a + g + n0 + n1 + a:g", "all", "bic")
    assert path.tried == 20
    for step in path.steps:
        allowed = (
            terms
            for terms in itertools.combinations(path.search.scope, step.number)
            if "a:g" not in names(terms) or {"a", "g"} <= names(terms)
        )
        fits = (fit_model(data, replace(path.spec, terms=terms), path.cases) for terms in allowed)
        assert step.bic == pytest.approx(
            min(-2 * m.estimate.log_likelihood + np.log(200) * len(m.params) for m in fits)
        )
    assert path.best.bic == min(step.bic for step in path.steps)


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_variable_stays_under_its_powers_and_interactions(direction):
    frame = noisy(1, 400)
    chance = 1 / (1 + np.exp(2 - 2 * frame.n0**2 - 3 * frame.n1 * frame.n2))
    frame["y"] = (np.random.default_rng(0).random(400) < chance).astype(int)
    _, path = searched(frame, "y ~ n0 + I(n0^2) + n1 * n2 + a", direction, "bic", locked=["a"])
    for step in path.steps:
        found = names(step.terms)
        assert "a" in found
        assert "I(n0^2)" not in found or "n0" in found
        assert "n1:n2" not in found or {"n1", "n2"} <= found


@pytest.mark.parametrize("leaks", [["leak"], ["leak", "leak2"]])
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_column_that_gives_the_outcome_away_is_never_selected(direction, leaks):
    frame = noisy(2)
    frame = frame.assign(leak=frame.y, leak2=10 * frame.y + frame.n0)
    _, path = searched(frame, f"y ~ {' + '.join(leaks)} + a + b + g + n1", direction)
    assert path.best.terms == searched(frame, "y ~ a + b + g + n1", direction)[1].best.terms
    (notice,) = path.notices
    assert (notice.code, set(notice.columns)) == ("separation", set(leaks))
    assert not path.step_near(0).separated


def test_more_candidates_than_rows():
    frame = simulated(0, 25)
    frame = frame.assign(**{f"n{at}": np.random.default_rng(at + 1).normal(size=25) for at in range(30)})
    for direction in ("forward", "backward"):
        data, path = searched(frame, "y ~ .", direction, "bic")
        model = fit_model(data, path.spec_at(path.best), path.cases)
        assert not model.estimate.separated_completely
        assert model.measures["bic"] == pytest.approx(path.best.bic)


def test_by_p_enters_the_smallest_and_stops_at_five_percent():
    data, path = searched(noisy(4, 400), "y ~ .", "forward", "p")

    def deviance(terms):
        return fit_model(data, replace(path.spec, terms=terms), path.cases).measures["deviance"]

    assert names(path.steps[1].terms) == {"a"}
    assert all(step.p < 0.05 for step in path.steps[1:])
    for term in set(path.search.scope) - set(path.best.terms):
        limit = 5.9915 if term_name(term) == "g" else 3.8415
        assert deviance(path.best.terms) - deviance((*path.best.terms, term)) < limit


def test_robust_errors_are_searched_by_their_own_p():
    data, path = searched(noisy(5).assign(w=lambda f: 1 + f.b), "y ~ a + n0", by="p", sampling_weights="w")
    whole = fit_model(data, path.spec, path.cases)
    assert path.test_name == "F"
    assert path.steps[1].p == pytest.approx(whole.coefficients.p.iloc[2])


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_relearning_redoes_the_search_up_to_the_step_kept(direction):
    data, path = searched(noisy(6), "y ~ .", direction)
    fold = path.cases.where(np.arange(200) % 3 > 0)
    again = run_search(data, path.spec, path.search, fold)
    assert relearn(data, path.spec_at(path.best), fold).spec.terms == again.best.terms
    early = next(step for step in path.steps[1:] if step != path.best)
    assert relearn(data, path.spec_at(early), fold).spec.terms == again.step_near(early.number).terms


def test_hand_edits_are_replayed_until_nothing_of_the_search_is_left():
    data, path = searched(noisy(6).drop(columns="n2").assign(own=np.arange(200) % 7), "y ~ . - own")
    kept, own = path.spec_at(path.best), (Variable("own"),)
    edited = with_terms(kept, [*without_term(kept, (Variable("a"),)).terms, own])
    model = relearn(data, edited, path.cases)
    assert names(model.spec.terms) == names(path.best.terms) - {"a"} | {"own"}
    assert "and then edited" in next(n.message for n in model.notices if n.code == "searched")
    replaced = relearn(data, with_terms(kept, [own]), path.cases)
    assert (replaced.spec.terms, replaced.notices) == ((own,), ())


def test_a_reference_level_survives_its_term_being_left_out():
    data, path = searched(table("birthweight"), "low ~ lwt + race", "forward", reference={"race": "white"})
    assert path.spec_at(path.steps[1]).references == (("race", "white"),)
    assert names(relearn(data, path.spec_at(path.steps[1]), path.cases).spec.terms) == {"lwt"}


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_progress_is_reported_and_can_cancel(direction):
    shares = []
    searched(noisy(0), "y ~ .", direction, progress=shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel(share):
        raise CancelledError

    with pytest.raises(CancelledError):
        searched(noisy(0), "y ~ .", direction, progress=cancel)


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("y ~ (a + b + g + n0 + n1 + n2)^2", {"direction": "all"}, "up to 15 terms"),
        ("y ~ a", {"direction": "all", "by": "p"}, "AIC or BIC"),
        ("y ~ a", {"method": "lasso"}, "no AIC or p-values"),
        ("y ~ a", {"sampling_weights": "b"}, "by p instead"),
        ("y ~ 1", {}, "no terms"),
        ("y ~ a", {"locked": ["b"]}, "has no “b”"),
        ("y ~ a + leak", {"locked": ["leak"]}, "give the outcome away"),
    ],
)
def test_refusals_name_the_cause(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        searched(noisy(0).assign(leak=lambda frame: frame.y), formula, **options)


def test_command_reports_any_step_and_says_it_was_searched(logitlab):
    command = "select", DATA / "birthweight.csv", "--formula", "low ~ ."
    result = logitlab(*command, "--step", 1)
    assert result["selected"] == sorted(result["path"][1]["terms"])
    assert result["path"][1]["removed"] == "ftv"
    assert "searched" in {notice["code"] for notice in result["notices"]}
    assert "no step 9" in logitlab(*command, "--step", 9)


def crowded(seed, rows):
    random = np.random.default_rng(seed)
    frame = simulated(seed, rows).assign(**{f"n{at}": random.standard_t(2, rows) for at in range(9)})
    return frame.assign(times=random.integers(1, 4, rows))


@pytest.mark.parametrize("seed", range(8))
def test_no_fit_exceeds_its_ceiling(seed):
    data = Table.from_frame(crowded(seed, (70, 900)[seed % 2]))
    spec, _ = specify(data, "y ~ .", weights="times")
    setup = build_problem(data, spec, divide(data, spec, None)[0])
    fitter, terms = submodels(data, setup.problem, setup.frame), spec.terms[: len(spec.terms) - seed // 2]
    smaller = list(itertools.combinations(terms, len(terms) - 1))
    (larger,) = fitter.fit([terms])
    ceilings = fitter.ceilings(larger, smaller)
    assert min(one.log_likelihood for one in ceilings) < larger.log_likelihood - 0.5
    for ceiling in ceilings:
        own = fit_model(data, replace(spec, terms=ceiling.terms), setup.problem.cases).estimate
        assert own.log_likelihood <= ceiling.log_likelihood
        assert len(own.params) == ceiling.width


@pytest.mark.parametrize(
    ("direction", "by"), list(itertools.product(("backward", "both"), ("aic", "bic", "p")))
)
def test_ceilings_change_no_path(monkeypatch, direction, by):
    def paths():
        found = [searched(crowded(seed, 300), "y ~ .", direction, by)[1] for seed in range(4)]
        return [(path.tried, [step.changed for step in path.steps]) for path in found]

    monkeypatch.setattr(stepwise, "_FEWEST_BOUNDED", 1)
    quick = paths()
    monkeypatch.setattr(stepwise, "_FEWEST_BOUNDED", 1_000)
    assert quick == paths()
