"""The sentence that opens a page: the answer, before the picture and the table."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..compare.comparison import Comparison
from ..errors import listed, named, quoted
from ..evaluate.assessment import Assessment
from ..evaluate.metrics import count_figures
from ..evaluate.scores import Scores
from ..model.fitted import Model
from .names import class_names
from .numbers import fixed, interval_name, p_phrase, percent, proportion
from .scored_on import at_cutoff, on_rows, set_name, set_rows, weighted

TOO_CLOSE = 2  # a difference in AIC below this decides nothing
FLATTERY = "The rows that a model was fitted to flatter it."
_OF_ROWS = {
    "cross_validated": "in cross-validation",
    "external": "of the second file",
    "second": "of the second file",
}
_MODEL_TESTS = {"wald_p": "Wald test", "f_p": "F test", "lr_p": "likelihood-ratio test"}


def model_verdict(assessment: Assessment, cutoff: float) -> str:
    model = assessment.model
    if not model.method.single_score:
        return _test_verdict(
            model, f"the {len(model.cases.classes)} classes of {quoted(model.spec.outcome)} apart"
        )
    non_event, event = class_names(model)
    if len(model.estimate.params) == 1:
        rate = percent(assessment.train.probability[0])
        return f"With no predictors, the model gives every row the same probability of {event}: {rate}."
    task = f"{event} from {non_event}"
    if model.method.given:
        return _given_verdict(assessment, task, cutoff)
    opening = _test_verdict(model, task) or _area_verdict(assessment.scores, task)
    return f"{opening} {accuracy_verdict(assessment.scores, cutoff)}".strip()


def _given_verdict(assessment: Assessment, task: str, cutoff: float) -> str:
    """Nothing was fitted, so any rows are a fair test."""
    rows = "test" if least_biased_rows(assessment.scores) == "test" else "train"
    one = assessment.scores[rows]
    where = "these rows" if assessment.split is None else set_rows(one)
    opening = "" if np.isnan(one.auc.low) else _tells(one.auc.low > 0.5, task, _area_phrase(one))
    return f"{opening} {_accuracy_sentence({f'of {where}': one}, cutoff)}".strip()


def _whole_model_test(model: Model) -> str | None:
    return next((key for key in _MODEL_TESTS if not np.isnan(model.measures.get(key, np.nan))), None)


def whole_model_p(model: Model) -> float:
    """Of all the predictors together; NaN where there is no such test."""
    return model.measures.get(_whole_model_test(model) or "", np.nan)


def _test_verdict(model: Model, task: str) -> str:
    """Empty where no test of the whole model can be believed.

    A search has used up its meaning, and enough columns of noise separate any small sample completely.
    """
    key = _whole_model_test(model)
    if key is None or model.spec.tuned or model.estimate.separated_completely:
        return ""
    p = model.measures[key]
    doubt = ", unreliable with so few clusters" * any(n.code == "few_clusters" for n in model.notices)
    return _tells(p < 1 - model.spec.confidence, task, f"{_MODEL_TESTS[key]}, {p_phrase(p)}{doubt}")


def _area_verdict(scores: Mapping[str, Scores], task: str) -> str:
    rows = least_biased_rows(scores)
    one = scores[rows]
    if rows == "train" or np.isnan(one.auc.low):
        return ""
    return _tells(one.auc.low > 0.5, task, f"{set_name(one).lower()} {_area_phrase(one)}")


def _tells(shown: bool, task: str, evidence: str) -> str:
    # The task comes last: after a class called No, "better than chance" would read as its opposite.
    does = "does" if shown else "cannot be shown to do"
    return f"This model {does} better than chance at telling {task} ({evidence})."


def _area_phrase(scores: Scores) -> str:
    return f"AUC {_area_figures(scores)}"


def _area_figures(scores: Scores) -> str:
    area, level = scores.auc, interval_name(scores.confidence)
    interval = "" if np.isnan(area.low) else f", {level} {proportion(area.low)} to {proportion(area.high)}"
    return proportion(area.value) + interval


def least_biased_rows(scores: Mapping[str, Scores]) -> str:
    """The row set to quote: the one least used in fitting, among those with both outcomes."""
    usable = (
        rows
        for rows in ("external", "test", "cross_validated")
        if rows in scores and scores[rows].cases.class_totals.all()
    )
    return next(usable, "train")


def accuracy_verdict(scores: Mapping[str, Scores], cutoff: float) -> str:
    worded = {
        _OF_ROWS.get(rows, f"of {set_rows(one)}"): one for rows, one in scores.items() if len(one.cases)
    }
    return _accuracy_sentence(worded, cutoff)


def _accuracy_sentence(scores: Mapping[str, Scores], cutoff: float) -> str:
    """`scores` is by the words that follow each share, such as "of test rows"."""
    alike: dict[str, dict[str, dict[str, float]]] = {}
    for rows, one in scores.items():
        alike.setdefault(at_cutoff(one, cutoff), {})[rows] = count_figures(one.population.at(cutoff), cutoff)
    sentences = []
    for setting, figures in alike.items():
        right = listed(f"{percent(found['accuracy'])} {rows}" for rows, found in figures.items())
        baselines = [percent(found["baseline_accuracy"]) for found in figures.values()]
        guessing = listed(baselines if len(set(baselines)) > 1 else baselines[:1])
        sentences.append(
            f"At {setting} it is right on {right}; always guessing the commoner class gets {guessing}."
        )
    return " ".join(sentences)


def ranking_verdict(name: str, scores: Mapping[str, Scores], classes: Sequence[str] = ()) -> str:
    """Quotes the most honest rows that have an AUC."""
    one = scores[rows := least_biased_rows(scores)]
    area = one.auc
    non_event, event = classes or one.cases.classes
    where = f"{on_rows(one)}{weighted(one)}"
    if np.isnan(area.value):
        return "These models share too few rows for an ROC curve: it needs both outcomes."
    if rows == "cross_validated" and area.value < 0.5:
        return f"{where}, {quoted(name)} ranks cases no better than guessing ({_area_phrase(one)})."
    table = one.thresholds
    tied = np.diff(table.tp) @ np.diff(table.fp) / (table.events * table.non_events)
    ties = ", ties counting half" if tied >= 0.001 else ""  # fewer would not show in the figure
    flattery = f" {FLATTERY}" * one.fitted_here
    return (
        f"{where}, {quoted(name)} scores a random {quoted(event)} above a random {quoted(non_event)} "
        f"{percent(area.value)} of the time{ties} ({_area_phrase(one)}); guessing gets 50%.{flattery}"
    )


def comparison_verdict(comparison: Comparison) -> str:
    left_out = [f"{quoted(e.name)} is not ranked: {e.unranked}." for e in comparison.entries if e.unranked]
    if all(entry.model.cases.sample_design.is_clustered and not entry.apart for entry in comparison.entries):
        column = quoted(str(comparison.entries[0].model.cases.sample_design.group_column))
        why = f"AIC needs independent rows, and these are grouped by {column}, so it ranks no model."
        return f"{_best_area(comparison)} {why}".strip()
    if any(entry.model.is_pooled for entry in comparison.entries) and len(comparison.ranked) < 2:
        return f"{_best_area(comparison)} {_pooled_ranking(comparison)}".strip()
    if len(comparison.ranked) < 2:
        opening = (
            "These models use different rows or weights, so compare their estimates and not their AIC."
            if any(entry.apart for entry in comparison.entries)
            else "AIC needs two models that it can rank."
        )
        return " ".join(filter(None, [opening, _best_area(comparison), *left_out]))
    best, *others = comparison.ranked
    close = [entry for entry in others if entry.measures["delta_aic"] < TOO_CLOSE]
    if close:
        simplest = min([best, *close], key=lambda entry: len(entry.model.estimate.params))
        simpler = "" if simplest is best else f" The simplest of them is {quoted(simplest.name)}."
        sentences = [
            f"{quoted(best.name)} has the lowest AIC ({fixed(best.measures['aic'])}), but the evidence "
            f"cannot tell it from {named((entry.name for entry in close), last='or')} "
            f"(ΔAIC under {TOO_CLOSE}).{simpler}"
        ]
    else:
        sentences = [
            f"The evidence favours {quoted(best.name)}: its AIC is {fixed(others[0].measures['delta_aic'])} "
            f"below that of the next best, {quoted(others[0].name)}."
        ]
    by_bic = min(comparison.ranked, key=lambda entry: round(entry.measures["bic"], 8))
    if by_bic is best:
        sentences.append("BIC picks the same model.")
    else:
        sentences.append(
            f"AIC and BIC disagree: BIC, which prices coefficients differently, picks {quoted(by_bic.name)}."
        )
    if clustered := [one.name for one in comparison.ranked if one.model.cases.sample_design.is_clustered]:
        sentences.append(
            f"AIC takes the rows of {named(clustered)} for independent, so it only tells whether the groups "
            "differ. Clustered errors still suit a question about the average across groups."
        )
    return " ".join(filter(None, [*sentences, _best_area(comparison), *left_out]))


def _pooled_ranking(comparison: Comparison) -> str:
    apart = [entry.name for entry in comparison.entries if entry.apart]
    if len(comparison.entries) - len(apart) < 2:
        return "These models use different rows, and imputations give no AIC, so compare their estimates."
    other = f" With other rows, {named(apart)} can be compared only by the estimates." if apart else ""
    return (
        "Imputations give no AIC. These models can be ranked by AUC on rows that they were not fitted to, "
        f"and one that contains another can be tested against it.{other}"
    )


def _best_area(comparison: Comparison) -> str:
    """Empty unless every model has scores on rows that it was not fitted to."""
    scores = {entry.name: entry.assessment.scores for entry in comparison.entries if not entry.apart}
    if not all(scores.values()):
        return ""
    rows, *others = {least_biased_rows(sets) for sets in scores.values()}
    if others or len(scores) < 2 or rows == "train":
        return ""
    first = next(iter(scores.values()))[rows]
    where = f"{on_rows(first)}{weighted(first)}"
    areas = {name: round(sets[rows].auc.value, 12) for name, sets in scores.items()}
    if (top := max(areas.values())) <= 0.5:
        return f"{where}, none of them ranks cases better than guessing."
    best = [name for name, area in areas.items() if area == top]
    if any(e.name in best and e.model.estimate.separated_completely for e in comparison.entries):
        return ""  # such a model is never favoured
    verb, figures = "has" if len(best) == 1 else "share", _area_figures(scores[best[0]][rows])
    return f"{where}, {named(best)} {verb} the highest AUC ({figures})."
