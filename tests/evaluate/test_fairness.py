"""Ratios and gaps between subgroups, against pandas, statsmodels and the equations of their limits."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from benchmarks.coverage.fairness import coverage
from core import fit
from core.evaluate.external import validate_externally
from core.evaluate.fairness import ERRORS, fairness
from core.evaluate.row_values import row_values
from core.evaluate.subgroups import Subgroups
from core.explain.evaluate.fairness import Treatment, errors_sheet
from core.explain.sheet import Sheet
from core.export.report.styles import PREDICTION
from core.prepare.bins import QuantileBins
from core.prepare.columns import Rename
from core.prepare.replay import prepared
from core.table.references import relevelled, renamed
from core.table.table import Table
from core.workspace.report_choices import ReportChoices
from logitlab.cli import run
from tests.evaluate.resampling import FREQUENCIES, SAMPLING, assessed, repeated, scores_of, weighted
from tests.export.reports import blocks, prose, styled, table_rows, with_model
from tests.support import simulated


def compared(scores, column="g", cutoff=0.45):
    return fairness(scores, Subgroups.of(scores, column).members, "p", cutoff)


def limits(found, key):
    return found[f"{key}_low"], found[f"{key}_high"]


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (9, 10, 3, 10), (0, 7, 5, 56), (6, 6, 1, 40)])
def test_plain_rows_get_newcombes_gap_and_donner_and_zous_ratio(counts):
    hits, size, their_hits, their_size = counts
    flagged = np.r_[np.arange(size) < hits, np.arange(their_size) < their_hits]
    members = {"a": np.arange(size), "b": size + np.arange(their_size)}
    found = fairness(scores_of(np.zeros(len(flagged)), 0.1 + 0.8 * flagged), members, "b", 0.5)["a"]
    gap = confint_proportions_2indep(*counts, method="newcomb")
    assert limits(found, "false_positive_rate_gap") == pytest.approx(gap)
    assert np.isnan(found["false_negative_rate_gap"])

    one, two = hits / size, their_hits / their_size
    (low, high), (their_low, their_high) = (
        proportion_confint(*pair, method="wilson") for pair in (counts[:2], counts[2:])
    )
    least = brentq(lambda r: one - r * two - np.hypot(one - low, r * (their_high - two)) + 1e-15, 0, 1e3)
    most = brentq(lambda r: one - r * two + np.hypot(high - one, r * (two - their_low)), 0, 1e3)
    assert limits(found, "predicted_event_ratio") == pytest.approx((least, most), abs=1e-9)


@pytest.mark.parametrize("design", [{}, {"weighting": SAMPLING}, {"prevalence": 0.2}])
def test_each_figure_is_a_weighted_mean(design):
    frame = weighted(3, 300)
    scores = assessed(frame, "y ~ a + b", **design).train
    weight = frame.w if "weighting" in design else np.ones(len(frame))
    if "prevalence" in design:
        weight = np.where(frame.y, 0.2 / frame.y.mean(), 0.8 / (1 - frame.y.mean()))
    flagged, found = scores.probability >= 0.3, compared(scores, cutoff=0.3)["q"]

    def means(values, among=True):
        return [np.average(values, weights=weight * (frame.g == level) * among) for level in "qp"]

    assert found["predicted_event_ratio"] == pytest.approx(np.divide(*means(flagged)))
    assert found["predicted_non_event_ratio"] == pytest.approx(np.divide(*means(~flagged)))
    assert found["false_positive_rate_gap"] == pytest.approx(np.subtract(*means(flagged, frame.y == 0)))
    assert found["false_negative_rate_gap"] == pytest.approx(np.subtract(*means(~flagged, frame.y == 1)))
    assert found["excess_events_gap"] == pytest.approx(np.subtract(*means(frame.y - scores.probability)))


def test_frequencies_are_rows_and_sampling_weights_have_no_scale():
    frame = weighted(1)
    counted, written = assessed(frame, weighting=FREQUENCIES), assessed(repeated(frame))
    assert compared(counted.train)["q"] == pytest.approx(compared(written.train)["q"], abs=1e-7)
    small, large = (assessed(frame.assign(w=frame.w * k), weighting=SAMPLING).train for k in (1, 1000))
    assert compared(small)["q"] == pytest.approx(compared(large)["q"], abs=1e-7)


def test_copies_within_a_cluster_add_nothing():
    frame = simulated(2, 600).assign(id=np.arange(600))
    once = compared(assessed(frame).train)["q"]
    copies = compared(assessed(frame.loc[frame.index.repeat(4)], cluster="id").train)["q"]
    for key in ("predicted_event_ratio", "false_negative_rate_gap", "excess_events_gap"):
        assert np.ptp(limits(copies, key)) == pytest.approx(np.ptp(limits(once, key)), rel=0.05)


def test_a_second_file_is_divided_by_the_first_files_names_and_bins():
    first, second = simulated(0), simulated(1).eval("b = b + 1")
    steps = (Rename("g", "site"), QuantileBins("b", "band", 2))
    model = assessed(prepared(Table.from_frame(first), steps), "y ~ a").model
    second.loc[:9, "a"] = np.nan
    scores = validate_externally(model, Table.from_frame(second)).scores
    assert row_values(scores, "site").tolist() == second.g[10:].tolist()
    sizes = [part.size for part in Subgroups.of(scores, "band").parts.values()]
    assert sizes[1] == (second.b[10:] > first.b.median()).sum()


def test_the_command_line_compares_in_both_files(tmp_path, capsys):
    simulated(0).to_csv(first := tmp_path / "first.csv", index=False)
    (later := simulated(1)).to_csv(second := tmp_path / "second.csv", index=False)
    command = ["fit", str(first), "--formula", "y ~ a + b", "--external", str(second), "--subgroup", "g"]
    assert run([*command, "--versus", "r", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["subgroups"]["external"]
    model = assessed(simulated(0), "y ~ a + b").model
    shares = (model.predict(later)["probability"] >= 0.5).groupby(later.g).mean()
    assert found["versus"] == "r"
    assert found["levels"][0]["predicted_event_ratio"] == pytest.approx(shares["p"] / shares["r"])

    assert run([*command, "--versus", "z"]) != 0
    assert "has no level “z”" in capsys.readouterr().err
    later.drop(columns="g").to_csv(second, index=False)
    assert run(command) == 0
    assert "has no column “g”" in "".join(capsys.readouterr())


def test_a_report_without_rows_names_no_small_subgroup_even_as_the_reference():
    frame = simulated(0)
    frame["site"] = ["tiny"] * 2 + ["next"] * 18 + ["north"] * 80 + ["south"] * 100
    workspace = with_model(Table.from_frame(frame), "y ~ a + b")
    workspace = replace(workspace, external=Table.from_frame(frame.eval("a = a + 1"), "later.csv"))
    report = styled(workspace, PREDICTION, [], False, subgroup="site", versus="tiny")
    sheets = blocks(report, Sheet)
    assert len(sheets) == 6
    assert {row[0].text for sheet in sheets for row in sheet.rows} == {"north", "south", "All"}
    assert "tiny" not in prose(report) and "“south” is the reference" in prose(report)


@pytest.mark.parametrize(("reach", "shown"), [(0.05, "0.0"), (0.001, "+0.05"), (0.0001, "+0.049")])
def test_a_gap_has_the_decimals_that_its_interval_needs(reach, shown):
    gap = {"": 0.00049, "_low": 0.00049 - reach, "_high": 0.00049 + reach}
    found = {f"{key}{kind}{end}": gap[end] for key in ERRORS for kind in ("", "_gap") for end in gap}
    whole = scores_of(np.array([0, 1]), np.array([0.2, 0.8]))
    sheet = errors_sheet(Treatment(whole, 0.5, "g", ("1", "0"), "p", {"p": found, "q": found}))
    assert [cell.text for cell in sheet.rows[1][2::2]] == [shown] * 3


def test_the_saved_reference_follows_its_column():
    choices = renamed(ReportChoices(subgroup="sex", versus="m"), "sex", "gender")
    assert relevelled(choices, "gender", {"m": "male"}.get).versus == "male"
    assert choices.with_column("subgroup", "site").versus is None


def test_python_compares_on_a_second_frame():
    later, model = (
        simulated(1).eval("older = b > 2"),
        fit(simulated(0).eval("older = b > 2"), "y ~ a", cutoff=0.4),
    )
    shares = (model.predict(later)["probability"] < 0.4).groupby(later.older).mean()
    found = model.subgroups("older", versus=True, rows=later)
    assert found.loc["FALSE", "predicted_non_event_ratio"] == pytest.approx(shares[False] / shares[True])
    assert model.subgroups("g")["n"].sum() == 200


@pytest.mark.parametrize("design", ["plain", "weights", "whole clusters"])
def test_the_intervals_cover(design, monkeypatch):
    monkeypatch.setattr("benchmarks.coverage.fairness.POPULATION", 100_000)
    shares = list(coverage(150, design, 600, 150).values())
    assert min(shares) > 0.95 - 3 * np.sqrt(0.95 * 0.05 / 150)
    assert 0.93 < np.mean(shares) < 0.98


def test_a_report_tells_how_subgroups_were_compared_only_where_they_were():
    workspace = with_model(Table.from_frame(simulated(0)), "y ~ a + g")
    for column in ("g", ""):
        report = styled(workspace, PREDICTION, subgroup=column)
        assert (
            ("MOVER" in prose(report)) == ("nearly so in cross-validation" in prose(report)) == bool(column)
        )
        assert ("14" in table_rows(report, "TRIPOD+AI items that this report answers")) == bool(column)
