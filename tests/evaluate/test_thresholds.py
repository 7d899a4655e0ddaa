import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from core.evaluate.curves import area_under_roc, average_precision, coordinates, drawn_points
from core.evaluate.metrics import count_figures
from core.evaluate.thresholds import ThresholdTable


def tied_scores(seed):
    random = np.random.default_rng(seed)
    events = np.r_[0, 0, 1, 1, random.integers(0, 2, 60)]
    return events, (random.random(64) + 0.3 * events * (-1) ** seed).round(1)


def table_of(events, scores):
    return ThresholdTable.of(np.asarray(events), np.asarray(scores, float), np.ones(len(events)))


@pytest.mark.parametrize("seed", range(10))
def test_auc_is_a_count_over_pairs_and_is_never_flipped(seed):
    events, scores = tied_scores(seed)
    pairs = [(high > low) + (high == low) / 2 for high in scores[events == 1] for low in scores[events == 0]]
    assert area_under_roc(table_of(events, scores)).value == pytest.approx(np.mean(pairs))


@pytest.mark.parametrize("seed", range(10))
def test_an_event_is_predicted_at_the_cutoff_itself(seed):
    events, scores = tied_scores(seed)
    table = table_of(events, scores)
    for cutoff in [-1, 0.55, 2, *scores]:
        flagged, counts = scores >= cutoff, table.at(cutoff)
        expected = [
            ((flagged == called) & (events == actual)).sum() for actual in (0, 1) for called in (0, 1)
        ]
        assert [counts.tn, counts.fp, counts.fn, counts.tp] == expected


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_is_scikit_learns(seed):
    events, scores = tied_scores(seed)
    assert average_precision(table_of(events, scores)) == pytest.approx(
        average_precision_score(events, scores)
    )


def test_what_is_undefined_is_nan_and_not_zero():
    table = table_of([0, 0], [0.2, 0.4])
    figures = count_figures(table.at(0.5), 0.5)
    assert np.isnan([figures["precision"], figures["sensitivity"], area_under_roc(table).value]).all()
    assert figures["specificity"] == 1


def test_a_long_curve_is_thinned_on_screen_and_exact_in_the_download():
    random = np.random.default_rng(0)
    table = table_of(random.integers(0, 2, 5000), random.random(5000))
    drawn = drawn_points(table, 300)
    assert len(drawn) <= 300
    assert (drawn[0], drawn[-1]) == (0, 5000)
    assert len(coordinates(table)) == 5001
