from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from core import InputError, fit, read_table
from core.errors import Notice
from core.evaluate.assessment import assess, cross_validated
from core.evaluate.external import validate_externally
from core.evaluate.validation import Validation
from core.export.code import script
from core.export.report.build import build_report
from core.export.report.styles import STYLES
from core.prepare.columns import Rename
from core.table.overlap import Fingerprint, repeated_share, row_hashes
from core.table.split import RandomSplit
from core.workspace.edits import add_step
from core.workspace.storage.strip_data import without_data
from tests.evaluate.updates import as_file, elsewhere, rows, with_update
from tests.export.code.running import run_python
from tests.export.reports import blocks, prose, study_of, table_rows
from tests.support import DATA
from tests.workspace.support import reopened

RELAPSE = [DATA / "relapse.csv", "--formula", "relapse ~ age + grade + nodes"]
GERMANY = ["--external", DATA / "relapse_germany.csv", "--map", "event3y=relapse"]
GERMANY += ["--map", "positive_nodes=nodes"]


def glm(y, x, weights=None, offset=None):
    return np.asarray(sm.GLM(y, x, sm.families.Binomial(), offset, var_weights=weights).fit(tol=1e-12).params)


MODELS = [
    ("y ~ ns(a, 3) + g * b", {}),
    ("y ~ scale(a) + I(b / 2) + woe(g) + woe(gap)", {}),
    ("y ~ a + b", {"method": "ridge", "penalty": 0.05}),
    ("y ~ a + b", {"method": "firth"}),
    ("y ~ a + b", {"prevalence": 0.1}),
    ("y ~ a + b", {"weights": "w"}),
    ("y ~ a + b", {"sampling_weights": "w", "cluster": "site"}),
    ("y ~ a + gap", {"impute": 3}),
    ("y ~ a + b + I(2 * b)", {}),
]


@pytest.mark.parametrize("kind", ["intercept", "slope"])
@pytest.mark.parametrize(("formula", "options"), MODELS)
def test_recalibration_is_a_logistic_fit_to_the_old_log_odds(formula, options, kind):
    first, second, new = rows(1), elsewhere(), rows(5, 40)
    original = fit(first, formula, **options)
    old = original.predict(second).log_odds.to_numpy()
    weights = second.w if "w" in options.values() else None
    if kind == "slope":
        intercept, slope = glm(second.y, sm.add_constant(old), weights)
    else:
        (intercept,), slope = glm(second.y, np.ones(len(old)), weights, old), 1
    model = fit(first, formula, external=second, update=kind, **options)
    expected = expit(intercept + slope * original.predict(new).log_odds)
    np.testing.assert_allclose(model.predict(new).probability, expected, 1e-7)
    assert model.coefficients.se.isna().all()


@pytest.mark.parametrize("options", [{}, {"prevalence": 0.1}])
def test_shrinkage_takes_the_bootstrap_slope_and_keeps_the_event_rate(logitlab, tmp_path, options):
    frame, formula = rows(2, 90), "y ~ a + b + g + w"
    frame.to_csv(tmp_path / "d.csv", index=False)
    flags = [f"--{name}={value}" for name, value in options.items()]
    found = logitlab("fit", tmp_path / "d.csv", "--formula", formula, "--bootstrap", 40, *flags)
    slope = found["optimism"]["measures"][-1]["corrected"]
    plain = fit(frame, formula)
    offset = slope * (plain.predict(frame).log_odds - plain.estimates[0])
    shift = logit(0.1) - logit(frame.y.mean()) if options else 0
    expected = [glm(frame.y, np.ones(90), offset=offset)[0] + shift, *slope * plain.estimates[1:]]
    model = fit(frame, formula, update="shrink", bootstrap=40, **options)
    assert 0.3 < slope < 0.95
    np.testing.assert_allclose(model.estimates, expected, 1e-6)


@pytest.mark.parametrize(
    ("formula", "options", "why"),
    [
        ("y ~ a", {"method": "probit"}, "no log-odds to update"),
        ("y ~ a", {"method": "linear"}, "no log-odds to update"),
        ("g ~ a", {"method": "multinomial"}, "one probability a row"),
        ("y ~ a + strata(site)", {}, "one probability a row"),
        ("y ~ a + (1 | site)", {}, "averaged over the groups"),
        ("y ~ 1", {}, "there is no slope"),
        ("y ~ a", {"method": "ridge", "update": "shrink"}, "already shrinks"),
        ("y ~ a", {"external": None}, "second file"),
        ("y ~ a", {"update": "all"}, "no update “all”"),
        ("y ~ a", {"external": elsewhere().assign(y=1)}, "only one of the outcomes"),
        ("y ~ a", {"external": elsewhere().eval("y = 1 - y")}, "ranking round"),
        ("y ~ a", {"external": elsewhere().eval("y = 1 * (a > 0)")}, "separate"),
        ("y ~ a", {"external": rows(1, 90)[::-1]}, "repeats rows of the first"),
    ],
)
def test_what_cannot_be_updated_says_why(formula, options, why):
    with pytest.raises(InputError, match=why):
        fit(rows(1, 90), formula, **{"external": elsewhere(), "update": "slope"} | options)


def scored(workspace, frame):
    if not workspace.has_data:
        return workspace.scoring_model(workspace.active).predict(frame).probability
    return assess(workspace.table, workspace.active.spec, workspace.split).model.predict(frame).probability


@pytest.mark.parametrize("kind", ["slope", "shrink"])
def test_it_survives_saving_renaming_and_the_other_event_but_not_other_rows(kind):
    (workspace, made), new = with_update(kind=kind), rows(7, 30)
    expected = made.model.predict(new).probability
    bare = without_data(replace(workspace, external=None))[0]
    assert bare.active.spec.updates[0].rows == Fingerprint()
    for one in (workspace, bare, add_step(workspace, Rename("a", "age"))):
        again = reopened(one)
        np.testing.assert_allclose(scored(again, new), expected, 1e-9)
    np.testing.assert_allclose(scored(workspace.with_event("0"), new), 1 - expected, 1e-7)
    with pytest.raises(InputError, match="update “First” again"):
        scored(replace(workspace, split=RandomSplit(0.7)), new)


@pytest.mark.parametrize(("formula", "options"), [MODELS[at] for at in (0, 1, 2, 4, 6, 8)])
def test_its_script_gives_its_probabilities(formula, options, tmp_path):
    rows(1).to_csv(tmp_path / "first.csv", index=False)
    _, made = with_update(formula, **options)
    code = script("python", made)
    assert "recalibrated" in code
    expected = made.model.predict(rows(1)).probability
    np.testing.assert_allclose(run_python(code, tmp_path)["probability"], expected, 1e-6)


def test_folds_fit_the_original_again_and_keep_the_line():
    workspace, made = with_update("y ~ a + b")
    first = assess(workspace.table, workspace.models[0].spec)
    before, after = (cross_validated(one, Validation()).out_of_fold.probability for one in (first, made))
    (update,) = made.model.spec.updates
    np.testing.assert_allclose(after, expit(update.intercept + update.slope * logit(before)), 1e-7)


def test_every_report_says_where_it_came_from_and_claims_no_external_validation():
    workspace, _ = with_update("y ~ a + g")
    study = study_of(workspace.delete_model(workspace.models[0].id))
    for style in STYLES.values():
        report = build_report(study, style=style)
        text = prose(report) + " ".join(one.message for one in blocks(report, Notice))
        assert "“First” were recalibrated on 400 rows of “later.csv”" in text, style.name
        assert "validated, unchanged" not in text
        assert ("learnt afresh" in text) == ("but the update's slope was kept" in text)
    report = build_report(study, style=STYLES["prediction"])
    assert "12f, 24" in table_rows(report, "TRIPOD+AI items that this report answers")


def test_the_rows_that_updated_a_model_are_not_external_but_others_are():
    workspace, made = with_update()
    mostly = pd.concat([elsewhere()[:250], elsewhere(20, 100)])
    for frame, kind in ((elsewhere()[::-1], "second"), (mostly, "second"), (elsewhere(30), "external")):
        found = validate_externally(made.model, as_file(frame, "other.csv", workspace.source))
        assert found.scores.row_set == kind


@pytest.mark.parametrize("formula", ["y ~ a + b", "y ~ g"])
def test_the_training_file_again_is_not_external(logitlab, tmp_path, formula):
    frame = rows(1)
    frame.to_csv(tmp_path / "first.csv", index=False)
    shuffled = frame.sample(frac=1, random_state=0)
    shuffled[frame.columns[::-1]].astype({"a": "float32"}).to_parquet(tmp_path / "a.parquet")
    pd.concat([shuffled[:200], rows(3, 100)]).to_csv(tmp_path / "b.csv", index=False, sep=";", decimal=",")
    rows(3).to_csv(tmp_path / "new.csv", index=False)
    for name in ("first.csv", "a.parquet", "b.csv", "new.csv"):
        found = logitlab("fit", tmp_path / "first.csv", "--formula", formula, "--external", tmp_path / name)
        codes = [notice["code"] for notice in found["notices"]]
        assert ("external" in found) == ("second" not in found) == (name == "new.csv")
        assert ("not_external" in codes) == (name != "new.csv")


def few_values(seed, size=300):
    frame = rows(seed, size)
    return frame.assign(a=frame.a.round().mask(frame.index % 9 == 0))[["y", "a", "g"]]


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (few_values(1), few_values(1)[::-1], "second"),
        (few_values(1, 15), few_values(1, 15), "second"),
        (few_values(1), few_values(1)[:150], "second"),
        (few_values(1), pd.concat([few_values(1), few_values(2)]), "second"),
        (few_values(1), few_values(2), "external"),
        (*(few_values(seed).sort_values(["g", "y", "a"]) for seed in (1, 2)), "external"),
    ],
)
def test_a_copy_is_known_where_columns_have_few_values_and_some_rows_are_not_scored(first, second, kind):
    assert fit(first, "y ~ a + g", external=second).external.scores.row_set == kind


def test_a_small_file_of_few_values_is_not_external_once_it_has_updated_the_model():
    model = fit(rows(1), "y ~ g", external=elsewhere(size=18), update="intercept")
    assert model.external.scores.row_set == "second"


def test_rows_that_match_by_chance_are_not_taken_for_copies():
    random = np.random.default_rng(0)
    for _ in range(300):
        kinds, sizes = 10 ** random.uniform(0.5, 4), random.integers(10, 1500, 2)
        known, new = (pd.DataFrame({"x": random.exponential(kinds, size).round()}) for size in sizes)
        assert repeated_share(row_hashes(known), row_hashes(new)) == 0


def test_a_fingerprint_finds_the_share_of_a_long_file():
    hashes = row_hashes(pd.DataFrame({"x": np.arange(60_000.0)}))
    assert Fingerprint.of(hashes[:40_000]).share_of(hashes[20_000:]) == pytest.approx(0.5, abs=0.07)


def test_predict_compare_and_export_use_the_updated_model(logitlab, tmp_path):
    flags = [*RELAPSE, *GERMANY, "--update", "slope"]
    found = logitlab("predict", *flags, "--new", DATA / "relapse_germany.csv")
    events = pd.read_csv(DATA / "relapse_germany.csv").event3y.sum()
    assert sum(one["probability"] for one in found["predictions"]) == pytest.approx(events)
    original, new = logitlab("compare", *flags)["models"]
    assert new["second"]["auc"] == pytest.approx(original["external"]["auc"])
    logitlab("export", *flags, "--to", "sql", "--out", tmp_path / "q.sql")
    assert "0.15698251" in (tmp_path / "q.sql").read_text("utf-8")  # R's coefficient of nodes


@pytest.mark.parametrize(
    ("values", "pairs"),
    [
        ({0: "well", 1: "Ill "}, ["well=0", "ill=1"]),
        ({0: 1, 1: 2}, ["1=0", "2=1"]),
        ({0: 1, 1: 0}, ["1=0", "0=1"]),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_mapped_names_and_values_give_the_same_figures(logitlab, tmp_path, values, pairs, suffix):
    second, path = elsewhere(), tmp_path / f"second.{suffix}"
    theirs = second.assign(y=second.y.map(values)).rename(columns={"y": "state", "a": "b", "b": "x=1"})
    getattr(theirs, f"to_{suffix}")(path, index=False)
    rows(1).to_csv(tmp_path / "first.csv", index=False)
    pairs = [*pairs, "STATE=y", "b=a", "x=1=b"]
    model = [tmp_path / "first.csv", "--formula", "y ~ a + b", *(f"--map={pair}" for pair in pairs)]
    expected = fit(rows(1), "y ~ a + b", external=second).performance["external"]["brier"]
    assert logitlab("fit", *model, "--external", path)["external"]["brier"] == pytest.approx(expected)
    mapped = dict(pair.rsplit("=", 1) for pair in pairs)
    in_python = fit(rows(1), "y ~ a + b", external=read_table(path), map=mapped)
    assert in_python.performance["external"]["brier"] == pytest.approx(expected)
    logitlab("predict", *model, "--new", path, "--out", tmp_path / "out.csv")
    out = pd.read_csv(tmp_path / "out.csv")
    pd.testing.assert_frame_equal(out[theirs.columns], theirs, check_dtype=False)
    np.testing.assert_allclose(out.probability, in_python.predict(second).probability, 1e-6)
    np.testing.assert_allclose(out.probability, in_python.predict(theirs, map=mapped).probability, 1e-6)


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--map", "a=b"], "is for the file given with"),
        (["--update", "slope"], "needs --external"),
        ([*GERMANY, "--map", "age"], "no pair of names"),
        ([*GERMANY, "--map", "pgr=nothing"], "no such column"),
        ([*GERMANY, "--map", "typo=age"], "no column “typo”"),
        ([*GERMANY, "--map", "pgr=nodes"], "matched with two"),
    ],
)
def test_a_bad_flag_names_the_cause(logitlab, flags, why):
    assert why in logitlab("fit", *RELAPSE, *flags)
