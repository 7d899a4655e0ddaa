"""The results paragraphs."""

import math
from collections.abc import Iterator, Mapping

from ...compare.comparison import Comparison
from ...errors import listed
from ...evaluate.calibration import calibrations
from ...evaluate.optimism import Optimism
from ...explain.evaluate.validation_sheets import calibration_verdict
from ...explain.infer.contrast_names import measure_text, on_scale, ratio_label
from ...explain.model.class_sheets import class_accuracy_verdict, class_ranking_verdict, labelled_scores
from ...explain.model.effects import odds_name
from ...explain.names import class_names
from ...explain.numbers import interval_name, p_phrase, percent, proportion
from ...explain.scored_on import at_cutoff, on_rows
from ...explain.sheet import Format
from ...explain.verdicts import FLATTERY, comparison_verdict, least_biased_rows
from ...infer.ratios import Ratio
from ...jobs import checkpoint
from ...model.fitted import Model
from .methods import joined
from .study import Study

_MOST_QUOTED = 12


def results_paragraphs(study: Study) -> list[str]:
    estimated = joined([counts_sentence(study), *_effects(study)])
    checkpoint()
    scored = joined(_performance(study) if study.scores else _class_performance(study))
    checkpoint()
    compared = comparison_verdict(study.comparison) if isinstance(study.comparison, Comparison) else ""
    return list(filter(None, [estimated, scored, compared]))


def counts_sentence(study: Study) -> str:
    model, unit = study.model, study.flow.unit
    cases = model.cases
    shares = cases.class_totals / cases.class_totals.sum()
    names = ["no event", "the event"] if cases.sample_design.has_trials else class_names(model)
    each = [
        f"{cases.individuals[cases.outcome == at].sum():,} ({percent(shares[at])}"
        f"{' weighted' * cases.sample_design.has_sampling_weights}) had {name}"
        for at, name in enumerate(names)
    ]
    shown = each[1:] if model.method.single_score else each
    return f"Of {cases.counted(cases.size, unit)}, {listed(shown, len(shown))}."


def _effects(study: Study) -> Iterator[str]:
    model = study.model
    found = [
        f"{ratios.predictor.label} ({ratio_label(ratios.predictor, row, with_name=False)}): "
        + _figure(model, row)
        for ratios in study.ratios
        for row in ratios.rows
        if not math.isnan(row.estimate)
    ]
    if not found:
        return
    several = len(found) > 1
    event = "the event" if model.spec.has_trials else odds_name(model)  # a count of events is never "yes"
    if model.method.has_odds_ratios:
        what = f"odds ratio{'s' * several} for {event}"
    else:
        points = f", in {unit}," if (unit := model.method.scale.unit) else ""
        what = f"change{'s' * several} in the {model.method.scale.name} of {event}{points}"
    opening = "With the other predictors held fixed, the" if len(model.spec.predictors) > 1 else "The"
    verb = "were as follows." if several else "was, for"
    yield f"{opening} {what} {verb} {'; '.join(found[:_MOST_QUOTED])}."
    if len(found) > _MOST_QUOTED:
        yield f"These are the first {_MOST_QUOTED} of {len(found):,} comparisons, in the model's order."
    if model.spec.tuned:
        yield f"{model.spec.tuned}, so the effects are overstated and untested."


def _figure(model: Model, row: Ratio) -> str:
    estimate, low, high = (measure_text(model, on_scale(model, v)) for v in (row.estimate, row.low, row.high))
    if math.isnan(row.p) or model.spec.tuned:
        return estimate
    return f"{estimate} ({interval_name(model.spec.confidence)} {low} to {high}, {p_phrase(row.p)})"


def _performance(study: Study) -> Iterator[str]:
    cutoff, level = study.workspace.cutoff, interval_name(study.model.spec.confidence)
    figures = {rows: one.figures(cutoff) for rows, one in study.scores.items()}
    areas = [
        f"{_with_interval(found, 'auc', proportion, level)} {on_rows(study.scores[rows]).lower()}"
        for rows, found in figures.items()
        if not math.isnan(found["auc"])
    ]
    yield f"The AUC was {listed(areas)}."
    if isinstance(study.optimism, Optimism):
        corrected = study.optimism.table.set_index("name")["corrected"].to_dict()["auc"]
        yield f"Corrected for optimism, the AUC on {study.model.cases.role} rows was {proportion(corrected)}."
    found = figures[rows := least_biased_rows(study.scores)]
    rates = listed(
        f"{key} {'was ' * (not at)}{_with_interval(found, key, percent, level)}"
        for at, key in enumerate(("sensitivity", "specificity", "accuracy"))
    )
    one = study.scores[rows]
    yield (
        f"{on_rows(one)}, at {at_cutoff(one, cutoff)}, {rates}; "
        f"always guessing the commoner class gets {percent(found['baseline_accuracy'])}."
    )
    if one.fitted_here:
        yield FLATTERY
    else:
        yield calibration_verdict(study.name, calibrations({rows: study.scores[rows]}))


def _with_interval(figures: Mapping[str, float], key: str, show: Format, level: str) -> str:
    low, high = figures[f"{key}_low"], figures[f"{key}_high"]
    return show(figures[key]) + ("" if math.isnan(low) else f" ({level} {show(low)} to {show(high)})")


def _class_performance(study: Study) -> Iterator[str]:
    if not (scores := labelled_scores(study.main)):
        return
    yield class_accuracy_verdict(scores)
    yield class_ranking_verdict(study.name, scores)
