"""Random intercepts in words, and their table."""

import math

from ...errors import counted, quoted
from ...infer.group_variation import GroupVariation
from ...model.fitted import Model
from ...model.random_intercepts import icc, median_odds_ratio
from ...model.scoring_model import ScoringModel
from ..numbers import fixed, interval_name, number, p_phrase, percent, proportion, ratio
from ..sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_cell, span

# What each way of allowing for groups asks.
QUESTIONS = {
    "Clustered errors": "How do the odds differ on average, across all the groups?",
    "Random intercepts": "How do the odds change within one group, and how much do the groups differ?",
}


def grouping_name(model: Model | ScoringModel) -> str:
    return model.naming.column(str(model.spec.own_group_column))


def variation_verdict(found: GroupVariation) -> str:
    groups = f"The {counted(found.count, 'group')} of {quoted(grouping_name(found.model))}"
    beyond = ", beyond what the predictors explain" * bool(found.model.spec.terms)
    if not found.sd:
        return f"{groups} differ no more than chance would make them{beyond}."
    clear = found.p < 1 - found.model.spec.confidence
    opening = f"{groups} differ{beyond}" if clear else f"{groups} may differ{beyond}, but that could be luck"
    return (
        f"{opening} ({p_phrase(found.p)}). Between like rows of two groups, the odds typically differ by a "
        f"factor of {ratio(median_odds_ratio(found.sd))}, and the groups hold {percent(icc(found.sd))} of "
        "the unexplained variation."
    )


def variation_sheet(found: GroupVariation) -> Sheet:
    def limits(low: float, high: float, show: Format) -> Cell:
        return Cell(f"{show(low)} or more", (low, high)) if math.isinf(found.high) else span(low, high, show)

    rows = [
        [
            named_cell(key),
            figure(of(found.sd), show, strong=True),
            limits(of(found.low), of(found.high), show),
        ]
        for key, of, show in (
            ("group_sd", float, lambda value: number(value, 3)),
            ("icc", icc, proportion),
            ("median_odds_ratio", median_odds_ratio, ratio),
        )
    ]
    interval = Heading(interval_name(found.model.spec.confidence), "interval", LIMITS)
    note = "Intervals are from the SD's restricted profile likelihood. The ICC is on the latent scale."
    return Sheet("Variation between groups", [Heading("Measure"), Heading("Estimate"), interval], rows, note)


def against_ordinary(found: GroupVariation) -> str:
    own, ordinary = found.model.aic, found.ordinary_aic
    verdict = "favours the random intercepts" if own < ordinary - 2 else "gives them no clear advantage"
    return (
        f"AIC is {fixed(own)} with random intercepts and {fixed(ordinary)} for the ordinary model, so it "
        f"{verdict} (likelihood ratio χ² = {fixed(found.lr_statistic)}, {p_phrase(found.p)}, halved "
        "because an SD cannot be negative)."
    )


def has_intercepts(model: Model | ScoringModel) -> bool:
    return model.method.group_kind == "random_intercept"


def intercepts_note(model: Model) -> str:
    return (
        f"With random intercepts for {grouping_name(model)}, odds ratios are within a group, and "
        "probabilities are averaged over the groups."
    )


def intercepts_sentences(model: Model) -> list[str]:
    intercepts = model.estimate.intercepts
    assert intercepts
    sd = intercepts.sd
    spread = f"estimated SD {number(sd, 3)}, ICC {proportion(icc(sd))}"
    spread += f", median odds ratio {ratio(median_odds_ratio(sd))}"
    return [
        f"Each of the {counted(model.cases.units.count, 'group')} of {quoted(grouping_name(model))} had "
        f"its own intercept, taken to be normally distributed ({spread}).",
        "The intercepts were integrated out by adaptive Gauss-Hermite quadrature, with nodes added until the "
        f"fit settled, at {model.estimate.nodes}.",
        "Odds ratios are therefore conditional on the group, while probabilities are averaged over the "
        "distribution of the intercepts.",
        "Likelihood-ratio tests of terms had a Bartlett correction for the number of groups.",
    ]


def bartlett_note(model: Model) -> str:
    """To follow a sentence on likelihood-ratio tests."""
    return " Their p has Bartlett's correction for the number of groups." * bool(model.estimate.bartlett)
