"""Profit and its best cutoff, against sums over the rows."""

import json
from dataclasses import replace

import numpy as np
import pytest

from core import fit
from core.errors import InputError
from core.evaluate.cutoff_rules import bootstrap_spread, choose_cutoffs
from core.evaluate.decision import Decision
from core.evaluate.profit import Payoff, case_values
from core.evaluate.validation import Validation
from core.explain.sheet import Sheet
from core.export.report.styles import FULL
from core.sections.blocks import Answer, Live
from core.table.references import renamed
from core.table.resampling import bootstrap_draws
from core.table.table import Table
from core.workspace.storage.project import project_bytes, read_project
from logitlab.cli import run
from tests.evaluate.resampling import FREQUENCIES, SAMPLING, assessed, folded, weighted
from tests.export.reports import blocks, prose, styled, with_model

STAKES = Decision(cost_fp=30, cost_fn=0.1, gain_tp=0.4, gain_tn=2, case_value="v", flat=("fp", "tn"))
FLAGS = ["--cost-fp=30", "--cost-fn=0.1", "--gain-tp=0.4", "--gain-tn=2", "--case-value=v", "--flat=fp,tn"]


def valued(seed):
    return weighted(seed).assign(v=np.random.default_rng(seed).lognormal(4, 1, 120) - 10)


def by_hand(frame, probability, cutoff, weight=1):
    """The profit at STAKES."""
    flagged = np.asarray(probability) >= cutoff
    return np.sum(
        weight * np.where(frame.y, np.where(flagged, 0.4, -0.1) * frame.v, np.where(flagged, -30, 2))
    )


@pytest.mark.parametrize(
    "design", [{}, {"weighting": FREQUENCIES}, {"weighting": SAMPLING}, {"prevalence": 0.3}]
)
@pytest.mark.parametrize("seed", range(3))
def test_the_rule_finds_the_most_profit(seed, design):
    frame = valued(seed)
    scores, weight = assessed(frame, **design).train, frame.w if "weighting" in design else 1
    if "prevalence" in design:
        weight = np.where(frame.y, 0.3 / frame.y.mean(), 0.7 / (1 - frame.y.mean()))
    profits = [by_hand(frame, scores.probability, at, weight) for at in (*scores.probability, 1)]
    best = choose_cutoffs(scores, STAKES)["least_cost"]
    assert best.profit == pytest.approx(max(profits))
    assert by_hand(frame, scores.probability, best.cutoff, weight) == pytest.approx(max(profits))
    assert Payoff.of(scores, STAKES).profit(scores.probability) == pytest.approx(profits[:-1])


def test_a_gain_moves_the_cutoff_as_the_same_cost_of_missing_it_would():
    scores, gain = assessed(valued(0)).train, Decision(gain_tp=3)
    assert (
        choose_cutoffs(scores, gain)["least_cost"].cutoff
        == choose_cutoffs(scores, Decision(cost_fn=4))["least_cost"].cutoff
    )
    assert (gain.break_even, STAKES.break_even) == (0.2, None)


def test_repeats_count_each_value_once_and_a_gap_takes_the_mean():
    frame = valued(1)
    frame.loc[:6, "v"] = np.nan
    found = case_values(folded(assessed(frame), repeats=3).out_of_fold, "v")
    assert found.filled == 7
    assert found.totals.events == pytest.approx(frame.v.fillna(frame.v.mean())[frame.y == 1].sum())


def test_the_bootstrap_draws_values_with_their_rows(monkeypatch):
    monkeypatch.setattr("core.evaluate.cutoff_rules.DRAWS", 40)
    fitted = assessed(valued(2).iloc[:50], "y ~ a")
    scores = fitted.train
    drawn = (
        replace(scores, cases=scores.cases.holding(draw), probability=scores.probability[draw > 0])
        for draw in bootstrap_draws(scores.cases, 40, Validation().seed)
    )
    cutoffs = [choose_cutoffs(one, STAKES)["least_cost"].cutoff for one in drawn]
    spread = bootstrap_spread(fitted, scores, STAKES, Validation())["least_cost"]
    assert spread == pytest.approx(np.quantile(cutoffs, [0.025, 0.975]))


def test_python_and_the_command_line_choose_on_training_rows_alone(tmp_path, capsys):
    frame = valued(3).assign(part=["train"] * 80 + ["test"] * 40)
    stakes = {
        name: getattr(STAKES, name)
        for name in ("cost_fp", "cost_fn", "gain_tp", "gain_tn", "case_value", "flat")
    }
    model = fit(frame, "y ~ a + b", split_column="part", **stakes)
    probability, best = model.predict(frame)["probability"], model.cutoffs.loc["least_cost", "cutoff"]
    most = max(by_hand(frame[:80], probability[:80], at) for at in probability)
    assert by_hand(frame[:80], probability[:80], best) == pytest.approx(most)
    assert model.performance.loc["profit", "test"] == pytest.approx(
        by_hand(frame[80:], probability[80:], 0.5)
    )
    curve = model.profit_curve("test").set_index("cutoff")["profit"]
    assert curve[0.25] == pytest.approx(by_hand(frame[80:], probability[80:], 0.25))

    frame.to_csv(file := tmp_path / "rows.csv", index=False)
    command = [str(file), "--formula", "y ~ a + b", "--split-column", "part", *FLAGS, "--json"]
    assert run(["fit", *command]) == 0
    found = json.loads(capsys.readouterr().out)["cutoffs"]["profit"]
    assert found["best"] == best
    assert found["test"]["at_best"] == pytest.approx(by_hand(frame[80:], probability[80:], best))
    assert run(["predict", *command, "--new", str(file)]) == 0
    assert json.loads(capsys.readouterr().out)["cutoff"] == best


@pytest.mark.parametrize(
    ("column", "why"), [("g", "not a column of numbers"), ("vv", "vv"), ("none", "missing in all")]
)
def test_a_column_that_gives_no_values_is_refused(column, why):
    with pytest.raises(InputError, match=why):
        fit(valued(0).assign(none=np.nan), "y ~ a", case_value=column)


def test_the_stakes_are_saved_and_follow_a_rename(tmp_path, capsys):
    workspace = replace(with_model(Table.from_frame(valued(0)), "y ~ a"), decision=STAKES)
    assert renamed(workspace.decision, "v", "balance").case_value == "balance"
    (file := tmp_path / "saved.logitlab").write_bytes(project_bytes(workspace))
    assert read_project(file).decision == STAKES
    assert run(["fit", str(file), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cutoffs"]["case_value"] == "v"


@pytest.mark.parametrize("with_rows", [True, False])
def test_only_a_report_with_rows_gives_a_value_away(with_rows):
    frame = valued(0)
    workspace = replace(with_model(Table.from_frame(frame), "y ~ a + b"), decision=STAKES)
    report = styled(workspace, FULL, ["cutoff"], with_rows)
    assert any("The same rows chose that cutoff" in one.text for one in blocks(report, Answer))
    assert "Profit" in [sheet.title for sheet in blocks(report, Sheet)]
    live = next(one for _, found in report.laid_out(live=True) for one, _ in found if isinstance(one, Live))
    worth = live.data["models"][0]["rows"][0]["worth"]
    steps = -np.r_[np.diff(worth["tp"]), np.diff(worth["fp"])]
    assert np.isclose(steps[:, None], frame.v.to_numpy(), rtol=1e-9, atol=0).any() == with_rows
    assert worth["events"] == pytest.approx(frame.v[frame.y == 1].sum())


def test_a_report_says_when_the_values_are_gone():
    workspace = replace(
        with_model(Table.from_frame(weighted(0)), "y ~ a"), decision=replace(STAKES, rule="least_cost")
    )
    assert "There is no profit without" in prose(styled(workspace, FULL, ["write-up", "cutoff"]))
