"""The sentence that opens a page: the answer, before the picture and the table."""

from collections.abc import Mapping

import numpy as np

from ..compare.comparison import Comparison
from ..errors import listed, named, quoted
from ..evaluate.assessment import ROW_SETS, Assessment
from ..evaluate.scores import Scores
from .names import class_names
from .numbers import fixed, interval_name, p_phrase, percent, plain, proportion

TOO_CLOSE = 2  # a difference in AIC below this decides nothing


def model_verdict(assessment: Assessment, cutoff: float) -> str:
    model = assessment.model
    non_event, event = class_names(model)
    if len(model.estimate.params) == 1:
        rate = percent(model.cases.class_totals[1] / model.cases.class_totals.sum())
        return f"With no predictors, the model gives every row the same probability of {event}: {rate}."
    test, p = (
        ("F test", model.measures["f_p"])
        if "f_p" in model.measures
        else ("likelihood-ratio test", model.measures["lr_p"])
    )
    tells = "tells" if p < 1 - model.spec.confidence else "cannot be shown to tell"
    return (
        f"This model {tells} {event} from {non_event} better than chance ({test}, {p_phrase(p)}). "
        f"{accuracy_verdict(assessment.scores, cutoff)}"
    )


def accuracy_verdict(scores: Mapping[str, Scores], cutoff: float) -> str:
    figures = {ROW_SETS[rows].lower(): one.figures(cutoff) for rows, one in scores.items() if len(one.cases)}
    right = listed(f"{percent(found['accuracy'])} of {rows} rows" for rows, found in figures.items())
    guessing = listed(percent(found["baseline_accuracy"]) for found in figures.values())
    return (
        f"At a cutoff of {plain(cutoff)} it is right on {right}; always guessing the commoner class "
        f"gets {guessing}."
    )


def ranking_verdict(name: str, scores: Mapping[str, Scores]) -> str:
    """Quotes the most honest rows that have an AUC."""
    rows, one = next(
        (rows, one)
        for rows, one in reversed(list(scores.items()))
        if rows == "train" or not np.isnan(one.auc.value)
    )
    area = one.auc
    non_event, event = one.cases.classes
    if np.isnan(area.value):
        return "These models share too few rows for an ROC curve: it needs both outcomes."
    flattery = " Training rows flatter a model; a split gives a fairer figure." if rows == "train" else ""
    return (
        f"On {ROW_SETS[rows].lower()} rows, {quoted(name)} scores a random {quoted(event)} above a "
        f"random {quoted(non_event)} "
        f"{percent(area.value)} of the time (AUC {proportion(area.value)}, {interval_name(one.confidence)} "
        f"{proportion(area.low)} to {proportion(area.high)}); guessing gets 50%.{flattery}"
    )


def comparison_verdict(comparison: Comparison) -> str:
    left_out = [f"{quoted(e.name)} is not ranked: {e.unranked}." for e in comparison.entries if e.unranked]
    if len(comparison.ranked) < 2:
        return " ".join(["AIC needs two models that it can rank.", *left_out])
    best, *others = comparison.ranked
    close = [entry for entry in others if entry.measures["delta_aic"] < TOO_CLOSE]
    if close:
        simplest = min([best, *close], key=lambda entry: len(entry.model.estimate.params))
        simpler = "" if simplest is best else f" The simplest of them is {quoted(simplest.name)}."
        sentences = [
            f"{quoted(best.name)} has the lowest AIC ({fixed(best.measures['aic'])}), but the "
            "evidence cannot "
            f"tell it from {named((entry.name for entry in close), last='or')} (ΔAIC under "
            f"{TOO_CLOSE}).{simpler}"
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
    return " ".join([*sentences, *left_out])
